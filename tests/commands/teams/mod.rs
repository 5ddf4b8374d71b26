//! The policy, the log, and scenarios that check.

mod flows;
mod policy;
