//! Short ways to look into JSON and text, and to wait for what another process does.

use super::{Json, PATIENCE_MS};
use std::thread;
use std::time::Duration;

/// One field of each item of a list.
pub fn column(items: &Json, key: &str) -> Json {
    let items = items.as_array().expect("a list").iter();
    items.map(|item| item[key].clone()).collect()
}

/// Asserts that `actual` has all that `expected` has. A null stands for a key that is absent.
#[track_caller]
pub fn assert_has(actual: &Json, expected: Json) {
    fn has(actual: &Json, expected: &Json) -> bool {
        match (actual, expected) {
            (_, Json::Object(keys)) => keys.iter().all(|(key, value)| has(&actual[key], value)),
            (Json::Array(actual), Json::Array(items)) => {
                actual.len() == items.len() && actual.iter().zip(items).all(|(a, b)| has(a, b))
            }
            _ => actual == expected,
        }
    }
    assert!(has(actual, &expected), "{actual}\nlacks\n{expected}");
}

#[track_caller]
pub fn assert_says(json: &impl std::fmt::Display, fragment: &str) {
    assert!(
        json.to_string().contains(fragment),
        "no `{fragment}` in {json}"
    );
}

#[track_caller]
pub fn assert_holds(text: &str, fragments: &[&str]) {
    for fragment in fragments {
        assert!(text.contains(fragment), "no {fragment:?} in {text}");
    }
}

#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let mut tries = 0..PATIENCE_MS / 10;
    while !holds() {
        tries.next().expect("it happens in time");
        thread::sleep(Duration::from_millis(10));
    }
}

/// For a test of a short timeout, which a busy machine may reach before the test's situation has
/// come about. `trial` then gives `None`, and runs again with a larger factor for its times.
#[track_caller]
pub fn with_enough_time<T>(trial: impl FnMut(u64) -> Option<T>) -> T {
    let outcome = [1, 2, 5, 20].into_iter().find_map(trial);
    outcome.expect("one trial has enough time")
}
