//! The simulator's live browser. These need Chromium, so they run only by `scripts/check browser`.

mod input;
mod log_page;
mod process;
mod tree;

use crate::harness::*;

/// A Mac whose front app shows this HTML.
fn showing(route: Route, html: &str) -> Mac {
    show_on(Mac::new(route, "basic"), html)
}

fn show_on(mac: Mac, html: &str) -> Mac {
    let path = mac.path("a page #1.html");
    std::fs::write(&path, format!("<!doctype html><meta charset=utf-8>{html}")).unwrap();
    mac.sim.open_browser(path.to_str().unwrap()).unwrap();
    mac
}

#[track_caller]
fn page(mac: &Mac, expression: &str) -> Json {
    mac.sim.browser().unwrap().evaluate(expression).unwrap()
}

/// Waits for what the page does in its own time.
#[track_caller]
fn comes_true(mac: &Mac, expression: &str) {
    wait_until(|| mac.sim.browser().unwrap().evaluate(expression) == Ok(json!(true)));
}
