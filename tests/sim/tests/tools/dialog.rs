//! `displayDialog` is a real window, which other processes can see and answer.

use std::process::Child;

use serde_json::json;

use crate::mac::{EDITOR, Mac, Run};

fn is_shown(mac: &Mac) -> bool {
    mac.desktop()
        .running_apps()
        .iter()
        .any(|app| app.name == "osascript")
}

fn start(mac: &Mac, parameters: &str) -> Child {
    mac.start_script(&format!(
        "const app = Application.currentApplication();
        app.includeStandardAdditions = true;
        app.activate();
        JSON.stringify(app.displayDialog('Well?', {{withTitle: 'Scratch', {parameters}}}))"
    ))
}

fn show(mac: &Mac, parameters: &str) -> Child {
    let child = start(mac, parameters);
    mac.wait_until(is_shown);
    child
}

#[test]
fn another_process_fills_it_in_and_presses_a_button() {
    let mac = Mac::new();
    let dialog = show(&mac, "defaultAnswer: '', buttons: ['Left', 'Right']");
    mac.bare(
        "const window = Application('System Events').processes['osascript'].windows['Scratch'];
        window.textFields[0].value = 'yes';
        window.buttons['Left'].click();",
    )
    .ok();
    assert_eq!(
        Run::of(dialog).json(),
        json!({"buttonReturned": "Left", "textReturned": "yes"})
    );
    assert!(!is_shown(&mac));
    assert_eq!(mac.front_pid(), EDITOR);
}

#[test]
fn keys_go_to_its_field_and_return_presses_the_default_button() {
    let mac = Mac::new();
    let dialog = show(&mac, "defaultAnswer: ''");
    mac.run(&["cliclick", "t:hi", "kp:return", "w:1"]).ok();
    assert_eq!(
        Run::of(dialog).json(),
        json!({"buttonReturned": "OK", "textReturned": "hi"})
    );
    assert_eq!(mac.typed(), "");
}

#[test]
fn a_click_on_cancel_throws() {
    let mac = Mac::new();
    let dialog = show(&mac, "");
    mac.run(&["cliclick", "c:1310,770"]).ok();
    Run::of(dialog).ends(1, "User canceled. (-128)");
}

#[test]
fn it_gives_up_or_goes_with_its_process() {
    let mac = Mac::new();
    let gave_up = Run::of(start(&mac, "givingUpAfter: 0.01")).json();
    assert_eq!(gave_up, json!({"buttonReturned": "", "gaveUp": true}));
    let mut dialog = show(&mac, "");
    dialog.kill().unwrap();
    dialog.wait().unwrap();
    mac.wait_until(|mac| !is_shown(mac));
}

#[test]
fn it_needs_the_standard_additions() {
    Mac::new()
        .bare("Application.currentApplication().displayDialog('x')")
        .ends(1, "(-1708)");
}
