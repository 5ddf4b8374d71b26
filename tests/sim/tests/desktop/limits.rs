//! Extreme trees and values, on a test thread's small stack.

use super::*;

#[test]
fn a_file_may_nest_a_thousand_levels() {
    let open = r#"{"attributes": {"AXRole": "AXGroup", "AXFrame": {"x": 0, "y": 0, "w": 50, "h": 50}}, "children": ["#;
    let file = format!(
        r#"{{"app": {{"name": "Deep"}}, "root": {}{}}}"#,
        open.repeat(1000),
        "]}".repeat(1000)
    );
    let mut mac = Mac(Desktop::from_json(&file).unwrap());
    mac.reload();
    let innermost = mac.all(json!({"role": "AXGroup"}))[999];
    assert_eq!(
        mac.element_at(CALLER, ElementId::SYSTEM_WIDE, Point { x: 9.0, y: 9.0 })
            .result,
        Ok(innermost)
    );
    assert!(mac.render_rect(Rect::new(0.0, 0.0, 50.0, 50.0)).is_some());
}

#[test]
fn huge_and_odd_content_is_written_in_a_few_words() {
    let mut mac = Mac::with(json!([
        {"role": "AXList", "name": "wide", "children": [{"attributes": {"AXRole": "AXGroup"}, "repeat": 100_000}]},
        {"role": "AXTextArea", "name": "long", "value": {"repeat": "0123456789", "times": 1_000_000}},
        {"role": "AXButton", "name": "odd", "attributes": {"AXTitle": {"bytes": [255, 254]}}},
        {"role": "AXGroup", "nest": 1000, "children": [{"role": "AXGroup", "name": "loop", "quirks": {"links": {"AXChildren": {"up": "AXWindow"}}}}]},
    ]));
    let wide = mac.one("#wide");
    assert_eq!(
        mac.value_count(CALLER, wide, "AXChildren").result,
        Ok(100_000)
    );
    assert_eq!(mac.text("#long", "AXValue").len(), 10_000_000);
    assert_eq!(
        mac.peek(mac.one("#odd"), "AXTitle"),
        Some(Value::Bytes(vec![255, 254]))
    );
    let window = mac.one(json!({"app": "A", "role": "AXWindow"}));
    assert_eq!(
        mac.peek(mac.one("#loop"), "AXChildren").unwrap().elements(),
        [window]
    );
}

/// So many that work for each pair of them would not end.
#[test]
fn reads_and_effects_cope_with_tens_of_thousands_of_siblings() {
    const COUNT: usize = 20_000;
    let mut mac = Mac::with(json!([
        {"role": "AXTextField", "name": "field", "repeat": COUNT},
        {"role": "AXButton", "title": "Last"},
    ]));
    let fields = mac.all("#field");
    let top = mac.frame(fields[0]).y;
    mac.apply(json!({"focus": {"name": "field", "nth": COUNT}}))
        .unwrap();
    let is_focused = |id: &&ElementId| mac.peek(**id, "AXFocused").unwrap().is_on();
    let focused: Vec<_> = fields.iter().filter(is_focused).collect();
    assert_eq!(focused, [&fields[COUNT - 1]]);

    mac.apply(json!({"set": {"target": "#field", "value": "new"}}))
        .unwrap();
    assert_eq!(mac.all("new"), fields);

    mac.apply(json!({"remove": "#field"})).unwrap();
    assert!(!fields.iter().any(|id| mac.exists(*id)));
    assert_eq!(mac.frame(mac.one("Last")).y, top);
}

#[test]
fn reactions_that_never_end_are_cut_off() {
    let again = json!([{"press": "self"}, {"press": "self"}]);
    let mut mac =
        Mac::with(json!([{"role": "AXButton", "title": "Loop", "on": {"AXPress": again}}]));
    mac.press("Loop");
    assert_eq!(mac.of_kind("script_error").len(), 1);
    mac.clear_events();
}

#[test]
fn wild_geometry_can_still_be_stored() {
    let mut mac = Mac::with(
        json!([{"role": "AXButton", "title": "Far", "frame": [1e308, -1e308, 1e308, 0.5]}]),
    );
    let window = json!({"app": "A", "role": "AXWindow"});
    assert_eq!(
        mac.set(
            window.clone(),
            "AXPosition",
            Value::Point(Point {
                x: f64::NAN,
                y: 0.0
            })
        ),
        Err(AxError::IllegalArgument)
    );
    mac.set(window, "AXSize", Value::Size(Size { w: 1e308, h: 1e308 }))
        .unwrap();
    mac.click_at(
        Point {
            x: f64::INFINITY,
            y: f64::NAN,
        },
        Button::Left,
    );
    mac.reload();
    assert!(
        mac.render_window(mac.window_list(Holder::Host)[0].id)
            .is_none()
    );
}
