//! The conformance suite: every route must give the same results and have the same effects.

mod backends;
mod contract;
mod installed_apps;
