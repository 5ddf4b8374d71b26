//! System Events: lazy specifiers, the cost in Apple Events, and the grants that they need.

use macos_agent_sim::desktop::Consent;
use serde_json::{Value, json};

use super::input::GERMAN;
use crate::mac::{Mac, Run};

fn eval(mac: &Mac, script: &str) -> Value {
    mac.eval(&format!(
        "const events = Application('System Events'), window = events.processes.byName('Editor').windows[0]; {script}"
    ))
}

#[test]
fn a_specifier_is_truthy_and_free_until_it_is_used() {
    let mac = Mac::new();
    assert_eq!(eval(&mac, "!!window.buttons['Nothing']"), true);
    assert_eq!(mac.counters().apple_events, 0);
    let script = "const none = events.processes.whose({unixId: 1});
        [window.buttons['Nothing'].exists(), thrown(() => window.buttons['Nothing'].role()), none.length,
         thrown(() => none[0].name()), thrown(() => window.id())]";
    assert_eq!(eval(&mac, script), json!([false, -1728, 0, -1719, -1728]));
    assert_eq!(mac.counters().apple_events, 5);
}

#[test]
fn a_bulk_read_is_one_event_and_a_walk_is_one_for_each_read() {
    let mac = Mac::new();
    let roles = json!(["AXTextField", "AXCheckBox", "AXButton", "AXButton"]);
    assert_eq!(eval(&mac, "window.uiElements.role()"), roles);
    assert_eq!(mac.counters().apple_events, 1);
    assert_eq!(
        eval(
            &mac,
            "window.entireContents().map((element) => element.role())"
        ),
        roles
    );
    assert_eq!(mac.counters().apple_events, 6);
}

#[test]
fn returned_specifiers_of_twins_both_lead_to_the_first() {
    let script =
        "[window.buttons().map((button) => button.position()[1]), window.buttons[1].position()[1]]";
    assert_eq!(eval(&Mac::new(), script), json!([[220, 220], 260]));
}

#[test]
fn actions_and_assignments_reach_the_desktop() {
    let mac = Mac::new();
    let script = "window.checkboxes[0].actions.byName('AXPress').perform();
        window.textFields[0].value = 'set';
        window.checkboxes[0].attributes.byName('AXValue').value()";
    assert_eq!(eval(&mac, script), 1);
    assert_eq!(mac.typed(), "set");
}

#[test]
fn keystroke_types_the_a_key_for_what_the_layout_lacks_and_key_code_is_a_position() {
    let mac = Mac::new();
    assert!(mac.desktop().select_input_source(GERMAN));
    let script = "events.keystroke('Z世'); events.keyCode(6); thrown(() => events.keyCode(6, {using: 'fn down'}))";
    assert_eq!(eval(&mac, script), -1700);
    assert_eq!(mac.typed(), "Zay");
}

#[test]
fn missing_accessibility_has_several_numbers_and_spares_the_process_list() {
    for number in [-25211, -1719] {
        let mac = Mac::with(
            json!({"osascript": {"assistive_access_error": number, "localized_errors": true}}),
        );
        mac.change(|machine| machine.host.accessibility = false);
        let script = "[events.processes.name().includes('Editor'), thrown(() => window.name()),
            thrown(() => window.exists()), thrown(() => events.keystroke('a'))]";
        assert_eq!(eval(&mac, script), json!([true, number, number, 1002]));
        let run = mac.bare("Application('System Events').processes['Editor'].windows.length");
        run.ends(1, &format!("Ein Fehler ist aufgetreten. ({number})"));
    }
}

#[test]
fn an_event_waits_on_the_consent_prompt() {
    let script = "Application('System Events').processes.length";
    let mac = Mac::new();
    mac.change(|machine| machine.host.automation = Consent::Undecided);
    let child = mac.start_script(script);
    mac.wait_until(|mac| mac.prompts() == ["Automation"]);
    mac.change(|machine| machine.host.automation = Consent::Denied);
    Run::of(child).ends(1, "(-1743)");

    let mac = Mac::with(json!({"osascript": {"apple_event_timeout_ms": 1}}));
    mac.change(|machine| machine.host.automation = Consent::Undecided);
    mac.bare(script).ends(1, "(-1712)");
}

#[test]
fn the_automation_probe_never_prompts() {
    let script = "ObjC.bindFunction('AEDeterminePermissionToAutomateTarget', ['int', ['void *', 'unsigned int', 'unsigned int', 'bool']]);
        const target = $.NSAppleEventDescriptor.descriptorWithBundleIdentifier('com.apple.systemevents');
        $.AEDeterminePermissionToAutomateTarget(target.aeDesc, 0x2a2a2a2a, 0x2a2a2a2a, false)";
    let mac = Mac::new();
    for (consent, status) in [
        (Consent::Granted, 0),
        (Consent::Denied, -1743),
        (Consent::Undecided, -1744),
    ] {
        mac.change(|machine| machine.host.automation = consent);
        assert_eq!(mac.eval(script), status);
    }
    assert_eq!((mac.prompts().len(), mac.counters().apple_events), (0, 0));
    assert_eq!(
        Mac::with(json!({"osascript": {"system_events_running": false}})).eval(script),
        -600
    );
}

#[test]
fn an_unknown_application_throws() {
    Mac::new()
        .bare("Application('Nothing')")
        .ends(1, "Application can't be found. (-2700)");
}
