//! The log as a scenario that names everything in ways that last.

use clap::Command;
use serde_json::{Value, json};

use super::Exported;
use crate::cli::short_forms::Line;
use crate::commands::flags::values::SECRET_FLAGS;
use crate::dispatch::log::Entry;
use crate::error::{Code, Error, Result};

/// They hold only for the desktop as it was, or for that one run.
const PASSING: [&str; 13] = [
    "--pid",
    "--window-id",
    "--session-id",
    "--fixture",
    "--device",
    "--backend",
    "--policy",
    "--idempotency-key",
    "--trace",
    "--trace-dir",
    "--format",
    "--error-format",
    "--dry-run",
];

pub fn scenario(entries: &[Entry], exported: &mut Exported) -> Result<Value> {
    let tree = crate::cli::tree();
    let step = |(at, entry): (usize, &Entry)| {
        let id = format!("{}-{}", at + 1, entry.command.replace('.', "-"));
        json!({"args": args(&tree, entry, &id, exported), "id": id})
    };
    let steps = Vec::from_iter(
        entries
            .iter()
            .filter(|entry| entry.ok)
            .enumerate()
            .map(step),
    );
    if steps.is_empty() {
        return Err(
            Error::new(Code::NotFound, "the log has no action that succeeded")
                .hint("`macos-agent log` shows it; give the same --fixture or --device as the actions had."),
        );
    }
    let failed = entries.len() - steps.len();
    exported
        .warnings
        .extend((failed > 0).then(|| format!("the scenario leaves out the {failed} that failed")));
    Ok(json!({"version": 2, "steps": steps}))
}

fn args(tree: &Command, entry: &Entry, id: &str, exported: &mut Exported) -> Vec<String> {
    let literal = |text: &str| text.replace("${", "$${");
    let mut line = Line::new(
        tree,
        &Vec::from_iter(entry.args.iter().map(|arg| literal(arg))),
        |_| false,
    );
    let command = entry
        .command
        .split('.')
        .try_fold(tree, |above, word| above.find_subcommand(word))
        .unwrap_or(tree);
    let takes = |flag: &str| {
        command
            .get_arguments()
            .any(|arg| arg.get_long() == flag.strip_prefix("--"))
    };
    line.flags
        .retain(|(name, _)| !PASSING.contains(&name.as_str()));
    if line.take("--text-stdin").is_some() {
        line.add("--text", None);
    }
    for (_, value) in line
        .flags
        .iter_mut()
        .filter(|(name, _)| SECRET_FLAGS.contains(&name.as_str()))
    {
        let name = format!("text{}", exported.variables.len() + 1);
        *value = Some(format!("${{{name}}}"));
        exported.variables.push(name);
    }
    let lasting = |reference: &String| {
        entry
            .refs
            .get(reference)
            .filter(|named| !named.what.is_empty())
    };
    // A leading space keeps a label from being read as a ref.
    let label = |what: &str| {
        literal(&if what.starts_with('@') {
            format!(" {what}")
        } else {
            what.into()
        })
    };
    if let Some(named) = line
        .words
        .iter()
        .find_map(lasting)
        .filter(|_| takes("--role") && !line.has("--in"))
    {
        // To these verbs, a row stands for the field or the switch in it.
        let means_a_part = named.role == "row"
            && ["fill", "type", "set", "select-text", "check", "uncheck"]
                .contains(&entry.command.as_str());
        line.flags.extend(
            (!line.has("--role") && !means_a_part)
                .then(|| ("--role".into(), Some(named.role.clone()))),
        );
        line.flags.extend(
            named
                .within
                .iter()
                .map(|within| ("--in".into(), Some(label(within)))),
        );
    }
    if let Some(named) = line
        .flags
        .iter()
        .find(|(name, _)| name == "--ref")
        .and_then(|(_, value)| lasting(value.as_ref()?))
    {
        line.take("--ref");
        line.add("--role", Some(&named.role));
        line.add("--title-contains", Some(&literal(&named.what)));
    }
    for value in line.words.iter_mut().chain(
        line.flags
            .iter_mut()
            .filter_map(|(_, value)| value.as_mut()),
    ) {
        match lasting(value) {
            Some(named) => *value = label(&named.what),
            None if entry.refs.contains_key(value) => exported.warnings.push(format!(
                "step {id} keeps {value}, whose element has no name"
            )),
            None => {}
        }
    }
    let names_app = ["--app", "--bundle-id", "--active-window"]
        .iter()
        .any(|flag| line.has(flag));
    let app_is_target = !["open", "notifications.dismiss"].contains(&entry.command.as_str())
        && !entry.command.starts_with("apps.");
    if let Some(app) = entry
        .app
        .as_ref()
        .filter(|_| takes("--app") && app_is_target && !names_app)
    {
        line.add("--app", Some(&literal(app)));
    }
    line.args(tree)
}
