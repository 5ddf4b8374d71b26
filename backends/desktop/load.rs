//! Loads desktop files and the built-in desktops.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::super::json_file::{self, JsonFileError, Limits};
use super::apps::App;
use super::file::{AppEntry, AppSpec, DesktopFile, NodeSpec, changed, merge, parse_part};
use super::script::Context;
use super::{Desktop, ElementId, Pid, Rect, ScriptError};

const LIMITS: Limits = Limits {
    max_bytes: 256 << 20,
    max_depth: 5000,
};
const MAX_EXTENDS: usize = 8;

macro_rules! built_in {
    ($($file:literal),+) => { &[$(($file, include_str!(concat!("../../fixtures/desktops/", $file)))),+] };
}

const BASIC: &[(&str, &str)] = built_in!("basic.json");
const DEMO: &[(&str, &str)] = built_in!(
    "demo/terminal.json",
    "demo/finder.json",
    "demo/textedit.json",
    "demo/settings.json",
    "demo/chat.json",
    "demo/safari.json",
    "demo/small-apps.json",
    "demo/media.json",
    "demo/system.json"
);

/// A file with its name for errors. An earlier layer's apps are in front, and its settings win.
type Layer = (String, DesktopFile);

fn read_layers(source: &Path, depth: usize) -> Result<Vec<Layer>, JsonFileError> {
    let parts = match source.to_str() {
        Some("basic") => BASIC,
        Some("demo") => DEMO,
        _ => {
            let file = json_file::read(source, LIMITS)?;
            return with_base((source.display().to_string(), file), source.parent(), depth);
        }
    };
    let mut layers = Vec::new();
    for (name, text) in parts {
        let file = json_file::parse(name, text.as_bytes(), LIMITS)?;
        layers.extend(with_base(((*name).to_owned(), file), None, depth)?);
    }
    Ok(layers)
}

/// A layer, followed by those that it extends.
fn with_base(
    (name, mut file): Layer,
    folder: Option<&Path>,
    depth: usize,
) -> Result<Vec<Layer>, JsonFileError> {
    let fail = |key: &str, cause: String| JsonFileError::new(&name, Some(key.to_owned()), cause);
    match (file.app.take(), file.root.take(), &file.apps) {
        (Some(app), Some(root), None) => {
            file.apps = Some(vec![AppEntry {
                _source: Default::default(),
                app,
                root,
            }])
        }
        (None, None, apps) if apps.is_some() || file.extends.is_some() => {}
        _ => {
            return Err(fail(
                "apps",
                "a desktop has either `apps`, or `app` and `root`, or `extends`".to_owned(),
            ));
        }
    }
    let base = match file.extends.as_deref() {
        None => Vec::new(),
        Some(_) if depth == MAX_EXTENDS => {
            return Err(fail(
                "extends",
                format!("more than {MAX_EXTENDS} files extend each other; is there a loop?"),
            ));
        }
        Some(base) if Desktop::BUILT_IN.contains(&base) => read_layers(Path::new(base), depth + 1)?,
        Some(base) => {
            let path = folder.unwrap_or(Path::new("")).join(base);
            if !path.exists() {
                let built_in = Desktop::BUILT_IN.join(", ");
                return Err(fail(
                    "extends",
                    format!("{} is neither a file nor one of {built_in}", path.display()),
                ));
            }
            read_layers(&path, depth + 1)?
        }
    };
    Ok(std::iter::once((name, file)).chain(base).collect())
}

impl Desktop {
    pub const BUILT_IN: [&str; 2] = ["basic", "demo"];

    /// Loads a built-in desktop by name, or else a desktop file.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, JsonFileError> {
        Self::from_layers(read_layers(name_or_path.as_ref(), 0)?)
    }

    /// Loads the text of a desktop file.
    pub fn from_json(text: &str) -> Result<Self, JsonFileError> {
        let file = json_file::parse("desktop", text.as_bytes(), LIMITS)?;
        Self::from_layers(with_base(("desktop".to_owned(), file), None, 0)?)
    }

    fn from_layers(mut layers: Vec<Layer>) -> Result<Self, JsonFileError> {
        let mut desktop = Self::default();
        desktop.node_mut(ElementId::SYSTEM_WIDE);
        let failed = |file: &str, place: &str, ScriptError(cause)| {
            JsonFileError::new(file, Some(place.to_owned()), cause)
        };
        for (name, file) in layers.iter_mut().rev() {
            desktop
                .take_settings(file)
                .map_err(|(key, error)| failed(name, key, error))?;
        }
        let entries = layers
            .iter()
            .flat_map(|(_, file)| file.apps.iter().flatten());
        let given: Vec<Pid> = entries.filter_map(|entry| entry.app.pid).collect();
        for (name, file) in &mut layers {
            for (index, AppEntry { mut app, root, .. }) in
                file.apps.take().into_iter().flatten().enumerate()
            {
                while app.pid.is_none() {
                    app.pid = Some(desktop.unused_pid()).filter(|pid| !given.contains(pid));
                }
                desktop
                    .install(app, &root)
                    .map_err(|error| failed(name, &format!("apps[{index}]"), error))?;
            }
        }
        desktop
            .start_apps()
            .map_err(|error| failed(&layers[0].0, "window_id", error))?;
        if let Some(seed) = layers.iter().find_map(|(_, file)| file.seed) {
            desktop.reseed(seed);
        }
        let running: Vec<_> = desktop
            .apps
            .iter()
            .filter(|app| app.running)
            .map(|app| app.element)
            .collect();
        for app in running {
            desktop.react(app, "launch");
        }
        for (name, file) in layers.iter().rev() {
            desktop
                .run(&file.start, &Context::default())
                .map_err(|error| failed(name, "start", error))?;
        }
        desktop.mark_clean();
        Ok(desktop)
    }

    /// Fails with the key that is wrong.
    fn take_settings(&mut self, file: &mut DesktopFile) -> Result<(), (&'static str, ScriptError)> {
        if let Some(machine) = &file.machine {
            self.machine = changed(&self.machine, machine).map_err(|error| ("machine", error))?;
        }
        if let Some(input) = &file.input {
            self.configure_input(input)
                .map_err(|error| ("input", error))?;
        }
        if let Some(clipboard) = &file.clipboard {
            self.clipboard.replace(clipboard.items(str::to_owned));
        }
        if !file.tools.is_null() {
            merge(&mut self.tools, &file.tools);
        }
        for (domain, mut keys) in std::mem::take(&mut file.defaults) {
            self.defaults.entry(domain).or_default().append(&mut keys);
        }
        self.files.append(&mut file.files);
        Arc::make_mut(&mut self.templates).append(&mut file.templates);
        Ok(())
    }

    /// Puts the running apps on the screen, the first in front.
    fn start_apps(&mut self) -> Result<(), ScriptError> {
        let mut ids = std::collections::HashSet::new();
        if let Some(twice) = self
            .nodes
            .iter()
            .filter_map(|node| node.extra().window_id)
            .find(|id| !ids.insert(*id))
        {
            return Err(ScriptError(format!("two windows have the id {twice}")));
        }
        let mut stack = Vec::new();
        for index in 0..self.apps.len() {
            self.announce_arrival(self.apps[index].element);
            stack.append(&mut self.screen.stack);
        }
        self.front = self
            .apps
            .iter()
            .find(|app| app.running && !app.spec.background)
            .map(|app| app.pid);
        stack.sort_by_key(|id| Some(self.node(*id).pid) != self.front);
        self.screen.stack = stack;
        Ok(())
    }

    /// Adds a running app to a live desktop, with its windows on top.
    pub(super) fn add_app(
        &mut self,
        spec: AppSpec,
        root: &NodeSpec,
    ) -> Result<ElementId, ScriptError> {
        let element = self.install(spec, root)?;
        if let Some(app) = self.apps.last_mut() {
            app.installed = false;
        }
        let front = self.front.take();
        self.announce_arrival(element);
        self.front = front;
        Ok(element)
    }

    fn install(&mut self, spec: AppSpec, root: &NodeSpec) -> Result<ElementId, ScriptError> {
        let pid = spec.pid.unwrap_or_else(|| self.unused_pid());
        if pid <= 0 || self.apps.iter().any(|app| app.pid == pid) {
            return Err(ScriptError(format!(
                "the pid {pid} is not positive, or another app has it"
            )));
        }
        let role = root
            .role
            .as_deref()
            .or_else(|| root.attributes.get("AXRole")?.as_text());
        let plain = NodeSpec {
            role: Some("AXApplication".into()),
            ..NodeSpec::default()
        };
        let is_app = role == Some("AXApplication");
        let element = self.build_one(if is_app { root } else { &plain }, None, None)?;
        let running = spec.running != Some(false);
        let node = self.node_mut(element);
        node.pid = pid;
        if node.attributes.get("AXTitle").is_none() {
            *node.attributes.slot("AXTitle") = spec.name.as_str().into();
        }
        let input_source = self.keyboard.current;
        self.apps.push(App {
            spec,
            pid,
            element,
            running,
            installed: true,
            hidden: false,
            backlog: None,
            input_source,
        });
        if is_app {
            for child in &root.children.0 {
                self.build(child, element, None)?;
            }
        } else if role == Some("AXWindow") {
            self.build(root, element, None)?;
        } else {
            self.wrap_in_window(root, element)?;
        }
        self.arrange(element);
        self.set_node_hidden(element, !running);
        Ok(element)
    }

    fn wrap_in_window(&mut self, root: &NodeSpec, app: ElementId) -> Result<(), ScriptError> {
        let bare = parse_part(
            json!({"attributes": {"AXRole": "AXWindow", "AXSubrole": "AXStandardWindow"}}),
        )?;
        let window = self.build_one(&bare, Some(app), None)?;
        self.build(root, window, None)?;
        self.arrange(window);
        self.node_mut(window).frame = self
            .subtree(window)
            .filter_map(|id| self.node(id).area())
            .reduce(Rect::union);
        Ok(())
    }
}
