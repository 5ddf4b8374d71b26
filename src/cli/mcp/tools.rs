//! The tools: which commands each serves, and which of their arguments it offers. Types, choices
//! and descriptions come from the command line's own definitions.

use clap::{Arg, ArgAction, Command};
use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::{Value, json};
use std::any::TypeId;

/// Not listed, to save tokens, but taken wherever the command has them, since hints name them.
const UNLISTED: &str = "ocr pid bundle_id window_title_contains window_id active_window timeout timeout_ms no_changes via pointer max_bytes offset limit in role";
/// The argument that chooses among a tool's commands.
pub const COMMAND: &str = "command";
pub const SNAPSHOT: &str = "snapshot";
pub const SCREENSHOT: &str = "screenshot";
/// Their names say enough, and most tools have them.
const UNDESCRIBED: [&str; 13] = [
    "app",
    "pid",
    "window_id",
    "enabled",
    "disabled",
    "focused",
    "on",
    "off",
    "role",
    "x",
    "y",
    "width",
    "height",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Looks,
    /// Changes only what is in view.
    Moves,
    /// Whether a click loses data is up to the app, so any may.
    MayDestroy,
}

pub struct Tool {
    pub name: &'static str,
    pub effect: Effect,
    /// The first is the default if it has the tool's name.
    commands: &'static [&'static str],
    /// Flags by their long names and positionals by their ids, with `_` for `-`.
    arguments: &'static str,
}

const fn tool(
    name: &'static str,
    effect: Effect,
    commands: &'static [&'static str],
    arguments: &'static str,
) -> Tool {
    Tool {
        name,
        effect,
        commands,
        arguments,
    }
}

#[rustfmt::skip]
pub static TOOLS: [Tool; 15] = {
    use Effect::{Looks, MayDestroy, Moves};
    [
        tool(SNAPSHOT, Looks, &["snapshot"],
            "app pid window_title_contains window_id interactive scope depth surface diff raw urls ocr offset"),
        tool("find", Looks, &["find"], "text role limit ocr app window_id"),
        tool("read", Looks, &["read"], "what role in table ocr offset limit app window_id timeout"),
        tool("expect", Looks, &["expect"],
            "what role in value on off enabled disabled selected focused gone count app window_id timeout"),
        tool("wait", Looks, &["wait"], "text element window menu menu_closed notification idle gone new ms ocr timeout app"),
        tool(SCREENSHOT, Looks, &["observe screenshot"], "app window_id ref annotate display"),
        tool("list", Looks,
            &["apps list", "windows list", "displays list", "menu list", "notifications list", "clipboard get"], "app path"),
        tool("click", MayDestroy, &["click", "right-click", "hover", "drag", "check", "uncheck", "select", "input click"],
            "what role in app window_id count mods pointer ocr at to to_point by option x y timeout"),
        tool("fill", MayDestroy, &["fill", "set", "input type", "clipboard set"],
            "what text value submit via role in app window_id timeout"),
        tool("type", MayDestroy, &["type", "select-text"], "what text caret replace submit role in app window_id"),
        tool("press", MayDestroy, &["press"], "chords app window_id"),
        tool("scroll", Moves, &["scroll"], "direction in pages until at app window_id"),
        tool("menu", MayDestroy, &["menu click"], "path app window_id"),
        tool("dialog", MayDestroy, &["dialog file", "dialog accept", "dialog dismiss", "notifications dismiss"],
            "path replace what app window_id timeout"),
        tool("app", MayDestroy,
            &["apps launch", "apps quit", "open", "window activate", "window move", "window resize", "window maximize",
                "window minimize", "window close"],
            "app pid target window_id x y width height timeout"),
    ]
};

/// One of a tool's commands.
pub struct Served<'t> {
    pub words: &'static str,
    definition: &'t Command,
    pub arguments: Vec<(&'static str, &'t Arg)>,
    unlisted: Vec<(&'static str, &'t Arg)>,
}

impl Tool {
    pub fn served<'t>(&self, tree: &'t Command) -> Vec<Served<'t>> {
        let served = |words: &&'static str| {
            let definition = words
                .split(' ')
                .try_fold(tree, |above, word| above.find_subcommand(word))?;
            let find = |name: &'static str| {
                let mut own = definition.get_arguments();
                let is_it = |arg: &&Arg| {
                    arg.get_long()
                        .unwrap_or(arg.get_id().as_str())
                        .replace('-', "_")
                        == name
                };
                Some((name, own.find(is_it)?))
            };
            let arguments = self.arguments.split(' ').filter_map(find).collect();
            Some(Served {
                words,
                definition,
                arguments,
                unlisted: UNLISTED.split(' ').filter_map(find).collect(),
            })
        };
        self.commands.iter().filter_map(served).collect()
    }

    pub fn default_command(&self) -> Option<&'static str> {
        let first = self.commands.first().copied();
        first.filter(|first| self.commands.len() == 1 || *first == self.name)
    }

    pub fn describe(&self, tree: &Command) -> rmcp::model::Tool {
        let served = self.served(tree);
        let (mut properties, mut required) = (JsonObject::new(), Vec::new());
        let description = match &served[..] {
            [only] => only.about(),
            several => {
                let mut choice = json!({"type": "string", "enum": self.commands});
                match self.default_command() {
                    Some(default) => choice["default"] = default.into(),
                    None => required.push(COMMAND),
                }
                properties.insert(COMMAND.into(), choice);
                let lines = several.iter().map(|command| command.summary(several));
                crate::output::lines(lines)
            }
        };
        for name in self.arguments.split(' ') {
            properties.extend(
                served
                    .iter()
                    .find_map(|command| command.argument(name))
                    .map(|arg| (name.into(), schema(name, arg))),
            );
            if served.iter().all(|command| command.requires(name)) {
                required.push(name);
            }
        }
        let mut input = JsonObject::from_iter([
            ("type".into(), "object".into()),
            ("properties".into(), properties.into()),
        ]);
        if !required.is_empty() {
            input.insert("required".into(), required.into());
        }
        let annotations = ToolAnnotations::new()
            .read_only(self.effect == Effect::Looks)
            .destructive(self.effect == Effect::MayDestroy);
        rmcp::model::Tool::new(self.name, description, input).annotate(annotations)
    }
}

impl<'t> Served<'t> {
    pub fn argument(&self, name: &str) -> Option<&'t Arg> {
        self.arguments
            .iter()
            .find(|(own, _)| *own == name)
            .map(|(_, arg)| *arg)
    }

    /// Likewise among the unlisted too.
    pub fn accepts(&self, name: &str) -> Option<&'t Arg> {
        let unlisted = || {
            self.unlisted
                .iter()
                .find(|(own, _)| *own == name)
                .map(|(_, arg)| *arg)
        };
        self.argument(name).or_else(unlisted)
    }

    fn about(&self) -> String {
        self.definition
            .get_about()
            .map(ToString::to_string)
            .unwrap_or_default()
    }

    /// Alone, or as the only member on offer of a group that needs one.
    pub fn requires(&self, name: &str) -> bool {
        let Some(arg) = self.argument(name) else {
            return false;
        };
        let is_offered = |id: &&clap::Id| self.arguments.iter().any(|(_, arg)| arg.get_id() == *id);
        let mut needed = self
            .definition
            .get_groups()
            .filter(|group| group.is_required_set());
        arg.is_required_set()
            || needed.any(|group| group.get_args().filter(is_offered).eq([arg.get_id()]))
    }

    /// Names the arguments that it requires, or that none of the others takes.
    fn summary(&self, all: &[Self]) -> String {
        let takers = |name| {
            all.iter()
                .filter(|other| other.argument(name).is_some())
                .count()
        };
        let notable = |&(name, _): &(&'static str, _)| match self.requires(name) {
            true => Some(name.to_owned()),
            false => (takers(name) == 1).then(|| format!("{name}?")),
        };
        let names: Vec<_> = self.arguments.iter().filter_map(notable).collect();
        match names.is_empty() {
            true => format!("{}: {}", self.words, self.about()),
            false => format!("{}({}): {}", self.words, names.join(", "), self.about()),
        }
    }
}

pub fn is_switch(arg: &Arg) -> bool {
    matches!(arg.get_action(), ArgAction::SetTrue)
}

pub fn is_list(arg: &Arg) -> bool {
    matches!(arg.get_action(), ArgAction::Append)
}

pub fn is_integer(arg: &Arg) -> bool {
    let parsed = arg.get_value_parser().type_id();
    let integers = [
        TypeId::of::<u8>(),
        TypeId::of::<u16>(),
        TypeId::of::<u32>(),
        TypeId::of::<u64>(),
        TypeId::of::<usize>(),
        TypeId::of::<i32>(),
    ];
    integers.iter().any(|integer| parsed == *integer)
}

fn schema(name: &str, arg: &Arg) -> Value {
    let choices: Vec<_> = arg
        .get_possible_values()
        .iter()
        .map(|choice| choice.get_name().to_owned())
        .collect();
    let mut schema = match () {
        () if is_switch(arg) => json!({"type": "boolean"}),
        () if is_integer(arg) => json!({"type": "integer"}),
        () if choices.is_empty() => json!({"type": "string"}),
        () => json!({"type": "string", "enum": choices}),
    };
    if is_list(arg) {
        schema = json!({"type": "array", "items": schema});
    }
    if let Some(help) = arg.get_help().filter(|_| !UNDESCRIBED.contains(&name)) {
        let unit = arg.get_value_names().is_some_and(|names| names == ["MS"]);
        let help = help.to_string().replace("--", "");
        schema["description"] = if unit { format!("{help} (ms)") } else { help }.into();
    }
    schema
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_and_argument_that_a_tool_names_exists() {
        let tree = crate::cli::tree();
        for tool in &TOOLS {
            let served = tool.served(&tree);
            assert_eq!(served.len(), tool.commands.len(), "{}", tool.name);
            for name in tool.arguments.split(' ') {
                let exists = served
                    .iter()
                    .any(|command| command.argument(name).is_some());
                assert!(exists, "{} {name}", tool.name);
            }
        }
    }
}
