//! Which element a label means, and when it means none.

use crate::commands::scene::*;
use crate::commands::seeing::scrolling;
use crate::harness::*;

on_routes! { [fixture, hammerspoon, jxa]
    fn a_label_that_matches_nothing_or_several_acts_on_nothing(route) {
        let table = json!({"role": "AXTable", "children": [people(&["Ann", "Bo"])]});
        let mac = Mac::new(route, editor(json!([control("AXButton", "Remove All"), table])));
        let partial = mac.error("click Remove --timeout 0");
        assert_has(&partial, json!({"code": "NOT_FOUND", "delivery": "not_sent"}));
        assert_eq!(partial["hints"][0], r#"@e1 [button] "Remove All""#);
        let several = mac.error("click Delete");
        assert_eq!(several["code"], "AMBIGUOUS");
        assert_eq!(several["hints"][2], r#"@e3 [button] "Delete" in "Bo""#);
        assert_eq!(mac.error("click Delete --in Cy --timeout 0")["code"], "NOT_FOUND");
        assert_eq!(mac.error("check @e1")["code"], "NOT_ACTIONABLE");
        assert_untouched(&mac);

        for command in ["click delete: --in bo", "click @e2", "click Bo --role row"] {
            mac.result(&format!("{command} --no-changes"));
        }
        assert_eq!(column(&json!(mac.events()), "row"), json!(["Bo", "Ann", "Bo"]));
        assert_eq!(column(&json!(mac.events()), "role"), json!(["AXButton", "AXButton", "AXRow"]));
    }

    fn in_a_flat_layout_a_text_names_what_follows_it(route) {
        let text = |words: &str| json!({"role": "AXStaticText", "value": words});
        let button = |id: &str| control("AXButton", "Edit").with("identifier", id);
        let content = json!([text("Home"), button("home"), text("Work"), button("work"), text("City:"), {"role": "AXTextField"}]);
        let mac = Mac::new(route, editor(content));
        mac.result("click Edit --in Work --no-changes");
        assert_eq!(column(&json!(mac.events()), "identifier"), json!(["work"]));
        mac.result("fill City --text Oslo --no-changes");
        assert_eq!(mac.stored_text(json!({"app": "Editor", "role": "AXTextField"})), "Oslo");
    }

    fn a_verb_waits_until_its_element_is_there_and_enabled(route) {
        let send = control("AXButton", "Send").with("AXEnabled", false).with("name", "send");
        let mac = Mac::new(route, editor(json!([send, checkbox("Wrap")])));
        assert_says(&mac.error("click Send --timeout 0")["message"], "disabled");
        mac.apply(json!([{"hide": "#send"}, {"after": {"ms": 200, "do": {"show": "#send"}}},
            {"after": {"ms": 500, "do": {"set": {"target": "#send", "attributes": {"AXEnabled": true}}}}}]));
        mac.result("click Send --timeout 30000 --no-changes");
        assert_has(&json!(mac.events()), json!([{"label": "Send", "ignored": null}]));
    }

    fn what_lies_behind_a_sheet_is_left_alone(route) {
        let sheet = json!({"role": "AXSheet", "children": [control("AXButton", "OK")]});
        let mac = Mac::new(route, editor(json!([control("AXButton", "OK"), checkbox("Wrap"), sheet])));
        assert_says(&mac.error("check Wrap --timeout 0")["message"], "behind a sheet");
        mac.result("click OK --no-changes");
        let inside = mac.inspect(|d| d.find(json!({"label": "OK", "in": {"role": "AXSheet"}})).unwrap());
        assert_eq!(column(&json!(mac.events()), "element"), json!(inside));
    }

    fn rows_that_exist_only_on_screen_are_searched_in_both_directions(route) {
        let rows = json!([{"role": "AXRow", "repeat": 14, "children": [
            {"role": "AXStaticText", "value": "App {i}"}, {"role": "AXCheckBox"},
        ]}]);
        let mac = Mac::new(route, editor(json!([scrolling(rows)])));
        set_quirks(&mac, json!("#table"), json!({"lists_visible_only": true}));
        for name in ["App 13", "App 2"] {
            let command = format!("check '{name}' --timeout 60000 --no-changes");
            assert_eq!(mac.result(&command)["delivery"], "verified");
        }
        let mut pressed = mac.events();
        pressed.retain(|event| event["kind"] == "action");
        assert_eq!(column(&json!(pressed), "row"), json!(["App 13", "App 2"]));
    }

    fn a_search_that_finds_nothing_puts_the_list_back(route) {
        let mac = Mac::new(route, "demo");
        let first = json!({"app": "System Settings", "label": "Arc"});
        let before = mac.attribute(first.clone(), "AXFrame");
        let error = mac.error("check Nothing --app 'System Settings' --timeout 800");
        assert_has(&error, json!({"code": "NOT_FOUND", "delivery": "not_sent"}));
        assert_eq!(mac.attribute(first, "AXFrame"), before);
    }
}

#[test]
fn a_verb_gives_up_on_a_frozen_app() {
    let mac = Mac::new(Route::Fixture, editor(json!([checkbox("Wrap")])));
    mac.apply(json!({"freeze": {"app": "Editor"}}));
    let error = mac.error("check Wrap --timeout 300 --timeout-ms 200");
    assert_has(&error, json!({"code": "TIMEOUT", "delivery": "not_sent"}));
}

#[test]
fn what_is_only_near_the_label_is_left_alone() {
    let text = |words: &str| json!({"role": "AXStaticText", "value": words});
    let group = |role: &str, children: Json| json!({"role": role, "children": children});
    let delete = || control("AXButton", "Delete");
    let content = json!([
        group(
            "AXGroup",
            json!([
                group(
                    "AXGroup",
                    json!([
                        control("AXHeading", "Production"),
                        control("AXButton", "Deploy")
                    ])
                ),
                group(
                    "AXGroup",
                    json!([control("AXHeading", "Staging"), delete()])
                ),
            ])
        ),
        group(
            "AXTable",
            json!([
                group(
                    "AXRow",
                    json!([text("Ann"), text("Bo"), checkbox("Erase later")])
                ),
                group("AXRow", json!([text("Cy"), text("Ann"), delete()])),
            ])
        ),
        group("AXLink", json!([text("Remove"), text("everything")])),
        control("AXTabGroup", "Tabs").children([
            control("AXRadioButton", "One"),
            control("AXButton", "Reset")
        ]),
    ]);
    let mac = Mac::new(Route::Fixture, editor(content));
    mac.result("snapshot -i");
    for command in [
        "click Delete --in Production",
        "click Delete --in Ann",
        "check Ann",
        "click Remove",
        "select Tabs --option Reset",
        "click @e1 --role checkbox",
    ] {
        assert_eq!(
            mac.error(&format!("{command} --timeout 0"))["code"],
            "NOT_FOUND",
            "{command}"
        );
    }
    assert_untouched(&mac);
}

#[test]
fn a_click_on_a_row_keeps_clear_of_the_button_in_its_middle() {
    let name = element("AXStaticText", "", [110, 130, 80, 20]).with("AXValue", "Ann");
    let row = element("AXRow", "", [110, 130, 400, 20])
        .children([name, element("AXButton", "Delete", [250, 130, 120, 20])]);
    let mac = Mac::new(Route::Fixture, editor(json!([row])));
    mac.result("click Ann --pointer --no-changes");
    assert_has(
        &json!(mac.events()),
        json!([{"kind": "click", "row": "Ann"}]),
    );
    assert_ne!(mac.events()[0]["label"], "Delete");
}

#[test]
fn a_twin_among_the_hidden_rows_of_a_table_counts() {
    let rows = json!([
        people(&["Ann"]),
        people(&["Bo"; 70]),
        people(&["Ann", "Zoe"])
    ]);
    let mac = Mac::new(Route::Fixture, editor(json!([scrolling(rows)])));
    assert_eq!(mac.error("click Delete --in Ann")["code"], "AMBIGUOUS");
    assert_eq!(mac.result("snapshot -s Zoe")["nodes"][0]["label"], "Zoe");
    assert_untouched(&mac);
}
