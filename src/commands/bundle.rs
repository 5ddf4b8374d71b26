//! `debug bundle`: what a window looks like, saved for looking into a failure.

use super::ax::list::Listed;
use super::flags::selector::Filters;
use super::flags::target::WindowFlags;
use super::run::{Kind, Run};
use super::window::list::WindowRows;
use crate::artifact;
use crate::environment;
use crate::error::{Category, Code, Result};
use crate::hint::Hint;
use crate::output::{self, Outcome, Pairs, Report};
use crate::read::apps::AppQuery;
use crate::read::capture;
use crate::read::reader::Reader;
use crate::read::target::Target;
use crate::read::windows::{Listing, Window, WindowQuery};
use crate::session::Session;
use crate::tree::reading::Reading;
use crate::tree::selector::{Matcher, Strategy};
use crate::view::picture::Encoding;
use clap::Args;
use serde::Serialize;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const INDEX: &str = "artifact-index.json";
/// Each artifact's id and file, and the role that it lists; with none, the focused element.
const LISTS: [(&str, &str, Option<&str>); 4] = [
    ("ax-links", "04-ax-links.json", Some("AXLink")),
    ("ax-buttons", "05-ax-buttons.json", Some("AXButton")),
    (
        "ax-textfields",
        "06-ax-textfields.json",
        Some("AXTextField"),
    ),
    ("ax-focused", "07-ax-focused.json", None),
];

#[derive(Args)]
pub struct Bundle {
    /// The folder to fill [default: $AGENT_HOME/out/macos-agent-debug-bundle-<time>]
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    #[command(flatten)]
    window: WindowFlags,
}

#[derive(Serialize)]
struct Artifact {
    id: &'static str,
    #[serde(serialize_with = "artifact::lossy")]
    path: PathBuf,
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hints: Vec<Hint>,
}

#[derive(Serialize)]
struct Index {
    #[serde(serialize_with = "artifact::lossy")]
    output_dir: PathBuf,
    #[serde(serialize_with = "artifact::lossy")]
    artifact_index_path: PathBuf,
    partial_failure: bool,
    artifacts: Vec<Artifact>,
}

impl Index {
    /// Notes how making one artifact went. Only an interruption ends the bundle.
    fn add(
        &mut self,
        id: &'static str,
        file: &str,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<()> {
        let path = self.output_dir.join(file);
        let failure = match make(&path) {
            Err(error) if error.code == Code::Interrupted => return Err(error),
            made => made.err(),
        };
        if failure.is_some() {
            self.partial_failure = true;
            // That of an earlier bundle in this folder would pass for this one's.
            let _ = fs::remove_file(&path);
        }
        self.artifacts.push(Artifact {
            id,
            path,
            ok: failure.is_none(),
            error: failure.as_ref().map(ToString::to_string),
            hints: failure.map(|error| error.hints).unwrap_or_default(),
        });
        Ok(())
    }
}

/// The usual name, or the next free one if a bundle was made in the same second.
fn default_folder() -> PathBuf {
    let name = format!("macos-agent-debug-bundle-{}", environment::stamp());
    let mut folder = environment::out_dir().join(&name);
    let mut number = 1;
    while folder.join(INDEX).exists() && !environment::test_mode() {
        number += 1;
        folder.set_file_name(format!("{name}-{number}"));
    }
    folder
}

/// The whole app, so that the node ids are those of `ax list`. An app without windows has a tree too.
fn read_tree(
    session: &Session,
    query: &WindowQuery,
    window: Result<&Window>,
) -> Result<Arc<Reading>> {
    let app = match (window, &query.app) {
        (Ok(window), _) => AppQuery::Pid(window.owner_pid),
        (Err(error), _) if query.window_id.is_some() => return Err(error),
        (Err(_), app) => app.clone().unwrap_or(AppQuery::Front),
    };
    let target = Target {
        title: query.title.clone(),
        ..Target::app(app)
    };
    let everything = Matcher::default();
    let reading = Reader::new(session, target).read(&Listed::plan(&everything))?;
    Ok(reading.with_window()?.into())
}

fn list(reading: Arc<Reading>, role: Option<&str>) -> Result<Listed> {
    let filters = Filters {
        role: role.map(String::from),
        focused: role.is_none().then_some(true),
        ..Filters::default()
    };
    let matcher = filters.matcher(Strategy::Contains)?;
    let limit = role.is_none().then_some(1);
    Ok(Listed::new(reading, &matcher, limit, None))
}

impl Run for Bundle {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let listing = match Listing::read(session, None) {
            Err(error) if error.category == Category::Usage => return Err(error),
            listing => listing,
        };
        let query = self.window.query();
        let listing = || listing.as_ref().map_err(Clone::clone);
        let window = || listing()?.find(&query);
        let output_dir = self.output_dir.clone().unwrap_or_else(default_folder);
        let mut index = Index {
            artifact_index_path: output_dir.join(INDEX),
            output_dir,
            partial_failure: false,
            artifacts: Vec::new(),
        };
        index.add("target-window", "01-target-window.json", |path| {
            artifact::write_json(path, window()?)
        })?;
        index.add("windows-list", "02-windows-list.json", |path| {
            artifact::write_json(path, &WindowRows::new(listing()?, |_| true).windows)
        })?;
        index.add("active-window-screenshot", "03-active-window.png", |path| {
            let picture = capture::window(session, listing()?, window()?)?;
            let png = Encoding::Png.encode(&picture.image)?;
            artifact::write(path, |file| file.write_all(&png))
        })?;
        let reading = read_tree(session, &query, window());
        for (id, file, role) in LISTS {
            index.add(id, file, |path| {
                artifact::write_json(path, &list(reading.clone()?, role)?)
            })?;
        }
        let mut as_printed = serde_json::json!(index);
        if let Some(backend) = session.gate.served_by() {
            as_printed["backend"] = backend.into();
        }
        artifact::write_json(&index.artifact_index_path, &as_printed)?;
        index.outcome()
    }
}

impl Report for Index {
    fn text(&self) -> String {
        let head = Pairs::new("debug.bundle")
            .add("output_dir", self.output_dir.display())
            .add("artifact_index_path", self.artifact_index_path.display())
            .add("partial_failure", self.partial_failure);
        let rows = self.artifacts.iter().map(|artifact| {
            Pairs::new("debug.bundle.artifact")
                .add("id", artifact.id)
                .add("ok", artifact.ok)
                .add("path", artifact.path.display())
                .maybe("error", artifact.error.as_ref())
        });
        output::lines([head].into_iter().chain(rows).map(Pairs::end))
    }
}
