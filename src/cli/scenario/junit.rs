//! A scenario's outcome as JUnit XML, with a test case for each step.

use crate::text::markup;

pub struct Case {
    pub id: String,
    pub elapsed_ms: u64,
    pub is_skipped: bool,
    pub failure: Option<String>,
}

pub fn xml(file: &str, cases: &[Case]) -> String {
    let file = markup(file);
    let case = |case: &Case| {
        let inside = match case.failure.as_deref().map(markup) {
            Some(message) => format!("<failure message=\"{message}\">{message}</failure>"),
            None if case.is_skipped => "<skipped/>".into(),
            None => String::new(),
        };
        let (name, seconds) = (markup(&case.id), case.elapsed_ms as f64 / 1000.0);
        format!(
            "    <testcase classname=\"{file}\" name=\"{name}\" time=\"{seconds}\">{inside}</testcase>\n"
        )
    };
    let failures = cases.iter().filter(|case| case.failure.is_some()).count();
    let skipped = cases.iter().filter(|case| case.is_skipped).count();
    let counts = format!(
        "tests=\"{}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\"",
        cases.len()
    );
    let body = String::from_iter(cases.iter().map(case));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"{file}\" {counts}>\n{body}  </testsuite>\n</testsuites>\n"
    )
}
