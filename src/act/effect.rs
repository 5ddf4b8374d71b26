//! The driver's last step. A command states the effect that it expects, and this is the only code
//! that can call an action `verified`: when a reading of the target shows that effect.

use crate::error::Result;
use crate::session::Session;
use crate::session::wait::{self, Timing, Waited};

pub struct Expected<'a, Holds> {
    session: &'a Session,
    holds: Holds,
}

/// `holds` says whether what was read back is the state that was asked for.
pub fn expect<T, Holds: Fn(&T) -> bool>(session: &Session, holds: Holds) -> Expected<'_, Holds> {
    Expected { session, holds }
}

impl<Holds> Expected<'_, Holds> {
    /// Judges one reading. `None` stands for a target that could not be read back.
    pub fn seen_in<T>(&self, reading: Option<&T>) -> bool
    where
        Holds: Fn(&T) -> bool,
    {
        let is_seen = reading.is_some_and(&self.holds);
        if is_seen {
            self.session.gate.mark_verified();
        }
        is_seen
    }

    /// Reads until the effect shows, and gives that reading.
    pub fn within<T>(
        &self,
        timing: Timing,
        mut read: impl FnMut() -> Result<T>,
    ) -> Result<Waited<T>>
    where
        Holds: Fn(&T) -> bool,
    {
        wait::poll(self.session, timing, || {
            Ok(Some(read()?).filter(|reading| self.seen_in(Some(reading))))
        })
    }
}
