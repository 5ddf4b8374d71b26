//! The one error type, and what is known of a mutation when a command ends.

use crate::backends::contract::{Failure, FailureKind};
use crate::backends::system::json_file::JsonFileError;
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

#[derive(Debug, Clone, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub category: Category,
    /// Dispatch fills in the command's name for a runtime error, unless it is `anonymous`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<String>,
    pub message: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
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
    pub anonymous: bool,
    /// `--retries` must not run the command again, even if nothing was sent.
    #[serde(skip)]
    pub lasting: bool,
    /// A wait must not take it for a reason to check again.
    #[serde(skip)]
    pub ends_wait: bool,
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
            anonymous: false,
            lasting: false,
            ends_wait: false,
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

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    pub fn hints(mut self, hints: impl IntoIterator<Item = String>) -> Self {
        self.hints.extend(hints);
        self
    }

    pub fn operation(mut self, operation: impl Into<String>) -> Self {
        self.operation = Some(operation.into());
        self
    }

    /// Leaves `operation` out, where the original tool does.
    pub fn anonymous(mut self) -> Self {
        self.anonymous = true;
        self
    }

    pub fn lasting(mut self) -> Self {
        self.lasting = true;
        self
    }

    pub fn ending_wait(mut self) -> Self {
        self.ends_wait = true;
        self
    }

    /// Whether a backend refused for this reason before the call had sent anything.
    pub fn refused(&self, kind: FailureKind) -> bool {
        self.cause == Some(kind) && self.delivery.is_none_or(Delivery::may_repeat)
    }

    pub fn refused_any(&self, kinds: &[FailureKind]) -> bool {
        kinds.iter().any(|kind| self.refused(*kind))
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
        let hint = failure.hint.or(usual_hint.map(String::from));
        let mut error = Self::new(code, failure.message).hints(hint);
        error.cause = Some(failure.kind);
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

fn classify(kind: FailureKind) -> (Code, Option<&'static str>) {
    use FailureKind as Kind;
    const PREFLIGHT: &str = "Run `macos-agent preflight` to see what is missing.";
    const LOOK: &str = "Run `macos-agent snapshot -i` to see what is there now.";
    const SWITCH: &str = "Run `macos-agent input-source switch --id abc` first.";
    let (code, hint) = match kind {
        Kind::Missing | Kind::Unavailable | Kind::Unsupported => {
            (Code::BackendUnavailable, PREFLIGHT)
        }
        Kind::PermissionDenied => (Code::PermissionDenied, PREFLIGHT),
        Kind::Timeout => (Code::Timeout, "Raise --timeout-ms for a slow app."),
        Kind::NotResponding => (Code::Timeout, "Wait until the app responds again."),
        Kind::Stale => (Code::StaleRef, LOOK),
        Kind::Disabled | Kind::NotOffered | Kind::NotFocused | Kind::Covered => {
            (Code::NotActionable, LOOK)
        }
        Kind::NotInFront => (
            Code::NotActionable,
            "Run `macos-agent window activate` for the app, then try again.",
        ),
        Kind::Locked => (Code::NotActionable, "Unlock the screen, then try again."),
        Kind::InputMethod | Kind::NoSuchKey => (Code::NotActionable, SWITCH),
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
