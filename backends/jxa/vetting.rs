//! Checks by `osascript` on behalf of a tool that can check nothing: the grants, the screen lock and the
//! keyboard layout. Nothing is sent.

use super::{Mode, exchange};
use crate::backends::contract::{Failure, FailureKind, Op, Output, Request};
use crate::backends::system::process::Cancel;
use std::sync::Mutex;

#[derive(Default)]
pub struct Vetting {
    caveat: Mutex<Option<String>>,
}

impl Vetting {
    /// Fails if the machine is seen to be unfit. If `osascript` cannot tell, the tool goes ahead.
    pub fn vet(&self, request: &Request, checked: &str, cancel: &Cancel) -> Result<(), Failure> {
        if request.ops.iter().all(|op| matches!(op, Op::Hello)) {
            return Ok(());
        }
        // A script that hangs must leave the tool its time.
        let question = Request::new(request.ops.clone(), request.time_left() / 2);
        let obstacle = match exchange(&question, Mode::Vet, cancel).map(|mut results| results.pop())
        {
            Ok(Some(Output::Failed(failure)))
                if matches!(
                    failure.kind,
                    FailureKind::Unavailable | FailureKind::Timeout
                ) =>
            {
                failure
            }
            Ok(Some(Output::Failed(failure))) => return Err(failure.undispatched()),
            Ok(_) => return Ok(()),
            Err(failure) if failure.kind == FailureKind::Interrupted => {
                return Err(failure.undispatched());
            }
            Err(failure) => failure,
        };
        let fate = match obstacle.kind {
            FailureKind::Missing => "is missing",
            FailureKind::Timeout => "did not answer",
            _ => "failed",
        };
        if let Ok(mut caveat) = self.caveat.lock() {
            *caveat = Some(format!(
                "{checked} went unchecked, since `osascript` {fate}"
            ));
        }
        Ok(())
    }

    pub fn take_caveat(&self) -> Option<String> {
        self.caveat.lock().ok()?.take()
    }
}
