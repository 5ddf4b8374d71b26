//! Generated forms, lists and dialogs whose truth is known, each with one command. See
//! docs/dev/soak.md.

mod case;
mod controls;
mod dialogs;
mod forms;
mod judge;
mod lists;
mod screen;
mod tally;
mod trial;

use case::Case;
use screen::Screen;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, thread};
use tally::Tally;

fn generate(seed: u64) -> Case {
    let mut screen = Screen::new(seed);
    match seed % 6 {
        0..3 => forms::generate(&mut screen),
        3..5 => lists::generate(&mut screen),
        _ => dialogs::generate(&mut screen),
    }
}

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|text| text.parse().expect(name))
}

#[test]
fn no_layout_leads_to_a_wrong_element_or_a_false_claim() {
    let seeds = match setting("LAYOUT_SEED") {
        Some(seed) => seed..seed + 1,
        None => 0..setting("LAYOUT_CASES").unwrap_or(150),
    };
    let (next, tally) = (AtomicU64::new(seeds.start), Mutex::new(Tally::default()));
    let work = || {
        let draw = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|s| seeds.contains(s));
        for seed in std::iter::from_fn(draw) {
            let case = generate(seed);
            let trial = trial::run(&case);
            if seeds.end - seeds.start == 1 {
                println!("{}\n\n{case}\n{trial}", case.desktop);
            }
            tally.lock().unwrap().count(seed, &case, &trial);
        }
    };
    let workers = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
    let tally = tally.into_inner().unwrap();
    println!("{tally}");
    assert!(tally.passes(), "replay a case with LAYOUT_SEED");
}
