//! Hammerspoon: the `hs` command, and the app that runs its Lua.

use serde::Deserialize;

use crate::{Invocation, Machine};

/// How Hammerspoon is set up.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {}

pub(crate) fn run(invocation: &mut Invocation, _machine: &Machine) -> u8 {
    invocation.not_modelled("this tool")
}
