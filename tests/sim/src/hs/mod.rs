//! Hammerspoon: the `hs` command, and the app that runs its Lua.
//!
//! `client` plays the command. `app` is the message port and the one thread behind it. The app's run loop and its
//! `hs.*` modules are Lua, in `lua/`, and reach the desktop through the few functions in `natives`.

mod app;
mod arguments;
mod client;
mod interpreter;
mod natives;
mod scripts;

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::{Machine, lock};
use app::App;
pub(crate) use client::run;

/// How Hammerspoon is set up, and which way its unconfirmed behaviours go.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub running: bool,
    /// Whether the user's config loads `hs.ipc`.
    pub ipc: bool,
    /// More of the user's config: Lua that runs at each start and reload.
    pub config: String,
    pub version: String,
    /// What a person does about the dialog that says that Hammerspoon is not running.
    pub launch_dialog: LaunchDialog,
    /// Every handshake goes unanswered, as when the app is busy, so `hs` falls back to legacy mode.
    pub lose_handshake: bool,
    /// `hs` complains on stderr that it could not unregister.
    pub unregister_fails: bool,
    /// The frontmost app and the running list change only between chunks.
    pub stale_workspace: bool,
    /// An unreferenced timer or observer is collected before it can fire, not at some later time.
    pub eager_collection: bool,
    /// A `%` in text that LuaSkin logs crashes the app.
    pub percent_crashes: bool,
    /// `hs.json.encode` writes `\/`, `1` for `1.0`, 17 digits, and keys in an unhelpful order.
    pub awkward_json: bool,
    /// `hs.base64.decode` raises on empty or malformed input instead of returning an empty string.
    pub base64_raises: bool,
    /// `getCharacters` ignores the flags of an event that was never posted.
    pub characters_ignore_flags: bool,
}

/// An answer to the modal dialog of `hs`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LaunchDialog {
    Unanswered,
    Cancel,
    Launch,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            running: true,
            ipc: true,
            config: String::new(),
            version: "1.1.0".to_owned(),
            launch_dialog: LaunchDialog::Unanswered,
            lose_handshake: false,
            unregister_fails: false,
            stale_workspace: true,
            eager_collection: true,
            percent_crashes: true,
            awkward_json: true,
            base64_raises: true,
            characters_ignore_flags: false,
        }
    }
}

/// What outlives any one Lua state.
pub(crate) struct Hammerspoon {
    /// Started by the first client, so that a simulator which never runs `hs` pays nothing for it.
    app: Mutex<Option<Arc<App>>>,
    /// Held by the thread of each Lua state, so that the next one waits for a chunk that is still running.
    main_thread: Mutex<Arc<Mutex<()>>>,
    console: Mutex<Vec<String>>,
    log_writes: AtomicU64,
    booted: Instant,
}

impl Hammerspoon {
    pub(crate) fn new() -> Self {
        Self {
            app: Mutex::default(),
            main_thread: Mutex::default(),
            console: Mutex::default(),
            log_writes: AtomicU64::default(),
            booted: Instant::now(),
        }
    }
}

/// What a person, or the user's config, can do to Hammerspoon. None of these waits, so a hook may call them.
impl Machine {
    /// Destroys all Lua state. A chunk that is running finishes first, and its result is lost.
    pub fn reload_hammerspoon(&self) {
        if let Some(app) = lock(&self.hammerspoon().app).as_ref() {
            app.close();
        }
    }

    /// Ends the app at once, even in the middle of a chunk.
    pub fn quit_hammerspoon(&self) {
        self.set_options(|options| options.hs.running = false);
        if let Some(app) = lock(&self.hammerspoon().app).take() {
            app.kill();
        }
        *lock(&self.hammerspoon().main_thread) = Arc::default();
    }

    /// Starts the app after [`Self::quit_hammerspoon`].
    pub fn launch_hammerspoon(&self) {
        self.set_options(|options| options.hs.running = true);
    }

    /// How many chunks are waiting for their turn.
    pub fn queued_chunks(&self) -> usize {
        lock(&self.hammerspoon().app)
            .as_ref()
            .map_or(0, |app| app.queued_chunks())
    }

    /// The lines of the Hammerspoon console: prints, logged errors, and all that was not modelled.
    pub fn hammerspoon_console(&self) -> Vec<String> {
        lock(&self.hammerspoon().console).clone()
    }

    /// How often a chunk's `require` or `hs.accessibilityState` has written to the app's logs.
    pub fn hammerspoon_log_writes(&self) -> u64 {
        self.hammerspoon().log_writes.load(SeqCst)
    }

    fn log_to_console(&self, line: String) {
        lock(&self.hammerspoon().console).push(line);
    }

    fn hammerspoon_app(&self) -> Option<Arc<App>> {
        let mut current = lock(&self.hammerspoon().app);
        if !self.options().hs.running {
            return None;
        }
        if current.as_ref().is_none_or(|app| app.is_closed()) {
            let main_thread = lock(&self.hammerspoon().main_thread).clone();
            *current = App::start(self.clone(), main_thread, current.take()).ok();
        }
        current.clone()
    }
}
