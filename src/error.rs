//! The one error type, and what is known of a mutation when a command ends.

use crate::backends::contract::{Detail, Failure, FailureKind};
use crate::backends::system::json_file::JsonFileError;
use crate::hint::{Advice, Hint};
use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How far a mutation got. Whether it may be repeated follows from this alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    #[default]
    NotSent,
    Unknown,
    Sent,
    Verified,
}

impl Delivery {
    pub fn may_repeat(self) -> bool {
        self == Self::NotSent
    }

    /// A proof of one step says nothing of a whole that has more.
    pub fn unproven(self) -> Self {
        match self {
            Self::Verified => Self::Sent,
            other => other,
        }
    }

    /// The delivery of this work and of later work, taken together.
    pub fn then(self, later: Self) -> Self {
        match (self, later) {
            (earlier, Self::NotSent) => earlier,
            (Self::Unknown, _) => Self::Unknown,
            (_, later) => later,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    InvalidArgs,
    Timeout,
    StaleRef,
    NotFound,
    Ambiguous,
    NotActionable,
    PermissionDenied,
    PolicyDenied,
    BackendUnavailable,
    Interrupted,
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Usage,
    Runtime,
}

/// Who may try again after an error, if nothing was sent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Retry {
    #[default]
    Allowed,
    /// `--retries` may, but a wait ends.
    WholeCommand,
    Never,
}

#[derive(Debug, Clone, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub category: Category,
    /// Dispatch fills in the command's name for a runtime error, unless it is `anonymous`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<String>,
    pub message: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Hint>,
    pub code: Code,
    /// Of the failed call while the command runs; of the whole command once it has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivery: Option<Delivery>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backend: Option<String>,
    /// An earlier call with the same idempotency key ended so.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub replayed: bool,
    /// What a backend reported, if that is where the error came from.
    #[serde(skip)]
    pub cause: Option<FailureKind>,
    #[serde(skip)]
    pub detail: Option<Detail>,
    /// Whether `operation` names the command, where that does not follow from the category.
    #[serde(skip)]
    pub is_signed: Option<bool>,
    #[serde(skip)]
    pub retry: Retry,
}

impl Error {
    /// A runtime error: exit 1.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            category: Category::Runtime,
            operation: None,
            message: message.into(),
            hints: Vec::new(),
            code,
            delivery: None,
            backend: None,
            replayed: false,
            cause: None,
            detail: None,
            is_signed: None,
            retry: Retry::Allowed,
        }
    }

    /// Bad input: exit 2.
    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgs, message).into_usage()
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(Code::Failed, message)
    }

    pub fn interrupted() -> Self {
        Failure::interrupted().into()
    }

    pub fn into_usage(mut self) -> Self {
        self.category = Category::Usage;
        self
    }

    pub fn hint(mut self, hint: impl Into<Hint>) -> Self {
        self.hints.push(hint.into());
        self
    }

    pub fn hints(mut self, hints: impl IntoIterator<Item = impl Into<Hint>>) -> Self {
        self.hints.extend(hints.into_iter().map(Into::into));
        self
    }

    pub fn operation(mut self, operation: impl Into<String>) -> Self {
        self.operation = Some(operation.into());
        self
    }

    /// Leaves `operation` out, where the original tool does.
    pub fn anonymous(mut self) -> Self {
        self.is_signed = Some(false);
        self
    }

    /// Gives a usage error an `operation`, where the original tool does.
    pub fn signed(mut self) -> Self {
        self.is_signed = Some(true);
        self
    }

    pub fn retry(mut self, retry: Retry) -> Self {
        self.retry = self.retry.max(retry);
        self
    }

    /// Whether `--retries` may run the command again, provided that nothing was sent.
    pub fn may_retry(&self) -> bool {
        let is_passing = self.category == Category::Runtime && self.code != Code::Interrupted;
        is_passing && self.retry != Retry::Never
    }

    /// Whether a wait should check again: something is not there yet, or does not answer yet.
    pub fn may_pass(&self) -> bool {
        matches!(self.code, Code::NotFound | Code::Timeout | Code::StaleRef)
            && self.retry == Retry::Allowed
            && self.delivery.is_none_or(Delivery::may_repeat)
    }

    /// Whether a backend refused for this reason before the call had sent anything.
    pub fn refused(&self, kind: FailureKind) -> bool {
        self.cause == Some(kind) && self.delivery.is_none_or(Delivery::may_repeat)
    }

    pub fn refused_any(&self, kinds: &[FailureKind]) -> bool {
        kinds.iter().any(|kind| self.refused(*kind))
    }

    /// Whether a tool ended badly without having sent anything.
    pub fn is_broken_tool(&self) -> bool {
        self.detail == Some(Detail::ToolFailed) && self.refused(FailureKind::Failed)
    }

    /// Whether no backend is in a state to serve the request, although another tool might work.
    pub fn is_unserved(&self) -> bool {
        self.is_broken_tool()
            || self.refused_any(&[
                FailureKind::Missing,
                FailureKind::Unavailable,
                FailureKind::Unsupported,
            ])
            || (self.code == Code::BackendUnavailable && self.cause.is_none())
    }

    /// Whether the action may or may not have happened, and the command can go on to look.
    pub fn leaves_doubt(&self) -> bool {
        self.delivery == Some(Delivery::Unknown) && self.code != Code::Interrupted
    }

    pub fn exit_code(&self) -> u8 {
        match self.category {
            Category::Runtime => 1,
            Category::Usage => 2,
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let (code, usual_hint) = classify(failure.kind);
        let hint = failure.hint.map(Hint::from).or(usual_hint);
        let mut error = Self::new(code, failure.message).hints(hint);
        error.cause = Some(failure.kind);
        error.detail = failure.detail;
        error
    }
}

impl From<JsonFileError> for Error {
    fn from(error: JsonFileError) -> Self {
        match error.unreadable {
            true => Self::failed(error.to_string()).hint("Check the path and its permissions."),
            false => Self::usage(error.to_string()),
        }
    }
}

fn classify(kind: FailureKind) -> (Code, Option<Hint>) {
    use FailureKind as Kind;
    const PREFLIGHT: Hint = Hint::with("Run {} to see what is missing.", &[Advice::Preflight]);
    const LOOK: Hint = Hint::with("Run {} to see what is there now.", &[Advice::Controls]);
    const SANDBOX: &str = "No permission helps: run macos-agent outside the sandbox. In Claude Code, ask \
        to run the command with the sandbox off (`dangerouslyDisableSandbox`); in Codex, ask for escalated \
        permissions. Or add `macos-agent mcp` as an MCP server, which neither of them confines.";
    const SWITCH: &str = "Run `macos-agent input-source switch --id abc` first.";
    let (code, hint) = match kind {
        Kind::Missing | Kind::Unavailable | Kind::Unsupported => {
            (Code::BackendUnavailable, PREFLIGHT)
        }
        Kind::PermissionDenied => (Code::PermissionDenied, PREFLIGHT),
        Kind::Sandboxed => (Code::BackendUnavailable, SANDBOX.into()),
        Kind::Timeout => (Code::Timeout, "Raise --timeout-ms for a slow app.".into()),
        Kind::NotResponding => (Code::Timeout, "Wait until the app responds again.".into()),
        Kind::Stale => (Code::StaleRef, LOOK),
        Kind::Disabled | Kind::NotOffered | Kind::NotFocused | Kind::Covered => {
            (Code::NotActionable, LOOK)
        }
        Kind::NotInFront => (
            Code::NotActionable,
            "Run `macos-agent window activate` for the app, then try again.".into(),
        ),
        Kind::Locked => (
            Code::NotActionable,
            "Unlock the screen, then try again.".into(),
        ),
        Kind::InputMethod | Kind::NoSuchKey => (Code::NotActionable, SWITCH.into()),
        Kind::NotFound => return (Code::NotFound, None),
        Kind::Interrupted => return (Code::Interrupted, None),
        Kind::Failed => return (Code::Failed, None),
    };
    (code, Some(hint))
}

#[cfg(test)]
mod tests {
    use super::Delivery::*;

    #[test]
    fn once_something_went_out_no_later_step_makes_it_repeatable() {
        for first in [Unknown, Sent, Verified] {
            for later in [NotSent, Unknown, Sent] {
                assert!(!first.then(later).may_repeat());
            }
        }
        assert_eq!(Unknown.then(Sent), Unknown);
        assert_eq!(Verified.then(Sent), Sent);
    }
}
