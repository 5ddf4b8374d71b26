//! Opt-in workflows in Finder, Arc and Spotify. `docs/dev/real-mac.md` says how to run them.

#[path = "../e2e/mod.rs"]
mod e2e;
mod flows;
#[path = "../harness/mod.rs"]
mod harness;
mod rehearsals;

use e2e::{App, Artifacts, Config, RealCheck, Result};
use std::process::ExitCode;

const CROSS_APP: [App; 2] = [App::Arc, App::Spotify];

const CHECKS: [RealCheck; 5] = [
    RealCheck {
        name: "finder_navigation_and_state_checks",
        mutates: true,
        apps: &[App::Finder],
        run: |config, artifacts| artifacts.scenario(config, "finder", flows::finder),
    },
    RealCheck {
        name: "arc_youtube_videos_playback_and_comments",
        mutates: true,
        apps: &[App::Arc],
        run: |config, artifacts| artifacts.scenario(config, "arc", flows::arc),
    },
    RealCheck {
        name: "spotify_track_click_and_player_state",
        mutates: true,
        apps: &[App::Spotify],
        run: |config, artifacts| artifacts.scenario(config, "spotify", flows::spotify),
    },
    RealCheck {
        name: "cross_app_focus_recovery",
        mutates: true,
        apps: &CROSS_APP,
        run: |config, artifacts| artifacts.scenario(config, "cross-app", flows::cross_app),
    },
    RealCheck {
        name: "matrix_runner_supports_app_subset_selection_real",
        mutates: true,
        apps: &[],
        run: matrix,
    },
];

fn main() -> ExitCode {
    e2e::main(&CHECKS, rehearsals::ALL)
}

/// A failed scenario does not keep the others from running.
fn matrix(config: &Config, artifacts: &mut Artifacts) -> Result {
    let mut failures = Vec::new();
    for iteration in 1..=config.iterations {
        for app in &config.apps {
            let flow = match app {
                App::Arc => flows::arc,
                App::Spotify => flows::spotify,
                App::Finder => flows::finder,
            };
            let id = format!("{}-{iteration}", app.key());
            failures.extend(artifacts.scenario(config, &id, flow).err());
        }
        if CROSS_APP.iter().all(|app| config.apps.contains(app)) {
            let id = format!("cross-app-{iteration}");
            failures.extend(artifacts.scenario(config, &id, flows::cross_app).err());
        }
    }
    e2e::require(failures.is_empty(), failures.join("\n"))
}
