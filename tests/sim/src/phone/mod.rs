//! A simulated phone: its screens, and what a finger and keys do to them. The modules below are the
//! tools that reach it.

pub(crate) mod adb;
pub(crate) mod android;
pub(crate) mod axe;
mod recorded;
mod view;
pub(crate) mod wda;

use std::collections::{BTreeMap, VecDeque};
use std::io::Cursor;

use serde::Deserialize;

use crate::desktop::Event;
use view::{Kind, SCREEN, View};

const KEYBOARD_TOP: f64 = 500.0;
/// A list goes on for this long at the speed with which the finger left it.
const FLING_SECONDS: f64 = 0.15;
const HOME: &str = "home";

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Platform {
    #[default]
    Android,
    Ios,
}

/// What goes wrong with one dump.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BadDump {
    NeverIdle,
    NoRoot,
    Killed,
    CutShort,
    /// It gives this screen, as it would in the middle of a change.
    Shows(String),
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Phone {
    pub platform: Platform,
    pub screens: BTreeMap<String, View>,
    /// The name of the screen in front.
    pub shown: String,
    /// The serial or UDID and the state of each device that the tools list. The first is this one.
    pub devices: Vec<(String, String)>,
    /// For the next dumps, one each.
    pub bad_dumps: VecDeque<Option<BadDump>>,
    /// The answer to the next action is lost, although it takes effect.
    pub drops_answer: bool,
    /// A soft keyboard comes up when a field is tapped.
    pub has_keyboard: bool,
    /// Android: a dump has `hint`, as from API 35.
    pub has_hints: bool,
    /// Android: `/dev/tty` can be written.
    pub has_tty: bool,
    pub settings: BTreeMap<String, String>,
    /// The session of WebDriverAgent, and how many were made.
    pub session: Option<String>,
    pub sessions_made: u32,
    pub dumps: u64,
    #[serde(skip)]
    pub events: Vec<Event>,
    /// Each script that Android's shell was given.
    #[serde(skip)]
    pub scripts: Vec<String>,
    #[serde(skip)]
    pub is_keyboard_up: bool,
    #[serde(skip)]
    is_all_selected: bool,
    #[serde(skip)]
    history: Vec<String>,
}

impl Default for Phone {
    fn default() -> Self {
        Self {
            platform: Platform::default(),
            screens: BTreeMap::new(),
            shown: HOME.into(),
            devices: vec![("SIM-0001".into(), "device".into())],
            bad_dumps: VecDeque::new(),
            drops_answer: false,
            has_keyboard: true,
            has_hints: true,
            has_tty: true,
            settings: BTreeMap::new(),
            session: None,
            sessions_made: 0,
            dumps: 0,
            events: Vec::new(),
            scripts: Vec::new(),
            is_keyboard_up: false,
            is_all_selected: false,
            history: Vec::new(),
        }
    }
}

impl Phone {
    fn screen(&mut self) -> &mut View {
        self.screen_named(self.shown.clone())
    }

    fn screen_named(&mut self, name: String) -> &mut View {
        let screen = self.screens.entry(name).or_default();
        screen.lay_out(SCREEN);
        screen
    }

    /// The text of the field or the state of the switch that has this id, on any screen.
    pub fn state_of(&mut self, id: &str) -> Option<(String, bool)> {
        self.screens.values_mut().find_map(|screen| {
            let view = screen
                .path_to(&|view| view.id == id)
                .map(|path| screen.at(&path))?;
            Some((view.text.clone(), view.on))
        })
    }

    fn app(&mut self) -> String {
        self.screen().app.clone()
    }

    fn pid(&mut self) -> i32 {
        self.app().bytes().map(i32::from).sum()
    }

    /// The screen for the next dump, or what is wrong with it.
    fn dump(&mut self) -> Result<View, BadDump> {
        self.dumps += 1;
        match self.bad_dumps.pop_front().flatten() {
            None => Ok(self.screen().clone()),
            Some(BadDump::Shows(name)) => Ok(self.screen_named(name).clone()),
            Some(bad) => Err(bad),
        }
    }

    fn record(&mut self, kind: &str, event: Event) {
        let app = Some(self.app());
        self.events.push(Event {
            kind: kind.into(),
            app,
            ..event
        });
    }

    fn about(view: &View) -> Event {
        let identifier = Some(view.id.clone()).filter(|id| !id.is_empty());
        Event {
            label: view.name().map(String::from),
            identifier,
            ..Event::default()
        }
    }

    fn show(&mut self, name: String) {
        self.blur();
        self.history.push(std::mem::replace(&mut self.shown, name));
    }

    fn field(&mut self) -> Option<&mut View> {
        let screen = self.screen();
        screen
            .path_to(&|view| view.focused)
            .map(|path| screen.at(&path))
    }

    fn blur(&mut self) {
        self.is_keyboard_up = false;
        if let Some(field) = self.field() {
            field.focused = false;
        }
    }

    /// `flips` is false for a kind of tap that switches ignore.
    fn tap(&mut self, point: (f64, f64), flips: bool) {
        if self.is_keyboard_up && point.1 >= KEYBOARD_TOP {
            return self.type_text("q");
        }
        let (is_android, screen) = (self.platform == Platform::Android, self.screen());
        let control = screen.path_at(point, &View::takes_taps);
        let path = control
            .or_else(|| screen.path_at(point, &|view| !view.label.is_empty()))
            .unwrap_or_default();
        let view = screen.at(&path).clone();
        self.record(
            "click",
            Event {
                x: Some(point.0),
                y: Some(point.1),
                ignored: view.ignores_taps,
                ..Self::about(&view)
            },
        );
        if view.ignores_taps {
            return;
        }
        if view.is_field() {
            self.blur();
            self.screen().at(&path).focused = true;
            self.is_keyboard_up = self.has_keyboard;
            return;
        }
        // A row of Android flips its switch, and a wide switch of iOS has its knob at the right.
        let is_on_knob = is_android
            || (view.kind == Kind::Switch && flips && point.0 >= view.rect.right() - 60.0);
        if let Some(inner) = view
            .path_to(&|inner| inner.kind == Kind::Switch)
            .filter(|_| is_on_knob && view.takes_taps())
        {
            let switch = self.screen().at(&path).at(&inner);
            (switch.on, switch.is_changed) = (!switch.on, true);
        }
        view.opens.into_iter().for_each(|name| self.show(name));
    }

    fn swipe(&mut self, from: (f64, f64), to: (f64, f64), seconds: f64) {
        if self.is_keyboard_up && from.1 >= KEYBOARD_TOP {
            return self.type_text("glide");
        }
        let (dx, dy) = (from.0 - to.0, from.1 - to.1);
        self.record(
            "scroll",
            Event {
                x: Some(from.0),
                y: Some(from.1),
                dx: Some(dx),
                dy: Some(dy),
                ..Event::default()
            },
        );
        let screen = self.screen();
        if let Some(path) = screen.path_at(from, &|view| view.kind == Kind::List) {
            screen.at(&path).offset += (dy * (1.0 + FLING_SECONDS / seconds.max(0.01))).round();
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut String)) {
        let was_selected = std::mem::take(&mut self.is_all_selected);
        if let Some(field) = self.field() {
            field.text.retain(|_| !was_selected);
            change(&mut field.text);
            field.is_changed = true;
        }
    }

    /// Pieces that follow each other make one event.
    fn type_text(&mut self, text: &str) {
        self.edit(|held| held.push_str(text));
        let field = self.field().cloned();
        let event = field.as_ref().map(Self::about).unwrap_or_default();
        let earlier = self
            .events
            .pop_if(|last| last.kind == "text" && last.identifier == event.identifier)
            .unwrap_or_default();
        let is_secret = field
            .as_ref()
            .is_some_and(|field| field.kind == Kind::Secure);
        self.record(
            "text",
            Event {
                text: (!is_secret).then(|| earlier.text.unwrap_or_default() + text),
                length: Some(earlier.length.unwrap_or_default() + text.chars().count()),
                ignored: field.is_none(),
                ..event
            },
        );
    }

    fn press(&mut self, key: &str) {
        self.record(
            "key",
            Event {
                name: Some(key.into()),
                key: Some(key.into()),
                ..Event::default()
            },
        );
        match key {
            "delete" => self.edit(|held| {
                held.truncate(held.char_indices().next_back().map_or(0, |(at, _)| at))
            }),
            "cmd+a" => self.is_all_selected = true,
            "escape" | "back" if self.is_keyboard_up => self.is_keyboard_up = false,
            "back" => self.shown = self.history.pop().unwrap_or(self.shown.clone()),
            HOME if self.screens.contains_key(HOME) => self.show(HOME.into()),
            "return" => self
                .field()
                .and_then(|field| field.opens.clone())
                .into_iter()
                .for_each(|name| self.show(name)),
            _ => {}
        }
    }

    /// The name of an app's first screen.
    fn screen_of(&self, app: &str) -> Option<String> {
        self.screens
            .iter()
            .find(|(_, screen)| screen.app == app)
            .map(|(name, _)| name.clone())
    }

    /// Whether the app is installed.
    fn launch(&mut self, app: &str) -> bool {
        self.screen_of(app).is_some_and(|name| {
            self.show(name);
            self.record("launch", Event::default());
            true
        })
    }

    /// Whether it was running.
    fn quit(&mut self, app: &str) -> bool {
        let was_in_front = self.app() == app;
        self.events.push(Event {
            kind: "quit".into(),
            app: Some(app.into()),
            ..Event::default()
        });
        if was_in_front && self.screens.contains_key(HOME) {
            self.show(HOME.into());
        }
        was_in_front
    }

    fn open(&mut self, url: &str) {
        self.record(
            "open",
            Event {
                name: Some(url.into()),
                ..Event::default()
            },
        );
    }

    /// A blank picture of the whole screen. iOS has two pixels to a point.
    fn png(&mut self) -> Vec<u8> {
        let (scale, screen) = (
            if self.platform == Platform::Ios {
                2.0
            } else {
                1.0
            },
            self.screen(),
        );
        let whole = if screen.recorded.is_some() {
            screen.rect
        } else {
            SCREEN
        };
        let [width, height] = [whole.right() + whole.x, whole.bottom() + whole.y]
            .map(|side| (side * scale).clamp(1.0, 8000.0) as u32);
        let mut png = Cursor::new(Vec::new());
        let _ = image::GrayImage::from_pixel(width, height, [240].into())
            .write_to(&mut png, image::ImageFormat::Png);
        png.into_inner()
    }
}
