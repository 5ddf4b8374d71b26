//! A simulated Mac desktop, at the level of macOS itself.
//!
//! It serves the fixture backend and the tool simulator, and knows nothing of either. It never sleeps
//! and reads no clock: a call says how long it blocks, and [`Desktop::advance`] moves time on.
//! `docs/desktop-files.md` describes the files that it loads.

mod apps;
mod attributes;
mod ax;
mod build;
mod clipboard;
mod clock;
mod controls;
mod effects;
mod faults;
mod file;
mod geometry;
mod guest;
mod input_source;
mod journal;
mod keyboard;
mod keymap;
mod layout;
mod load;
mod machine;
mod menus;
mod notifications;
mod observers;
mod pointer;
mod query;
mod render;
mod roles;
mod rows;
mod script;
mod scroll;
mod text;
mod tree;
mod value;
mod value_json;
mod windows;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

pub use apps::{AppInfo, AppKind, Installed, OpenError, Pid};
pub use ax::{Answer, AxError, Caller, LastCall};
pub use clipboard::{Clipboard, ClipboardItem, PLAIN_TEXT};
pub use geometry::{Point, Rect, Size};
pub use guest::{Guest, GuestElement, Input};
pub use input_source::InputSource;
pub use journal::Event;
pub use keyboard::KeyEvent;
pub use keymap::{Chord, Layout, Modifiers, named_key_code};
pub use machine::{Consent, Display, Grants, Holder, Machine};
pub use observers::{Notification, ObserverId};
pub use pointer::{Button, MouseAction, MouseEvent};
pub use script::ScriptError;
pub use scroll::ScrollEvent;
pub use value::{ElementId, Value};
pub use windows::{WindowId, WindowInfo};

/// The whole state. It is flat, so that no depth of tree can overflow a stack.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Desktop {
    /// Indexed by `ElementId`.
    nodes: Vec<tree::Node>,
    apps: Vec<apps::App>,
    front: Option<Pid>,
    last_pid: Pid,
    screen: windows::Screen,
    /// The innermost comes last.
    open_menus: Vec<ElementId>,
    pointer: pointer::Pointer,
    keyboard: input_source::Keyboard,
    clock: clock::Clock,
    observers: observers::Observers,
    events: Vec<Event>,
    #[serde(default)]
    dropped_events: usize,
    ax_calls: u64,
    /// Spares each call the search for faults on a desktop that has none.
    has_faults: bool,
    templates: Arc<BTreeMap<String, file::NodeSpec>>,
    machine: Machine,
    clipboard: Clipboard,
    defaults: BTreeMap<String, BTreeMap<String, Json>>,
    files: BTreeMap<String, String>,
    tools: Json,
    #[serde(skip)]
    hosted: Option<guest::Hosted>,
    #[serde(skip)]
    last_call: Option<LastCall>,
    #[serde(skip)]
    effort: effects::Effort,
    #[serde(skip)]
    dirty: bool,
}

impl Desktop {
    /// The file's `tools` section, or null.
    pub fn tools(&self) -> &Json {
        &self.tools
    }

    /// Whether anything worth storing changed since loading, deserializing or `mark_clean`.
    pub fn is_dirty(&self) -> bool {
        self.dirty
    }

    pub fn mark_clean(&mut self) {
        self.dirty = false;
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    pub fn machine_mut(&mut self) -> &mut Machine {
        self.dirty = true;
        &mut self.machine
    }

    pub fn clipboard(&self) -> &Clipboard {
        &self.clipboard
    }

    pub fn clipboard_mut(&mut self) -> &mut Clipboard {
        self.dirty = true;
        &mut self.clipboard
    }

    /// The global domain is `NSGlobalDomain`.
    pub fn user_default(&self, domain: &str, key: &str) -> Option<&Json> {
        self.defaults.get(domain)?.get(key)
    }

    /// `None` deletes the key.
    pub fn set_user_default(&mut self, domain: &str, key: &str, value: Option<Json>) {
        self.dirty = true;
        let keys = self.defaults.entry(domain.to_owned()).or_default();
        match value {
            Some(value) => keys.insert(key.to_owned(), value),
            None => keys.remove(key),
        };
    }

    /// The text of a file on the desktop's pretend disk.
    pub fn file(&self, path: &str) -> Option<&str> {
        self.files.get(path).map(String::as_str)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
