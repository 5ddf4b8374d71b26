//! Reading and writing attributes, performing actions and focusing.

use super::*;
use crate::harness::*;

on_routes! {
    fn a_press_flips_one_checkbox_once(route) {
        let mac = Mac::new(route, office());
        assert_eq!(
            mac.answer(json!([control("Wrap"), press(), get("AXValue")])),
            1
        );
        assert_eq!(mac.attribute(labelled("Wrap"), "AXValue"), 1);
        assert_eq!(mac.journal(), ["action AXPress Wrap"]);
    }

    fn a_failure_after_dispatch_says_so(route) {
        let mac = Mac::new(route, office());
        let results = mac.send(json!([control("Name"), press()]));
        assert_eq!(failure(&results), ("not_offered".into(), true));
    }

    fn every_kind_of_value_has_one_shape(route) {
        let mac = Mac::new(route, office());
        let row = json!({"role": "AXRow"});
        for (title, attribute, expected) in [
            ("Save", "AXTitle", json!("Save")),
            ("Publish", "AXEnabled", json!(false)),
            ("Name", "AXValue", json!("")),
            ("Save", "AXPosition", json!({"x": 110, "y": 130})),
            ("Save", "AXSize", json!({"width": 81, "height": 21})),
            (
                "Save",
                "AXFrame",
                json!({"x": 110, "y": 130, "width": 81, "height": 21}),
            ),
            (
                "Name",
                "AXSelectedTextRange",
                json!({"location": 0, "length": 0}),
            ),
            (
                "Save",
                "AXParent",
                json!({"role": "AXWindow", "title": "Draft"}),
            ),
            ("People", "AXChildren", json!([row, row])),
            ("Save", "AXNoSuchThing", Json::Null),
            ("Password", "AXValue", Json::Null),
        ] {
            assert_eq!(
                mac.answer(json!([control(title), get(attribute)])),
                expected,
                "{attribute}"
            );
        }
        mac.assert_untouched();
    }

    fn any_text_is_written_whole_and_read_up_to_a_limit(route) {
        let mac = Mac::new(route, office());
        let awkward = "🙂é ]]==] \"'\\ ${x} %s\n\t\u{2028} 東京".repeat(400);
        let ops = json!([
            control("Name"),
            set("AXValue", &*awkward),
            get("AXValue").with("limit", 2)
        ]);
        assert_eq!(mac.answer(ops), "🙂é");
        assert_eq!(mac.attribute(labelled("Name"), "AXValue"), awkward);
        assert_eq!(mac.journal(), ["set AXValue Name"]);
    }

    fn a_nul_is_written_faithfully_or_not_at_all(route) {
        let mac = Mac::new(route, office());
        let ops = json!([control("Name"), set("AXValue", "a\0b")]);
        if route == Route::Hammerspoon {
            assert_eq!(mac.refusal(ops), "unsupported");
            mac.assert_untouched();
        } else {
            mac.answer(ops);
            assert_eq!(mac.attribute(labelled("Name"), "AXValue"), "a\0b");
        }
    }

    fn objects_are_written_as_points_sizes_and_ranges(route) {
        let mac = Mac::new(route, office());
        let range = json!({"location": 1, "length": 2});
        mac.answer(json!([
            control("Name"),
            set("AXValue", "abcd"),
            set("AXSelectedTextRange", range.clone()),
            locate(guard(&[1], "Notes")),
            set("AXPosition", json!({"x": -20.5, "y": 40})),
            set("AXSize", json!({"width": 1, "height": 2})),
            set("AXSize", json!({"w": 500, "h": 250})),
        ]));
        assert_eq!(
            mac.attribute(labelled("Name"), "AXSelectedTextRange"),
            range
        );
        let frame = json!({"x": -20.5, "y": 40.0, "w": 500.0, "h": 250.0});
        assert_eq!(mac.attribute(labelled("Notes"), "AXFrame"), frame);
    }

    fn numbers_and_booleans_are_written_as_such(route) {
        let slider = node("AXSlider", "Volume").with("AXValue", 0.5);
        let mac = Mac::new(
            route,
            showing([slider, node("AXTable", "").children([node("AXRow", "Ann")])]),
        );
        mac.answer(json!([
            locate(guard(&[0, 0], "Volume")),
            set("AXValue", 0.25),
            locate(guard(&[0, 1, 0], "Ann")),
            set("AXSelected", true),
        ]));
        assert_eq!(mac.attribute(labelled("Volume"), "AXValue"), 0.25);
        assert_eq!(mac.attribute(labelled("Ann"), "AXSelected"), true);
    }

    fn a_value_of_no_known_shape_is_not_sent(route) {
        let mac = Mac::new(route, office());
        let ops = json!([control("Name"), set("AXValue", json!({"colour": "red"}))]);
        assert_eq!(mac.refusal(ops), "failed");
        mac.assert_untouched();
    }

    fn a_failed_write_does_not_quote_its_text(route) {
        let mac = Mac::new(route, office());
        let results = mac.send(json!([control("Save"), set("AXNoSuchThing", "s3cret")]));
        assert_eq!(failure(&results).0, "not_offered");
        assert!(
            !json!(results).to_string().contains("s3cret"),
            "{results:?}"
        );
    }

    fn focus_is_set_only_where_it_is_missing(route) {
        let mac = Mac::new(route, office());
        mac.answer(json!([control("Name"), {"op": "focus"}, {"op": "focus"}]));
        assert_eq!(mac.attribute(labelled("Name"), "AXFocused"), true);
        assert_eq!(mac.journal(), ["set AXFocused Name"]);
    }

    fn what_takes_no_focus_is_not_typed_into(route) {
        let mac = Mac::new(route, office());
        let label = locate(guard(&[0, 5, 0, 0], ""));
        let ops = json!([control("Name"), {"op": "focus"}, label, {"op": "focus"}, text("x")]);
        assert_eq!(mac.refusal(ops), "not_focused");
        assert_eq!(mac.stored_text(labelled("Name")), "");
    }
}
