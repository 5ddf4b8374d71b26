//! Tools that stay from one request to the next: `osascript`, and a plugin that says so.

use crate::commands::mcp::{Client, reference};
use crate::commands::scene::*;
use crate::harness::*;

fn starts(mac: &Mac) -> u64 {
    mac.sim.counters().spawns["osascript"]
}

fn deletable() -> Mac {
    Mac::new(
        Route::Jxa,
        editor(json!([people(&["Ann", "Bob", "Cy"]), checkbox("Wrap")])),
    )
}

#[test]
fn one_osascript_serves_a_server_and_ends_with_it() {
    let mac = deletable();
    let mut client = Client::start(&mac, &[]);
    let wrap = reference(&client.text("snapshot", json!({})), "Wrap");
    assert_says(&client.text("click", json!({"what": wrap})), "= on");
    client.text(
        "fill",
        json!({"command": "clipboard set", "text": "é😀".repeat(9000)}),
    );
    assert_says(
        &client.text("list", json!({"command": "clipboard get"})),
        &"é😀".repeat(100),
    );
    assert_eq!(starts(&mac), 1);
    client.hang_up();
    wait_until(|| mac.sim.live_processes() == 0);
}

#[test]
fn one_that_dies_or_hangs_is_replaced_and_its_request_is_not_sent_again() {
    for effect in [Effect::Kill, Effect::Hang, Effect::Truncate(9)] {
        let mac = deletable();
        let mut client = Client::start(&mac, &["--timeout-ms", "3000"]);
        client.text("snapshot", json!({}));
        mac.sim.inject(Tool::Osascript, When::FirstEvent, effect);
        client.text("click", json!({"what": "Wrap"}));
        assert!(
            is_on(&mac, "Wrap") && mac.journal().len() == 1,
            "{:?}",
            mac.journal()
        );
        assert_eq!(starts(&mac), 2);
    }
}

#[test]
fn it_sees_apps_come_and_go_whether_or_not_the_run_loop_helps() {
    for (refreshes, broken) in [(true, ""), (false, ""), (false, "proc_listallpids")] {
        let mac = Mac::new(Route::Jxa, "demo");
        mac.sim.set_options(|options| {
            options.osascript.run_loop_refreshes_workspace = refreshes;
            options.broken_functions = Some([broken.to_owned()].into());
        });
        let mut client = Client::start(&mac, &[]);
        let mut apps = || client.text("list", json!({"command": "apps list"}));
        assert_says(&apps(), "Safari");
        for line in [
            "apps quit Safari",
            "apps launch Safari",
            "window activate --app Finder",
        ] {
            mac.result(line);
            assert_eq!(apps().trim(), mac.run("apps list").text().trim(), "{line}");
        }
    }
}

#[test]
fn a_handle_keeps_a_ref_from_a_lookalike_that_took_its_place() {
    let button = |name| control("AXButton", "Go").with("name", name);
    let mac = Mac::new(
        Route::Jxa,
        editor(json!([button("first"), button("second")])),
    );
    let mut client = Client::start(&mac, &[]);
    let shot = client.text("snapshot", json!({}));
    let first = shot.lines().find(|line| line.contains("Go")).unwrap();
    mac.apply(json!({"remove": {"name": "first"}}));
    mac.apply(json!({"insert": {"into": {"role": "AXWindow"}, "node": button("third")}}));
    assert_says(
        &client.error("click", json!({"what": reference(first, "Go")})),
        "STALE_REF",
    );
    assert!(mac.journal().is_empty());
}

#[test]
fn a_snapshot_crosses_the_bridge_at_most_35_times_a_node() {
    let mac = Mac::new(Route::Jxa, editor(json!([people(&["Ann"; 66])])));
    mac.result("snapshot");
    let calls = mac.sim.counters().bridge_calls;
    assert!((200 * 5..=200 * 35).contains(&calls), "{calls}");
}

#[test]
fn a_plugin_that_stays_is_started_once_after_its_hello() {
    let mac = Mac::new(Route::Hammerspoon, editor(json!([checkbox("Wrap")])));
    let script = r#"echo >> starts
        while read -r request; do
            printf '%s\n' "$request" | 'PRODUCT' --backend hammerspoon backends serve | sed 's/"hello":{/&"stays":true,/'
        done"#;
    mac.install(
        "macos-agent-backend-relay",
        &script.replace("PRODUCT", env!("CARGO_BIN_EXE_macos-agent")),
    );
    assert_says(&mac.result("click Wrap --backend relay")["changes"], "= on");
    assert_eq!(std::fs::read_to_string(mac.path("starts")).unwrap(), "\n\n");
}
