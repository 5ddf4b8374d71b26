//! Controls as apps really build them.

use super::*;

fn with_menu(route: Route, bar: Json) -> Mac {
    with_roots(
        route,
        json!([plain_window("Draft", json!([button("OK")])), bar]),
    )
}

fn menu_item(title: &str, identifier: &str) -> Json {
    control("AXMenuItem", title).with("identifier", identifier)
}

fn outline_row(name: &str, level: i32, more: &[Json]) -> Json {
    let cell = json!({"role": "AXCell"}).children([&[text(name)], more].concat());
    let row = json!({"role": "AXRow", "subrole": "AXOutlineRow", "children": [cell]});
    row.with("AXDisclosureLevel", level)
        .with("AXDisclosing", level == 0)
}

on_routes! { [fixture, hammerspoon, jxa]
    fn a_menu_item_has_the_title_of_the_opened_menu(route) {
        let mut bar = menu_bar("Edit", json!([menu_item("Redo Cut", "redo").with("name", "redo")]));
        bar["children"][0]["on"] = json!({"AXPress": {"set": {"target": "#redo", "title": "Redo Move"}}});
        let mac = with_menu(route, bar.clone());
        mac.result("menu click 'Edit > Redo Move'");
        assert_eq!(pressed(&mac), ["redo"]);
        let mac = with_menu(route, bar);
        mac.run("menu click 'Edit > Redo Cut' --timeout 200").failure(1);
        assert_eq!(pressed(&mac), [""; 0]);
    }

    fn twin_menu_items_have_refs_that_work(route) {
        let mac = with_menu(route, menu_bar("Recent", json!([menu_item("notes", "one"), menu_item("notes", "two")])));
        let second = offered(mac.run("menu click 'Recent > notes'").failure(1), "\"notes\"");
        mac.result(&format!("click {second}"));
        assert_eq!(pressed(&mac), ["two"]);
    }

    fn a_menu_title_may_hold_the_separator(route) {
        let mac = with_menu(route, menu_bar("Case", json!([menu_item("a -> A", "upper")])));
        assert_eq!(mac.result("menu click 'Case > a -> A'")["path"], json!(["Case", "a -> A"]));
        assert_eq!(pressed(&mac), ["upper"]);
    }

    fn a_menu_lists_its_ticks(route) {
        let marked = |title, mark: &str| control("AXMenuItem", title).with("AXMenuItemMarkChar", mark);
        let mac = with_menu(route, menu_bar("Style", json!([marked("Bold", "✓"), marked("Italic", "-"), menu_item("Plain", "")])));
        assert_eq!(mac.run("menu list Style").text(), "\"Bold\" [checked]\n\"Italic\" [mixed]\n\"Plain\"\n");
    }

    fn a_status_item_may_be_a_button_and_have_a_value(route) {
        let charge = json!({"role": "AXMenuBarItem", "subrole": "AXMenuExtra", "description": "Charge", "value": "40%", "frame": [1200, 0, 30, 24]});
        let rain = json!({"role": "AXButton", "subrole": "AXMenuExtra", "description": "Rain", "frame": [1230, 0, 30, 24]});
        let mac = with_roots(route, json!([{"role": "AXMenuBar", "frame": [1200, 0, 60, 24], "children": [charge, rain]}]));
        assert_holds(mac.run("menu list").text(), &["\"Charge\"", "\"Rain\""]);
        assert_holds(mac.run("read Charge").text(), &["40%"]);
    }

    fn a_button_may_open_a_list_in_place_of_a_menu(route) {
        let take = json!({"AXPress": [{"set": {"target": "#paper", "title": "{self}"}}, {"hide": "#sizes"}]});
        let options = text("{item}").with("each", json!(["A4", "A5"])).with("actions", json!(["AXPress"])).with("on", take);
        let paper = json!({"role": "AXMenuButton", "title": "A4", "name": "paper", "identifier": "paper", "on": {"AXPress": {"show": "#sizes"}}});
        let mac = showing(route, json!([paper, {"role": "AXList", "name": "sizes", "hidden": true, "children": [options]}]));
        assert_holds(mac.run("select A4 --option A5").text(), &["(verified)"]);
        assert_eq!(mac.attribute(known_as("paper"), "AXTitle"), "A5");
    }

    fn a_combo_box_of_a_page_is_chosen_from(route) {
        let option = |words: &str, y| {
            let take = json!({"click": [{"set": {"target": "#unit", "value": words}}, {"hide": "#units"}]});
            web_box("AXGroup", [120, y, 100, 20], json!([web_text(words, [120, y, 100, 20]).with("on", take)]))
        };
        let list = web_box("AXList", [120, 150, 100, 40], json!([option("Miles", 150), option("Metres", 170)]));
        let unit = json!({"role": "AXComboBox", "description": "Unit", "name": "unit", "value": "Miles", "on": {"AXPress": {"show": "#units"}}});
        let mac = page(route, "Route", json!([web(unit, [120, 130, 100, 20], &["AXPress"]), list.with("name", "units").with("hidden", true)]));
        assert_holds(mac.run("select Unit --option Metres").text(), &["(verified)"]);
        assert_eq!(mac.attribute(labelled("Unit"), "AXValue"), "Metres");
    }

    fn a_slider_shows_its_value_as_the_app_does(route) {
        let tempo = json!({"role": "AXSlider", "description": "Tempo", "value": 0.4});
        let mac = showing(route, json!([tempo.with("AXValueDescription", "96 bpm")]));
        assert_holds(mac.run("snapshot -i").text(), &["\"Tempo\" = \"96 bpm\""]);
    }

    fn an_outline_row_holds_the_rows_of_deeper_levels(route) {
        let child = |identifier: &str| outline_row("Drafts", 1, &[button("Empty").with("identifier", identifier)]);
        let rows = json!([outline_row("Home", 0, &[]), child("home"), outline_row("Office", 0, &[]), child("office")]);
        let mac = showing(route, json!([{"role": "AXOutline", "children": rows}]));
        assert_holds(mac.run("snapshot -i").text(), &["\"Office\" [expanded]"]);
        mac.result("click Empty --in Office");
        assert_eq!(pressed(&mac), ["office"]);
    }

    fn numbers_dates_and_sliders_are_filled(route) {
        let input = |role: &str, name: &str, value: Json, y| web(json!({"role": role, "description": name, "value": value}), [120, y, 100, 20], &["AXIncrement", "AXDecrement"]);
        let mac = page(route, "Booking", json!([
            input("AXIncrementor", "Guests", json!(1), 130), input("AXDateField", "Arrival", json!(""), 160), input("AXSlider", "Budget", json!(10), 190),
        ]));
        for (name, given, held) in [("Guests", "3", json!(3)), ("Arrival", "2027-03-04", json!("2027-03-04")), ("Budget", "60", json!(60))] {
            assert_holds(mac.run(&format!("fill {name} --text {given}")).text(), &["(verified)"]);
            assert_eq!(mac.attribute(labelled(name), "AXValue"), held);
        }
    }

    fn a_number_field_that_takes_its_value_when_it_is_left_is_left(route) {
        let take = json!({"key:tab": {"set": {"target": "self", "value": 7}}});
        let seats = json!({"role": "AXIncrementor", "description": "Seats", "value": 1, "on": take});
        let seats = web(seats.with("AXFocused", true), [120, 130, 100, 20], &["AXPress"]);
        let mac = page(route, "Booking", json!([seats]));
        assert_holds(mac.run("fill Seats --text 7").text(), &["(verified)"]);
        assert_eq!(mac.attribute(labelled("Seats"), "AXValue"), 7);
    }

    fn a_number_field_that_takes_only_its_arrow_keys_is_stepped(route) {
        let step = |from: &str, to: i32| json!({"if": {"equal": ["{#shown}", from], "then": [{"set": {"target": "self", "value": to}}, {"set": {"target": "#shown", "value": to.to_string()}}]}});
        let seats = json!({"role": "AXIncrementor", "description": "Seats", "value": 1, "on": {"key:up": [step("3", 4), step("2", 3), step("1", 2)]}});
        let seats = web(seats.with("AXFocused", true), [120, 130, 100, 20], &["AXPress"]);
        let mac = page(route, "Booking", json!([seats, text("1").with("name", "shown").with("hidden", true)]));
        assert_holds(mac.run("fill Seats --text 3").text(), &["(verified)"]);
        assert_eq!(mac.attribute(labelled("Seats"), "AXValue"), 3);
    }

    fn a_cell_that_its_column_lists_again_is_one(route) {
        let edit = web(json!({"role": "AXLink", "description": "Edit", "identifier": "edit"}), [120, 130, 60, 20], &["AXPress"]);
        let cell = web_box("AXCell", [120, 130, 100, 20], json!([edit])).with("name", "cell");
        let column = json!({"role": "AXColumn", "frame": [120, 130, 100, 20], "quirks": {"links": {"AXChildren": "#cell"}}});
        let row = web_box("AXRow", [120, 130, 100, 20], json!([cell]));
        let body = web_box("AXGroup", [120, 130, 100, 20], json!([row]));
        let mac = page(route, "Users", json!([web_box("AXTable", [120, 130, 100, 20], json!([body, column]))]));
        mac.result("click Edit");
        assert_eq!(pressed(&mac), ["edit"]);
    }

    fn an_editor_does_not_go_stale_through_our_typing(route) {
        let line = web_box("AXGroup", [120, 130, 300, 20], json!([web_text("Dear", [120, 130, 80, 20]).with("name", "line")]));
        let body = json!({"role": "AXTextArea", "description": "Body", "value": "Dear", "children": [line],
                          "on": {"change": {"set": {"target": "#line", "value": "{self}"}}}});
        let mac = page(route, "Letter", json!([web(body, [120, 130, 300, 90], &["AXPress"])]));
        mac.result("fill Body --text Hello --submit");
        assert_eq!(mac.journal().last().unwrap(), "key return");
    }

    fn a_rows_refs_outlast_our_tick(route) {
        let finish = json!({"AXPress": {"set": {"target": "#state", "value": "done"}}});
        let row = json!({"role": "AXRow", "layout": "row", "children": [
            checkbox("Finished").with("on", finish), text("Sweep"), text("open").with("name", "state"), button("Archive").with("identifier", "archive"),
        ]});
        let mac = showing(route, json!([{"role": "AXTable", "children": [row]}]));
        let shown = mac.run("snapshot -i");
        let line = shown.text().lines().find(|line| line.contains("\"Archive\"")).unwrap();
        mac.result("check Finished");
        mac.result(&format!("click {}", line.split_whitespace().next().unwrap()));
        assert_eq!(pressed(&mac), ["archive"]);
    }

    fn a_link_that_is_drawn_outside_its_parent_is_shown(route) {
        let link = web(control("AXLink", "Help"), [120, 130, 60, 20], &["AXPress"]);
        let mac = page(route, "Home", json!([web_box("AXGroup", [100, 3000, 600, 40], json!([link]))]));
        let shown = mac.run("snapshot -i");
        assert!(shown.text().contains("[link] \"Help\"") && !shown.text().contains("hidden"), "{shown:?}");
    }
}
