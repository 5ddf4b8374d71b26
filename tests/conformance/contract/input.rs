//! Synthetic pointer and keyboard events, and the checks on who gets them.

use super::*;
use crate::harness::*;
use macos_agent_sim::desktop::{Button, Holder, MouseAction, MouseEvent, Point};

fn focused_on_name(route: Route) -> Mac {
    let mac = Mac::new(route, office());
    mac.answer(json!([control("Name"), {"op": "focus"}]));
    mac.clear_events();
    mac
}

on_routes! {
    fn each_button_clicks_at_its_point(route) {
        let mac = Mac::new(route, office());
        for button in ["left", "right", "middle"] {
            let gesture = json!({"kind": "click", "button": button, "count": 1});
            assert_eq!(
                mac.answer(pointer(gesture, point(210, 140))),
                json!({"x": 210, "y": 140})
            );
        }
        assert_eq!(
            mac.journal(),
            [
                "click left 1 Wrap",
                "click right 1 Wrap",
                "click middle 1 Wrap"
            ]
        );
        assert_eq!(mac.attribute(labelled("Wrap"), "AXValue"), 1);
    }

    fn a_triple_click_counts_up_and_leaves_no_modifier_held(route) {
        let mac = Mac::new(route, office());
        let gesture = json!({"kind": "click", "button": "left", "count": 3});
        mac.answer(pointer(gesture, point(150, 170)).with("modifiers", json!(["cmd", "shift"])));
        let last = mac.events().pop().unwrap();
        assert_eq!(
            json!([last["kind"], last["count"], last["mods"]]),
            json!(["click", 3, ["cmd", "shift"]])
        );
        assert_eq!(mac.held_modifiers(), [""; 0]);
    }

    fn the_pointer_moves_to_negative_coordinates(route) {
        let mac = Mac::new(route, office());
        mac.set_machine(|machine| {
            let mut left = machine.displays[0];
            left.frame = left.frame.shifted(-left.frame.w, -300.0);
            machine.displays.push(left);
        });
        mac.answer(pointer(json!({"kind": "move"}), point(-300, -200)));
        assert_eq!(
            mac.inspect(|desktop| desktop.pointer()),
            Point {
                x: -300.0,
                y: -200.0
            }
        );
        mac.assert_untouched();
    }

    fn a_place_in_an_element_is_rounded_down(route) {
        let mac = Mac::new(route, office());
        let at = mac.answer(json!([control("Save"), control("Wrap"), click(middle(0))]));
        assert_eq!(at, json!({"x": 150, "y": 140}));
        assert_eq!(mac.journal(), ["click left 1 Save"]);
    }

    fn a_drag_goes_from_one_element_to_another(route) {
        let mac = Mac::new(route, office());
        let drag = pointer(json!({"kind": "drag", "to": middle(1)}), middle(0));
        assert_eq!(
            mac.answer(json!([control("Save"), control("Name"), drag])),
            json!({"x": 150, "y": 140})
        );
        assert_eq!(mac.journal(), ["drag Name left Save"]);
        assert_eq!(
            mac.inspect(|desktop| desktop.pointer()),
            Point { x: 210.0, y: 170.0 }
        );
    }

    fn scrolling_reveals_what_lies_right_and_below(route) {
        let page = element("AXGroup", "Page", [110, 130, 900, 900]);
        let mac = Mac::new(
            route,
            showing([element("AXScrollArea", "", [110, 130, 200, 200]).children([page])]),
        );
        mac.answer(pointer(
            json!({"kind": "scroll", "dx": 30, "dy": 120}),
            point(150, 150),
        ));
        assert_eq!(
            mac.attribute(labelled("Page"), "AXPosition"),
            json!({"x": 80.0, "y": 10.0})
        );
    }

    fn an_element_that_cannot_be_hit_is_not_clicked(route) {
        let cover = window("Cover", 12, [100, 100, 200, 200]);
        let under = window("Under", 11, [100, 100, 600, 400]).children([
            node("AXButton", "Hidden"),
            element("AXButton", "Flat", [400, 130, 80, 0]),
            json!({"attributes": {"AXRole": "AXButton", "AXTitle": "Nowhere"}}),
        ]);
        let mac = Mac::new(
            route,
            desktop([
                app("Viewer", VIEWER, [cover]),
                app("Editor", EDITOR, [under]),
            ]),
        );
        for (index, title) in (0..).zip(["Hidden", "Flat", "Nowhere"]) {
            let ops = json!([
                locate(guard(&[0, index], title)),
                click(middle(0).with("lenient", true))
            ]);
            assert_eq!(mac.refusal(ops), "covered", "{title}");
        }
        mac.assert_untouched();
    }

    fn a_descendant_counts_as_a_hit_and_an_ancestor_only_if_lenient(route) {
        let clipped = element("AXButton", "Clipped", [110, 300, 80, 20]);
        let area = element("AXScrollArea", "", [110, 200, 200, 50]).children([clipped]);
        let mac = Mac::new(
            route,
            showing([
                node("AXGroup", "Outer").children([node("AXButton", "Inner")]),
                area,
            ]),
        );
        mac.answer(json!([locate(guard(&[0, 0], "Outer")), click(middle(0))]));
        let clipped = locate(guard(&[0, 1, 0], "Clipped"));
        assert_eq!(mac.refusal(json!([clipped, click(middle(0))])), "covered");
        mac.answer(json!([clipped, click(middle(0).with("lenient", true))]));
        assert_eq!(mac.journal(), ["click left 1 Inner", "click left 1 W"]);
    }

    fn nothing_goes_to_the_wrong_receiver_or_a_locked_screen(route) {
        let mac = focused_on_name(route);
        let refused = |receiver: Json, kind: &str| {
            for op in [click(point(150, 140)), key("a", &[]), text("a")] {
                let ops = json!([control("Password"), op.with("receiver", receiver.clone())]);
                assert_eq!(mac.refusal(ops), kind);
            }
        };
        refused(json!({"pid": VIEWER}), "not_in_front");
        refused(json!({"pid": EDITOR, "focused": true}), "not_focused");
        mac.set_machine(|machine| machine.locked = true);
        for op in [click(point(150, 140)), key("a", &[]), text("a")] {
            assert_eq!(mac.refusal(op), "locked");
        }
        mac.assert_untouched();
    }

    fn any_text_arrives_intact_on_any_layout(route) {
        let mac = focused_on_name(route);
        mac.use_source("com.apple.keylayout.German");
        let typed = "zy & -é 東京 🙂👩‍👩‍👧 \"'\\ and well over twenty units";
        let receiver = json!({"pid": EDITOR, "focused": true});
        mac.answer(json!([
            control("Name"),
            text(typed).with("receiver", receiver)
        ]));
        assert_eq!(mac.attribute(labelled("Name"), "AXValue"), typed);
        assert_eq!(mac.journal(), [format!("text {typed}")]);
    }

    fn a_line_feed_and_a_tab_are_keys(route) {
        let mac = focused_on_name(route);
        mac.answer(text("a\n\t").with("delay_ms", 1));
        assert_eq!(mac.journal(), ["text a", "key return", "key tab"]);
    }

    fn typing_stops_when_the_focus_moves_on(route) {
        let mac = focused_on_name(route);
        let typing = text("ab\tcd").with("receiver", json!({"focused": true}));
        let results = mac.send(json!([control("Name"), typing]));
        assert_eq!(failure(&results), ("not_focused".into(), true));
        assert_eq!(mac.journal(), ["text ab", "key tab"]);
    }

    fn text_is_refused_under_an_input_method(route) {
        let mac = focused_on_name(route);
        mac.use_source("com.apple.inputmethod.SCIM.ITABC");
        assert_eq!(mac.refusal(text("ni")), "input_method");
        mac.assert_untouched();
    }

    fn every_named_key_arrives_under_its_name(route) {
        let mac = Mac::new(route, showing([]));
        let names = macos_agent::backends::contract::NAMED_KEYS.map(|(name, _)| name);
        mac.answer(json!(names.map(|name| key(name, &["ctrl"])).to_vec()));
        assert_eq!(column(&json!(mac.events()), "key"), json!(names[..]));
    }

    fn a_chord_is_mapped_through_the_layout(route) {
        let mac = Mac::new(route, showing([]));
        for layout in ["ABC", "German", "Dvorak", "French"] {
            mac.use_source(&format!("com.apple.keylayout.{layout}"));
            mac.answer(json!([
                key("z", &["cmd", "shift"]),
                key("v", &["ctrl", "alt"])
            ]));
            assert_eq!(
                mac.journal(),
                ["key cmd+shift+z", "key ctrl+alt+v"],
                "{layout}"
            );
            assert_eq!(mac.held_modifiers(), [""; 0]);
        }
    }

    fn a_key_that_the_layout_lacks_is_refused(route) {
        let mac = focused_on_name(route);
        for absent in ["東", "nosuchkey", ""] {
            assert_eq!(
                mac.refusal(key(absent, &["cmd"])),
                "no_such_key",
                "{absent}"
            );
        }
        mac.assert_untouched();
    }

    fn a_stuck_button_can_be_released(route) {
        let mac = Mac::new(route, office());
        mac.alter(|desktop| {
            let (action, at) = (
                MouseAction::Down(Button::Left),
                Point { x: 600.0, y: 450.0 },
            );
            desktop.post_mouse(
                Holder::Host,
                MouseEvent {
                    action,
                    at,
                    click_count: 1,
                    flags: None,
                },
            );
            assert_eq!(desktop.held_buttons(), [Button::Left]);
        });
        mac.answer(json!({"op": "release"}));
        assert_eq!(mac.inspect(|desktop| desktop.held_buttons()), []);
    }

    fn a_stuck_modifier_spoils_no_text_and_can_be_released(route) {
        let mac = focused_on_name(route);
        mac.stick_command_key();
        mac.answer(json!({"op": "release"}));
        assert_eq!(mac.held_modifiers(), [""; 0]);
        mac.stick_command_key();
        mac.answer(text("q"));
        assert_eq!(mac.journal(), ["text q"]);
    }
}
