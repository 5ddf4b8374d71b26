//! Random actions under random faults, judged from the desktop's own journal. See docs/dev/soak.md.

mod actions;
mod episode;
mod faults;
mod inbox;
mod judge;
mod stages;
mod tally;
mod tampering;

use actions::{FORMS, Form};
use episode::{Episode, ROUTES};
use faults::{FAULTS, Fault, Planned};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, thread};
use tally::Tally;

const ACTIONS_PER_EPISODE: u64 = 25;

/// Episodes have the seeds from `first_seed` up, and each seed has its route.
fn soak(first_seed: u64, actions: u64, workers: u64) -> Tally {
    let forms: Vec<usize> = (0..FORMS.len()).collect();
    let (started, total) = (AtomicU64::new(0), Mutex::new(Tally::default()));
    let work = || loop {
        let number = started.fetch_add(1, Ordering::Relaxed);
        let left = actions.saturating_sub(number * ACTIONS_PER_EPISODE);
        if left == 0 {
            return;
        }
        let seed = first_seed + number;
        let mut episode = Episode::new(ROUTES[seed as usize % ROUTES.len()], seed);
        for _ in 0..left.min(ACTIONS_PER_EPISODE) {
            episode.step(&forms, &FAULTS);
        }
        total.lock().unwrap().absorb(episode.tally);
    };
    thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
    total.into_inner().unwrap()
}

#[test]
fn a_short_soak_breaks_no_guarantee() {
    let tally = soak(1, 125, 5);
    assert!(tally.violations.is_empty(), "{tally}");
    for ending in ["not_sent", "unknown", "sent", "verified"] {
        assert!(tally.number("endings", ending) > 0, "{tally}");
    }
}

/// A short soak meets some forms only under faults, where doing nothing is no violation.
#[test]
fn every_staged_form_does_its_job_without_a_fault() {
    let mut episode = Episode::new(crate::harness::Route::Hammerspoon, 1);
    for form in FORMS.iter().filter(|form| form.job().is_some()) {
        let action = episode.aim(form);
        episode.play(action, Vec::new(), false, false);
    }
    assert!(episode.tally.violations.is_empty(), "{}", episode.tally);
}

/// The call in which the tool is killed never reaches the desktop, so the judge must not count it.
#[test]
fn a_position_means_what_the_retry_reads_when_the_first_read_was_killed() {
    let by_position = |form: &&Form| form.1.starts_with("ax click") && form.is_positional();
    let mut episode = Episode::new(crate::harness::Route::Jxa, 1);
    let action = episode.aim(FORMS.iter().find(by_position).unwrap());
    let plan = [(Fault::KillTool, 20), (Fault::ReuseRows, 24)];
    let plan = plan.map(|(fault, before_call)| Planned {
        fault,
        before_call,
        dice: 0,
    });
    episode.play(action, plan.into(), true, false);
    let tally = episode.tally;
    assert!(tally.violations.is_empty(), "{tally}");
    assert_eq!(tally.number("endings", "sent"), 1, "{tally}");
}

#[test]
#[ignore = "takes minutes: run scripts/soak"]
fn a_long_soak_breaks_no_guarantee() {
    let setting = |name, default| env::var(name).map_or(default, |text| text.parse().expect(name));
    let (seed, actions) = (setting("SOAK_SEED", 1), setting("SOAK_ACTIONS", 10_000));
    let tally = soak(seed, actions, setting("SOAK_WORKERS", 12));
    println!("{tally}");
    assert!(tally.violations.is_empty());
}
