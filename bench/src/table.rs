//! The table, in Markdown, printed row by row as the figures come.

use std::process::ExitCode;

/// A number with its unit, and the most that it may be.
pub struct Figure {
    value: f64,
    decimals: usize,
    unit: &'static str,
    budget: Option<f64>,
}

impl Figure {
    pub fn count(value: usize, unit: &'static str) -> Self {
        Self::new(value as f64, 0, unit)
    }

    pub fn new(value: f64, decimals: usize, unit: &'static str) -> Self {
        Self {
            value,
            decimals,
            unit,
            budget: None,
        }
    }

    pub fn at_most(mut self, budget: impl Into<f64>) -> Self {
        self.budget = Some(budget.into());
        self
    }

    fn is_met(&self) -> bool {
        self.budget.is_none_or(|budget| self.value <= budget)
    }

    fn say(&self, number: f64, decimals: usize) -> String {
        match self.unit {
            "processes" if number == 1.0 => "1 process".into(),
            "calls" if number == 1.0 => "1 call".into(),
            unit => format!("{number:.decimals$} {unit}"),
        }
    }

    fn measured(&self) -> String {
        self.say(self.value, self.decimals)
    }

    fn allowed(&self) -> Option<String> {
        let budget = self.budget?;
        Some(self.say(budget, usize::from(budget.fract() != 0.0)))
    }
}

pub struct Table {
    faults: usize,
}

fn print(work: &str, measured: &str, budget: &str, verdict: &str) {
    println!("| {work:<62} | {measured:<60} | {budget:<40} | {verdict:<7} |");
}

impl Table {
    pub fn start() -> Self {
        print("Work", "Measured", "At most", "Verdict");
        print("---", "---", "---", "---");
        Self { faults: 0 }
    }

    pub fn row(&mut self, work: &str, figures: &[Figure]) {
        let measured: Vec<_> = figures.iter().map(Figure::measured).collect();
        let budgets: Vec<_> = figures.iter().filter_map(Figure::allowed).collect();
        let is_met = figures.iter().all(Figure::is_met);
        let verdict = match is_met {
            true if budgets.is_empty() => "",
            true => "met",
            false => "MISSED",
        };
        self.faults += usize::from(!is_met);
        print(work, &measured.join(", "), &budgets.join(", "), verdict);
    }

    pub fn lacks_recordings(&self, work: &str) {
        print(
            work,
            "needs the recorded trees: set AX_TREES",
            "",
            "skipped",
        );
    }

    pub fn failed(&mut self, part: &str, error: &anyhow::Error) {
        self.faults += 1;
        print(&format!("The rest of `{part}`"), "", "", "FAILED");
        eprintln!("error: {error:#}");
    }

    pub fn end(self) -> ExitCode {
        ExitCode::from(u8::from(self.faults > 0))
    }
}
