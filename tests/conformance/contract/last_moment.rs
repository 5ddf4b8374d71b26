//! What is checked right before an action: a value, the focused window, a drag's ends and the display.

use super::*;
use crate::harness::*;

fn holding(title: &str, value: Json) -> Json {
    control(title).with("needs", json!({"value": value}))
}

fn for_window(op: Json, id: u32) -> Json {
    op.with("receiver", json!({"pid": EDITOR, "window_id": id}))
}

fn drag_save_to_bob() -> Json {
    let drag = pointer(json!({"kind": "drag", "to": middle(1)}), middle(0));
    json!([
        control("Save"),
        locate(bobs_delete()),
        drag.with("modifiers", json!(["alt"]))
    ])
}

fn reuse_rows() -> Json {
    json!({"reuse": {"role": "AXTable"}})
}

#[track_caller]
fn assert_nothing_held(mac: &Mac) {
    assert_eq!(mac.inspect(|desktop| desktop.held_buttons()), []);
    assert_eq!(mac.held_modifiers(), [""; 0]);
}

on_routes! {
    fn a_value_that_is_no_longer_the_same_is_stale(route) {
        let mac = Mac::new(route, office());
        mac.answer(json!([holding("Wrap", json!(0.0)), holding("Name", json!("")), holding("Save", json!(""))]));
        assert_eq!(mac.answer(json!([holding("Wrap", json!(0)), press(), {"op": "recheck"}])), true);
        mac.answer(json!([control("Name"), set("AXValue", "ab🙂"), holding("Name", json!("ab🙂"))]));
        mac.clear_events();
        for (title, value) in [
            ("Wrap", json!(0)),
            ("Wrap", json!("1")),
            ("Wrap", json!(false)),
            ("Name", json!("ab")),
            ("Password", json!("hunter2")),
        ] {
            assert_eq!(mac.refusal(json!([holding(title, value), press()])), "stale", "{title}");
        }
        mac.assert_untouched();
    }

    fn input_for_one_window_does_not_go_to_another(route) {
        let mac = Mac::new(route, office());
        for op in [key("a", &["cmd"]), text("a"), click(point(150, 140))] {
            assert_eq!(mac.refusal(for_window(op.clone(), 12)), "not_in_front");
            assert_eq!(mac.refusal(op.with("receiver", json!({"window_id": 12}))), "not_in_front");
        }
        mac.assert_untouched();
        mac.answer(for_window(key("a", &["cmd"]), 11));
    }

    fn typing_stops_when_the_app_opens_a_window(route) {
        let mac = Mac::new(route, office());
        mac.answer(json!([control("Name"), {"op": "focus"}]));
        let opens = json!({"insert": {"into": {"app": "Editor"}, "node": window("New", 13, [0, 30, 90, 90])}});
        mac.apply(json!({"on": {"target": labelled("Name"), "trigger": "change", "do": opens}}));
        mac.clear_events();
        assert_eq!(failure(&mac.send(for_window(text("abc"), 11))), ("not_in_front".into(), true));
        assert_eq!(mac.journal(), ["text a"]);
    }

    fn a_focused_sheet_counts_as_its_window_and_an_unknown_window_passes(route) {
        let focused = |query: Json| {
            let mut desktop = showing([node("AXSheet", "Ask")]);
            desktop["apps"][0]["root"]["quirks"] = json!({"links": {"AXFocusedWindow": query}});
            Mac::new(route, desktop)
        };
        let mac = focused(labelled("Ask"));
        mac.answer(for_window(key("tab", &[]), 11));
        assert_eq!(mac.refusal(for_window(key("tab", &[]), 12)), "not_in_front");
        focused(labelled("Nothing")).answer(for_window(key("tab", &[]), 12));
    }

    fn a_drag_does_not_begin_if_an_end_changes_as_the_pointer_arrives(route) {
        let renamed = json!({"set": {"target": "self", "title": "Send"}});
        let moved = json!({"set": {"target": "self", "attributes": {"AXFrame": {"x": 600, "y": 400, "w": 20, "h": 20}}}});
        for change in [reuse_rows(), renamed, moved] {
            let mac = Mac::new(route, office());
            mac.apply(json!({"on": {"target": labelled("Save"), "trigger": "hover", "do": change}}));
            assert_eq!(mac.refusal(drag_save_to_bob()), "stale");
            mac.assert_untouched();
            assert_nothing_held(&mac);
        }
    }

    fn whenever_the_rows_are_reused_a_drag_drops_on_the_right_one_or_at_its_start(route) {
        let mut turned_back = false;
        for skip in 0..3 {
            let mac = Mac::new(route, office());
            let bob = json!({"role": "AXStaticText", "label": "Bob"});
            let fault = json!({"target": bob, "name": "AXValue", "skip": skip, "times": 1, "before": reuse_rows()});
            mac.apply(json!({"fault": fault}));
            let (kind, dispatched) = failure(&mac.send(drag_save_to_bob()));
            assert_eq!(kind, "stale");
            let drags: &[&str] = if dispatched { &["drag Save left Save"] } else { &[] };
            assert_eq!(mac.journal(), drags);
            assert_nothing_held(&mac);
            turned_back |= dispatched;
        }
        assert!(turned_back);
    }

    fn an_element_on_no_display_is_not_pointed_at(route) {
        let far = element("AXButton", "Far", [2600, -200, 80, 20]);
        let wide = window("W", 11, [2000, -300, 900, 900]).children([far]);
        let mac = Mac::new(route, desktop([app("Editor", EDITOR, [wide])]));
        let ops = json!([locate(guard(&[0, 0], "Far")), click(middle(0).with("lenient", true))]);
        assert_eq!(mac.refusal(ops.clone()), "covered");
        mac.assert_untouched();
        mac.answer(click(point(2640, -190)));
        mac.set_machine(|machine| {
            let mut second = machine.displays[0];
            (second.frame.x, second.frame.y, second.frame.h) = (2560.0, -300.0, 200.0);
            machine.displays.push(second);
        });
        mac.answer(ops);
        assert_eq!(mac.journal(), ["click left 1 Far"; 2]);
    }
}
