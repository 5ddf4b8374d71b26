//! `displayDialog` and `chooseFromList`: a window of the osascript process, which blocks the script until it is answered.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::host::{Ending, Host};
use crate::desktop::{Desktop, ElementId, Event, Pid, Point, Rect};

const POLL: Duration = Duration::from_millis(5);
const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 170.0;
const MARGIN: f64 = 20.0;
const BUTTON_PITCH: f64 = 110.0;

#[derive(Deserialize)]
pub struct Dialog {
    text: String,
    title: String,
    /// The first text of the field; without it there is no field.
    answer: Option<String>,
    hidden_answer: bool,
    /// The rows of a list.
    items: Option<Vec<String>>,
    buttons: Vec<String>,
    default_button: Option<String>,
    cancel_button: Option<String>,
    /// When to give up.
    seconds: Option<f64>,
}

impl Dialog {
    /// Returns the button that closed the dialog, null if none did, and the field's text.
    pub fn show(&self, host: &Host) -> Result<Value, Ending> {
        let mut desktop = host.machine.desktop();
        let quirks = json!({"never_activates": host.options.dialog_ignores_activation});
        let app =
            json!({"name": "osascript", "pid": host.pid, "background": true, "quirks": quirks});
        let root = self.window(&desktop);
        desktop
            .apply(json!({"add_app": {"app": app, "root": root}}))
            .map_err(|error| Ending::NotModelled(format!("this dialog: {error}")))?;
        if host.activated.get() {
            let _ = desktop.apply(json!({"activate": {"label": self.title, "app": "osascript"}}));
        }
        let field = text_field(&desktop, host.pid);
        let mut seen = desktop.events().len();
        drop(desktop);

        let opened = Instant::now();
        loop {
            let alive = host.process.sleep(POLL);
            let mut desktop = host.machine.desktop();
            let fresh = desktop.events().iter().skip(seen);
            let button = fresh
                .filter(|event| event.pid == Some(host.pid))
                .find_map(|event| self.button_for(event));
            seen = desktop.events().len();
            if desktop.running_app(host.pid).is_none() {
                host.process.kill();
                return Ok(Value::Null);
            }
            let gave_up = self
                .seconds
                .is_some_and(|seconds| opened.elapsed().as_secs_f64() >= seconds);
            if button.is_some() || gave_up || !alive {
                let answer = field.and_then(|field| desktop.stored_text(field));
                desktop.kill(host.pid);
                return Ok(json!({"button": button, "answer": answer}));
            }
        }
    }

    /// The button that an event in the dialog presses, if any.
    fn button_for(&self, event: &Event) -> Option<String> {
        let on_button = event.role.as_deref() == Some("AXButton");
        match (event.kind.as_str(), event.name.as_deref()) {
            ("action", Some("AXPress")) | ("click", _) if on_button => event.label.clone(),
            ("key", Some("return" | "enter")) => self.default_button.clone(),
            ("key", Some("escape" | "cmd+.")) => self.cancel_button.clone(),
            _ => None,
        }
    }

    /// The window as a node of a desktop file, in the middle of the main display.
    fn window(&self, desktop: &Desktop) -> Value {
        let main = desktop.machine().displays.first();
        let centre = main.map_or(Point::default(), |display| display.frame.center());
        let (left, top) = (centre.x - WIDTH / 2.0, centre.y - HEIGHT / 2.0);
        let node = |role: &str, key: &str, text: &str, [x, y, w, h]: [f64; 4]| json!({"role": role, key: text, "frame": Rect::new(left + x, top + y, w, h)});
        let inner = WIDTH - 2.0 * MARGIN;
        let mut children = vec![node(
            "AXStaticText",
            "value",
            &self.text,
            [MARGIN, 40.0, inner, 34.0],
        )];
        if let Some(answer) = &self.answer {
            let mut field = node("AXTextField", "value", answer, [MARGIN, 84.0, inner, 22.0]);
            field["attributes"] = json!({"AXFocused": true});
            if self.hidden_answer {
                field["subrole"] = "AXSecureTextField".into();
            }
            children.push(field);
        }
        if let Some(items) = &self.items {
            let row = json!({"role": "AXRow", "each": items, "children": [{"role": "AXStaticText", "value": "{item}"}]});
            let mut list = node(
                "AXScrollArea",
                "description",
                "",
                [MARGIN, 74.0, inner, 46.0],
            );
            list["children"] = json!([{"role": "AXTable", "children": [row]}]);
            children.push(list);
        }
        for (index, title) in self.buttons.iter().enumerate() {
            let x = WIDTH - BUTTON_PITCH * (self.buttons.len() - index) as f64;
            children.push(node(
                "AXButton",
                "title",
                title,
                [x, 124.0, BUTTON_PITCH - MARGIN, 28.0],
            ));
        }
        let mut window = node("AXWindow", "title", &self.title, [0.0, 0.0, WIDTH, HEIGHT]);
        window["subrole"] = "AXDialog".into();
        window["children"] = children.into();
        window
    }
}

fn text_field(desktop: &Desktop, pid: Pid) -> Option<ElementId> {
    let fields = desktop
        .find(json!({"app": "osascript", "role": "AXTextField"}))
        .ok()?;
    fields
        .into_iter()
        .find(|field| desktop.pid_of(*field) == Some(pid))
}
