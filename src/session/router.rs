//! Sends a request to the first backend that takes it, and moves on only when nothing was sent.

use super::Answers;
use super::clock::millis;
use super::device::DesktopState;
use super::selection::Selection;
use crate::backends::contract::{Capability, Detail, Failure, FailureKind, Op, Output, Request};
use crate::backends::plugin::Plugin;
use crate::backends::registry::{self, Setup};
use crate::backends::system::process::Cancel;
use crate::backends::{Backend, jxa};
use crate::error::{Code, Delivery, Error, Result};
use crate::hint::{self, Hint};
use crate::output::word;
use serde::Serialize;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

const RELEASE_TIMEOUT: Duration = Duration::from_secs(2);

/// One backend call, for traces. It holds no arguments, and so no text of the user's.
#[derive(Debug, Clone, Serialize)]
pub struct CallRecord {
    /// The scenario step that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_id: Option<String>,
    pub backend: String,
    pub ops: Vec<String>,
    pub elapsed_ms: u64,
    pub delivery: Delivery,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<FailureKind>,
}

/// A request as one backend answered it.
pub struct Exchange {
    pub backend: String,
    pub delivery: Delivery,
    pub answers: Answers,
}

pub struct Router {
    pub selection: Selection,
    desktop: Arc<DesktopState>,
    /// The command acts, so its calls go before those of commands that only look.
    is_urgent: bool,
    opened: RefCell<Vec<Arc<dyn Backend>>>,
    /// Found unusable during this command, and so tried last.
    down: RefCell<BTreeSet<String>>,
    /// What backends could not check before they went ahead.
    pub caveats: RefCell<Vec<String>>,
    /// Kept only while someone asks for them.
    pub records: RefCell<Option<Vec<CallRecord>>>,
}

impl Router {
    pub fn new(selection: Selection, desktop: Arc<DesktopState>, is_urgent: bool) -> Self {
        Self {
            selection,
            desktop,
            is_urgent,
            opened: RefCell::default(),
            down: RefCell::default(),
            caveats: RefCell::default(),
            records: RefCell::default(),
        }
    }

    /// The backends for a capability, in the order in which they are tried.
    pub fn route(&self, capability: Capability) -> Vec<&str> {
        self.selection.route(capability, &self.down.borrow())
    }

    pub fn is_phone(&self) -> bool {
        self.selection.device.kind().is_phone()
    }

    /// Whether input can be made to depend on who is in front without leaving the named backend.
    pub fn checks_receivers(&self) -> bool {
        let named = self.selection.named.as_deref();
        named.is_none_or(|name| !registry::traits(name).blind)
    }

    /// A backend by its own name. Starts no tool.
    pub(super) fn backend(&self, name: &str) -> Result<Arc<dyn Backend>> {
        if let Some(backend) = self.opened.borrow().iter().find(|b| b.name() == name) {
            return Ok(backend.clone());
        }
        let backend = match registry::find(name) {
            _ if registry::device(name) != self.selection.device.kind() => None,
            Some(row) => (row.open)(self.setup()?),
            None => Plugin::find(name).map(|plugin| Arc::new(plugin) as _),
        };
        let missing = || Error::new(Code::BackendUnavailable, format!("no backend `{name}`"));
        let backend = backend.ok_or_else(missing)?;
        self.opened.borrow_mut().push(backend.clone());
        Ok(backend)
    }

    /// Puts another backend in front of one, for the rest of the command.
    pub fn wrap(
        &self,
        name: &str,
        wrapper: impl FnOnce(Arc<dyn Backend>) -> Arc<dyn Backend>,
    ) -> Result<()> {
        let wrapped = wrapper(self.backend(name)?);
        self.opened.borrow_mut().insert(0, wrapped);
        Ok(())
    }

    fn setup(&self) -> Result<Setup<'_>> {
        let folder = self
            .desktop
            .is_shared()
            .then(|| self.desktop.store.folder());
        Ok(Setup {
            folder: folder.transpose()?,
            fixture: self.desktop.fixture()?,
            phone: self.selection.device.id().map(String::from),
            is_urgent: self.is_urgent,
        })
    }

    pub(super) fn send(&self, ops: &[Op], timeout: Duration, cancel: &Cancel) -> Result<Exchange> {
        let capability = capability_for(ops);
        let mut route = self.route(capability);
        let lists_desktop = ops.iter().any(|op| matches!(op, Op::Windows { pid: None }));
        if lists_desktop && capability == Capability::Windows && self.selection.named.is_none() {
            route.sort_by_key(|name| registry::traits(name).one_space);
        }
        let (kept, refusals) = self.follow(route, capability, |name| {
            let sent = self.send_to(name, ops, timeout, cancel);
            let failure = sent.as_ref().ok().and_then(|s| s.answers.failure.clone());
            if failure.as_ref().is_some_and(|e| is_unusable(name, e)) {
                self.down.borrow_mut().insert(name.into());
            }
            (sent, failure)
        });
        let kept = kept.transpose()?;
        let last = kept
            .as_ref()
            .map_or(refusals.last(), |kept| kept.answers.failure.as_ref());
        if last.is_some_and(may_be_sandbox) && jxa::is_sandboxed(timeout, cancel) {
            return Err(Failure::sandboxed().into());
        }
        let Some(mut exchange) = kept else {
            return Err(if self.is_phone() {
                most_telling(refusals)
            } else {
                nobody_serves(refusals)
            });
        };
        if let Some(error) = &mut exchange.answers.failure {
            error
                .hints
                .extend(passed_over(error, &refusals).into_iter().map(Hint::from));
        }
        Ok(exchange)
    }

    /// Offers a request along a route until a backend keeps it, served or not. `offer` gives an outcome
    /// and its failure. Returns the outcome of that backend, and the refusals of those before it.
    pub fn follow<'n, T>(
        &self,
        route: Vec<&'n str>,
        capability: Capability,
        mut offer: impl FnMut(&'n str) -> (T, Option<Error>),
    ) -> (Option<T>, Vec<Error>) {
        let mut refusals = Vec::new();
        for name in route {
            let (outcome, failure) = offer(name);
            match failure.filter(|error| self.may_move_on(name, capability, error)) {
                Some(refusal) => refusals.push(refusal),
                None => return (Some(outcome), refusals),
            }
        }
        (None, refusals)
    }

    /// One call to one backend, with no fallback.
    pub(super) fn send_to(
        &self,
        name: &str,
        ops: &[Op],
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Exchange> {
        let backend = self.backend(name)?;
        let stopwatch = self.desktop.clock.stopwatch();
        let reply = backend.call(&Request::new(ops.to_vec(), timeout), cancel);
        let (outputs, failure, delivery) = judge(ops, reply);
        self.caveats.borrow_mut().extend(backend.take_caveat());
        if let Some(records) = self.records.borrow_mut().as_mut() {
            records.push(CallRecord {
                step_id: None,
                backend: name.into(),
                ops: ops.iter().map(op_name).collect(),
                elapsed_ms: stopwatch.elapsed_ms(),
                delivery,
                failure: failure.as_ref().map(|failure| failure.kind),
            });
        }
        let failure = failure.map(|failure| Error {
            delivery: Some(delivery),
            backend: Some(name.into()),
            ..with_time_limit(failure, timeout).into()
        });
        let mut answers = Answers::new(outputs, failure);
        answers.sees_other_spaces = !registry::traits(name).one_space;
        Ok(Exchange {
            backend: name.into(),
            delivery,
            answers,
        })
    }

    /// Hands another program's request to the first backend on its route, as it is.
    pub fn relay(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>> {
        let route = self.route(capability_for(&request.ops));
        let backend = self.backend(route.first().unwrap_or(&"auto"))?;
        let results = backend.call(request, cancel).unwrap_or_else(|failure| {
            // Unlike a command, that program is not known to tidy up.
            if failure.dispatched && holds_keys(&request.ops) {
                let release = Request::new(vec![Op::Release], RELEASE_TIMEOUT);
                let _ = backend.call(&release, &Cancel::default());
            }
            vec![Output::Failed(failure)]
        });
        Ok(results)
    }

    /// Whether the next backend gets the request after this failure.
    fn may_move_on(&self, name: &str, capability: Capability, error: &Error) -> bool {
        if error.refused(FailureKind::Unsupported) {
            return true;
        }
        let is = |choice: &Option<String>| choice.as_deref() == Some(name);
        let insisted_on = is(&self.selection.named)
            || (capability == Capability::Ax && is(&self.selection.named_for_ax));
        is_unusable(name, error) && !insisted_on
    }
}

/// The capability that decides where a request goes: the first in their order.
pub fn capability_for(ops: &[Op]) -> Capability {
    let capability = ops.iter().filter_map(Op::capability).min();
    capability.unwrap_or(Capability::Apps)
}

/// Whether a tool that dies during these may leave a key or a button down.
pub fn holds_keys(ops: &[Op]) -> bool {
    ops.iter()
        .any(|op| matches!(op, Op::Pointer(_) | Op::Key(_) | Op::Text(_)))
}

/// Without its arguments, which may hold the user's text.
pub fn op_name(op: &Op) -> String {
    word(&serde_json::json!(op)["op"])
}

fn is_unusable(name: &str, error: &Error) -> bool {
    error.refused_any(&[FailureKind::Missing, FailureKind::Unavailable])
        || error.is_broken_tool()
        || (registry::traits(name).own_grants.is_some()
            && error.refused(FailureKind::PermissionDenied))
}

/// From inside a sandbox, an app that serves as a backend seems not to run.
fn may_be_sandbox(error: &Error) -> bool {
    let is_app = |name: &str| registry::traits(name).own_grants.is_some();
    error.refused(FailureKind::Unavailable) && error.backend.as_deref().is_some_and(is_app)
}

/// Backends know only a deadline, while scripts look for `timed out after Nms`.
fn with_time_limit(mut failure: Failure, timeout: Duration) -> Failure {
    if failure.kind == FailureKind::Timeout {
        let (cause, ms) = (&failure.message, millis(timeout));
        failure.message = match failure.detail {
            Some(Detail::ToolTimedOut) => format!("{cause} after {ms}ms"),
            _ => format!("timed out after {ms}ms: {cause}"),
        };
    }
    failure
}

/// Splits a reply into what succeeded and what failed, and says what may have reached the desktop.
fn judge(
    ops: &[Op],
    reply: Result<Vec<Output>, Failure>,
) -> (Vec<Output>, Option<Failure>, Delivery) {
    let any_mutates = |ops: &[Op]| ops.iter().any(Op::mutates);
    let as_a_whole = |failure: Failure| match failure.dispatched && any_mutates(ops) {
        true => (Vec::new(), Some(failure), Delivery::Unknown),
        false => (Vec::new(), Some(failure), Delivery::NotSent),
    };
    let mut outputs = match reply {
        Ok(outputs) => outputs,
        Err(failure) => return as_a_whole(failure),
    };
    let is_failure = |output: &Output| matches!(output, Output::Failed(_));
    let failure = match outputs.pop_if(|last| is_failure(last)) {
        Some(Output::Failed(failure)) => Some(failure),
        _ => None,
    };
    let done = outputs.len();
    let counted_right = match failure {
        Some(_) => done < ops.len(),
        None => done == ops.len(),
    };
    if !counted_right || outputs.iter().any(is_failure) {
        let message = "the backend sent a malformed reply: `results` does not match `ops`";
        return as_a_whole(Failure::new(FailureKind::Failed, message).dispatched());
    }
    let delivery = match &failure {
        Some(failure) if failure.dispatched && ops[done].mutates() => Delivery::Unknown,
        _ if any_mutates(&ops[..done]) => Delivery::Sent,
        _ => Delivery::NotSent,
    };
    (outputs, failure, delivery)
}

/// When the last resort fails for want of a grant, the backends before it are worth mending too.
fn passed_over(error: &Error, refusals: &[Error]) -> Vec<String> {
    let mendable = |refusal: &&Error| {
        error.code == Code::PermissionDenied
            && !refusal.refused_any(&[FailureKind::Missing, FailureKind::Unsupported])
    };
    let hint = |refusal: &Error| format!("Also: {refusal}. {}", hint::join(&refusal.hints));
    refusals.iter().filter(mendable).map(hint).collect()
}

fn nobody_serves(refusals: Vec<Error>) -> Error {
    let missing = |error: &Error| error.refused(FailureKind::Missing);
    let no_tools = ["osascript", "hs"].iter().all(|t| which::which(t).is_err());
    if !cfg!(target_os = "macos") && no_tools && refusals.iter().all(missing) {
        let message = "this command is only supported on macOS: no backend is installed here";
        return Error::new(Code::BackendUnavailable, message)
            .into_usage()
            .hint("Add `--fixture demo` to work on a practice desktop, which runs anywhere.");
    }
    most_telling(refusals)
}

/// A backend that is there and broken says more than one that is absent or unsuited.
pub fn most_telling(mut refusals: Vec<Error>) -> Error {
    let missing = |error: &Error| error.refused(FailureKind::Missing);
    refusals.sort_by_key(|error| (error.refused(FailureKind::Unsupported), missing(error)));
    let mut refusals = refusals.into_iter();
    let first = refusals.next();
    let first = first.unwrap_or_else(|| Error::new(Code::BackendUnavailable, "no backend"));
    first.hints(refusals.map(|error| format!("Also: {error}.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn delivery(reply: Result<Vec<Output>, Failure>) -> Delivery {
        let press = Op::Perform {
            action: "AXPress".into(),
        };
        judge(&[Op::Focus, press, Op::Recheck], reply).2
    }

    #[test]
    fn only_a_certain_refusal_counts_as_not_sent() {
        let refusal = || Failure::new(FailureKind::Stale, "gone");
        let after = |done: usize, failure: Failure| {
            let mut outputs = vec![Output::Done; done];
            outputs.push(Output::Failed(failure));
            delivery(Ok(outputs))
        };
        assert_eq!(delivery(Err(refusal())), Delivery::NotSent);
        assert_eq!(after(0, refusal().dispatched()), Delivery::NotSent);
        assert_eq!(after(1, refusal()), Delivery::NotSent);
        assert_eq!(after(1, refusal().dispatched()), Delivery::Unknown);
        assert_eq!(after(2, refusal()), Delivery::Sent);
        assert_eq!(delivery(Err(refusal().dispatched())), Delivery::Unknown);
    }

    #[test]
    fn a_reply_of_the_wrong_length_leaves_the_delivery_unknown() {
        for count in [0, 1, 4] {
            assert_eq!(delivery(Ok(vec![Output::Done; count])), Delivery::Unknown);
        }
    }
}
