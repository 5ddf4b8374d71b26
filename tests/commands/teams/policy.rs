//! What a policy keeps an agent from.

use std::fs;

use crate::commands::mcp::{Client, reference};
use crate::commands::scene::*;
use crate::harness::*;

const POLICY: &str = r#"{"apps": {"deny": ["vault"]}, "labels": {"deny": ["Erase"]}, "keys": {"deny": ["cmd+shift+q"]}}"#;

fn office(route: Route) -> Mac {
    let text = json!({"role": "AXStaticText", "value": "for good", "frame": [20, 60, 60, 20]});
    let erase = element("AXButton", "Erase", [10, 60, 100, 20]).with("children", json!([text]));
    let content = json!([
        erase,
        element("AXCheckBox", "Wrap", [10, 100, 100, 20]).with("value", 0)
    ]);
    let menu = json!([{"role": "AXMenu", "children": [control("AXMenuItem", "Erase…")]}]);
    let bar = json!({"role": "AXMenuBar", "children": [control("AXMenuBarItem", "File").with("children", menu)]});
    let editor = app(
        "Editor",
        7,
        [
            window("Draft", 1, [0, 30, 400, 300]).with("children", content),
            bar,
        ],
    );
    let secrets = json!([element("AXButton", "Reveal", [510, 60, 100, 20])]);
    Mac::new(
        route,
        desktop([
            editor,
            app(
                "Vault",
                8,
                [window("Bank PIN", 2, [500, 30, 300, 300]).with("children", secrets)],
            ),
        ]),
    )
}

fn enforce(mac: &Mac, policy: &str) {
    fs::create_dir_all(mac.home()).unwrap();
    fs::write(mac.home().join("macos-agent-policy.json"), policy).unwrap();
}

on_routes! { [fixture, hammerspoon, jxa]
    fn no_name_for_a_denied_thing_reaches_it(route) {
        let mac = office(route);
        let erase = reference(mac.run("snapshot").text(), "Erase");
        let reveal = reference(mac.run("snapshot --app Vault").text(), "Reveal");
        enforce(&mac, POLICY);
        for line in [
            "click Erase", &format!("click {erase} --no-changes"), &format!("ax click --ref {erase}"), "click Erase --pointer",
            "ax click --node-id 1.1", "ax action perform --role AXButton --name AXPress", "drag Wrap Erase", "click --at 30,70",
            "input click --x 30 --y 70", "menu click File>Erase", "press shift+command+Q", "input hotkey --mods cmd,shift --key q",
            "snapshot --app Vault", "find PIN --pid 8", "read --window-id 2", &format!("click {reveal}"),
            &format!("ax click --ref {reveal}"), "input click --x 520 --y 70", "screenshot a.png --app Vault",
            "screenshot a.png --display 1", "window activate Vault", "apps quit Vault", "open https://example.com",
        ] {
            assert_eq!(mac.error(line)["code"], "POLICY_DENIED", "{line}");
        }
        assert_untouched(&mac);
        assert!(!mac.run("windows list").text().contains("PIN"));
        assert_says(&mac.run("log").text(), "`apps.deny` has");
        for line in ["check Wrap", "click --at 30,110", "press cmd+s"] {
            mac.result(line);
        }
    }
}

#[test]
fn a_scenario_and_a_server_are_held_to_the_flag() {
    let mac = office(Route::Fixture);
    fs::write(mac.path("policy.json"), POLICY).unwrap();
    fs::write(mac.path("lax.json"), "{}").unwrap();
    fs::write(
        mac.path("job.json"),
        json!({"steps": [{"args": ["click", "Erase", "--policy", "lax.json"]}]}).to_string(),
    )
    .unwrap();
    assert_eq!(
        mac.error("scenario run job.json --policy policy.json")["code"],
        "POLICY_DENIED"
    );
    let mut client = Client::start(&mac, &["--policy", "policy.json"]);
    assert_says(
        &client.error("click", json!({"what": "Erase"})),
        "POLICY_DENIED",
    );
    assert_untouched(&mac);
}

#[test]
fn under_read_only_no_example_of_any_command_changes_the_desktop() {
    let mac = Mac::new(Route::Jxa, "demo");
    enforce(&mac, r#"{"read_only": true}"#);
    let reference = include_str!("../../../docs/cli.md").lines().map(str::trim);
    let examples =
        Vec::from_iter(reference.filter_map(|line| line.strip_prefix("Example: macos-agent ")));
    let runs = |line: &&&str| {
        !["wait", "mcp", "selftest", "backends serve", "expect"]
            .iter()
            .any(|slow| line.starts_with(slow))
            && !line.contains('[')
    };
    let mut refused = 0;
    for line in examples.iter().filter(runs) {
        let waits = mac
            .run(&format!("{line} --help"))
            .stdout
            .contains("--timeout <");
        let run = mac.run(&format!(
            "{line}{}",
            if waits { " --timeout 0" } else { "" }
        ));
        refused += usize::from(run.stderr.contains("`read_only`"));
        assert!(mac.journal().is_empty(), "{line}: {:?}", mac.journal());
    }
    assert!(refused >= 15, "{refused} of {}", examples.len());
}

#[test]
fn a_policy_with_a_mistake_stops_every_command() {
    let mac = office(Route::Fixture);
    for (policy, says) in [
        (r#"{"label": {}}"#, "label"),
        (r#"{"keys": {"deny": ["cmd+nope"]}}"#, "keys.deny[0]"),
        (r#"{"apps": ["Vault"]}"#, "apps: found a list"),
        ("[]", "macos-agent-policy.json"),
        ("", "macos-agent-policy.json"),
    ] {
        enforce(&mac, policy);
        assert_says(&mac.run("apps list").failure(2), says);
    }
    enforce(&mac, &format!("\u{feff}{POLICY}\r\n"));
    assert_eq!(mac.error("click Erase")["code"], "POLICY_DENIED");
}
