//! A label that comes from the layout is used only where the layout has one reading.

use super::*;

fn input(identifier: &str, x: i32, y: i32) -> Json {
    nameless("AXTextField", identifier, [x, y, 100, 20])
}

fn caption(words: &str, x: i32, y: i32) -> Json {
    placed(text(words), [x, y, 50, 18])
}

fn held(mac: &Mac) -> [String; 2] {
    ["one", "two"].map(|identifier| mac.stored_text(known_as(identifier)))
}

fn item(words: &str, y: i32) -> Json {
    web_box(
        "AXGroup",
        [120, y, 200, 20],
        json!([web_text(words, [120, y, 60, 20])]),
    )
}

on_routes! { [fixture, hammerspoon, jxa]
    fn a_form_may_read_from_right_to_left(route) {
        let mac = showing(route, json!([caption("اسم", 620, 150), input("one", 510, 150), caption("بلد", 440, 150), input("two", 330, 150)]));
        assert_holds(mac.run("fill بلد --text x").text(), &["[inferred]"]);
        assert_eq!(held(&mac), ["", "x"]);
    }

    fn a_unit_is_no_caption(route) {
        let mac = showing(route, json!([
            caption("Gross", 120, 150), caption("Net", 290, 150),
            input("one", 120, 172), caption("kg", 224, 173), input("two", 290, 172), caption("kg", 394, 173),
        ]));
        mac.result("fill Net --text 5");
        assert_eq!(held(&mac), ["", "5"]);
    }

    fn a_caption_between_two_fields_names_neither_and_both_are_offered(route) {
        let mac = showing(route, json!([input("one", 120, 150), caption("Town", 120, 176), input("two", 120, 200)]));
        let second = offered(mac.run("fill Town --text x --timeout 200").failure(1), "[text-field]");
        assert_untouched(&mac);
        mac.result(&format!("fill {second} --text x"));
        assert_eq!(held(&mac).concat(), "x");
    }

    fn a_far_text_of_another_block_is_no_caption(route) {
        let main = [nameless("AXCheckBox", "one", [400, 150, 20, 20]), caption("Ann", 400, 300), caption("Bo", 400, 330), caption("Cy", 400, 360)];
        let main = placed(json!({"role": "AXGroup"}), [390, 140, 200, 300]).children(main);
        let mac = showing(route, json!([caption("Links", 120, 150), main, input("two", 120, 450), caption("Total:", 500, 450)]));
        assert!(!mac.run("snapshot -i").text().contains("[inferred]"));
    }

    fn a_button_belongs_to_the_text_on_its_line(route) {
        let line = |name: &str, y| [placed(button("Remove").with("identifier", name), [400, y, 20, 20]), caption(name, 120, y)];
        let mac = showing(route, json!([line("Pears", 150), line("Plums", 180), line("Figs", 210)].concat()));
        mac.result("click Remove --in Plums");
        assert_eq!(pressed(&mac), ["Plums"]);
    }

    fn a_click_on_a_row_leaves_its_switch_alone(route) {
        let switch = json!({"role": "AXCheckBox", "subrole": "AXSwitch", "identifier": "{item}", "value": 1});
        let rows = json!({"role": "AXRow", "layout": "row", "each": ["Maps", "Camera"], "children": [text("{item}"), switch]});
        let mac = showing(route, json!([{"role": "AXOutline", "children": [rows]}]));
        mac.result("click Camera");
        assert_eq!(pressed(&mac), [""; 0]);
        mac.result("uncheck Camera");
        assert_eq!(pressed(&mac), ["Camera"]);
    }

    fn a_double_click_on_a_text_misses_the_box_beside_it(route) {
        let done = web(json!({"role": "AXCheckBox", "value": 0}), [120, 130, 20, 20], &["AXPress"]);
        let line = web_box("AXGroup", [120, 130, 300, 20], json!([done, web_text("Buy milk", [150, 130, 200, 20])]));
        let mac = page(route, "Tasks", json!([web_box("AXList", [120, 130, 300, 20], json!([line]))]));
        mac.result("click 'Buy milk' --count 2");
        assert_has(&last(&mac, "click"), json!({"role": "AXStaticText", "count": 2}));
    }

    fn a_listener_does_not_swallow_its_texts(route) {
        let list = json!({"role": "AXList", "children": [item("Red", 130), item("Green", 150), item("Blue", 170)]});
        let mac = page(route, "Colours", json!([web(list, [120, 130, 200, 60], &["AXPress"])]));
        mac.result("click Blue");
        assert_has(&last(&mac, "click"), json!({"x": 150.0, "y": 180.0}));
        // The drop lies past the middle of Red, where a sortable list makes room.
        mac.result("drag Green --to Red");
        assert_has(&last(&mac, "drag"), json!({"y": 160.0, "dy": -24.0}));
    }

    fn a_text_is_shown_although_the_title_holds_it(route) {
        let mac = page(route, "Inbox, 2 new", json!([web_text("Inbox", [120, 130, 40, 20]), web_text("2", [170, 130, 10, 20])]));
        assert_holds(mac.run("snapshot").text(), &["[static-text] \"Inbox\"", "[static-text] \"2\""]);
    }

    fn a_text_drawn_over_a_field_names_it_and_the_ref_outlasts_the_name(route) {
        let area = nameless("AXTextArea", "one", [120, 150, 300, 40]);
        let mac = showing(route, json!([area, caption("Reply", 126, 156)]));
        let filled = mac.result("fill Reply --text hi");
        mac.result(&format!("fill {} --text ho", filled["element"]["ref"].as_str().unwrap()));
        assert_eq!(mac.stored_text(known_as("one")), "ho");
    }

    fn a_window_button_is_named_by_its_subrole_before_its_help(route) {
        let zoom = json!({"role": "AXButton", "subrole": "AXFullScreenButton", "identifier": "green"});
        let mac = showing(route, json!([zoom.with("AXHelp", "it can also zoom the window")]));
        mac.result("click 'full screen'");
        assert_eq!(pressed(&mac), ["green"]);
    }

    fn read_does_not_choose_between_namesakes(route) {
        let list = json!({"role": "AXOutline", "description": "tiles", "children": [people(&["Ann"])]});
        let mac = showing(route, json!([list, {"role": "AXRadioButton", "description": "tiles", "value": 1}]));
        assert_eq!(mac.error("read tiles")["code"], "AMBIGUOUS");
    }

    fn an_item_of_a_column_view_is_selected_by_its_name(route) {
        let name = json!({"role": "AXTextField", "value": "{item}", "actions": ["AXOpen", "AXConfirm"], "size": [120, 18]});
        let items = json!({"role": "AXGroup", "layout": "row", "identifier": "item {item}", "each": ["one.md", "two.md"], "children": [name]});
        let column = json!({"role": "AXScrollArea", "children": [{"role": "AXList", "children": [items.with("AXSelected", false)]}]});
        let mac = showing(route, json!([{"role": "AXBrowser", "children": [column]}]));
        mac.result("click two.md");
        assert_eq!(mac.attribute(known_as("item two.md"), "AXSelected"), true);
    }
}
