//! `hs.axuielement`: what each call costs, and how it fails.

use serde_json::json;

use crate::mac::{Mac, app, node};

#[test]
fn calls_are_counted_as_on_a_mac() {
    let mac = Mac::new().with_elements();
    let attributes: u64 = mac.lua("#box:attributeNames()").parse().unwrap();
    mac.costs(&[
        (
            "ax.systemWideElement(), box:pid(), box:copy(), box:setTimeout(0), box == field",
            0,
        ),
        (
            "ax.applicationElement(hs.application.applicationForPID(100))",
            0,
        ),
        ("ax.applicationElementForPID(100)", 1),
        ("box:attributeValue('AXRole')", 1),
        (
            "box:isValid(), box:actionNames(), box:isAttributeSettable('AXValue')",
            3,
        ),
        ("box:allAttributeValues()", 2),
        ("box.AXRole", 2),
        ("box.misspelt", 1),
        ("box:doAXPress()", 2),
        ("#window, window[1]", 2),
        ("nil for _ in ipairs(window) do end", 5),
        ("nil for _ in pairs(box) do end", 1 + attributes),
        ("window:childrenWithRole('AXButton')", 3 * 4 + 3),
        ("box:path()", 3 * 2 + 1),
        ("tostring(box)", 1),
        ("box:matchesCriteria('AXButton')", 4),
        ("app:elementAtPosition(125, 185)", 2),
        ("window:asHSWindow()", 2),
        ("app:asHSApplication()", 1),
    ]);
}

#[test]
fn every_read_is_fresh_userdata() {
    let mac = Mac::new().with_elements();
    mac.gives(&[
        (
            "window[2] == box, ({ [box] = true })[window[2]], tostring(window[2]) == tostring(box)",
            "true\tnil\tfalse",
        ),
        (
            "type(box), getmetatable(box) == hs.getObjectMetatable('hs.axuielement')",
            "userdata\ttrue",
        ),
        ("app:elementAtPosition({ x = 125, y = 185 }) == box", "true"),
    ]);
    mac.raises(&[
        ("box == app:asHSApplication()", "hs.axuielement expected"),
        (
            "box:elementAtPosition(1, 1)",
            "must be application or systemWide element",
        ),
        (
            "box.AXNonsense = 1",
            "attempt to index a hs.axuielement value",
        ),
        (
            "ax.applicationElement('nothing runs by this name')",
            "incorrect type 'nil'",
        ),
    ]);
}

#[test]
fn values_are_not_all_strings() {
    let mut link = node("AXLink", "Home", [1, 2, 3, 4]);
    link["attributes"]["AXURL"] = json!({"url": "file:///tmp/a%20b"});
    link["attributes"]["AXEnabled"] = false.into();
    link["attributes"]["AXHelp"] = json!(null);
    let mac = Mac::from_file(
        json!({"apps": [app("A", 100, node("AXWindow", "W", [0, 0, 9, 9]), vec![link])]}),
    );
    mac.with_elements().gives(&[
        (
            "field.AXURL.filePath, hs.json.encode({ field.AXURL })",
            "/tmp/a b\tnil",
        ),
        ("field.AXFrame.x, field.AXEnabled", "1.0\tfalse"),
        ("field:attributeValue('AXHelp')", "nil"),
        (
            "field:allAttributeValues().AXHelp, field:allAttributeValues(true).AXHelp._code",
            "nil\t-25212",
        ),
    ]);
}

#[test]
fn written_values_are_converted_and_repaired() {
    let mac = Mac::new().with_elements();
    mac.gives(&[(
        "field:setAttributeValue('AXValue', 'a\\0\\xffb') == field",
        "true",
    )]);
    assert_eq!(mac.typed(), "a∅\u{FFFD}b");
    mac.gives(&[
        ("field.AXSelectedTextRange = { starts = 2, ends = 3 }", ""),
        (
            "field.AXSelectedTextRange.location, field.AXSelectedTextRange.length",
            "1\t2",
        ),
    ]);
}

#[test]
fn failures_differ_and_do_not_raise() {
    let mac = Mac::new().with_elements();
    mac.gives(&[
        (
            "box:attributeValue('AXNonsense')",
            "nil\tAttribute is not supported by target",
        ),
        (
            "box:performAction('AXNonsense')",
            "nil\tAction is not supported by target",
        ),
    ]);
    mac.apply(json!({"remove": {"label": "Wrap"}}));
    mac.gives(&[
        (
            "box:attributeValue('AXRole')",
            "nil\tAXUIElementRef is invalid",
        ),
        ("box.AXRole", "nil"),
    ]);
    mac.raises(&[("pairs(box)", "table expected")]);
    mac.apply(json!({"freeze": {"app": "Editor"}}));
    mac.gives(&[
        ("field:setTimeout(0.01):isValid()", "nil\tMessaging failed"),
        ("field:performAction('AXConfirm')", "false"),
    ]);
}

#[test]
fn a_timeout_covers_one_reference_unless_it_is_system_wide() {
    let mac = Mac::new().with_elements();
    mac.lua(
        "app:setTimeout(0.001) child = app.AXWindows[1] ax.systemWideElement():setTimeout(0.2)",
    );
    mac.apply(json!({"freeze": {"app": "Editor"}}));
    let waited = "local start = hs.timer.absoluteTime() child:isValid() return hs.timer.absoluteTime() - start >= 2e8";
    mac.gives(&[(waited, "true")]);
}

#[test]
fn loading_the_module_without_the_grant_prompts() {
    let mac = Mac::new();
    mac.change(|machine| machine.hammerspoon.accessibility = false);
    mac.gives(&[("hs.accessibilityState()", "false")]);
    assert!(mac.prompts().is_empty());
    mac.gives(&[
        ("hs.axuielement.applicationElementForPID(100)", "nil"),
        (
            "hs.axuielement.systemWideElement():attributeNames()",
            "nil\tThe accessibility API is disabled",
        ),
    ]);
    assert_eq!(mac.prompts().len(), 1);
}

#[test]
fn a_percent_sign_in_a_failed_name_has_both_outcomes() {
    let code = "box:attributeValue('%s')";
    Mac::new()
        .with_elements()
        .chunk(code)
        .ends(69, "invalidated");
    for options in [
        json!({"percent_crashes": false}),
        json!({"version": "1.0.0"}),
    ] {
        let mac = Mac::with(json!({"hs": options})).with_elements();
        mac.gives(&[(code, "nil\tAttribute is not supported by target")]);
    }
}

#[test]
fn a_search_answers_after_the_chunk() {
    let mac = Mac::new().with_elements();
    let search = "window:elementSearch(function(_, all) found = #all end, \
        function(e) return e:matchesCriteria('AXButton') end) return found";
    mac.gives(&[(search, "nil"), ("found", "2")]);
}
