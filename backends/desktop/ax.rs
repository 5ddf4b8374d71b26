//! The accessibility API. Each function that takes a `Caller` counts as one AX call.

use serde::{Deserialize, Serialize};

use super::clock::Task;
use super::faults::{CallKind, Verdict};
use super::{Desktop, ElementId, Holder, Pid, Point, Value, WindowId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i32", into = "i32")]
#[repr(i32)]
pub enum AxError {
    Failure = -25200,
    IllegalArgument = -25201,
    InvalidElement = -25202,
    InvalidObserver = -25203,
    CannotComplete = -25204,
    AttributeUnsupported = -25205,
    ActionUnsupported = -25206,
    NotificationUnsupported = -25207,
    NotImplemented = -25208,
    NotificationAlreadyRegistered = -25209,
    NotificationNotRegistered = -25210,
    ApiDisabled = -25211,
    NoValue = -25212,
    ParameterizedAttributeUnsupported = -25213,
    NotEnoughPrecision = -25214,
}

impl AxError {
    pub fn code(self) -> i32 {
        self as i32
    }

    /// The attribute is absent, as against unreadable.
    pub fn means_absent(self) -> bool {
        matches!(self, Self::NoValue | Self::AttributeUnsupported)
    }
}

/// Who makes an AX call, and the messaging timeout in force for it.
#[derive(Debug, Clone, Copy)]
pub struct Caller {
    pub holder: Holder,
    pub timeout_ms: u64,
}

impl Caller {
    pub const DEFAULT_TIMEOUT_MS: u64 = 6000;
    pub const fn new(holder: Holder) -> Self {
        Self {
            holder,
            timeout_ms: Self::DEFAULT_TIMEOUT_MS,
        }
    }
}

/// The outcome of one AX call. The messaging timeout is already applied: a call that would block for
/// longer has `blocks_ms` equal to the timeout and `CannotComplete`, whatever effect it had.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Answer<T> {
    pub result: Result<T, AxError>,
    /// How long the caller must sleep before it sees the result.
    pub blocks_ms: u64,
}

/// What the latest AX call was about.
#[derive(Debug, Clone, Copy)]
pub struct LastCall {
    pub element: ElementId,
    /// It was an action or a write.
    pub acts: bool,
}

impl From<AxError> for i32 {
    fn from(error: AxError) -> Self {
        error.code()
    }
}

impl TryFrom<i32> for AxError {
    type Error = String;

    fn try_from(code: i32) -> Result<Self, String> {
        use AxError::*;
        let all = [
            Failure,
            IllegalArgument,
            InvalidElement,
            InvalidObserver,
            CannotComplete,
            AttributeUnsupported,
            ActionUnsupported,
            NotificationUnsupported,
            NotImplemented,
            NotificationAlreadyRegistered,
            NotificationNotRegistered,
            ApiDisabled,
            NoValue,
            ParameterizedAttributeUnsupported,
            NotEnoughPrecision,
        ];
        all.into_iter()
            .find(|error| error.code() == code)
            .ok_or_else(|| format!("{code} is no AX error; they run from -25200 to -25214"))
    }
}

/// `Close` for a custom action such as `Name:Close\nTarget:0x0\nSelector:(null)`.
pub fn custom_action_name(action: &str) -> Option<&str> {
    action.strip_prefix("Name:")?.lines().next()
}

impl Desktop {
    pub fn ax_calls(&self) -> u64 {
        self.ax_calls
    }

    pub fn last_call(&self) -> Option<LastCall> {
        self.last_call
    }

    /// `ElementId::NO_PROCESS` for an unknown pid.
    pub fn application_element(&self, pid: Pid) -> ElementId {
        self.app(pid)
            .map_or(ElementId::NO_PROCESS, |app| app.element)
    }

    /// Still answers for a destroyed element.
    pub fn pid_of(&self, id: ElementId) -> Option<Pid> {
        Some(self.node(id).pid).filter(|pid| *pid != 0)
    }

    /// Counts a call, and puts the grants, the faults and the timeout around its `work`.
    pub(super) fn call<T, S: AsRef<str>>(
        &mut self,
        caller: Caller,
        id: ElementId,
        (kind, names): (CallKind, &[S]),
        work: impl FnOnce(&mut Self, &Verdict) -> Result<T, AxError>,
    ) -> Answer<T> {
        self.ax_calls += 1;
        let acts = matches!(kind, CallKind::Set | CallKind::Action);
        self.last_call = Some(LastCall { element: id, acts });
        let refused = |error| Answer {
            result: Err(error),
            blocks_ms: 0,
        };
        if !self.machine.grants(caller.holder).accessibility {
            return refused(AxError::ApiDisabled);
        }
        let verdict = self.trip_faults(id, kind, names);
        let frozen = self.is_frozen(id);
        let result = if id != ElementId::SYSTEM_WIDE && self.app(self.node(id).pid).is_none() {
            Err(AxError::CannotComplete)
        } else if id != ElementId::SYSTEM_WIDE && !self.exists(id) {
            Err(AxError::InvalidElement)
        } else {
            work(self, &verdict)
        };
        for (effects, context) in &verdict.afterwards {
            self.run_reaction(effects, context);
        }
        let timeout_ms = Some(caller.timeout_ms)
            .filter(|ms| *ms > 0)
            .unwrap_or(Caller::DEFAULT_TIMEOUT_MS);
        if frozen || verdict.blocks_ms > timeout_ms {
            return Answer {
                blocks_ms: timeout_ms,
                ..refused(AxError::CannotComplete)
            };
        }
        Answer {
            result: verdict.error.map_or(result, Err),
            blocks_ms: verdict.blocks_ms,
        }
    }

    fn reading<T>(
        &mut self,
        caller: Caller,
        id: ElementId,
        names: &[&str],
        work: impl FnOnce(&Self) -> Result<T, AxError>,
    ) -> Answer<T> {
        self.call(caller, id, (CallKind::Read, names), |desktop, _| {
            work(desktop)
        })
    }

    pub fn attribute(&mut self, caller: Caller, id: ElementId, name: &str) -> Answer<Value> {
        self.reading(caller, id, &[name], |desktop| desktop.read(id, name))
    }

    /// Several attributes in one call, each with its own outcome.
    pub fn attributes<S: AsRef<str>>(
        &mut self,
        caller: Caller,
        id: ElementId,
        names: &[S],
    ) -> Answer<Vec<Result<Value, AxError>>> {
        self.call(caller, id, (CallKind::Batch, names), |desktop, verdict| {
            let read = |name: &str| match verdict
                .failed_attributes
                .iter()
                .find(|(failed, _)| failed == name)
            {
                Some((_, error)) => Err(*error),
                None => desktop.read(id, name),
            };
            Ok(names.iter().map(|name| read(name.as_ref())).collect())
        })
    }

    pub fn attribute_names(&mut self, caller: Caller, id: ElementId) -> Answer<Vec<String>> {
        self.reading(caller, id, &[], |desktop| Ok(desktop.listed_attributes(id)))
    }

    fn read_list(&self, id: ElementId, name: &str) -> Result<Vec<Value>, AxError> {
        match self.read(id, name)? {
            Value::List(items) => Ok(items),
            _ => Err(AxError::IllegalArgument),
        }
    }

    /// The length of a list attribute.
    pub fn value_count(&mut self, caller: Caller, id: ElementId, name: &str) -> Answer<usize> {
        self.reading(caller, id, &[name], |desktop| {
            Ok(desktop.read_list(id, name)?.len())
        })
    }

    /// At most `count` items of a list attribute, from `start`.
    pub fn value_slice(
        &mut self,
        caller: Caller,
        id: ElementId,
        name: &str,
        start: usize,
        count: usize,
    ) -> Answer<Vec<Value>> {
        self.reading(caller, id, &[name], |desktop| {
            let items = desktop.read_list(id, name)?;
            if start > 0 && start >= items.len() {
                return Err(AxError::IllegalArgument);
            }
            Ok(items.into_iter().skip(start).take(count).collect())
        })
    }

    pub fn is_settable(&mut self, caller: Caller, id: ElementId, name: &str) -> Answer<bool> {
        self.reading(caller, id, &[name], |desktop| desktop.settable(id, name))
    }

    pub fn set_attribute(
        &mut self,
        caller: Caller,
        id: ElementId,
        name: &str,
        value: Value,
    ) -> Answer<()> {
        self.call(caller, id, (CallKind::Set, &[name]), |desktop, verdict| {
            desktop.check_write(id, name, &value)?;
            if !verdict.ignores || verdict.error.is_none() {
                let task = Task::Write {
                    id,
                    name: name.to_owned(),
                    value,
                    ignored: verdict.ignores,
                };
                desktop.deliver(id, verdict.late_ms, task);
            }
            Ok(())
        })
    }

    pub fn action_names(&mut self, caller: Caller, id: ElementId) -> Answer<Vec<String>> {
        self.reading(caller, id, &[], |desktop| {
            Ok(desktop.node(id).action_names())
        })
    }

    fn require_action(&self, id: ElementId, action: &str) -> Result<(), AxError> {
        if self.node(id).offers(action) {
            Ok(())
        } else {
            Err(AxError::ActionUnsupported)
        }
    }

    pub fn action_description(
        &mut self,
        caller: Caller,
        id: ElementId,
        action: &str,
    ) -> Answer<String> {
        self.reading(caller, id, &[], |desktop| {
            desktop.require_action(id, action)?;
            Ok(custom_action_name(action)
                .map_or_else(|| super::attributes::in_words(action), str::to_owned))
        })
    }

    pub fn perform(&mut self, caller: Caller, id: ElementId, action: &str) -> Answer<()> {
        self.call(
            caller,
            id,
            (CallKind::Action, &[action]),
            |desktop, verdict| {
                desktop.require_action(id, action)?;
                if !verdict.ignores || verdict.error.is_none() {
                    let task = Task::Perform {
                        id,
                        action: action.to_owned(),
                        ignored: verdict.ignores,
                    };
                    desktop.deliver(id, verdict.late_ms, task);
                }
                Ok(())
            },
        )
    }

    /// A hit test from an application element (its windows alone) or the system-wide one.
    pub fn element_at(&mut self, caller: Caller, root: ElementId, at: Point) -> Answer<ElementId> {
        let pid = self.pid_of(root);
        // The app under the point is the one that answers, or fails to.
        let frozen = self.hit(at, pid).filter(|hit| self.is_frozen(*hit));
        self.reading(caller, frozen.unwrap_or(root), &[], |desktop| {
            desktop
                .hit(at, pid)
                .filter(|_| !desktop.machine.locked)
                .ok_or(AxError::NoValue)
        })
    }

    /// The window server's id of the window or sheet that holds an element.
    pub fn window_id(&mut self, caller: Caller, id: ElementId) -> Answer<WindowId> {
        self.reading(caller, id, &[], |desktop| {
            let window = desktop.nearest(id, |node| node.is_window_like());
            window
                .and_then(|window| desktop.node(window).extra().window_id)
                .ok_or(AxError::IllegalArgument)
        })
    }
}
