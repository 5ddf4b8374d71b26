//! Screens that others recorded, against a walk that shares nothing with the product.

use std::path::{Path, PathBuf};

use macos_agent_sim::phone::{Phone, Platform};

use super::Rig;
use crate::harness::{Json, assert_holds, files_below};

fn folder() -> PathBuf {
    let trees = std::env::var_os("AX_TREES").map_or(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/ax-trees"),
        PathBuf::from,
    );
    trees.with_file_name("mobile-trees")
}

/// The name and the middle of each control that is on screen.
fn controls(file: &Path) -> Vec<(String, f64, f64)> {
    fn of_json(node: &Json, found: &mut Vec<(String, f64, f64)>) {
        let number = |key: &str| node["frame"][key].as_f64().unwrap();
        if ["Button", "TextField", "CheckBox", "RadioButton", "Slider"]
            .contains(&node["type"].as_str().unwrap_or_default())
        {
            // Only the right end of a wide switch can be tapped.
            let x = number("x")
                + if node["subrole"] == "AXSwitch" {
                    number("width") - 20.0
                } else {
                    number("width") / 2.0
                };
            found.push((
                node["AXLabel"].as_str().unwrap_or_default().into(),
                x,
                number("y") + number("height") / 2.0,
            ));
        }
        node["children"]
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|child| of_json(child, found));
    }
    let (text, mut found) = (std::fs::read_to_string(file).unwrap(), Vec::new());
    if let Ok(roots) = serde_json::from_str::<Json>(&text) {
        of_json(&roots[0], &mut found);
        return found;
    }
    let document = roxmltree::Document::parse(&text[..=text.rfind('>').unwrap()]).unwrap();
    for node in document.descendants() {
        let own = |name| node.attribute(name).unwrap_or_default();
        let is_control = |node: roxmltree::Node| {
            ["clickable", "checkable"]
                .iter()
                .any(|flag| node.attribute(*flag) == Some("true"))
        };
        let edges = Vec::from_iter(
            own("bounds")
                .split(['[', ']', ','])
                .filter_map(|edge| edge.parse::<f64>().ok()),
        );
        if let [left, top, right, bottom] = edges[..] {
            let is_named = !own("text").is_empty() || !own("content-desc").is_empty();
            if is_control(node)
                && right > left
                && bottom > top
                && (is_named || !node.descendants().skip(1).any(is_control))
            {
                let name = if own("checkable") == "true"
                    || own("class").ends_with("EditText")
                    || own("text").is_empty()
                {
                    own("content-desc")
                } else {
                    own("text")
                };
                found.push((name.into(), (left + right) / 2.0, (top + bottom) / 2.0));
            }
        } else if own("visible") == "true"
            && ["Button", "Cell", "Switch", "TextField", "SearchField"]
                .iter()
                .any(|kind| own("type").ends_with(kind))
        {
            let [x, y, width] = ["x", "y", "width"].map(|name| own(name).parse::<f64>().unwrap());
            // A cell that its switch stands for is judged by that switch.
            if !node
                .children()
                .any(|child| child.attribute("type") == Some("XCUIElementTypeSwitch"))
            {
                found.push((own("label").into(), x + width / 2.0, y + 5.0));
            }
        }
    }
    found
}

fn assert_shows_controls(file: &Path, snapshot: &Json) {
    let (lines, controls) = (snapshot["nodes"].as_array().unwrap(), controls(file));
    assert!(!controls.is_empty(), "{}", file.display());
    let mut missing = Vec::new();
    for (name, x, y) in controls {
        let wanted = String::from_iter(
            name.trim()
                .lines()
                .next()
                .unwrap_or_default()
                .chars()
                .take(60),
        );
        let shows = |line: &&Json| {
            let number = |key: &str| line["frame"][key].as_f64().unwrap_or(f64::NAN);
            let is_there = (number("x")..=number("x") + number("width")).contains(&x)
                && (number("y")..=number("y") + number("height")).contains(&y);
            let is_named = !wanted.is_empty()
                && line["label"]
                    .as_str()
                    .is_some_and(|label| label.contains(&wanted));
            line["role"] != "scroll-area"
                && (is_named || (is_there && (wanted.is_empty() || line["role"] != "row")))
        };
        missing.extend(lines.iter().find(shows).is_none().then_some((name, x, y)));
    }
    assert_eq!(missing, [], "{}", file.display());
}

#[test]
#[ignore = "needs the recordings and the adb client"]
fn every_recording_shows_its_controls_by_each_tool_and_as_a_fixture() {
    let mut files = files_below(&folder());
    files.retain(|file| file.extension().is_some_and(|ending| ending != "md"));
    assert!(files.len() >= 19);
    for file in files {
        let name = file.file_name().unwrap().to_str().unwrap();
        let (platform, backend) = match () {
            () if name.contains("android") => (Platform::Android, "adb"),
            () if name.starts_with("wda") => (Platform::Ios, "xctest"),
            () => (Platform::Ios, "ax"),
        };
        let rig = Rig::with(backend, Phone::recorded(platform, &file).unwrap());
        assert_shows_controls(&file, &rig.result("snapshot -i"));
        assert_shows_controls(
            &file,
            &rig.mac
                .result(&format!("snapshot -i --fixture '{}'", file.display())),
        );
    }
}

#[test]
#[ignore = "needs the recordings and the adb client"]
fn verbs_reach_the_right_place_on_a_recording() {
    let on = |backend, platform, name: &str| {
        Rig::with(
            backend,
            Phone::recorded(platform, &folder().join(name)).unwrap(),
        )
    };
    let rig = on("adb", Platform::Android, "android-permission-dialog.xml");
    rig.text("dialog dismiss --no-changes");
    assert_eq!(rig.reached(), ["click Don’t allow"]);
    assert_eq!(
        on("adb", Platform::Android, "android-not-responding.xml").error("dialog accept")["code"],
        "AMBIGUOUS"
    );

    let rig = on("adb", Platform::Android, "android-settings-form-zh.xml");
    assert_holds(&rig.text("fill Username ann"), &["(verified)"]);
    let rig = on(
        "adb",
        Platform::Android,
        "appium-android-settings-switches.xml",
    );
    assert_holds(&rig.text("check 'Airplane mode'"), &["(verified)"]);

    for backend in ["xctest", "ax"] {
        let rig = on(backend, Platform::Ios, "wda-keyboard-settings.xml");
        assert_holds(&rig.text("check Predictive"), &["(verified)"]);
        assert_eq!(rig.reached(), ["click Predictive"]);
    }
    // Its switch has a false frame, on screen, and a recording does not scroll.
    let rig = on("xctest", Platform::Ios, "wda-keyboard-settings.xml");
    assert_eq!(rig.error("check 'Flick Only'")["delivery"], "not_sent");
    assert!(rig.reached().iter().all(|event| event == "scroll"));
}
