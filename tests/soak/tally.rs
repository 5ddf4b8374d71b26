//! The soak's figures.

use super::judge::{Case, VIOLATIONS, Violation};
use crate::harness::*;
use std::collections::BTreeMap;
use std::fmt;

const MOST_SHOWN: usize = 10;

#[derive(Default)]
pub struct Tally {
    /// By heading and item.
    counts: BTreeMap<(&'static str, String), usize>,
    /// Each with all that is needed to understand and repeat it.
    pub violations: Vec<(Violation, String)>,
}

impl Tally {
    pub fn count(&mut self, route: Route, case: &Case, place: &str) {
        let mut add = |heading, item: String| *self.counts.entry((heading, item)).or_default() += 1;
        add("actions", route.backend().into());
        let command = case.action.form.1.split(' ').next().unwrap();
        add("commands", command.trim_matches(['{', '}']).into());
        add("endings", case.attempts[0].ending());
        for struck in &case.saboteur.struck {
            add("faults", format!("{:?}", struck.fault));
        }
        let verdict = case.judge();
        let kinds = [
            ("without a fault", case.is_fault_free),
            ("struck by a fault", !case.saboteur.struck.is_empty()),
            ("issued again with the same key", case.attempts.len() > 1),
            (
                "misled by a fault after the last guard read",
                verdict.lost_the_race,
            ),
        ];
        for (kind, _) in kinds.into_iter().filter(|(_, is)| *is) {
            add("of these", kind.into());
        }
        for violation in verdict.violations {
            let (rows, struck) = (&case.rows_before, &case.saboteur.struck);
            let (calls, events) = (&case.saboteur.calls, json!(case.events));
            let account = format!(
                "{place}\nrows: {rows:?}\n{calls:?}\n{struck:?}\n{events}\n{:?}",
                case.attempts
            );
            self.violations.push((violation, account));
        }
    }

    pub fn absorb(&mut self, other: Self) {
        for (key, count) in other.counts {
            *self.counts.entry(key).or_default() += count;
        }
        self.violations.extend(other.violations);
    }

    pub fn number(&self, heading: &'static str, item: &str) -> usize {
        self.counts.get(&(heading, item.into())).map_or(0, |n| *n)
    }

    pub fn found(&self, wanted: Violation) -> usize {
        self.violations.iter().filter(|(v, _)| *v == wanted).count()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for violation in VIOLATIONS {
            let accounts = self.violations.iter().filter(|(v, _)| *v == violation);
            for (_, account) in accounts.take(MOST_SHOWN) {
                writeln!(f, "{violation:?} at {account}\n")?;
            }
        }
        for ((heading, item), count) in &self.counts {
            writeln!(f, "{count:>7}  {heading}: {item}")?;
        }
        for violation in VIOLATIONS {
            writeln!(f, "{:>7}  violations: {violation:?}", self.found(violation))?;
        }
        Ok(())
    }
}
