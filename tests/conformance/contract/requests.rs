//! What holds for a request as a whole: order, the first failure, the deadline and the grant.

use super::*;
use crate::harness::*;

on_routes! {
    fn hello_declares_the_protocol_and_the_grant_without_a_prompt(route) {
        let mac = Mac::new(route, office());
        let hello = mac.answer(json!({"op": "hello"}));
        assert_eq!(
            (&hello["protocol"], &hello["accessibility"]),
            (&json!(1), &json!(true))
        );
        let declared = |name: &str| {
            hello["capabilities"]
                .as_array()
                .unwrap()
                .contains(&json!(name))
        };
        let everywhere = "ax pointer keys clipboard input_source activate windows apps";
        assert!(everywhere.split(' ').all(declared), "{hello}");
        assert_eq!(declared("watch"), route != Route::Jxa);

        mac.revoke_accessibility();
        assert_eq!(mac.answer(json!({"op": "hello"}))["accessibility"], false);
        mac.assert_untouched();
    }

    fn primitives_run_in_order_up_to_the_first_failure(route) {
        let mac = Mac::new(route, office());
        let wrong = locate(guard(&[0, 0], "Open"));
        let ops = json!([
            control("Wrap"),
            press(),
            control("Save"),
            press(),
            wrong,
            press()
        ]);
        let results = mac.send(ops);
        assert_eq!(
            (results.len(), failure(&results)),
            (5, ("stale".into(), false))
        );
        assert_eq!(
            mac.journal(),
            ["action AXPress Wrap", "action AXPress Save"]
        );
    }

    fn an_empty_request_has_no_results(route) {
        assert_eq!(Mac::new(route, office()).send(json!([])).len(), 0);
    }

    fn a_late_request_does_nothing(route) {
        let mac = Mac::new(route, office());
        let late = request(json!([control("Save"), press()]), 0).with("deadline_ms", 1000);
        assert_eq!(failure(&mac.serve(&late)), ("timeout".into(), false));
        mac.assert_untouched();
    }

    fn an_action_needs_a_locate_in_the_same_request(route) {
        let mac = Mac::new(route, office());
        mac.answer(control("Save"));
        for op in [
            press(),
            get("AXTitle"),
            set("AXValue", "x"),
            click(middle(0)),
        ] {
            assert_eq!(mac.refusal(op), "failed");
        }
        mac.assert_untouched();
    }

    fn without_the_grant_nothing_is_read_or_sent(route) {
        let mac = Mac::new(route, office());
        mac.revoke_accessibility();
        for op in [
            read(json!({})),
            control("Save"),
            click(point(150, 140)),
            key("a", &[]),
            text("a"),
        ] {
            assert_eq!(mac.refusal(op.clone()), "permission_denied", "{op}");
        }
        mac.assert_untouched();
    }
}

#[test]
fn hammerspoon_answers_a_repeated_request_from_memory() {
    let mac = Mac::new(Route::Hammerspoon, office());
    let once = request(json!([control("Wrap"), press()]), PATIENCE_MS);
    assert_eq!(mac.serve(&once), mac.serve(&once));
    assert_eq!(mac.journal(), ["action AXPress Wrap"]);
}

on_routes! { [hammerspoon, jxa]
    fn one_unsupported_primitive_stops_the_whole_request(route) {
        let mac = Mac::new(route, office());
        let ops = json!([control("Save"), press(), {"op": "capture", "window_id": 11}]);
        assert_eq!(mac.refusal(ops), "unsupported");
        mac.assert_untouched();
    }
}
