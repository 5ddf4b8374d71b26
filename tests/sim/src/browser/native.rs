//! The parts of the browser that are not the page: its window, its menus and a page's dialogs.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::devtools::Dialog;
use super::page::Target;
use crate::desktop::{Desktop, ElementId, Point, Rect, ScriptError, Value};

const APP: &str = "Google Chrome";

/// What one of the browser's own controls does when it is pressed or confirmed.
#[derive(Debug, Clone)]
pub enum Command {
    /// Evaluates this in the page.
    Script(&'static str),
    /// Loads the address that is in this field.
    Go(ElementId),
    Choose(Target, usize),
    Answer {
        accepts: bool,
        field: Option<ElementId>,
    },
}

const BACK: Command = Command::Script("history.back()");
const FORWARD: Command = Command::Script("history.forward()");
const RELOAD: Command = Command::Script("location.reload()");

/// A line of a `<select>`'s menu. A heading or a disabled option has no index.
#[derive(Debug, Deserialize)]
pub struct SelectOption {
    title: String,
    index: Option<usize>,
    chosen: bool,
}

#[derive(Debug)]
pub struct Native {
    pub window: ElementId,
    pub view: ElementId,
    address: ElementId,
    /// The address that the page had when the field was last set.
    shown_address: String,
    dialog: Option<ElementId>,
    commands: HashMap<ElementId, Command>,
    inserted: u64,
}

fn find(desktop: &Desktop, query: Json) -> Result<ElementId, ScriptError> {
    let found = desktop.find(query.clone())?.first().copied();
    found.ok_or_else(|| ScriptError(format!("nothing matches {query}")))
}

fn set_text(desktop: &mut Desktop, id: ElementId, name: &str, text: &str) {
    // Not by an effect, which would fill in whatever looks like a placeholder.
    if desktop.peek(id, name).as_ref().and_then(Value::as_text) != Some(text) {
        desktop.amend(id, name, text.into());
        desktop.notify(
            id,
            if name == "AXTitle" {
                "AXTitleChanged"
            } else {
                "AXValueChanged"
            },
        );
    }
}

impl Native {
    /// Starts the app, in front of all others.
    pub fn open(desktop: &mut Desktop) -> Result<Self, ScriptError> {
        let file: Json = serde_json::from_str(include_str!("chrome.json"))
            .map_err(|error| ScriptError(error.to_string()))?;
        desktop.apply(json!([{"add_app": {"app": file["app"], "root": file["root"]}}, {"activate": {"app": APP}}]))?;
        let named = |name| find(desktop, json!({"app": APP, "name": name}));
        let address = named("address")?;
        Ok(Self {
            window: named("window")?,
            view: named("view")?,
            address,
            shown_address: String::new(),
            dialog: None,
            commands: HashMap::from([
                (named("back")?, BACK),
                (named("forward")?, FORWARD),
                (named("reload")?, RELOAD),
                (address, Command::Go(address)),
            ]),
            inserted: 0,
        })
    }

    /// Where the page is shown, unless its window has gone.
    pub fn view_frame(&self, desktop: &Desktop) -> Option<Rect> {
        match desktop.peek(self.view, "AXFrame")? {
            Value::Rect(frame) => Some(frame),
            _ => None,
        }
    }

    pub fn command(&self, id: ElementId) -> Option<Command> {
        self.commands.get(&id).cloned()
    }

    pub fn show_page(&mut self, desktop: &mut Desktop, title: &str, address: &str) {
        let title = if title.is_empty() { address } else { title };
        set_text(desktop, self.window, "AXTitle", &format!("{title} - {APP}"));
        if self.shown_address != address {
            address.clone_into(&mut self.shown_address);
            set_text(desktop, self.address, "AXValue", address);
        }
    }

    /// Adds a node, and returns it with its children.
    fn insert(
        &mut self,
        desktop: &mut Desktop,
        parent: ElementId,
        mut node: Json,
    ) -> Result<(ElementId, Vec<ElementId>), ScriptError> {
        self.inserted += 1;
        let name = format!("inserted-{}", self.inserted);
        node["name"] = name.as_str().into();
        desktop.apply(json!({"insert": {"into": {"element": parent}, "node": node}}))?;
        let id = find(desktop, json!({"app": APP, "name": name}))?;
        Ok((
            id,
            desktop
                .peek(id, "AXChildren")
                .map(|children| children.elements())
                .unwrap_or_default(),
        ))
    }

    /// Each line has a title, a tick, and a command unless it is disabled.
    fn open_menu(
        &mut self,
        desktop: &mut Desktop,
        parent: ElementId,
        at: Point,
        lines: Vec<(String, bool, Option<Command>)>,
    ) -> Result<(), ScriptError> {
        let item = |(_, ticked, command): &(_, bool, Option<_>)| json!({"role": "AXMenuItem", "attributes": {"AXEnabled": command.is_some(), "AXMenuItemMarkChar": ticked.then_some("✓")}});
        let node = json!({"role": "AXMenu", "children": Vec::from_iter(lines.iter().map(item))});
        let (menu, items) = self.insert(desktop, parent, node)?;
        for (item, (title, _, command)) in items.into_iter().zip(lines) {
            desktop.amend(item, "AXTitle", Value::Text(title));
            self.commands.extend(command.map(|command| (item, command)));
        }
        desktop.open_menu(menu, Some(at));
        desktop.apply(json!({"quirks": {"target": {"element": menu}, "set": {"transient": true}}}))
    }

    pub fn open_select(
        &mut self,
        desktop: &mut Desktop,
        parent: ElementId,
        at: Point,
        select: &Target,
        options: Vec<SelectOption>,
    ) -> Result<(), ScriptError> {
        let line = |option: SelectOption| {
            (
                option.title,
                option.chosen,
                option
                    .index
                    .map(|index| Command::Choose(select.clone(), index)),
            )
        };
        self.open_menu(desktop, parent, at, options.into_iter().map(line).collect())
    }

    pub fn open_context_menu(
        &mut self,
        desktop: &mut Desktop,
        at: Point,
    ) -> Result<(), ScriptError> {
        let lines = [
            ("Back", Some(BACK)),
            ("Forward", Some(FORWARD)),
            ("Reload", Some(RELOAD)),
            ("Inspect", None),
        ];
        let lines = lines.map(|(title, command)| (title.to_owned(), false, command));
        self.open_menu(desktop, self.window, at, lines.into())
    }

    pub fn close_dialog(&mut self, desktop: &mut Desktop) -> Result<(), ScriptError> {
        self.dialog.take().map_or(Ok(()), |dialog| {
            desktop.apply(json!({"remove": {"element": dialog}}))
        })
    }

    pub fn show_dialog(
        &mut self,
        desktop: &mut Desktop,
        dialog: &Dialog,
    ) -> Result<(), ScriptError> {
        if self.dialog.is_some() {
            return Ok(());
        }
        let (asks, can_cancel) = (dialog.kind == "prompt", dialog.kind != "alert");
        let view = self.view_frame(desktop).unwrap_or_default();
        let at = |x, y, w, h| Rect::new(view.center().x - 220.0 + x, view.y + y, w, h);
        let node = json!({
            "role": "AXGroup", "subrole": "AXApplicationAlertDialog", "title": "This page says",
            "frame": at(0.0, 0.0, 440.0, 140.0), "quirks": {"covers": true},
            "children": [
                {"role": "AXStaticText", "frame": at(20.0, 20.0, 400.0, 36.0)},
                {"role": "AXButton", "title": "OK", "shortcut": "return", "frame": at(340.0, 100.0, 80.0, 28.0), "attributes": {"AXFocused": !asks}},
                {"role": "AXButton", "title": "Cancel", "shortcut": "escape", "frame": at(250.0, 100.0, 80.0, 28.0), "hidden": !can_cancel},
                {"role": "AXTextField", "frame": at(20.0, 64.0, 400.0, 24.0), "hidden": !asks, "attributes": {"AXFocused": asks}},
            ],
        });
        let (group, parts) = self.insert(desktop, self.window, node)?;
        let field = parts.get(3).copied();
        for (id, text) in [
            (parts.first().copied(), &dialog.message),
            (field, &dialog.default_prompt),
        ] {
            id.into_iter()
                .for_each(|id| desktop.amend(id, "AXValue", text.as_str().into()));
        }
        let answers = [true, false].map(|accepts| Command::Answer { accepts, field });
        self.commands.extend(parts.into_iter().skip(1).zip(answers));
        self.dialog = Some(group);
        Ok(())
    }
}
