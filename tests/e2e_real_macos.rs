//! Opt-in checks of a real Mac's permissions and focus. `docs/dev/real-mac.md` says how to run them.

mod e2e;
mod harness;

use e2e::{Artifacts, Config, RealCheck, Result, rehearse, require};
use harness::{Json, Mac, Route, json};
use std::process::ExitCode;

const CHECKS: [RealCheck; 2] = [
    RealCheck {
        name: "preflight_reports_permissions_with_hints",
        mutates: false,
        apps: &[],
        run: permissions,
    },
    RealCheck {
        name: "focus_drift_is_detected_and_recovered",
        mutates: true,
        apps: &[],
        run: focus_drift,
    },
];

fn main() -> ExitCode {
    e2e::main(
        &CHECKS,
        &[
            (
                "nothing_runs_without_its_opt_in",
                nothing_runs_without_its_opt_in,
            ),
            ("both_checks_pass", both_checks_pass),
        ],
    )
}

fn permissions(config: &Config, artifacts: &mut Artifacts) -> Result {
    artifacts.scenario(config, "permissions", |steps| {
        let found = steps.run("preflight", &["preflight"])?;
        for grant in ["accessibility", "automation", "screen_recording"] {
            steps.step(grant, |_| explains(&found, grant))?;
        }
        // The claim is put to the proof only where that cannot raise a prompt.
        if found["permissions"]["accessibility"] == "ready" {
            steps.run(
                "accessibility-works",
                &["ax", "list", "--app", "Finder", "--limit", "1"],
            )?;
        }
        Ok(())
    })
}

/// A grant has a definite state, and unless that is ready, a hint.
fn explains(found: &Json, grant: &str) -> Result {
    let state = found["permissions"][grant].as_str().unwrap_or_default();
    let hints = found["permissions"]["hints"].to_string().to_lowercase();
    match state {
        "ready" => Ok(()),
        "blocked" | "unknown" => {
            require(hints.contains(&grant.replace('_', " ")), "it has no hint")
        }
        _ => Err(format!("its state is {state:?}")),
    }
}

fn focus_drift(config: &Config, artifacts: &mut Artifacts) -> Result {
    artifacts.scenario(config, "focus-drift", |steps| {
        let app = &config.app;
        let other = steps.step("find-another-app", |product| {
            let listed = product.run(&["windows", "list", "--on-screen-only"])?;
            let mut windows: Vec<_> = listed["windows"].as_array().into_iter().flatten().collect();
            windows.sort_by_key(|window| window["z_order"].as_u64());
            let mut owners = windows
                .iter()
                .filter_map(|window| window["owner_name"].as_str());
            let other = owners.find(|owner| !owner.eq_ignore_ascii_case(app));
            Ok(other
                .ok_or("no other app has a window on screen")?
                .to_owned())
        })?;
        steps.activate(app)?;
        steps.drift(app, &other)?;
        steps.activate(app)
    })
}

fn nothing_runs_without_its_opt_in() {
    let mac = Mac::new(Route::Auto, "demo");
    let run = rehearse(
        &mac,
        &[("_MUTATING", "1")],
        &["--include-ignored", "--skip", "simulated"],
    );
    assert!(
        run.text().contains("0 passed; 0 failed; 2 ignored"),
        "{run:#?}"
    );
    assert_eq!(mac.spawns(), 0);

    mac.apply(json!({"machine": {"host": {"screen_recording": false}}}));
    let run = rehearse(&mac, &[("", "1")], &[]);
    assert!(
        run.text().contains("1 passed; 0 failed; 1 ignored"),
        "{run:#?}"
    );
    assert_eq!(mac.journal(), [""; 0]);
}

fn both_checks_pass() {
    let mac = Mac::new(Route::Auto, "demo");
    let run = rehearse(
        &mac,
        &[("", "1"), ("_MUTATING", "1"), ("_APP", "Notes")],
        &[],
    );
    assert!(
        run.text().contains("2 passed; 0 failed; 0 ignored"),
        "{run:#?}"
    );
    let mut journal = mac.journal();
    journal.retain(|line| line.starts_with("activate"));
    assert_eq!(
        journal,
        ["activate Notes", "activate Terminal", "activate Notes"]
    );
}
