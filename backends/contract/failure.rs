//! Why a call or a primitive failed, and whether anything may have reached the desktop.

use super::*;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    /// For people. Never holds text that was to be typed or written.
    pub message: String,
    /// Whether some of the failed work may have reached the desktop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dispatched: bool,
    /// What the user can do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(skip)]
    pub detail: Option<Detail>,
}

/// What the core needs to know of a failure beyond its kind. It does not cross the wire.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// A tool ran out of time. The message ends where the limit can follow.
    ToolTimedOut,
    /// A tool ended badly. The message begins where the command's name can go before it.
    ToolFailed,
    /// Hammerspoon runs, but its configuration has not loaded `hs.ipc`.
    NoIpc,
}

impl Failure {
    /// A failure before anything was sent.
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            dispatched: false,
            hint: None,
            detail: None,
        }
    }

    pub fn interrupted() -> Self {
        Self::new(FailureKind::Interrupted, "interrupted")
    }

    pub fn sandboxed() -> Self {
        let message = "a sandbox cuts this process off from the Mac's apps, or nobody is logged in";
        Self::new(FailureKind::Sandboxed, message)
    }

    /// The tool is not on `PATH`.
    pub fn missing(program: &str) -> Self {
        let message = format!("missing dependency `{program}` in PATH");
        Self::new(FailureKind::Missing, message)
    }

    /// The tool had started, so it may have acted.
    pub fn timed_out(program: &str) -> Self {
        let failure = Self::new(FailureKind::Timeout, format!("`{program}` timed out"));
        failure.detail(Detail::ToolTimedOut).dispatched()
    }

    #[must_use]
    pub fn detail(mut self, detail: Detail) -> Self {
        self.detail = Some(detail);
        self
    }

    /// For the failure of a call that only went before the request.
    #[must_use]
    pub fn undispatched(mut self) -> Self {
        self.dispatched = false;
        self
    }

    #[must_use]
    pub fn dispatched(mut self) -> Self {
        self.dispatched = true;
        self
    }

    pub fn uncapturable(window_id: u32) -> Self {
        let message = format!("window {window_id} cannot be captured");
        Self::new(FailureKind::NotFound, message)
            .hint("It may be minimised or closed. Activate it, or run `windows list` again.")
    }

    pub fn no_display(number: u32) -> Self {
        Self::new(
            FailureKind::NotFound,
            format!("display {number} cannot be captured"),
        )
        .hint("Run `macos-agent displays list`.")
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// The tool is not installed.
    Missing,
    /// The tool is installed but cannot be reached.
    Unavailable,
    /// This backend cannot do that faithfully; another may.
    Unsupported,
    /// The caller is cut off from the GUI session, as under a coding agent's sandbox.
    Sandboxed,
    /// A grant is missing.
    PermissionDenied,
    /// The deadline passed.
    Timeout,
    /// A signal or a cancellation ended the call.
    Interrupted,
    /// The app, window, watch or input source does not exist.
    NotFound,
    /// The app does not answer (-25204).
    NotResponding,
    /// The element is gone, or failed its guard.
    Stale,
    /// The element is disabled.
    Disabled,
    /// The element does not list the action, or lacks the attribute or cannot have it written.
    NotOffered,
    /// The element did not take, or no longer has, the keyboard focus.
    NotFocused,
    /// The element has no frame, or something else lies at its place on screen.
    Covered,
    /// Another app is in front.
    NotInFront,
    /// The screen is locked.
    Locked,
    /// An input method would swallow typed text.
    InputMethod,
    /// The active layout cannot produce the key.
    NoSuchKey,
    /// Anything else.
    #[serde(other)]
    Failed,
}
