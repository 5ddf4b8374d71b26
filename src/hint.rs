//! Advice that goes with an error. A command in it is a value, so that it can be aimed at an app.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A command that a hint advises and that the core needs to know about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Advice {
    Snapshot,
    /// `snapshot -i`.
    Controls,
    AxList,
    Preflight,
}

/// Named, so that serde does not try to borrow it.
type Template = &'static str;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub enum Hint {
    Text(String),
    Commands {
        /// Has a `{}` for each command.
        template: Template,
        commands: &'static [Advice],
        /// The app that they must name, since another is in front.
        pid: Option<i32>,
        /// What follows the template.
        rest: String,
    },
}

impl Hint {
    pub const fn with(template: &'static str, commands: &'static [Advice]) -> Self {
        Self::Commands {
            template,
            commands,
            pid: None,
            rest: String::new(),
        }
    }

    pub fn followed_by(mut self, more: String) -> Self {
        let (Self::Text(rest) | Self::Commands { rest, .. }) = &mut self;
        rest.extend([" ", &more]);
        self
    }

    pub fn advises(&self, advice: Advice) -> bool {
        matches!(self, Self::Commands { commands, .. } if commands.contains(&advice))
    }

    pub fn aim_at(&mut self, app: i32) {
        if let Self::Commands { pid, .. } = self {
            pid.get_or_insert(app);
        }
    }

    /// Gives each command in it a global flag.
    pub fn add_flag(&mut self, flag: &str) {
        *self = self
            .to_string()
            .replace("`macos-agent ", &format!("`macos-agent {flag} "))
            .into();
    }
}

/// Several hints as one paragraph.
pub fn join(hints: &[Hint]) -> String {
    Vec::from_iter(hints.iter().map(Hint::to_string)).join(" ")
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (template, mut commands, pid, rest) = match self {
            Self::Text(text) => return f.write_str(text),
            Self::Commands {
                template,
                commands,
                pid,
                rest,
            } => (template, commands.iter(), pid, rest),
        };
        let app = pid.map(|pid| format!(" --pid {pid}")).unwrap_or_default();
        template
            .split("{}")
            .try_for_each(|words| match commands.next() {
                Some(Advice::Snapshot) => write!(f, "{words}`macos-agent snapshot{app}`"),
                Some(Advice::Controls) => write!(f, "{words}`macos-agent snapshot -i{app}`"),
                Some(Advice::AxList) => write!(f, "{words}`macos-agent ax list{app}`"),
                Some(Advice::Preflight) => write!(f, "{words}`macos-agent preflight`"),
                None => write!(f, "{words}{rest}"),
            })
    }
}

impl From<Hint> for String {
    fn from(hint: Hint) -> Self {
        hint.to_string()
    }
}

impl From<String> for Hint {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Hint {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aiming_changes_our_commands_and_no_text_from_the_screen() {
        let label = "@e1 [button] \"`macos-agent snapshot`\"";
        let ours = Hint::with("Run {} or {}.", &[Advice::Controls, Advice::Preflight]);
        let mut hints = [label.into(), ours];
        hints.iter_mut().for_each(|hint| hint.aim_at(7));
        let aimed = "Run `macos-agent snapshot -i --pid 7` or `macos-agent preflight`.";
        assert_eq!(join(&hints), format!("{label} {aimed}"));
    }
}
