//! It says only what it saw.

use super::*;

/// Its presses go through `states` in turn, from the first.
fn cycling_box(states: [i32; 3]) -> Json {
    let become_ = |state: i32| json!([{"set": {"target": "self", "value": state}}, {"set": {"target": "#state", "value": state.to_string()}}]);
    let step = |from: i32, to: i32, otherwise: Json| json!({"if": {"equal": ["{#state}", from.to_string()], "then": become_(to), "else": otherwise}});
    let [a, b, c] = states;
    let press = step(a, b, step(b, c, become_(a)));
    let memory = text(&a.to_string())
        .with("name", "state")
        .with("hidden", true);
    let every = checkbox("Every album").with("value", a);
    json!([every.with("on", json!({"AXPress": press})), memory])
}

/// A save panel whose Go to Folder sheet does `on_return`, and whose Save button does `on_save`.
pub fn save_panel(route: Route, on_return: Json, on_save: Json, more: Json) -> Mac {
    let path = json!({"role": "AXTextField", "name": "path", "on": {"key:return": on_return}});
    let go = json!({"role": "AXSheet", "name": "go", "hidden": true, "frame": [180, 150, 300, 80], "children": [path]});
    let name =
        json!({"role": "AXTextField", "identifier": "saveAsNameTextField", "value": "Untitled"});
    let save = button("Save")
        .with("identifier", "save")
        .with("on", json!({"AXPress": on_save}));
    let panel = json!({
        "role": "AXSheet", "name": "panel", "identifier": "save-panel", "frame": [150, 120, 500, 350],
        "on": {"key:cmd+shift+g": [{"show": "#go"}, {"focus": "#path"}]},
        "children": [name.with("AXFocused", true), button("Cancel"), save, go, more],
    });
    showing(route, json!([panel]))
}

fn place(folder: &str) -> Json {
    json!({"role": "AXPopUpButton", "title": "Where:", "identifier": "where popup", "name": "where", "value": folder})
}

on_routes! { [fixture, hammerspoon, jxa]
    fn a_box_of_three_states_ends_in_the_one_asked_for(route) {
        for (states, verb, end) in [([0, 2, 1], "check", 1), ([1, 2, 0], "uncheck", 0), ([2, 1, 0], "uncheck", 0)] {
            let mac = showing(route, cycling_box(states));
            assert_holds(mac.run(&format!("{verb} 'Every album'")).text(), &["(verified)"]);
            assert_eq!(mac.attribute(labelled("Every album"), "AXValue"), end);
        }
    }

    fn a_field_that_keeps_another_amount_is_not_submitted(route) {
        for kept in ["1200", "120.5", "-120", "1.20"] {
            let tip = field("Tip").with("value", kept).with("quirks", json!({"writes": "ignored"}));
            let mac = showing(route, json!([tip]));
            assert_holds(mac.run("fill Tip --text 120 --submit").failure(1), &["does not hold"]);
            assert!(!mac.journal().contains(&"key return".into()), "{kept}");
        }
    }

    fn a_field_may_add_separators(route) {
        let format = json!({"change": {"set": {"target": "self", "value": "12,000"}}});
        let mac = showing(route, json!([field("Tip").with("on", format)]));
        mac.result("fill Tip --text 12000 --submit");
        assert!(mac.journal().contains(&"key return".into()));
    }

    fn a_panel_that_closes_early_has_saved_nothing(route) {
        let mac = save_panel(route, json!({"remove": "#panel"}), json!([]), text("Tags"));
        assert_holds(mac.run("dialog file --path /srv/plan.txt").failure(1), &["nothing was saved"]);
    }

    fn save_is_not_pressed_in_another_folder(route) {
        let mac = save_panel(route, json!({"hide": "#go"}), json!({"remove": "#panel"}), place("Archive"));
        assert_holds(mac.run("dialog file --path /srv/日記/plan.txt").failure(1), &["\"Archive\""]);
        assert_eq!(pressed(&mac), [""; 0]);
    }

    fn a_folder_may_show_its_translated_name(route) {
        let arrive = json!([{"set": {"target": "#where", "value": "Dokumente"}}, {"hide": "#go"}]);
        let mac = save_panel(route, arrive, json!({"remove": "#panel"}), place("Archive"));
        mac.result("dialog file --path /Users/me/Documents/plan.txt");
        assert_eq!(pressed(&mac), ["save"]);
    }

    fn text_that_is_appended_to_a_long_one_shows(route) {
        let log = json!({"role": "AXTextArea", "description": "Log", "name": "log", "value": {"repeat": "linking\n", "times": 4000}});
        let append = json!({"AXPress": {"set": {"target": "#log", "value": "{#log}out of memory"}}});
        let mac = showing(route, json!([log, button("Build").with("on", append)]));
        assert_holds(mac.run("click Build").text(), &["out of memory"]);
    }

    fn what_is_on_another_space_has_not_gone(route) {
        let mac = showing(route, json!([text("Copying")]));
        mac.apply(json!({"space": 1}));
        let run = mac.run("wait --text Copying --gone --app Editor --timeout 400");
        assert_holds(run.failure(1), &["timed out", "another Space"]);
    }

    fn the_end_of_a_list_is_reached_only_there(route) {
        let mac = Mac::new(route, "demo");
        let scroll = |how: &str| mac.run(&format!("scroll down --app 'System Settings' --no-changes {how}"));
        for _ in 0..3 {
            assert!(!scroll("").text().contains("end reached"));
        }
    }

    fn the_wheel_turns_over_the_box_that_was_named(route) {
        let licence = json!({"role": "AXTextArea", "description": "Licence", "value": "Many words"});
        let mac = page(route, "Setup", json!([web(licence, [120, 130, 160, 50], &["AXPress"])]));
        assert_holds(mac.run("scroll down --in Licence").text(), &["no movement could be seen"]);
        assert_eq!(last(&mac, "scroll")["label"], "Licence");
    }

    fn what_is_pinned_to_the_edge_of_a_page_is_off_screen(route) {
        let mac = page(route, "Setup", json!([web_text("Top", [120, 130, 80, 20]), web_text("Bottom", [120, 499, 80, 1])]));
        assert!(!mac.run("snapshot").text().contains("[static-text] \"Bottom\""));
        mac.run("scroll down --until Bottom").failure(1);
        assert!(last(&mac, "scroll")["dy"].as_f64() < Some(0.0));
    }

    fn a_late_suggestion_is_among_the_changes(route) {
        let late = json!({"change": {"after": {"ms": 250, "do": {"show": "#late"}}}});
        let city = json!({"role": "AXTextField", "description": "City", "on": late});
        let suggestion = web_text("Oslo", [120, 160, 80, 20]).with("name", "late").with("hidden", true);
        let mac = page(route, "Trip", json!([web(city, [120, 130, 160, 20], &["AXPress"]), suggestion]));
        assert_holds(mac.run("fill City --text Os").text(), &["[static-text] \"Oslo\""]);
    }

    fn a_box_that_ignores_its_press_is_offered_the_pointer(route) {
        let deaf = json!([{"call": "action", "name": "AXPress", "ignore": true}]);
        let mac = showing(route, json!([checkbox("Loop").with("faults", deaf)]));
        assert_holds(mac.run("check Loop").failure(1), &["click @e1 --pointer"]);
        mac.result("click @e1 --pointer");
        assert!(is_on(&mac, "Loop"));
    }

    fn a_popup_may_show_more_than_the_option(route) {
        let shows = json!({"AXPress": {"set": {"target": "#sort", "value": "Sort by: Date"}}});
        let menu = json!({"role": "AXMenu", "children": [control("AXMenuItem", "Name"), control("AXMenuItem", "Date").with("on", shows)]});
        let sort = json!({"role": "AXPopUpButton", "title": "Order", "name": "sort", "value": "Sort by: Name", "children": [menu]});
        let mac = showing(route, json!([sort]));
        assert_holds(mac.run("select Order --option Date").text(), &["(verified)"]);
    }
}
