//! Input sources, and the state of the keyboard.

use serde::{Deserialize, Serialize};

use super::clock::Task;
use super::file::InputSpec;
use super::{Desktop, Event, Layout, Modifiers, Pid, ScriptError};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InputSource {
    pub id: &'static str,
    pub name: &'static str,
    /// For an input method, the ASCII-capable layout beneath it.
    pub layout: Layout,
    pub is_input_method: bool,
}

const fn source(
    id: &'static str,
    name: &'static str,
    layout: Layout,
    is_input_method: bool,
) -> InputSource {
    InputSource {
        id,
        name,
        layout,
        is_input_method,
    }
}

const SOURCES: [InputSource; 9] = [
    source("com.apple.keylayout.ABC", "ABC", Layout::Abc, false),
    source("com.apple.keylayout.US", "U.S.", Layout::Us, false),
    source(
        "com.apple.keylayout.German",
        "German",
        Layout::German,
        false,
    ),
    source(
        "com.apple.keylayout.Dvorak",
        "Dvorak",
        Layout::Dvorak,
        false,
    ),
    source(
        "com.apple.keylayout.French",
        "French",
        Layout::French,
        false,
    ),
    source(
        "com.apple.keylayout.Russian",
        "Russian",
        Layout::Russian,
        false,
    ),
    source(
        "com.apple.inputmethod.SCIM.ITABC",
        "Pinyin - Simplified",
        Layout::Abc,
        true,
    ),
    source(
        "com.apple.inputmethod.Korean.2SetKorean",
        "2-Set Korean",
        Layout::Abc,
        true,
    ),
    source(
        "com.apple.inputmethod.Kotoeri.RomajiTyping.Japanese",
        "Hiragana",
        Layout::Abc,
        true,
    ),
];

/// Sources are positions in `SOURCES`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Keyboard {
    pub held: Modifiers,
    pub current: usize,
    /// Until the next switch, the current source goes by this id.
    #[serde(default)]
    pub alias: Option<String>,
    /// An input method holds letters that it has not yet committed.
    pub composing: bool,
    /// All of them if absent.
    enabled: Option<Vec<usize>>,
    switch_ms: u64,
}

fn source_at(index: usize) -> InputSource {
    SOURCES.get(index).copied().unwrap_or(SOURCES[0])
}

fn index_of(id: &str) -> Result<usize, ScriptError> {
    SOURCES
        .iter()
        .position(|source| source.id == id)
        .ok_or_else(|| {
            ScriptError(format!(
                "unknown input source `{id}`, expected one of {}",
                SOURCES.map(|source| source.id).join(", ")
            ))
        })
}

impl Desktop {
    pub fn held_modifiers(&self) -> Modifiers {
        self.keyboard.held
    }

    /// The enabled sources.
    pub fn input_sources(&self) -> Vec<InputSource> {
        match &self.keyboard.enabled {
            Some(enabled) => enabled.iter().copied().map(source_at).collect(),
            None => SOURCES.to_vec(),
        }
    }

    pub fn current_input_source(&self) -> InputSource {
        source_at(self.keyboard.current)
    }

    pub fn current_input_source_id(&self) -> &str {
        let alias = self.keyboard.alias.as_deref();
        alias.unwrap_or(self.current_input_source().id)
    }

    /// Makes any id the current one at once. One that is not modelled types as the first source.
    pub fn start_with_input_source(&mut self, id: &str) {
        self.keyboard.current = index_of(id).unwrap_or_default();
        self.keyboard.alias = Some(id.to_owned());
    }

    /// The source by which an app reads keys, which may be out of date.
    pub(super) fn input_source_of(&self, pid: Pid) -> InputSource {
        let kept = self
            .app(pid)
            .filter(|app| app.spec.quirks.keeps_input_source);
        source_at(kept.map_or(self.keyboard.current, |app| app.input_source))
    }

    /// False unless exactly this id is enabled.
    pub fn select_input_source(&mut self, id: &str) -> bool {
        let Some(index) = index_of(id)
            .ok()
            .filter(|_| self.input_sources().iter().any(|source| source.id == id))
        else {
            return false;
        };
        let event = self.event("input_source", None);
        self.record(Event {
            name: Some(id.to_owned()),
            ..event
        });
        self.schedule(self.keyboard.switch_ms, Task::SwitchSource(index));
        true
    }

    pub(super) fn configure_input(&mut self, spec: &InputSpec) -> Result<(), ScriptError> {
        self.dirty = true;
        if let Some(ids) = &spec.sources {
            let enabled: Vec<_> = ids
                .iter()
                .map(|id| index_of(id))
                .collect::<Result<_, _>>()?;
            self.keyboard.current = enabled.first().copied().unwrap_or_default();
            self.keyboard.enabled = Some(enabled);
        }
        if let Some(id) = &spec.current {
            self.keyboard.current = index_of(id)?;
        }
        self.keyboard.switch_ms = spec.switch_ms.unwrap_or(self.keyboard.switch_ms);
        Ok(())
    }
}
