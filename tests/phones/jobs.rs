//! Whole jobs, and what each step costs in dumps.

use super::{Rig, on_phones, ref_of};
use crate::harness::{Run, assert_has, assert_holds, assert_says, files_below, json};

on_phones! { [adb, xctest, ax]
    fn signs_in(backend) {
        let rig = Rig::new(backend, "1-sign-in");
        let filled = rig.result("fill Email ann@example.com");
        assert_has(&filled, json!({"delivery": "verified", "via": "keys"}));
        let said = rig.text("fill Password 'hunter 2!' --trace") + &rig.text("snapshot --raw") + &rig.text("log");
        assert_holds(&rig.text("click 'Sign in'"), &["clicked", "Signed in"]);
        assert_eq!([rig.holds("email"), rig.holds("password"), rig.shown()], ["ann@example.com", "hunter 2!", "account"]);

        let stored = files_below(&rig.home()).into_iter().map(|file| std::fs::read(file).unwrap());
        let stored = String::from_utf8_lossy(&stored.collect::<Vec<_>>().concat()).into_owned();
        let started = format!("{:?}{:?}", rig.sim.spawns().iter().filter(|run| run.tool != crate::harness::Tool::Android).collect::<Vec<_>>(), rig.sim.phone().scripts);
        assert!(!(said + &stored + &started).contains("hunter"));
        assert_eq!(rig.sim.counters().ax_calls, 0, "the Mac was left alone");
    }

    fn turns_on_a_switch_far_down_a_list(backend) {
        let rig = Rig::new(backend, "options");
        assert_has(&rig.result("check 'Option 41'"), json!({"delivery": "verified", "changed": true}));
        assert_says(&rig.text("check 'Option 41'"), "already on");
        // The way back leads past rows that were seen before.
        rig.text("check 'Option 2' --no-changes");
        let on = (1..=45).filter(|n| rig.sim.phone().state_of(&format!("switch{n}")).unwrap().1);
        assert_eq!(Vec::from_iter(on), [2, 41]);
    }

    fn answers_a_permission_prompt(backend) {
        let rig = Rig::new(backend, "account");
        assert_says(&rig.text("click Camera"), "Let Shop use the camera?");
        rig.text("dialog dismiss");
        assert_eq!(rig.error("dialog accept --timeout 0")["code"], "NOT_FOUND");
        rig.text("click Camera --no-changes");
        assert_says(&rig.text("dialog accept"), "Say cheese");
        assert_eq!(rig.reached(), ["click Camera", "click Don’t Allow", "click Camera", "click Allow"]);
    }

    fn a_verb_takes_four_dumps_at_most_and_one_without_changes(backend) {
        for (screen, verb) in [
            ("account", "click Options"),
            ("account", "click 'Signed in'"),
            ("account", "press home"),
            ("1-sign-in", "fill Email ann"),
            ("1-sign-in", "type Email ann"),
            ("options", "check 'Option 3'"),
            ("options", "scroll down"),
            ("options", "scroll up"),
            ("prompt", "dialog accept"),
        ] {
            let with_changes = Rig::new(backend, screen).dumps(verb);
            let without = Rig::new(backend, screen).dumps(&format!("{verb} --no-changes"));
            assert!(with_changes <= 4 && without <= 1, "{verb}: {with_changes}, {without}");
        }
        assert!(Rig::new(backend, "1-sign-in").dumps("fill Email ann --submit") <= 4);
        let rig = Rig::new(backend, "account");
        let camera = ref_of(&rig.text("snapshot -i"), "Camera");
        assert_eq!(rig.dumps(&format!("click {camera} --no-changes")), 1);
    }

    fn looks_and_scrolls(backend) {
        let rig = Rig::new(backend, "options");
        let snapshot = rig.text("diff snapshot -i");
        assert_holds(&snapshot, &["[switch] \"Option 1\" = off"]);
        let marker = match backend { "adb" => "[scrollable]", "xctest" => "[content below scroll-area hidden]", _ => "" };
        assert!(snapshot.contains(marker) && !snapshot.contains("[switch] \"Option 30\""), "{snapshot}");
        assert_says(&rig.text("find 'Option 12'"), "Option 12");
        assert_says(&rig.text("read"), "Options");
        assert_says(&rig.text("scroll down --until 'Option 30'"), "found");
        assert_holds(&rig.text("diff snapshot -i"), &["- ", "+ ", "Option 30"]);
        rig.text("wait --text 'Option 30'");
        rig.text("expect 'Option 30' --role switch");
        assert_eq!(rig.result("scroll down --pages 9")["at_end"], true);
    }

    fn a_ref_is_guarded_by_a_fresh_dump(backend) {
        let rig = Rig::new(backend, "account");
        let camera = ref_of(&rig.text("snapshot -i"), "Camera");
        // It moves down, and another button takes its place.
        rig.sim.phone().screens.get_mut("account").unwrap().children.swap(1, 2);
        rig.text(&format!("click {camera} --no-changes"));
        rig.sim.phone().shown = "allowed".into();
        assert_eq!(rig.error(&format!("click {camera}"))["code"], "STALE_REF");
        assert_eq!(rig.reached(), ["click Camera"]);
        assert_eq!(rig.mac.error(&format!("click {camera}"))["code"], "STALE_REF", "the Mac has refs of its own");
    }

    fn launches_opens_quits_and_captures(backend) {
        let rig = Rig::new(backend, "home");
        assert_says(&rig.error("snapshot --app com.example.shop"), "apps launch");
        assert_holds(&rig.text("apps launch com.example.shop"), &["launched", "(verified)", "Welcome"]);
        let url = "https://example.com/?a=1&b='$(>x)';`y`";
        Run::of(rig.command_line(&format!("{} open --no-changes", rig.flags)).arg(url)).text();
        assert_says(&rig.text("apps quit com.example.shop"), "Friday");
        assert_eq!(rig.reached(), ["launch".into(), format!("open {url}"), "quit".into()]);
        assert_ne!(rig.run("apps launch com.example.absent").code, Some(0));
        assert_eq!(rig.error("apps launch Nothing")["code"], "NOT_FOUND");

        let scale = if backend == "adb" { 1.0 } else { 2.0 };
        assert_has(&rig.result("screenshot --path s.png"), json!({"scale": scale, "width": 400 * scale as u32}));
        rig.sim.phone().shown = "prompt".into();
        assert_says(&rig.result("screenshot --annotate --path s.png")["refs"], "Allow");
    }
}

on_phones! { [adb]
    fn goes_back_and_finds_an_app_by_name(backend) {
        let rig = Rig::new(backend, "home");
        rig.text("apps launch Shop");
        assert_says(&rig.text("press back"), "Friday");
        assert_eq!(rig.reached(), ["launch", "key back"]);
    }

    fn restores_the_animation_scales(backend) {
        let rig = Rig::new(backend, "home");
        let own = [("window_animation_scale", "0.5"), ("transition_animation_scale", "2")];
        rig.sim.phone().settings = own.map(|(key, scale)| (key.into(), scale.into())).into();
        let before = rig.sim.phone().settings.clone();
        for _ in 0..2 {
            rig.text("settings animations off");
            assert_eq!(Vec::from_iter(rig.sim.phone().settings.values()), ["0", "0", "0"]);
        }
        assert_eq!(rig.result("settings animations on")["delivery"], "verified");
        assert_eq!(rig.sim.phone().settings, before);
    }
}
