//! What controls do with no further keys.

use super::*;

#[test]
fn a_press_flips_a_checkbox_and_is_journaled() {
    let mut mac = Mac::with(
        json!([{"attributes": {"AXRole": "AXCheckBox", "AXTitle": "Wi-Fi", "AXValue": "0"}}]),
    );
    mac.press("Wi-Fi");
    assert_eq!(mac.text("Wi-Fi", "AXValue"), "1");
    let event = serde_json::to_value(&mac.events()[0]).unwrap();
    assert_eq!(
        (&event["kind"], &event["name"], &event["label"]),
        (&json!("action"), &json!("AXPress"), &json!("Wi-Fi"))
    );
    assert_eq!(event.get("x"), None);
}

#[test]
fn calls_fail_with_the_codes_of_macos() {
    let mut mac = Mac::with(
        json!([{"role": "AXTextField", "title": "Name", "attributes": {"AXHelp": null}}]),
    );
    let field = mac.one("Name");
    assert_eq!(
        mac.act("Name", "AXPress").result,
        Err(AxError::ActionUnsupported)
    );
    assert_eq!(
        mac.set("Name", "AXValue", true),
        Err(AxError::IllegalArgument)
    );
    let both = mac
        .attributes(CALLER, field, &["AXHelp", "AXURL"])
        .result
        .unwrap();
    assert_eq!(
        both,
        [Err(AxError::NoValue), Err(AxError::AttributeUnsupported)]
    );
    assert_eq!(
        mac.attribute(CALLER, ElementId::NO_PROCESS, "AXRole")
            .result,
        Err(AxError::CannotComplete)
    );
    mac.run(json!({"replace": {"label": "Name"}}));
    assert_eq!(
        mac.attribute(CALLER, field, "AXRole").result,
        Err(AxError::InvalidElement)
    );
    assert_eq!((mac.ax_calls(), mac.events().len()), (5, 0));
}

#[test]
fn a_field_is_edited_by_keys() {
    let mut mac = Mac::with(json!([{"role": "AXTextField", "title": "Name", "value": "é😀"}]));
    mac.click("Name");
    ["delete", "left", "A", "cmd+right", "!"]
        .iter()
        .for_each(|key| mac.key(key));
    assert_eq!(mac.text("Name", "AXValue"), "Aé!");
    mac.set(
        "Name",
        "AXSelectedTextRange",
        Value::Range {
            location: 1,
            length: 1,
        },
    )
    .unwrap();
    mac.key("cmd+x");
    assert_eq!(
        (mac.text("Name", "AXValue"), mac.clipboard().text()),
        ("A!".to_owned(), Some("é".to_owned()))
    );
}

#[test]
fn a_secure_fields_text_is_in_neither_journal_nor_state() {
    let mut mac = Mac::with(
        json!([{"role": "AXTextField", "subrole": "AXSecureTextField", "title": "Password"}]),
    );
    mac.set("Password", "AXValue", "hunter").unwrap();
    mac.focus("Password");
    mac.type_in("2");
    assert_eq!(mac.text("Password", "AXValue"), "•••••••");
    assert!(mac.events().iter().all(|event| event.text.is_none()));
    assert!(!mac.reload().contains("hunter"));
    let field = mac.one("Password");
    assert!(mac.holds_text(field, "hunter2") && !mac.holds_text(field, "hunter3"));
}

#[test]
fn a_menu_has_a_frame_only_while_open() {
    let items = json!([{"role": "AXMenuItem", "title": "{item}", "each": ["One", "Two"]}]);
    let mut mac = Mac::with(
        json!([{"role": "AXPopUpButton", "title": "Pick", "children": [{"role": "AXMenu", "children": items}]}]),
    );
    let menu = mac.one(json!({"role": "AXMenu"}));
    assert!(mac.frame(menu).is_empty());
    mac.press("Pick");
    assert!(!mac.frame(menu).is_empty());
    ["down", "down", "return"]
        .iter()
        .for_each(|key| mac.key(key));
    assert_eq!(
        (mac.text("Pick", "AXValue"), mac.frame(menu).is_empty()),
        ("Two".to_owned(), true)
    );
    mac.press("Pick");
    mac.key("escape");
    assert!(mac.frame(menu).is_empty());
}

#[test]
fn a_scroll_area_stops_at_its_ends() {
    let text = json!({"role": "AXStaticText", "value": "Line {i}", "repeat": 10});
    let mut mac = Mac::with(
        json!([{"role": "AXScrollArea", "name": "area", "size": [0, 100], "children": [text]}]),
    );
    let area = mac.frame(mac.one("#area"));
    mac.wheel(area.center(), 1e6);
    assert_eq!(mac.frame(mac.one("Line 10")).bottom(), area.bottom());
    mac.wheel(area.center(), -1e6);
    assert_eq!(mac.frame(mac.one("Line 1")).y, area.y);
}

#[test]
fn an_observer_hears_only_what_it_watches() {
    let mut mac = Mac::with(json!([{"role": "AXCheckBox", "title": "Box"}]));
    let (pid, app) = (mac.pid("A"), mac.one(json!({"app": "A"})));
    let observer = mac.create_observer(pid).unwrap();
    assert_eq!(
        mac.add_notification(CALLER, observer, app, "AXNonsense")
            .result,
        Err(AxError::NotificationUnsupported)
    );
    mac.add_notification(CALLER, observer, app, "AXValueChanged")
        .result
        .unwrap();
    mac.press("Box");
    mac.set("Other", "AXValue", "elsewhere").unwrap();
    let heard: Vec<_> = mac
        .take_notifications(observer)
        .iter()
        .map(|heard| heard.element)
        .collect();
    assert_eq!(heard, [mac.one("Box")]);
}

#[test]
fn reads_leave_the_desktop_clean_and_writes_do_not() {
    let mut mac = Mac::with(json!([{"role": "AXCheckBox", "title": "Box"}]));
    let id = mac.one("Box");
    mac.attribute_names(CALLER, id).result.unwrap();
    mac.wait(1000);
    assert!(!mac.is_dirty());
    mac.press("Box");
    assert!(mac.is_dirty());
}

#[test]
fn a_picture_has_the_displays_scale_and_shows_a_change() {
    let mut mac = Mac::with(json!([{"role": "AXCheckBox", "title": "Box"}]));
    mac.run(json!({"machine": {"displays": [{"frame": [0, 0, 1440, 900], "scale": 2, "reported_scale": 1}]}}));
    let id = mac.window_list(Holder::Host)[0].id;
    let before = mac.render_window(id).unwrap();
    assert_eq!(before.dimensions(), (1200, 800));
    mac.press("Box");
    assert!(mac.render_window(id).unwrap() != before);
}

#[test]
fn an_app_that_quit_comes_back_under_another_pid() {
    let mut mac = Mac::with(json!([{"role": "AXButton", "title": "Go"}]));
    let (pid, button) = (mac.pid("A"), mac.one("Go"));
    assert!(mac.quit(pid));
    assert_eq!(mac.front(), "B");
    assert_ne!(mac.launch(Installed::Name("a.app"), true), Ok(pid));
    assert_eq!(
        mac.perform(CALLER, button, "AXPress").result,
        Err(AxError::CannotComplete)
    );
    mac.click("Go");
    assert_eq!(mac.of_kind("click")[0].label.as_deref(), Some("Go"));
}

#[test]
fn notifications_take_the_structure_of_their_macos() {
    let versions = [
        ("14.5", "AXGroup AXOpaqueProviderGroup AXScrollArea AXGroup"),
        (
            "15.0",
            "AXButton AXOpaqueProviderGroup AXScrollArea AXGroup AXGroup",
        ),
        ("15.1", "AXButton AXScrollArea AXGroup AXGroup"),
        ("15.2", "AXGroup AXScrollArea AXGroup AXGroup"),
        ("26.0", "AXGroup AXScrollArea AXGroup AXGroup"),
    ];
    for (macos, path) in versions {
        let mut mac = Mac::with(json!([]));
        mac.run(json!([{"machine": {"macos": macos}}, {"notify": {"app": "Mail", "title": "Hi", "body": "There"}}]));
        let banner = mac.one(json!({"subrole": "AXNotificationCenterBanner"}));
        let upwards =
            std::iter::successors(Some(banner), |id| mac.peek(*id, "AXParent")?.as_element());
        let roles: Vec<_> = upwards
            .map(|id| {
                mac.peek(id, "AXRole")
                    .unwrap()
                    .as_text()
                    .unwrap()
                    .to_owned()
            })
            .collect();
        assert_eq!(roles.join(" "), format!("{path} AXWindow AXApplication"));
        let at = mac.frame(banner).center();
        mac.mouse(MouseAction::Move, at);
        assert_eq!(mac.all("Close").len(), usize::from(macos.starts_with("15")));
        mac.wait(5000);
        assert_eq!(mac.all("Notification Center"), []);
    }
}
