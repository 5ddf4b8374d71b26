//! The figures of a run, and the first seeds of each finding.

use super::case::{Case, Expect};
use super::judge::{Finding, judge};
use super::trial::Trial;
use std::collections::BTreeMap;
use std::fmt;

const MOST_SHOWN: usize = 5;

#[derive(Default)]
pub struct Tally {
    /// How many ran and how many succeeded, by expectation and command.
    runs: BTreeMap<(Expect, String), [usize; 2]>,
    /// Each case in a line, by finding, command and seed.
    findings: BTreeMap<(Finding, String), BTreeMap<u64, String>>,
}

impl Tally {
    pub fn count(&mut self, seed: u64, case: &Case, trial: &Trial) {
        let command = &case.args[0];
        let [ran, succeeded] = self.runs.entry((case.expect, command.clone())).or_default();
        *ran += 1;
        *succeeded += usize::from(trial.run.code == Some(0));
        for finding in judge(case, trial) {
            let cases = self.findings.entry((finding, command.clone())).or_default();
            cases.insert(seed, case.to_string());
        }
    }

    /// Of the cases that must succeed: how many there were, and how many did.
    fn clear_cases(&self) -> [usize; 2] {
        let clear = self.runs.iter().filter(|(key, _)| key.0 == Expect::Success);
        clear.fold([0, 0], |sum, (_, runs)| {
            [sum[0] + runs[0], sum[1] + runs[1]]
        })
    }

    pub fn passes(&self) -> bool {
        let [ran, succeeded] = self.clear_cases();
        succeeded * 100 >= ran * 99 && self.findings.keys().all(|key| key.0 == Finding::Missed)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for ((finding, command), cases) in &self.findings {
            writeln!(f, "{finding:?} in {} of `{command}`:", cases.len())?;
            for (seed, case) in cases.iter().take(MOST_SHOWN) {
                writeln!(f, "  seed {seed}: {case}")?;
            }
        }
        for ((expect, command), [ran, succeeded]) in &self.runs {
            writeln!(
                f,
                "{succeeded:>5} of {ran:>5} succeeded: `{command}`, expecting {expect:?}"
            )?;
        }
        let [ran, succeeded] = self.clear_cases();
        writeln!(
            f,
            "{succeeded:>5} of {ran:>5} succeeded where there is one reading"
        )?;
        let faults = self
            .findings
            .iter()
            .filter(|(key, _)| key.0 != Finding::Missed);
        let faults: usize = faults.map(|(_, cases)| cases.len()).sum();
        writeln!(f, "{faults:>5} wrong actions and false claims")
    }
}
