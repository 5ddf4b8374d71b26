//! The original tool's test mode, for its users' CI: `AGENTS_MACOS_AGENT_AX_<OP>_JSON` gives the reply
//! of an `ax` command, and any app, session or watch is taken. All else goes to the `basic` desktop.

use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::act::report::ActionReport;
use crate::backends::Backend;
use crate::backends::contract::{
    App, Apps, Failure, Located, Node, Op, Output, Point, ReadPlan, Request, Tree,
};
use crate::backends::system::process::Cancel;
use crate::commands::run::{Invocation, Kind};
use crate::environment::variable;
use crate::error::{Code, Error, Result};
use crate::output::{self, Outcome, Pairs, Report};
use crate::read::apps::{AppQuery, Fit};
use crate::read::named_targets::{NamedTarget, NamedTargets, SESSIONS};
use crate::session::Session;
use crate::session::device::Device;
use crate::tree::selector::NodeId;

/// Each command's reply without an override, and the keys of its text line. `ax click` and `ax type`
/// really run, so that their selector, gates and postconditions count.
#[rustfmt::skip]
const REPLIES: [(&str, &str, &str); 12] = [
    ("ax.list", r#"{"nodes":[]}"#, "node_id role title actions"),
    ("ax.click", "{}", "action_id node_id action matched_count"),
    ("ax.type", "{}", "action_id node_id applied_via text_length"),
    ("ax.attr.get", r#"{"node_id":"test-node","matched_count":1,"name":"AXRole","value":"AXButton"}"#, "node_id name matched_count value"),
    ("ax.attr.set", r#"{"node_id":"test-node","matched_count":1,"name":"AXValue","applied":true,"value_type":"string"}"#, "node_id name matched_count applied value_type action_id"),
    ("ax.action.perform", r#"{"node_id":"test-node","matched_count":1,"name":"AXPress","performed":true}"#, "node_id name matched_count performed action_id"),
    ("ax.session.start", r#"{"session_id":"axs-test","app":"Arc","bundle_id":"company.thebrowser.Browser","pid":1001,"created_at_ms":1700000000000,"created":true}"#, "session_id app bundle_id pid created created_at_ms action_id"),
    ("ax.session.list", r#"{"sessions":[]}"#, "session_id app bundle_id pid created_at_ms"),
    ("ax.session.stop", r#"{"session_id":"axs-test","removed":true}"#, "session_id removed action_id"),
    ("ax.watch.start", r#"{"watch_id":"axw-test","session_id":"axs-test","events":["AXTitleChanged"],"max_buffer":64,"started":true}"#, "watch_id session_id started events max_buffer action_id"),
    ("ax.watch.poll", r#"{"watch_id":"axw-test","events":[],"dropped":0,"running":true}"#, "watch_id events dropped running"),
    ("ax.watch.stop", r#"{"watch_id":"axw-test","stopped":true,"drained":0}"#, "watch_id stopped drained action_id"),
];
/// The other commands that read the listed tree, or take any app.
const OTHERS: [&str; 5] = [
    "window.activate",
    "wait.ax-present",
    "wait.ax-unique",
    "observe.screenshot",
    "debug.bundle",
];

/// Runs a command, in test mode as the original would.
pub fn run(session: &Session, command: &Invocation) -> Result<Outcome> {
    let (name, runner) = (command.name.as_str(), command.runner());
    let row = REPLIES.iter().find(|(own, ..)| *own == name);
    if session.gate.router.selection.device != Device::Scratch
        || (row.is_none() && !OTHERS.contains(&name))
    {
        return runner.run(session);
    }
    let (list, own) = (
        reply_to("ax.list")?,
        row.map_or(Ok(None), |_| reply_to(name))?,
    );
    let selects = row.is_none_or(|(_, fixed, _)| *fixed == "{}");
    let is_given = own.is_some() || (list.is_some() && (selects || name.starts_with("ax.a")));
    let stranger =
        stranger(session, command)?.filter(|_| name.contains("ax") || name == "window.activate");
    if !is_given && stranger.is_none() {
        return runner.run(session);
    }
    let mut result: Map<String, Value> = row
        .and_then(|(_, fixed, _)| serde_json::from_str(fixed).ok())
        .unwrap_or_default();
    if selects {
        let is_made_up = list.is_none() && own.is_some();
        let nodes = match list {
            _ if is_made_up => {
                vec![selected_node(command); given::<usize>(command, "nth").unwrap_or(1).min(MOST)]
            }
            list => list
                .and_then(|list| list.get("nodes")?.as_array().cloned())
                .unwrap_or_default(),
        };
        stand_in(session, command, nodes, stranger)?;
        let outcome = match runner.run(session) {
            // No title can be made up for a regular expression.
            Err(error) if is_made_up && error.code == Code::NotFound => runner.dry_run(session),
            outcome => outcome,
        }?;
        match (&own, outcome.result()) {
            (Some(_), Value::Object(real)) => result = real,
            _ => return Ok(outcome),
        }
    } else if let (Kind::Action, Value::Object(action)) =
        (runner.kind(), json!(ActionReport::of(session)))
    {
        result.extend(action);
    }
    result.extend(own.into_iter().flatten());
    let (label, _, keys) = row.copied().unwrap_or_default();
    Reply {
        result,
        label,
        keys,
    }
    .outcome()
}

fn reply_to(command: &str) -> Result<Option<Map<String, Value>>> {
    let name = format!("{}_JSON", command.replace('.', "_").to_uppercase());
    let parse = |text: String| {
        serde_json::from_str(&text).map_err(|error| {
            Error::failed(format!(
                "AGENTS_MACOS_AGENT_{name} is invalid JSON, or no object: {error}"
            ))
            .hint(format!(
                "Give it the `result` of `{}`, or unset it.",
                command.replace('.', " ")
            ))
        })
    };
    variable(&name).map(parse).transpose()
}

fn given<T: Clone + Send + Sync + 'static>(command: &Invocation, id: &str) -> Option<T> {
    command.matches.try_get_one::<T>(id).ok().flatten().cloned()
}

/// An app that stands for one that the desktop lacks, or for an unknown session or watch.
fn stranger(session: &Session, command: &Invocation) -> Result<Option<App>> {
    let (name, bundle_id, pid) = (
        given(command, "app"),
        given(command, "bundle_id"),
        given(command, "pid"),
    );
    let stored: NamedTargets = session.state.read(SESSIONS)?;
    let lacks = |id: &str, known: &dyn Fn(&String) -> bool| {
        // A stop of what is unknown has its own answer, and a start names something new.
        let is_answered = |own: &String| command.name.ends_with(".stop") && !own.ends_with("-test");
        let is_new = command.name == format!("ax.{}.start", id.trim_end_matches("_id"));
        given(command, id).is_some_and(|own| !is_new && !is_answered(&own) && !known(&own))
    };
    let query = AppQuery::from_flags(&name, &bundle_id, pid);
    let is_strange = lacks("session_id", &|id| stored.sessions.contains_key(id))
        || lacks("watch_id", &|id| stored.watches.contains_key(id))
        || (query != AppQuery::Front
            && query
                .matching(&session.gate.ask::<Apps>(Op::Apps)?, Fit::Words)
                .is_empty());
    Ok(is_strange.then(|| App {
        name: name.unwrap_or("Arc".into()),
        bundle_id,
        pid: pid.unwrap_or(1001),
        ..App::default()
    }))
}

/// What the selector asks for, since an override without a tree is to be answered all the same.
fn selected_node(command: &Invocation) -> Value {
    let text = |id| given::<String>(command, id);
    json!({
        "node_id": given::<NodeId>(command, "node_id").map(|id| id.to_string()), "role": text("role"),
        "subrole": text("subrole"), "title": text("title_contains"), "identifier": text("identifier_contains"),
        "value_preview": text("value_contains"), "focused": given::<bool>(command, "focused"),
        "enabled": given::<bool>(command, "enabled"),
    })
}

fn stand_in(
    session: &Session,
    command: &Invocation,
    nodes: Vec<Value>,
    stranger: Option<App>,
) -> Result<()> {
    if let Some((session_id, app)) = given::<String>(command, "session_id").zip(stranger.as_ref()) {
        let target = NamedTarget {
            session_id: session_id.clone(),
            pid: Some(app.pid),
            ..NamedTarget::default()
        };
        session
            .state
            .update(SESSIONS, |stored: &mut NamedTargets| {
                Ok(stored.sessions.insert(session_id, target))
            })?;
    }
    let attribute = reply_to("ax.attr.get")?.unwrap_or_default();
    session.gate.router.wrap("fixture", |desktop| {
        Arc::new(StandIn {
            desktop,
            nodes,
            stranger,
            attribute,
            state: Mutex::default(),
        })
    })
}

/// Bounds what a position in an override can make us build.
const MOST: usize = 100;

/// Shows the listed nodes as every app's tree, and takes every action.
struct StandIn {
    desktop: Arc<dyn Backend>,
    nodes: Vec<Value>,
    stranger: Option<App>,
    attribute: Map<String, Value>,
    /// What was typed, and the app that was activated.
    state: Mutex<(Option<Value>, Option<i32>)>,
}

impl StandIn {
    fn paths(&self) -> impl Iterator<Item = (Vec<u32>, &Value)> {
        (0..).zip(&self.nodes).map(|(at, node)| {
            let id = node["node_id"]
                .as_str()
                .and_then(|id| NodeId::parse(id).ok());
            (
                id.filter(|id| (id.0[0] as usize) < MOST)
                    .map_or(vec![0, u32::MAX / 2 + at], |id| id.0),
                node,
            )
        })
    }

    /// The ancestors that a list leaves out are marked as loops, which no selector matches.
    fn tree(&self, plan: &ReadPlan, desktop: Tree) -> Tree {
        let filler = |parent, index| Node {
            parent,
            index,
            role: "AXUnknown".into(),
            loops: true,
            ..Node::default()
        };
        let window_count = self.paths().map(|(path, _)| path[0] + 1).max().unwrap_or(1);
        let mut nodes = Vec::from_iter((0..window_count).map(|index| filler(None, index)));
        // A window without content would be taken for one that needs waking.
        nodes.push(filler(Some(0), u32::MAX - 1));
        nodes[0].children = 1;
        for (path, listed) in self.paths() {
            let at = path[1..].iter().fold(path[0] as usize, |parent, &index| {
                nodes
                    .iter()
                    .position(|node| (node.parent, node.index) == (Some(parent as u32), index))
                    .unwrap_or_else(|| {
                        nodes[parent].children += 1;
                        nodes.push(filler(Some(parent as u32), index));
                        nodes.len() - 1
                    })
            });
            let text = |key: &str| listed[key].as_str().map(String::from);
            nodes[at] = Node {
                role: text("role").unwrap_or("AXButton".into()),
                subrole: text("subrole"),
                title: text("title"),
                identifier: text("identifier"),
                value: text("value_preview").map(Value::from),
                enabled: listed["enabled"].as_bool(),
                focused: listed["focused"] == true,
                frame: serde_json::from_value(listed["frame"].clone()).ok(),
                actions: vec!["AXPress".into()],
                loops: false,
                ..nodes[at].clone()
            };
        }
        let is_meant = |node: &&Node| {
            node.window_id
                .is_some_and(|id| plan.window_ids.iter().all(|wanted| *wanted == id))
        };
        let window = desktop
            .nodes
            .iter()
            .find(is_meant)
            .cloned()
            .unwrap_or_default();
        (nodes[0].window_id, nodes[0].frame) = (window.window_id, nodes[0].frame.or(window.frame));
        nodes[0].title = plan.title_hint.clone().or(nodes[0].title.take());
        Tree {
            pid: desktop.pid,
            nodes,
            window_count,
            front: Some(0),
            ..Tree::default()
        }
    }
}

impl Backend for StandIn {
    fn name(&self) -> &str {
        self.desktop.name()
    }

    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        let (typed, front) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let pass_on = |op: &Op| {
            Ok::<_, Failure>(
                self.desktop
                    .call(
                        &Request {
                            ops: vec![op.clone()],
                            ..request.clone()
                        },
                        cancel,
                    )?
                    .pop(),
            )
        };
        let (mut outputs, mut located, mut has_typed) = (Vec::new(), &Value::Null, false);
        for op in &request.ops {
            let follows_typing = std::mem::replace(
                &mut has_typed,
                matches!(op, Op::Set { .. } | Op::Text(_) | Op::Key(_)),
            );
            match op {
                Op::Set { value, .. } => *typed = Some(value.clone()),
                Op::Text(typing) => *typed = Some(typing.text.clone().into()),
                Op::ClipboardSet { text } => *typed = Some(text.clone().into()),
                Op::Activate { pid, .. } => *front = Some(*pid),
                Op::Locate { guard, .. } => {
                    let found = self.paths().find(|(path, _)| {
                        path.iter().eq(guard.path.iter().map(|step| &step.index))
                    });
                    located = found.map_or(located, |(_, node)| node);
                }
                _ => {}
            }
            outputs.push(match op {
                Op::Locate { .. } => Output::Located(Located { frame: None }),
                Op::Recheck => Output::Flag(true),
                Op::Pointer(_) => Output::Point(Point { x: 0, y: 0 }),
                Op::Set { .. }
                | Op::Text(_)
                | Op::Key(_)
                | Op::Perform { .. }
                | Op::Focus
                | Op::Activate { .. } => Output::Done,
                Op::Get { attribute, .. } => {
                    Output::Value(match (self.attribute.get("value"), attribute.as_str()) {
                        (Some(value), name)
                            if !follows_typing
                                && self.attribute.get("name").is_none_or(|own| own == name) =>
                        {
                            value.clone()
                        }
                        (_, "AXValue") => typed
                            .clone()
                            .unwrap_or_else(|| located["value_preview"].clone()),
                        (_, "AXFocused") => (located["focused"] == true).into(),
                        (_, name) => located[name.trim_start_matches("AX").to_lowercase()].clone(),
                    })
                }
                _ => match (op, pass_on(op)?) {
                    (Op::Read(plan), Some(Output::Tree(tree))) => {
                        Output::Tree(self.tree(plan, tree))
                    }
                    (Op::Read(plan), _) if self.stranger.is_some() => {
                        let pid = self.stranger.as_ref().map_or(0, |app| app.pid);
                        Output::Tree(self.tree(
                            plan,
                            Tree {
                                pid,
                                ..Tree::default()
                            },
                        ))
                    }
                    (_, Some(Output::Apps(mut apps))) => {
                        apps.apps.extend(self.stranger.clone());
                        apps.apps.iter_mut().for_each(|app| {
                            app.active = front.map_or(app.active, |pid| pid == app.pid)
                        });
                        Output::Apps(apps)
                    }
                    (_, Some(Output::Failed(failure))) => {
                        return Ok([outputs, vec![Output::Failed(failure)]].concat());
                    }
                    (_, output) => output.unwrap_or(Output::Done),
                },
            });
        }
        Ok(outputs)
    }
}

#[derive(Serialize)]
struct Reply {
    #[serde(flatten)]
    result: Map<String, Value>,
    #[serde(skip)]
    label: &'static str,
    #[serde(skip)]
    keys: &'static str,
}

impl Report for Reply {
    fn text(&self) -> String {
        let result = Value::Object(self.result.clone());
        let plain = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), String::from)
        };
        let line = |label: &str, keys: &str, row: &Value| {
            let pair = |line: Pairs, key: &str| match row.get(key).unwrap_or(&row["meta"][key]) {
                value if key == "value" => line.add(key, value),
                Value::Null => line.add(key, if key == "pid" { "0" } else { "" }),
                Value::Array(events) if label == "ax.watch.poll" => line.add(key, events.len()),
                Value::Array(items) => {
                    line.add(key, Vec::from_iter(items.iter().map(plain)).join(","))
                }
                value => line.add(key, plain(value)),
            };
            keys.split(' ')
                .chain(row.get("meta").map(|_| "elapsed_ms"))
                .fold(Pairs::new(label), pair)
                .end()
        };
        let rows = |key: &str| result[key].as_array().into_iter().flatten();
        match ["nodes", "sessions"]
            .into_iter()
            .find(|key| result[key].is_array())
        {
            Some(key) if rows(key).next().is_none() => Pairs::new(self.label).add(key, 0).end(),
            Some(key) => output::lines(rows(key).map(|row| line(self.label, self.keys, row))),
            None => {
                let events = rows("events").filter(|event| event.is_object());
                let events = events
                    .map(|event| line("ax.watch.event", "watch_id event at_ms role title", event));
                output::lines(
                    [line(self.label, self.keys, &result)]
                        .into_iter()
                        .chain(events),
                )
            }
        }
    }
}
