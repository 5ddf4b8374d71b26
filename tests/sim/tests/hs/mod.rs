//! The `hs` stand-in, the tool faults and `scripts/sim`, run as real processes.

mod accessibility;
mod apps;
mod command;
mod data;
mod faults;
mod input;
mod run_loop;
mod script;

use crate::mac::{Mac, Run};

/// Gives a chunk Editor's elements, without one AX call more than it takes to find them.
const ELEMENTS: &str = r#"
    ax = require("hs.axuielement")
    app = ax.applicationElementForPID(100)
    window = app:attributeValue("AXWindows")[1]
    field, box = table.unpack(window:attributeValue("AXChildren"))
"#;

impl Mac {
    /// With the globals of [`ELEMENTS`].
    fn with_elements(self) -> Self {
        self.lua(ELEMENTS);
        self
    }

    /// Runs a chunk in the safe way. The timeout is long, so that a loaded machine changes nothing.
    fn chunk(&self, code: &str) -> Run {
        self.feed(&["hs", "-q", "-a", "-n", "-t", "60", "-s"], code)
    }

    /// What a chunk returns.
    #[track_caller]
    fn lua(&self, code: &str) -> String {
        self.chunk(code).ok().trim_end().to_owned()
    }

    #[track_caller]
    fn gives(&self, cases: &[(&str, &str)]) {
        for (code, expected) in cases {
            assert_eq!(self.lua(code), *expected, "{code}");
        }
    }

    #[track_caller]
    fn raises(&self, cases: &[(&str, &str)]) {
        for (code, message) in cases {
            let run = self.chunk(code);
            assert!(
                run.status == 65 && run.stderr.contains(message),
                "{code}: {run:?}"
            );
        }
    }

    #[track_caller]
    fn costs(&self, cases: &[(&str, u64)]) {
        for (code, calls) in cases {
            let before = self.counters().ax_calls;
            self.lua(&format!("local _ = {code}"));
            assert_eq!(self.counters().ax_calls - before, *calls, "{code}");
        }
    }

    fn apply(&self, effects: serde_json::Value) {
        self.desktop().apply(effects).unwrap();
    }

    fn logged(&self, text: &str) -> bool {
        self.hammerspoon_console()
            .iter()
            .any(|line| line.contains(text))
    }
}
