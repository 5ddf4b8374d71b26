//! Awkward screens, written as each tool would dump them.

use macos_agent_sim::phone::{Phone, Platform};

use super::{Rig, on_phones};
use crate::harness::{Mac, Route, assert_holds, assert_says, json};

fn showing(backend: &str, dump: &str) -> Rig {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, dump).unwrap();
    let platform = if backend == "adb" {
        Platform::Android
    } else {
        Platform::Ios
    };
    Rig::with(backend, Phone::recorded(platform, file.path()).unwrap())
}

fn node(class: &str, attributes: &str, (top, bottom): (u32, u32), children: &str) -> String {
    format!(
        r#"<node class="android.widget.{class}" package="a.b" {attributes} bounds="[0,{top}][400,{bottom}]">{children}</node>"#
    )
}

fn android(children: &[String]) -> String {
    format!(
        "<hierarchy>{}</hierarchy>",
        node("FrameLayout", "", (0, 800), &children.concat())
    )
}

fn button(text: &str, edges: (u32, u32)) -> String {
    node(
        "Button",
        &format!(r#"text="{text}" clickable="true""#),
        edges,
        "",
    )
}

on_phones! { [adb]
    fn no_tap_goes_through_a_backdrop_or_onto_a_bar(backend) {
        let sheet = node("View", r#"clickable="true""#, (0, 800), &button("Share", (700, 750)));
        let rig = showing(backend, &android(&[button("Behind", (100, 150)), sheet]));
        assert_says(&rig.error("click Behind"), "may lie over");
        rig.text("click Share --no-changes");
        assert_eq!(rig.reached(), ["click Share"]);

        let list = node("ScrollView", r#"scrollable="true""#, (0, 800), &button("Item", (680, 780)));
        let rig = showing(backend, &android(&[button("Buy", (720, 800)), list]));
        rig.text("click Item --no-changes");
        assert!(rig.sim.events()[0].y < Some(720.0));
    }
}

on_phones! { [xctest]
    fn a_placeholder_that_passes_for_a_value_is_not_typed(backend) {
        let tag = |kind: &str, more: &str, inside: &str| {
            format!(r#"<XCUIElementType{kind} type="XCUIElementType{kind}" x="0" y="0" width="400" {more}>{inside}</XCUIElementType{kind}>"#)
        };
        let field = tag("TextField", r#"height="40" value="Last Name""#, "");
        let rig = showing(backend, &tag("Application", r#"height="800" label="Form""#, &tag("Window", r#"height="800""#, &field)));
        rig.text("type 'Last Name' Smith --no-changes");
        assert_eq!(rig.sim.events()[1].text.as_deref(), Some("Smith"));
    }
}

on_phones! { [ax]
    fn no_tap_lands_on_a_tab_bar_that_looks_empty(backend) {
        let node = |kind: &str, label: &str, y: u32, height: u32, children| {
            json!({"type": kind, "AXLabel": label, "frame": {"x": 0, "y": y, "width": 400, "height": height}, "children": children})
        };
        let rows = json!([node("Button", "First", 100, 60, json!([])), node("Button", "Last", 700, 60, json!([]))]);
        let children = json!([node("Group", "", 0, 800, rows), node("Group", "Tab Bar", 720, 80, json!([]))]);
        let rig = showing(backend, &json!([node("Application", "App", 0, 800, children)]).to_string());
        rig.text("click Last --no-changes");
        assert!(rig.sim.events()[0].y < Some(720.0));
    }
}

#[test]
fn a_dump_keeps_its_texts_and_gives_no_password_away() {
    let drawn = node("TextView", r#"text="s3cret ""#, (0, 50), "");
    let switch = node(
        "Switch",
        r#"text="Roaming" checkable="true""#,
        (100, 150),
        "",
    );
    let mac = Mac::new(Route::Auto, "basic");
    let dump = android(&[
        node(
            "EditText",
            r#"text="s3cret" content-desc="s3cret" hint="" password="true""#,
            (0, 50),
            &drawn,
        ),
        node("LinearLayout", r#"clickable="true""#, (100, 150), &switch),
        button("Hi &#55357;&#56832; &amp; you", (200, 250)),
    ]);
    std::fs::write(mac.path("dump.xml"), &dump).unwrap();
    let run = mac.run("--fixture dump.xml snapshot --raw");
    assert_holds(
        run.text(),
        &[
            "[secure-text-field]",
            "[switch] \"Roaming\" = off",
            "Hi 😀 & you",
        ],
    );
    assert!(!run.stdout.contains("s3cret"));

    for (broken, cause) in [
        (dump[..200].to_owned(), "dump.xml"),
        (
            format!("<hierarchy>{}", "<node>".repeat(9999)),
            "nests deeper",
        ),
    ] {
        std::fs::write(mac.path("dump.xml"), broken).unwrap();
        assert_says(&mac.run("--fixture dump.xml snapshot").failure(2), cause);
    }
}
