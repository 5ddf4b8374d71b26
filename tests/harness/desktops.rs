//! Desktops for tests: built inline, built in, or recorded.

use super::{Json, json};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// What a [`Mac`](super::Mac) starts from.
pub enum Source {
    /// A built-in name or the path of a desktop file.
    Named(PathBuf),
    Inline(Json),
}

impl From<&str> for Source {
    fn from(name: &str) -> Self {
        Self::Named(name.into())
    }
}

impl From<PathBuf> for Source {
    fn from(path: PathBuf) -> Self {
        Self::Named(path)
    }
}

impl From<Json> for Source {
    fn from(desktop: Json) -> Self {
        Self::Inline(desktop)
    }
}

/// The first app is in front.
pub fn desktop(apps: impl IntoIterator<Item = Json>) -> Json {
    json!({"apps": Json::from_iter(apps)})
}

/// Its bundle id is `com.example.` and its name in lower case.
pub fn app(name: &str, pid: i32, roots: impl IntoIterator<Item = Json>) -> Json {
    let bundle_id = format!("com.example.{}", name.to_lowercase());
    let root = json!({"attributes": {"AXRole": "AXApplication", "AXTitle": name}});
    json!({
        "app": {"name": name, "pid": pid, "bundle_id": bundle_id},
        "root": root.children(roots),
    })
}

pub fn window(title: &str, id: u32, frame: [i32; 4]) -> Json {
    element("AXWindow", title, frame).with("window_id", id)
}

/// The frame is x, y, width and height. An empty title is left out.
pub fn element(role: &str, title: &str, [x, y, w, h]: [i32; 4]) -> Json {
    let frame = json!({"x": x, "y": y, "w": w, "h": h});
    let node = json!({"attributes": {"AXRole": role, "AXFrame": frame}});
    match title {
        "" => node,
        _ => node.with("AXTitle", title),
    }
}

/// A query for what has this title, description, placeholder or text.
pub fn labelled(label: &str) -> Json {
    json!({"label": label})
}

/// Adds to a node, an app or a desktop.
pub trait Build: Sized {
    /// A key that starts with `AX` is an attribute.
    fn with(self, key: &str, value: impl Into<Json>) -> Self;

    fn children(self, children: impl IntoIterator<Item = Json>) -> Self {
        self.with("children", Json::from_iter(children))
    }
}

impl Build for Json {
    fn with(mut self, key: &str, value: impl Into<Json>) -> Self {
        if key.starts_with("AX") {
            self["attributes"][key] = value.into();
        } else {
            self[key] = value.into();
        }
        self
    }
}

fn recordings_dir() -> PathBuf {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/ax-trees");
    let dir = env::var_os("AX_TREES").map_or(beside, PathBuf::from);
    fs::canonicalize(dir).expect("AX_TREES names the folder of recorded trees")
}

/// The recordings are not in the repository, so a test that uses one is `#[ignore]`d.
pub fn recording(name: &str) -> PathBuf {
    recordings_dir().join(format!("{name}.json"))
}

pub fn recordings() -> Vec<PathBuf> {
    let entries = fs::read_dir(recordings_dir()).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|ending| ending == "json"));
    files.sort();
    assert!(!files.is_empty(), "there are no recordings");
    files
}
