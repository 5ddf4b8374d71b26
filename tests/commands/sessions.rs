//! `ax session` and `ax watch`.

use crate::harness::*;

const WATCH: &str = "ax watch start --session-id s --watch-id w --events AXValueChanged";

fn watching(route: Route, flags: &str) -> Mac {
    let mac = Mac::new(route, "basic");
    mac.result("ax session start --app Terminal --session-id s");
    assert_eq!(mac.result(&format!("{WATCH} {flags}"))["started"], true);
    mac
}

fn flip(mac: &Mac, times: usize) {
    for _ in 0..times {
        mac.result("ax click --session-id s --role AXCheckBox");
    }
}

fn polled(mac: &Mac, flags: &str) -> usize {
    let result = mac.result(&format!("ax watch poll --watch-id w {flags}"));
    result["events"].as_array().unwrap().len()
}

/// Whether the backend itself still holds the watch.
fn is_alive(mac: &Mac) -> bool {
    let poll = json!({"op": "watch_poll", "watch_id": "w", "limit": 1, "drain": false});
    mac.send(poll)[0].get("events").is_some()
}

on_routes! {
    fn a_session_names_a_target_until_it_is_stopped(route) {
        let mac = Mac::new(route, "basic");
        let first = mac.result("ax session start --app finder --session-id s");
        assert_eq!(
            json!([first["app"], first["pid"], first["created"]]),
            json!(["Finder", 222, true])
        );
        let areas = || mac.result("ax list --session-id s --role AXTextArea")["nodes"].take();
        assert_eq!(areas(), json!([]));

        let again = mac.result("ax session start --session-id s --window-title-contains Docs");
        assert_eq!(
            (&again["created"], &again["created_at_ms"]),
            (&json!(false), &first["created_at_ms"])
        );
        assert_eq!(areas()[0]["title"], "manual");
        let listed = format!(
            "ax.session.list\tsession_id=s\tapp=Terminal\tbundle_id=com.apple.Terminal\tpid=111\t\
             created_at_ms={}\n",
            first["created_at_ms"]
        );
        assert_eq!(mac.run("ax session list").text(), listed);

        for removed in [true, false] {
            assert_eq!(mac.result("ax session stop --session-id s")["removed"], removed);
        }
        assert_eq!(mac.error("ax list --session-id s")["code"], "NOT_FOUND");
        assert_eq!(mac.error("ax session start --app Nope")["code"], "NOT_FOUND");
        assert_eq!(mac.run("ax session list").text(), "ax.session.list\tsessions=0\n");
        assert!(mac.journal().is_empty());
    }

    fn a_watch_keeps_events_until_they_are_drained(route) {
        let mac = watching(route, "--max-buffer 3");
        flip(&mac, 4);
        let peek = mac.result("ax watch poll --watch-id w --no-drain");
        let event = &peek["events"][0];
        assert_eq!(
            json!([event["watch_id"], event["event"], event["title"], peek["dropped"]]),
            json!(["w", "AXValueChanged", "Wrap lines", 1])
        );
        assert_eq!(polled(&mac, "--dry-run"), 3);
        assert_eq!(polled(&mac, "--no-drain --drain --limit 0"), 1);
        let stopped = mac.result("ax watch stop --watch-id w");
        assert_eq!(json!([stopped["stopped"], stopped["drained"]]), json!([true, 2]));
        assert_eq!(mac.result("ax watch stop --watch-id w")["stopped"], false);
        assert_eq!(mac.error("ax watch poll --watch-id w")["code"], "NOT_FOUND");
    }

    fn a_watch_says_that_its_app_has_quit(route) {
        let mac = watching(route, "");
        flip(&mac, 1);
        mac.alter(|desktop| desktop.kill(111));
        let run = mac.run("ax watch poll --watch-id w");
        let head = "ax.watch.poll\twatch_id=w\tevents=1\tdropped=0\trunning=false\t\
                    note=\"Terminal\" has quit.";
        assert!(run.text().starts_with(head), "{run:?}");
    }

    fn a_dry_run_starts_no_tool_and_stores_nothing(route) {
        let mac = Mac::new(route, "basic");
        let session = mac.result("--dry-run ax session start --app Finder");
        assert_eq!(
            json!([session["session_id"], session["created"], session["created_at_ms"]]),
            json!(["axs-dry-run", false, 0])
        );
        let watch = mac.result("--dry-run ax watch start --session-id s");
        assert_eq!(json!([watch["watch_id"], watch["started"]]), json!(["axw-dry-run", false]));
        assert_eq!(mac.result("ax session list")["sessions"], json!([]));
        assert_eq!(mac.spawns(), 0);
    }
}

on_routes! { [fixture, hammerspoon]
    fn stopping_a_session_stops_its_watches(route) {
        let mac = watching(route, "");
        mac.result("--dry-run ax session stop --session-id s");
        mac.result("--dry-run ax watch stop --watch-id w");
        assert!(is_alive(&mac));
        mac.result("ax session stop --session-id s");
        assert!(!is_alive(&mac));
    }
}

#[test]
fn a_watch_lost_to_a_reload_says_so_and_how_to_start_it_again() {
    let mac = watching(Route::Auto, "");
    mac.sim.reload_hammerspoon();
    let error = mac.error("ax watch poll --watch-id w");
    assert!(
        error["message"].as_str().unwrap().contains("reloaded"),
        "{error}"
    );
    let hint = error["hints"][0].as_str().unwrap();
    mac.result(
        hint.split('`')
            .nth(1)
            .unwrap()
            .trim_start_matches("macos-agent "),
    );
    flip(&mac, 1);
    assert_eq!(polled(&mac, ""), 1);

    mac.sim.quit_hammerspoon();
    assert_eq!(
        mac.result("ax session stop --session-id s")["removed"],
        true
    );
}

#[test]
fn without_hammerspoon_there_are_sessions_but_no_watches() {
    let mac = Mac::new(Route::Auto, "basic");
    mac.sim.set_installed(Tool::Hs, false).unwrap();
    mac.result("ax session start --session-id s");
    let error = mac.error(WATCH);
    assert_eq!(error["code"], "BACKEND_UNAVAILABLE");
    assert!(
        error["hints"].to_string().contains("brew install"),
        "{error}"
    );
}

#[test]
fn the_oldest_session_makes_room() {
    let mac = Mac::new(Route::Fixture, "basic");
    let session = |n: u64| {
        let id = format!("s{n}");
        (
            id.clone(),
            json!({"session_id": id, "created_at_ms": 1000 - n}),
        )
    };
    let data = json!({"sessions": Json::Object((0..256).map(session).collect()), "watches": {}});
    mac.result("ax session start");
    let file = mac.fixture_state().with_file_name("sessions.json");
    std::fs::write(file, json!({"version": 1, "data": data}).to_string()).unwrap();
    let started = mac.result("ax session start");
    assert!(
        started["notes"][0].as_str().unwrap().contains("s255"),
        "{started}"
    );
    let sessions = mac.result("ax session list")["sessions"].take();
    assert_eq!(sessions.as_array().unwrap().len(), 256);
}

#[test]
fn bad_names_are_usage_errors() {
    let mac = Mac::new(Route::Fixture, "basic");
    for flags in ["--events ,", "--events 'AX%s'", "--watch-id 'a\nb'"] {
        mac.run(&format!("ax watch start --session-id s {flags}"))
            .failure(2);
    }
}
