//! The browser as the desktop's guest: when the page's tree is published, and what each input does.

use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::devtools::Error;
use super::layout::Snapshot;
use super::mirror::Mirror;
use super::native::{Command, Native};
use super::page::{Page, State, typed};
use super::tree::Tree;
use super::{Options, SelectMenu, events};
use crate::desktop::{
    Chord, Desktop, ElementId, Input, Modifiers, MouseAction, MouseEvent, Point, Rect, ScriptError,
    Value,
};

/// A read that comes sooner than this after an input finds the old tree.
const AFTER_INPUT: Duration = Duration::from_millis(40);
/// How old the tree can be when the page changes by itself.
const BATCH: Duration = Duration::from_millis(100);
/// A few changes of the tree show in nothing cheaper to read.
const WHOLE_READ: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub struct Tab {
    pub native: Native,
    pub mirror: Mirror,
    options: Options,
    due: Instant,
    /// An input has been sent since the last reading.
    touched: bool,
    may_have_moved_focus: bool,
    /// What the published tree was built from, and when.
    read: Option<(Snapshot, State, Rect, Instant)>,
    /// The text of the browser's clipboard, and the desktop's change count when the two last agreed.
    clipboard: (String, Option<i64>),
}

impl From<ScriptError> for Error {
    fn from(ScriptError(cause): ScriptError) -> Self {
        Self::Refused(cause)
    }
}

impl Tab {
    pub fn new(native: Native, options: Options) -> Self {
        Self {
            native,
            mirror: Mirror::default(),
            options,
            due: Instant::now(),
            touched: true,
            may_have_moved_focus: false,
            read: None,
            clipboard: (String::new(), None),
        }
    }

    /// Has the next use of the desktop read the page.
    pub fn expire(&mut self) {
        (self.due, self.touched) = (Instant::now(), true);
    }

    /// Publishes the page if a batch is due. A reader waits for that, so a slow machine sees what a quick one does.
    pub fn catch_up(&mut self, page: &Page, desktop: &mut Desktop) -> Result<(), Error> {
        let Some(view) = self
            .native
            .view_frame(desktop)
            .filter(|_| Instant::now() >= self.due)
        else {
            return Ok(());
        };
        let is_busy = page.tools.status().is_busy();
        let outcome = if is_busy {
            Err(Error::Busy)
        } else {
            self.publish(page, desktop, view)
        };
        self.due = Instant::now() + BATCH;
        let dialog = page.tools.status().dialog.clone();
        match dialog {
            Some(dialog) => self.native.show_dialog(desktop, &dialog)?,
            None => self.native.close_dialog(desktop)?,
        }
        outcome
    }

    fn publish(&mut self, page: &Page, desktop: &mut Desktop, view: Rect) -> Result<(), Error> {
        let document = page.tools.status().document;
        let state: State = typed(page.run(None, "state", &[self.touched.into()])?)?;
        let snapshot = page.snapshot()?;
        if let Some(text) = state
            .clipboard
            .clone()
            .filter(|text| *text != self.clipboard.0)
        {
            desktop.clipboard_mut().set_text(&text);
            self.clipboard = (text, Some(desktop.clipboard().change_count));
        }
        let is_same = |read: &(_, _, _, Instant)| {
            (&read.0, &read.1, &read.2) == (&snapshot, &state, &view)
                && read.3.elapsed() < WHOLE_READ
        };
        if !self.touched && self.read.as_ref().is_some_and(is_same) {
            return Ok(());
        }
        let tree = Tree::read(page, &snapshot, view, state.selection.as_ref())?;
        let text = |name| {
            tree.elements
                .first()
                .and_then(|root| root.get(name)?.as_text())
                .unwrap_or_default()
        };
        self.native
            .show_page(desktop, text("AXTitle"), text("AXURL"));
        self.mirror
            .publish(desktop, self.native.view, tree, document)?;
        self.read = Some((snapshot, state, view, Instant::now()));
        (self.touched, self.may_have_moved_focus) = (false, false);
        Ok(())
    }

    pub fn receive(
        &mut self,
        page: &Page,
        desktop: &mut Desktop,
        input: Input,
    ) -> Result<(), Error> {
        let (view, shows_dialog) = (
            self.native.view_frame(desktop).unwrap_or_default(),
            page.tools.status().dialog.is_some(),
        );
        let moves_focus = !matches!(input, Input::Text(_));
        let outcome = match input {
            Input::BeforeKey if self.may_have_moved_focus => {
                self.expire();
                return self.catch_up(page, desktop);
            }
            Input::BeforeKey => return Ok(()),
            Input::Trigger(_, _, Some(address)) => self.go(page, desktop, &address),
            Input::Trigger(id, ..) => match self.native.command(id) {
                Some(command) => self.obey(page, desktop, command),
                None => return Ok(()),
            },
            _ if shows_dialog => return Ok(()),
            Input::Action(id, action) => self.perform(page, desktop, id, &action),
            Input::Write(id, name, value) => self.write(page, desktop, id, &name, &value),
            Input::Mouse(event) => self.point(page, desktop, view, event),
            Input::Wheel(dx, dy) => {
                events::wheel(&page.tools, within(view, desktop.pointer()), dx, dy)
            }
            Input::Text(text) => events::text(&page.tools, &text),
            Input::Key(chord) => self.key(page, desktop, &chord),
        };
        if !std::mem::replace(&mut self.touched, true) {
            self.due = Instant::now() + AFTER_INPUT;
        }
        self.may_have_moved_focus |= moves_focus;
        outcome
    }

    fn run(
        &self,
        page: &Page,
        id: ElementId,
        method: &str,
        arguments: &[Json],
    ) -> Result<Json, Error> {
        match self
            .mirror
            .element(id)
            .and_then(|element| element.target.as_ref())
        {
            Some(target) => page.run(Some(target), method, arguments),
            None => Ok(Json::Null),
        }
    }

    /// Takes the keyboard back from the address field.
    fn take_keyboard(&self, desktop: &mut Desktop) {
        self.mirror
            .focus()
            .into_iter()
            .for_each(|id| desktop.focus(id));
    }

    fn perform(
        &mut self,
        page: &Page,
        desktop: &mut Desktop,
        id: ElementId,
        action: &str,
    ) -> Result<(), Error> {
        let Some(element) = self.mirror.element(id) else {
            return Ok(());
        };
        match action {
            "AXPress" if element.is_select => self.open_select(page, desktop, id),
            "AXPress" => {
                // Chromium shows a checkbox's next state at once, whatever the page will make of the click.
                let is_tab = element.get("AXSubrole") == Some(&"AXTabButton".into());
                let turns_on = element.role == "AXRadioButton"
                    || desktop.peek(id, "AXValue") == Some(Value::Int(0));
                if matches!(element.role, "AXCheckBox" | "AXRadioButton") && !is_tab {
                    desktop.amend(id, "AXValue", Value::Int(turns_on.into()));
                }
                self.take_keyboard(desktop);
                self.run(page, id, "press", &[]).map(drop)
            }
            "AXShowMenu" => {
                self.run(page, id, "secondaryClick", &[])?;
                self.offer_context_menu(page, desktop, id, element.frame.center())
            }
            "AXScrollToVisible" => self.run(page, id, "reveal", &[]).map(drop),
            "AXIncrement" | "AXDecrement" => {
                let (by, key) = if action == "AXIncrement" {
                    (1, "up")
                } else {
                    (-1, "down")
                };
                if self.run(page, id, "step", &[by.into()])? == true {
                    return Ok(());
                }
                self.run(page, id, "focus", &[])?;
                events::chord(
                    &page.tools,
                    &Chord {
                        flags: Modifiers::NONE,
                        key: key.to_owned(),
                    },
                )
            }
            _ => Ok(()),
        }
    }

    fn write(
        &self,
        page: &Page,
        desktop: &mut Desktop,
        id: ElementId,
        name: &str,
        value: &Value,
    ) -> Result<(), Error> {
        let (method, arguments) = match (name, value) {
            ("AXFocused", _) if value.is_on() => {
                self.take_keyboard(desktop);
                ("focus", vec![])
            }
            ("AXFocused", _) => ("blur", vec![]),
            (_, Value::Range { location, length }) => (
                "select",
                vec![json!(location), json!(location.saturating_add(*length))],
            ),
            (_, value) => {
                let text = value
                    .as_text()
                    .map(str::to_owned)
                    .or(value.as_number().map(|number| number.to_string()));
                ("setValue", vec![text.unwrap_or_default().into()])
            }
        };
        self.run(page, id, method, &arguments).map(drop)
    }

    fn point(
        &mut self,
        page: &Page,
        desktop: &mut Desktop,
        view: Rect,
        event: MouseEvent,
    ) -> Result<(), Error> {
        let at = within(view, event.at);
        let is_click = matches!(event.action, MouseAction::Down(_) | MouseAction::Up(_));
        let Some(hit) = is_click
            .then(|| self.mirror.hit(page.node_at(at), event.at))
            .flatten()
        else {
            return events::mouse(&page.tools, event, at);
        };
        let (is_release, is_secondary) = (
            matches!(event.action, MouseAction::Up(_)),
            events::is_secondary(event),
        );
        self.take_keyboard(desktop);
        if self.is_select(hit) && !is_secondary {
            return if is_release {
                self.open_select(page, desktop, hit)
            } else {
                Ok(())
            };
        }
        events::mouse(&page.tools, event, at)?;
        if is_release && is_secondary {
            self.offer_context_menu(page, desktop, hit, event.at)?;
        }
        Ok(())
    }

    fn key(&mut self, page: &Page, desktop: &mut Desktop, chord: &Chord) -> Result<(), Error> {
        let name = chord.to_string();
        let select = self.mirror.focus().filter(|id| self.is_select(*id));
        if let Some(select) = select.filter(|_| matches!(name.as_str(), "space" | "up" | "down")) {
            return self.open_select(page, desktop, select);
        }
        let count = Some(desktop.clipboard().change_count);
        if self.clipboard.1 != count {
            let text = desktop.clipboard().text().unwrap_or_default();
            page.run(None, "copy", &[text.as_str().into()])?;
            self.clipboard = (text, count);
        }
        events::chord(&page.tools, chord)
    }

    fn is_select(&self, id: ElementId) -> bool {
        let element = self.mirror.element(id);
        element.is_some_and(|element| {
            element.is_select && element.get("AXEnabled").is_some_and(Value::is_on)
        })
    }

    /// On a Mac a `<select>` opens a menu of the system's.
    fn open_select(
        &mut self,
        page: &Page,
        desktop: &mut Desktop,
        id: ElementId,
    ) -> Result<(), Error> {
        let Some((element, target)) = self
            .mirror
            .element(id)
            .and_then(|element| Some((element, element.target.as_ref()?)))
        else {
            return Ok(());
        };
        let options = typed(page.run(Some(target), "options", &[])?)?;
        let parent = match self.options.select_menu {
            SelectMenu::Button => id,
            SelectMenu::Window => self.native.window,
        };
        Ok(self
            .native
            .open_select(desktop, parent, element.frame.origin(), target, options)?)
    }

    fn offer_context_menu(
        &mut self,
        page: &Page,
        desktop: &mut Desktop,
        id: ElementId,
        at: Point,
    ) -> Result<(), Error> {
        if self.run(page, id, "wantsMenu", &[])? == true {
            self.native.open_context_menu(desktop, at)?;
        }
        Ok(())
    }

    fn go(&self, page: &Page, desktop: &mut Desktop, address: &str) -> Result<(), Error> {
        self.take_keyboard(desktop);
        page.tools
            .call("Page.navigate", json!({"url": super::url_of(address)}))
            .map(drop)
    }

    fn obey(&mut self, page: &Page, desktop: &mut Desktop, command: Command) -> Result<(), Error> {
        match command {
            Command::Script(script) => page.evaluate(script).map(drop),
            Command::Go(field) => self.go(
                page,
                desktop,
                &desktop.stored_text(field).unwrap_or_default(),
            ),
            Command::Choose(select, index) => {
                page.run(Some(&select), "choose", &[index.into()]).map(drop)
            }
            Command::Answer { accepts, field } => {
                let text = field
                    .and_then(|field| desktop.stored_text(field))
                    .unwrap_or_default();
                self.native.close_dialog(desktop)?;
                page.tools.status().dialog = None;
                page.tools
                    .call(
                        "Page.handleJavaScriptDialog",
                        json!({"accept": accepts, "promptText": text}),
                    )
                    .map(drop)
            }
        }
    }
}

pub fn within(view: Rect, at: Point) -> Point {
    Point {
        x: at.x - view.x,
        y: at.y - view.y,
    }
}
