//! What `--record` saves: every call and its answer, less whatever may be the user's.

use super::{Table, checks, scratch};
use crate::backends::contract::{Op, Output, Tree};
use crate::error::Error;
use crate::output::{self, SCHEMA_VERSION};
use crate::session::Answers;
use crate::session::router::op_name;
use crate::text;
use serde::Serialize;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::env;

#[derive(Serialize)]
pub struct Call {
    backend: String,
    /// Only their names: an argument can hold the saved clipboard.
    ops: Vec<String>,
    elapsed_ms: u64,
    results: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

#[derive(Default)]
pub struct Recorder(RefCell<Vec<Call>>);

impl Recorder {
    pub fn add(&self, backend: &str, ops: &[Op], answers: &Answers, elapsed_ms: u64) {
        let results = ops.iter().zip(answers.outputs());
        self.0.borrow_mut().push(Call {
            backend: backend.into(),
            ops: ops.iter().map(op_name).collect(),
            elapsed_ms,
            results: results.map(|(op, output)| impersonal(op, output)).collect(),
            error: answers.failure.clone(),
        });
    }

    pub fn into_calls(self) -> Vec<Call> {
        self.0.into_inner()
    }
}

pub fn of(table: &Table, calls: Vec<Call>) -> Value {
    let recording = json!({
        "schema_version": SCHEMA_VERSION,
        "version": env!("CARGO_PKG_VERSION"),
        "system": format!("{} {}", env::consts::OS, env::consts::ARCH),
        "result": table,
        "calls": calls,
    });
    // A tool's complaint can name a path, and the home folder's name is the user's.
    let home = env::var("HOME").ok().filter(|home| home.len() > 1);
    let masked = home.map(|home| recording.to_string().replace(&output::word(&home), "~"));
    masked
        .and_then(|masked| serde_json::from_str(&masked).ok())
        .unwrap_or(recording)
}

fn impersonal(op: &Op, output: &Output) -> Value {
    match output {
        Output::Apps(listed) => {
            let (own, others): (Vec<_>, Vec<_>) =
                listed.apps.iter().partition(|app| scratch::is_script(app));
            let (locked, secure_input) = (listed.locked, listed.secure_input);
            json!({"apps": {"apps": own, "others": others.len(), "locked": locked, "secure_input": secure_input}})
        }
        Output::Tree(tree) => json!({"tree": own_tree(tree)}),
        Output::Value(value) if !matches!(op, Op::InputSource) => {
            json!({"value": own_value(value)})
        }
        Output::Clipboard(items) => json!({"clipboard": {"items": items.len()}}),
        Output::Texts(runs) => json!({"texts": {"runs": runs.len()}}),
        Output::Png(base64) => json!({"png": {"base64_length": base64.len()}}),
        // These are about the tool, or were asked of the scratch window's process alone.
        Output::Done
        | Output::Failed(_)
        | Output::Hello(_)
        | Output::Windows(_)
        | Output::Displays(_)
        | Output::Located(_)
        | Output::Value(_)
        | Output::Flag(_)
        | Output::Count(_)
        | Output::Point(_)
        | Output::Events(_) => json!(output),
    }
}

/// The search for the window also meets the user's own scripts, and the user may type into it.
fn own_tree(tree: &Tree) -> Value {
    let mut roots = tree
        .nodes
        .iter()
        .filter(|node| node.parent.is_none())
        .peekable();
    let is_own = |title: &str| title.starts_with(scratch::TITLE);
    if roots.peek().is_none() || !roots.all(|root| root.title.as_deref().is_some_and(is_own)) {
        return json!({"pid": tree.pid, "nodes": tree.nodes.len(), "stopped": tree.stopped});
    }
    let mut tree = tree.clone();
    for node in tree
        .nodes
        .iter_mut()
        .filter(|node| node.role != "AXStaticText")
    {
        node.value = node.value.as_ref().map(own_value);
    }
    json!(tree)
}

fn own_value(value: &Value) -> Value {
    match value.as_str() {
        Some(text) if !checks::is_sample(text) => text::mask(text).into(),
        _ => value.clone(),
    }
}
