//! `fixture record`: a live app's tree, saved as a desktop file.

use super::flags::target::TargetFlags;
use super::run::{Kind, Run};
use crate::artifact;
use crate::backends::contract::{ReadPlan, Roots};
use crate::error::{Error, Result};
use crate::output::{Outcome, Pairs, Report};
use crate::read::plan;
use crate::read::reader::Reader;
use crate::session::Session;
use crate::tree::NodeRef;
use crate::tree::coverage::Extent;
use crate::tree::reading::Reading;
use crate::tree::role::EVERYTHING;
use clap::Args;
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::{Map, Value, json};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

const LONGEST_VALUE: u32 = 1_000_000;

#[derive(Args)]
pub struct Record {
    /// The desktop file to write
    #[arg(long, value_name = "FILE")]
    path: PathBuf,
    /// Mask every text value; titles, descriptions and identifiers stay
    #[arg(long)]
    redact: bool,
    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Serialize)]
struct Recorded {
    #[serde(serialize_with = "artifact::lossy")]
    path: PathBuf,
    app: String,
    nodes: usize,
    redacted: bool,
    written: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

/// A reading that serialises as a desktop file, one node at a time.
struct Recording<'r> {
    reading: &'r Reading,
    redact: bool,
    /// The element that holds the title of another, by the position of that other.
    titles: HashMap<usize, usize>,
    titling: HashSet<usize>,
}

impl<'r> Recording<'r> {
    fn new(reading: &'r Reading, redact: bool) -> Self {
        // A backend gives only the text of a title element; any element with that text will do.
        let saying =
            |el: NodeRef<'r>| Some((el.value_text().or(el.node().title.as_deref())?, el.at));
        let mut texts: HashMap<&str, usize> = reading.elements().filter_map(saying).collect();
        let static_texts = reading.elements().filter(|el| el.is_text());
        texts.extend(static_texts.filter_map(saying));
        let link = |el: NodeRef| Some((el.at, *texts.get(el.title_element.as_deref()?)?));
        let titles: HashMap<usize, usize> = reading.elements().filter_map(link).collect();
        Self {
            reading,
            redact,
            titling: titles.values().copied().collect(),
            titles,
        }
    }

    fn attributes(&self, el: NodeRef) -> Map<String, Value> {
        let masks = self.redact && el.switch_state().is_none();
        let private = el.value_text().filter(|_| masks);
        // A text often repeats its value in its description or its help.
        let text = |text: &Option<String>| {
            let repeats = |text: &str| private.is_some_and(|value| text.contains(value));
            let text = text.as_deref()?;
            let hidden = self.redact && (el.is_text() || repeats(text));
            Some(json!(if hidden { mask(text) } else { text.into() }))
        };
        let value = match private {
            _ if el.is_secure() => None,
            Some(text) => Some(json!(mask(text))),
            None => el.value.clone(),
        };
        let frame = el.frame;
        let frame = frame.map(|f| json!({"x": f.x, "y": f.y, "w": f.width, "h": f.height}));
        let described = el.value_description.as_deref();
        let described = described.map(|text| if self.redact { mask(text) } else { text.into() });
        let expansion = match el.level {
            Some(_) => "AXDisclosing",
            None => "AXExpanded",
        };
        let if_set = |flag: bool| flag.then_some(json!(true));

        let attributes = [
            ("AXRole", Some(json!(el.role))),
            ("AXSubrole", el.subrole.as_deref().map(Value::from)),
            ("AXIdentifier", el.identifier.as_deref().map(Value::from)),
            ("AXTitle", text(&el.title)),
            ("AXDescription", text(&el.description)),
            ("AXPlaceholderValue", text(&el.placeholder)),
            ("AXHelp", text(&el.help)),
            ("AXValue", value),
            ("AXEnabled", el.enabled.map(Value::from)),
            ("AXValueDescription", described.map(Value::from)),
            ("AXMenuItemMarkChar", el.mark.as_deref().map(Value::from)),
            (expansion, el.expanded.map(Value::from)),
            ("AXDisclosureLevel", el.level.map(Value::from)),
            ("AXModal", if_set(el.modal)),
            ("AXFocused", if_set(el.focused)),
            ("AXSelected", if_set(el.selected)),
            ("AXMain", if_set(el.is_front_window())),
            ("AXFrame", frame),
        ];
        let present = |(name, value): (&str, Option<Value>)| Some((name.into(), value?));
        attributes.into_iter().filter_map(present).collect()
    }

    fn nodes<'n>(&'n self, elements: impl Iterator<Item = NodeRef<'n>>) -> Vec<Node<'n>> {
        let once = elements.filter(|el| !el.loops);
        once.map(|el| Node { of: self, el }).collect()
    }
}

/// Keeps the length and the breaks between words, and so the look of the window.
fn mask(text: &str) -> String {
    let masked = |c: char| if c.is_whitespace() { c } else { 'x' };
    text.chars().map(masked).collect()
}

impl Serialize for Recording<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Application<'n> {
            attributes: Value,
            children: Vec<Node<'n>>,
        }
        let app = &self.reading.app;
        let bundle = app.path.as_deref().map(Path::new).and_then(Path::file_stem);
        let app = json!({
            "name": app.name,
            "bundle_id": app.bundle_id,
            "bundle_name": bundle.map(|name| name.to_string_lossy()),
            "pid": app.pid,
        });
        let root = Application {
            attributes: json!({"AXRole": "AXApplication"}),
            children: self.nodes(self.reading.roots()),
        };
        let mut file = serializer.serialize_map(None)?;
        file.serialize_entry("app", &app)?;
        file.serialize_entry("root", &root)?;
        file.end()
    }
}

struct Node<'n> {
    of: &'n Recording<'n>,
    el: NodeRef<'n>,
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { of, el } = self;
        let mut node = serializer.serialize_map(None)?;
        node.serialize_entry("attributes", &of.attributes(*el))?;
        // Even when empty: a node without the key would get the usual actions of its role.
        node.serialize_entry("actions", &el.actions)?;
        if let Some(id) = el.window_id {
            node.serialize_entry("window_id", &id)?;
        }
        if of.titling.contains(&el.at) {
            node.serialize_entry("name", &format!("title-{}", el.at))?;
        }
        if let Some(title) = of.titles.get(&el.at) {
            let links = json!({"links": {"AXTitleUIElement": format!("#title-{title}")}});
            node.serialize_entry("quirks", &links)?;
        }
        let children = of.nodes(el.children());
        if !children.is_empty() {
            node.serialize_entry("children", &children)?;
        }
        node.end()
    }
}

impl Run for Record {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.make(session, true)
    }

    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.make(session, false)
    }
}

impl Record {
    fn make(&self, session: &Session, written: bool) -> Result<Outcome> {
        let plan = ReadPlan {
            roots: Roots::All,
            value_limit: LONGEST_VALUE,
            ..plan::windows(&EVERYTHING)
        };
        let reader = Reader::acting(session, self.target.resolve(session)?);
        let reading = reader.read(&plan)?.with_window()?;
        // A desktop with parts missing would make tests pass or fail for no reason.
        if let Some(shortfall) = reading.shortfall(Extent::All) {
            return Err(Error::failed(format!("nothing was recorded: {shortfall}"))
                .hint("Try --timeout-ms 60000, or one window with --window-title-contains."));
        }
        if reading.elements().any(|el| el.loops) {
            session
                .notes
                .add("elements that contain themselves were left out, so node ids may differ");
        }
        if reading.elements().any(|el| el.value_cut) {
            session
                .notes
                .add(format!("values were cut to {LONGEST_VALUE} characters"));
        }

        if written {
            artifact::write_json(&self.path, &Recording::new(&reading, self.redact))?;
        }
        Recorded {
            path: self.path.clone(),
            nodes: reading.elements().filter(|el| !el.loops).count(),
            app: reading.app.name,
            redacted: self.redact,
            written,
            warnings: session.notes.all(),
        }
        .outcome()
    }
}

impl Report for Recorded {
    fn text(&self) -> String {
        Pairs::new("fixture.record")
            .add("path", self.path.display())
            .add("app", &self.app)
            .add("nodes", self.nodes)
            .add("redacted", self.redacted)
            .add("written", self.written)
            .notes(&self.warnings)
            .end()
    }
}
