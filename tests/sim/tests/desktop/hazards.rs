//! The ways in which the desktop can mislead.

use super::*;

fn checkbox(fault: Json) -> Mac {
    Mac::with(json!([{"role": "AXCheckBox", "title": "Box", "faults": [fault]}]))
}

fn field(quirks: Json) -> Mac {
    let mut mac = Mac::with(json!([{"role": "AXTextField", "title": "Field", "quirks": quirks}]));
    mac.focus("Field");
    mac
}

fn stored(mac: &Mac) -> String {
    mac.stored_text(mac.one("Field")).unwrap()
}

#[test]
fn a_press_works_and_reports_an_error() {
    let mut mac = checkbox(json!({"call": "action", "error": -25200, "times": 1}));
    assert_eq!(
        (mac.act("Box", "AXPress").result, mac.is_on("Box")),
        (Err(AxError::Failure), true)
    );
    assert_eq!(
        (mac.act("Box", "AXPress").result, mac.is_on("Box")),
        (Ok(()), false)
    );
}

#[test]
fn a_press_works_and_outlasts_the_timeout() {
    let mut mac = checkbox(json!({"name": "AXPress", "blocks_ms": 3000}));
    let id = mac.one("Box");
    let answer = mac.perform(
        Caller {
            timeout_ms: 500,
            ..CALLER
        },
        id,
        "AXPress",
    );
    assert_eq!(
        (answer.result, answer.blocks_ms, mac.is_on("Box")),
        (Err(AxError::CannotComplete), 500, true)
    );
}

#[test]
fn a_press_succeeds_and_does_nothing_while_a_click_works() {
    let mut mac = checkbox(json!({"call": "action", "ignore": true}));
    mac.press("Box");
    assert!(!mac.is_on("Box") && mac.events()[0].ignored);
    mac.click("Box");
    assert!(mac.is_on("Box"));
}

#[test]
fn a_press_lands_late() {
    let mut mac = checkbox(json!({"call": "action", "late_ms": 300}));
    mac.press("Box");
    mac.reload();
    mac.wait(299);
    assert!(!mac.is_on("Box"));
    mac.wait(1);
    assert!(mac.is_on("Box"));
}

#[test]
fn a_write_reads_back_and_is_not_stored() {
    for writes in ["shown", "uncommitted"] {
        let mut mac = field(json!({"writes": writes}));
        mac.set("Field", "AXValue", "written").unwrap();
        mac.key("return");
        assert_eq!(
            (mac.text("Field", "AXValue"), stored(&mac)),
            ("written".to_owned(), String::new())
        );
        mac.key("cmd+a");
        mac.type_in("typed");
        mac.key("return");
        assert_eq!(stored(&mac), "typed");
    }
}

#[test]
fn a_value_lags_behind_the_typing() {
    let mut mac = field(json!({"lag": {"chars": 6, "ms": 200}}));
    mac.type_in("fourteen chars");
    assert_eq!(mac.text("Field", "AXValue"), "fourte");
    mac.wait(200);
    assert_eq!(mac.text("Field", "AXValue"), "fourteen chars");
}

#[test]
fn rows_out_of_view_are_slow() {
    let row = json!({"role": "AXRow", "title": "Row {i}", "repeat": 700});
    let table = json!({"role": "AXTable", "name": "table", "quirks": {"offscreen_row_ms": 200}, "children": [row]});
    let mut mac =
        Mac::with(json!([{"role": "AXScrollArea", "size": [0, 240], "children": [table]}]));
    assert_eq!(
        mac.peek(mac.one("#table"), "AXVisibleRows")
            .unwrap()
            .elements()
            .len(),
        10
    );
    let rows = [mac.one("Row 10"), mac.one("Row 11")];
    assert_eq!(
        rows.map(|row| mac.attribute(CALLER, row, "AXRole").blocks_ms),
        [0, 200]
    );
}

#[test]
fn a_frozen_app_times_out_and_acts_when_it_thaws() {
    let mut mac = checkbox(json!({}));
    mac.run(json!({"freeze": {"app": "A"}}));
    assert_eq!(
        mac.act("Box", "AXPress"),
        Answer {
            result: Err(AxError::CannotComplete),
            blocks_ms: 6000
        }
    );
    assert_eq!(
        (mac.set("Other", "AXValue", "fine"), mac.is_on("Box")),
        (Ok(()), false)
    );
    mac.run(json!({"thaw": {"app": "A"}}));
    assert!(mac.is_on("Box"));
}

#[test]
fn a_row_is_inserted_between_two_calls() {
    let mut mac = Mac::with(
        json!([{"role": "AXTable", "name": "table", "children": [rows(&["Ann", "Bob"])]}]),
    );
    let (table, place) = (mac.one("#table"), mac.center(in_row("AXButton", "Bob")));
    mac.run(json!({"at_call": {"n": 2, "do": {"insert": {"into": "#table", "index": 0, "node": rows(&["Eve"])}}}}));
    assert_eq!(
        [(); 3].map(|()| mac.value_count(CALLER, table, "AXRows").result),
        [Ok(2), Ok(3), Ok(3)]
    );
    mac.click_at(place, Button::Left);
    assert_eq!(
        (mac.events()[0].row.as_deref(), mac.all("Ann")),
        (Some("Ann"), Vec::new())
    );
}

#[test]
fn recorded_rows_make_room_for_a_new_one() {
    let row = |y| json!({"attributes": {"AXRole": "AXRow", "AXFrame": {"x": 100, "y": y, "w": 200, "h": 20}}});
    let mut mac =
        Mac::with(json!([{"attributes": {"AXRole": "AXTable"}, "children": [row(200), row(220)]}]));
    mac.run(json!({"insert": {"into": {"role": "AXTable"}, "index": 0, "node": rows(&["Eve"])}}));
    let tops: Vec<_> = mac
        .all(json!({"role": "AXRow"}))
        .into_iter()
        .map(|row| mac.frame(row).y)
        .collect();
    assert_eq!(tops, [200.0, 220.0, 240.0]);
    assert_eq!(mac.frame(mac.one("Eve")).y, 200.0);
}

#[test]
fn a_reused_row_keeps_its_elements() {
    let mut mac =
        Mac::with(json!([{"role": "AXTable", "children": [rows(&["Ann", "Bob", "Cy"])]}]));
    let button = mac.one(in_row("AXButton", "Ann"));
    mac.run(json!({"reuse": {"role": "AXTable"}}));
    assert_eq!(mac.one(in_row("AXButton", "Bob")), button);
}

#[test]
fn keys_go_to_the_app_that_is_in_front() {
    let mut mac = field(json!({}));
    mac.run(json!([{"quirks": {"target": {"app": "A"}, "set": {"activation_ms": 800}}}, {"activate": {"app": "B"}}]));
    mac.bring("A");
    mac.type_in("early");
    mac.wait(600);
    mac.type_in("late");
    assert_eq!(
        (mac.text("Other", "AXValue"), stored(&mac)),
        ("early".to_owned(), "late".to_owned())
    );
}

#[test]
fn key_codes_are_positions() {
    let mut mac = field(json!({}));
    mac.select_input_source("com.apple.keylayout.German");
    ["&", "-"].iter().for_each(|key| mac.key(key));
    mac.select_input_source("com.apple.keylayout.Dvorak");
    mac.key("cmd+v");
    assert_eq!(
        (stored(&mac), mac.of_kind("key")[0].name.as_deref()),
        ("/ß".to_owned(), Some("cmd+k"))
    );
    assert_eq!(Layout::Russian.key_for('v'), None);
    for layout in [
        Layout::Abc,
        Layout::German,
        Layout::Dvorak,
        Layout::French,
        Layout::Russian,
    ] {
        assert!(
            layout.character(44, Modifiers::NONE).is_some()
                && layout.character(44, Modifiers::SHIFT).is_some()
        );
    }
}

#[test]
fn an_input_method_swallows_letters_but_not_a_paste() {
    let mut mac = field(json!({}));
    mac.run(json!([{"input": {"current": "com.apple.inputmethod.SCIM.ITABC"}}, {"clipboard": "pasted"}]));
    mac.type_in("ni hao");
    mac.key("cmd+v");
    assert_eq!(stored(&mac), "文pasted");
}

#[test]
fn a_key_event_carries_twenty_units_and_inherits_held_modifiers() {
    let mut mac = field(json!({}));
    mac.strike(
        0,
        Modifiers::NONE,
        Some(format!("{}😀", "a".repeat(19)).encode_utf16().collect()),
    );
    mac.post_key(
        Holder::Host,
        KeyEvent {
            code: 55,
            down: true,
            ..KeyEvent::default()
        },
    );
    mac.post_key(
        Holder::Host,
        KeyEvent {
            code: 11,
            down: true,
            ..KeyEvent::default()
        },
    );
    assert_eq!(stored(&mac), format!("{}\u{fffd}", "a".repeat(19)));
    assert_eq!(mac.of_kind("key")[0].name.as_deref(), Some("cmd+b"));
}

#[test]
fn a_slow_paste_takes_what_the_clipboard_holds_by_then() {
    let mut mac = field(json!({}));
    mac.run(json!([{"quirks": {"target": {"app": "A"}, "set": {"paste_ms": 300}}}, {"clipboard": "meant"}]));
    mac.key("cmd+v");
    mac.clipboard_mut().set_text("restored");
    mac.wait(300);
    assert_eq!(stored(&mac), "restored");
}

#[test]
fn input_vanishes_without_a_sign() {
    for machine in [
        json!({"secure_input": true}),
        json!({"locked": true}),
        json!({"host": {"accessibility": false}}),
    ] {
        let mut mac = field(json!({}));
        mac.run(json!({"machine": machine}));
        mac.type_in("lost");
        assert_eq!(stored(&mac), "");
    }
}

#[test]
fn a_locked_screen_turns_windows_into_their_app() {
    let mut mac = field(json!({}));
    mac.machine_mut().locked = true;
    let app = mac.one(json!({"app": "A"}));
    assert_eq!(mac.peek(app, "AXWindows").unwrap().elements(), [app]);
    assert_eq!(
        (mac.front(), mac.window_list(Holder::Host)[0].title.clone()),
        ("loginwindow".to_owned(), None)
    );
}

#[test]
fn a_window_on_another_space_appears_on_activation() {
    let mut mac = Mac::with(json!([]));
    mac.run(json!({"quirks": {"target": {"app": "B", "role": "AXWindow"}, "set": {"space": 2, "server_title": "Clip 🔊"}}}));
    let listed = |mac: &Mac| {
        mac.peek(mac.one(json!({"app": "B"})), "AXWindows")
            .unwrap()
            .elements()
            .len()
    };
    let far = mac.window_list(Holder::Host).remove(1);
    assert_eq!(
        (listed(&mac), far.on_screen, far.title.as_deref()),
        (0, false, Some("Clip 🔊"))
    );
    mac.bring("B");
    assert_eq!(listed(&mac), 1);
}

#[test]
fn a_sheet_has_its_own_id_and_blocks_its_window() {
    let sheet = json!({"role": "AXSheet", "size": [200, 100]});
    let mut mac = Mac::with(json!([{"role": "AXCheckBox", "title": "Box"}, sheet]));
    let sheet = mac.one(json!({"role": "AXSheet"}));
    assert_eq!(
        mac.window_id(CALLER, sheet).result,
        Ok(mac.window_list(Holder::Host)[0].id)
    );
    mac.click("Box");
    assert!(!mac.is_on("Box"));
}
