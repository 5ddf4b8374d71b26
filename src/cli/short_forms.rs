//! The short forms of commands, such as `fill WHAT TEXT`, turned into the long ones.
//!
//! Only a line that does not parse as it stands is rewritten. So no long form changes its meaning, and
//! a text always ends up behind the flag that keeps it out of traces.

use std::collections::HashMap;

use clap::Command;

/// A command, how many of its first positionals it keeps, and the flag that takes the one after them.
#[rustfmt::skip]
const LAST_WORDS: [(&str, usize, &str); 20] = [
    ("fill", 1, "--text"), ("type", 1, "--text"), ("type", 0, "--text"), ("select-text", 1, "--text"),
    ("set", 1, "--value"), ("select", 1, "--option"), ("drag", 1, "--to"), ("clipboard set", 0, "--text"),
    ("dialog file", 0, "--path"), ("scenario run", 0, "--file"), ("observe screenshot", 0, "--path"),
    ("wait", 0, "--element"), ("window activate", 0, "--app"), ("window maximize", 0, "--app"),
    ("window minimize", 0, "--app"), ("window close", 0, "--app"), ("window move", 0, "--app"),
    ("window resize", 0, "--app"), ("windows list", 0, "--app"), 
    ("input-source switch", 0, "--id"),
];

/// The flags of a screenshot that say what to take.
const SUBJECTS: [&str; 6] = [
    "--app",
    "--bundle-id",
    "--pid",
    "--window-id",
    "--active-window",
    "--ref",
];

/// A command line taken apart. The command's own words are the first of `words`.
#[derive(Clone, Default)]
pub struct Line {
    pub words: Vec<String>,
    pub flags: Vec<(String, Option<String>)>,
}

impl Line {
    /// `takes_value` knows the flags that no command has.
    pub fn new(tree: &Command, args: &[String], takes_value: impl Fn(&str) -> bool) -> Self {
        let mut known: HashMap<String, bool> = HashMap::new();
        let (mut line, mut args) = (Self::default(), args.iter());
        // The chosen command decides, since a flag can be a switch in one and not in another.
        let learn = |known: &mut HashMap<String, bool>, command: &Command| {
            for arg in command.get_arguments() {
                let names = arg
                    .get_long()
                    .map(|long| format!("--{long}"))
                    .into_iter()
                    .chain(arg.get_short().map(|c| format!("-{c}")));
                known.extend(names.map(|name| (name, arg.get_action().takes_values())));
            }
        };
        super::with_descendants(tree)
            .into_iter()
            .rev()
            .for_each(|command| learn(&mut known, command));
        let mut command = tree;
        while let Some(arg) = args.next() {
            let (name, value) = arg.split_once('=').map_or((&**arg, None), |(name, value)| {
                (name, Some(value.to_owned()))
            });
            let is_flag = known.contains_key(name)
                || takes_value(name)
                || name
                    .strip_prefix("--")
                    .is_some_and(|long| long.starts_with(char::is_alphabetic));
            if arg == "--" {
                line.words.extend(args.by_ref().cloned());
            } else if is_flag {
                let own = command.get_arguments().any(|own| {
                    own.get_long() == name.strip_prefix("--") && own.get_long().is_some()
                });
                let wants = known.get(name) == Some(&true) || (!own && takes_value(name));
                line.flags.push((
                    name.into(),
                    value.or_else(|| wants.then(|| args.next().cloned()).flatten()),
                ));
            } else {
                if let Some(inner) = command.find_subcommand(arg) {
                    command = inner;
                    learn(&mut known, command);
                }
                line.words.push(arg.clone());
            }
        }
        line
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|(name, _)| name == flag)
    }

    pub fn add(&mut self, flag: &str, value: Option<&str>) {
        self.flags.push((flag.into(), value.map(Into::into)));
    }

    /// Removes a flag, and gives its value.
    pub fn take(&mut self, flag: &str) -> Option<Option<String>> {
        let at = self.flags.iter().position(|(name, _)| name == flag)?;
        Some(self.flags.remove(at).1)
    }

    /// Puts `to` in place of the first words, if those are `from`.
    pub fn rename(&mut self, from: &str, to: &str) -> bool {
        let count = from.split(' ').count();
        let fits = self
            .words
            .get(..count)
            .is_some_and(|first| first.iter().eq(from.split(' ')));
        if fits {
            self.words
                .splice(..count, to.split_whitespace().map(String::from));
        }
        fits
    }

    /// How many of the words name the command.
    pub fn depth(&self, tree: &Command) -> usize {
        let mut command = tree;
        self.words
            .iter()
            .take_while(|word| {
                command
                    .find_subcommand(word)
                    .map(|inner| command = inner)
                    .is_some()
            })
            .count()
    }

    /// In the long form.
    pub fn expanded(mut self, tree: &Command) -> Self {
        if self.rename("help", "") {
            self.add("--help", None);
        }
        if self.take("--json").is_some() {
            for flag in ["--format", "--error-format"] {
                self.take(flag);
                self.add(flag, Some("json"));
            }
        }
        if self.rename("double-click", "click") {
            self.add("--count", Some("2"));
        }
        if self.rename("screenshot", "observe screenshot")
            && !SUBJECTS.iter().any(|flag| self.has(flag))
            && !self.has("--display")
        {
            self.add("--active-window", None);
        }
        let depth = self.depth(tree);
        let command = self.words[..depth].join(" ");
        if depth == 1
            && let Some(Some(reference)) = self.take("--ref")
        {
            self.words.insert(depth, reference);
        }
        let has_text =
            |flag: &str| self.has(flag) || (flag == "--text" && self.has("--text-stdin"));
        let fits = |(own, kept, flag): &&(&str, usize, &str)| {
            *own == command && self.words.len() == depth + kept + 1 && !has_text(flag)
        };
        let is_pause =
            command == "wait" && !self.words.last().is_some_and(|last| last.starts_with('@'));
        if let Some((.., flag)) = LAST_WORDS.iter().find(fits).filter(|_| !is_pause) {
            let last = self.words.pop();
            self.add(flag, last.as_deref());
        }
        self
    }

    /// Its arguments, written so that no value can be taken for a flag.
    pub fn args(&self, tree: &Command) -> Vec<String> {
        let (command, rest) = self.words.split_at(self.depth(tree));
        let flags = self.flags.iter().flat_map(|(name, value)| match value {
            Some(value) if value.starts_with('-') => vec![format!("{name}={value}")],
            value => [name.clone()].into_iter().chain(value.clone()).collect(),
        });
        match rest.iter().any(|word| word.starts_with('-')) {
            true => command
                .iter()
                .cloned()
                .chain(flags)
                .chain(["--".into()])
                .chain(rest.iter().cloned())
                .collect(),
            false => self.words.iter().cloned().chain(flags).collect(),
        }
    }
}
