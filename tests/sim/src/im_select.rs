//! `im-select`: prints or selects the input source. It has no options and no messages.

use serde::Deserialize;

use crate::{Invocation, Machine};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Dies by a signal on an unknown id, as it would if macOS answered with an empty list.
    pub unknown_id_crashes: bool,
}

pub(crate) fn run(invocation: &mut Invocation, machine: &Machine) -> u8 {
    let Some(id) = invocation.args.first() else {
        let current = machine.desktop().current_input_source();
        invocation.stdout(format!("{}\n", current.id));
        return 0;
    };
    if machine.desktop().select_input_source(id) {
        return 0;
    }
    if machine.options().im_select.unknown_id_crashes {
        invocation.process.kill();
    }
    1
}
