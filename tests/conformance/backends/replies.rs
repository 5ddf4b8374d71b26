//! Whatever a tool prints, parsing it gives results or a failure that names the place.

use crate::harness::*;
use macos_agent::backends::contract::{Failure, Output, Request};
use macos_agent::backends::reply;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use std::time::Duration;

fn parse(printed: impl AsRef<[u8]>) -> Result<Vec<Output>, Failure> {
    let mut request = Request::new(Vec::new(), Duration::ZERO);
    request.id = "7".into();
    reply::parse("tool", printed.as_ref(), &request)
}

fn good_reply() -> Json {
    let frame = json!({"x": 1.5, "y": 2, "width": 3, "height": 4});
    json!({"id": "7", "results": [
        {"hello": {"protocol": 1, "capabilities": ["ax"]}},
        {"apps": {"apps": [{"pid": 1, "name": "é🙂", "active": true}]}},
        {"windows": {"windows": [{"id": 1, "pid": 1, "frame": frame}], "unresponsive": [2]}},
        {"tree": {"nodes": [{"role": "AXWindow"}, {"parent": 0, "frame": frame, "actions": ["AXPress"]}]}},
        {"point": {"x": -1, "y": 2}},
        {"count": 3},
        {"failed": {"kind": "stale", "message": "gone", "dispatched": true}},
    ]})
}

/// The pointer and the displayed path of each number and boolean.
fn leaves(json: &Json, pointer: &str, path: &str) -> Vec<(String, String)> {
    match json {
        Json::Array(items) => (0..items.len())
            .flat_map(|at| {
                leaves(
                    &items[at],
                    &format!("{pointer}/{at}"),
                    &format!("{path}[{at}]"),
                )
            })
            .collect(),
        Json::Object(fields) => fields
            .iter()
            .flat_map(|(key, value)| {
                leaves(value, &format!("{pointer}/{key}"), &format!("{path}.{key}"))
            })
            .collect(),
        Json::Number(_) | Json::Bool(_) => vec![(pointer.into(), path[1..].into())],
        _ => Vec::new(),
    }
}

#[track_caller]
fn assert_names_a_place(failure: &Failure) {
    let message = &failure.message;
    assert!(
        message.starts_with("`tool` sent a malformed reply"),
        "{message}"
    );
    assert!(
        message.contains(", column ") || message.contains("`id`"),
        "{message}"
    );
    assert!(failure.dispatched);
}

#[test]
fn unknown_fields_and_kinds_of_failure_are_tolerated() {
    let mut reply = good_reply().with("later", 1);
    reply["results"][6]["failed"]["kind"] = "unheard_of".into();
    let results = json!(parse(reply.to_string()).unwrap());
    assert_eq!(results[6]["failed"]["kind"], "failed");
}

#[test]
fn endless_nesting_is_an_error() {
    let nested = format!(r#"{{"id":"7","results":[{{"value":{}"#, "[".repeat(100_000));
    assert_names_a_place(&parse(nested).unwrap_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn noise_is_refused(noise: Vec<u8>) {
        assert_names_a_place(&parse(noise).unwrap_err());
    }

    #[test]
    fn a_reply_cut_short_is_refused(end: Index) {
        let whole = good_reply().to_string().into_bytes();
        let failure = parse(&whole[..end.index(whole.len())]).unwrap_err();
        assert_names_a_place(&failure);
        prop_assert!(failure.message.contains("ends too soon"), "{failure}");
    }

    #[test]
    fn a_damaged_reply_parses_or_names_a_place(damage in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut bytes = good_reply().to_string().into_bytes();
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Err(failure) = parse(bytes) {
            assert_names_a_place(&failure);
        }
    }

    #[test]
    fn a_value_of_the_wrong_type_is_named_by_path_and_not_quoted(leaf: Index, secret in "[A-Z]{12}") {
        let mut reply = good_reply();
        let (pointer, path) = leaf.get(&leaves(&reply, "", "")).clone();
        *reply.pointer_mut(&pointer).unwrap() = secret.clone().into();
        let message = parse(reply.to_string()).unwrap_err().message;
        prop_assert!(message.contains(&format!("`{path}`")), "{message}");
        prop_assert!(!message.contains(&secret));
    }
}
