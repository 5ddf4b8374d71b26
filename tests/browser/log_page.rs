//! The log's page, as Chromium shows it.

use super::showing;
use crate::harness::*;

#[test]
#[ignore = "needs Chromium"]
fn a_hostile_label_is_text_on_the_page() {
    let (mac, label) = (
        Mac::new(Route::Fixture, "demo"),
        "</code><button>Trap</button>",
    );
    mac.error(&format!("click '{label}' --timeout 0"));
    mac.result("log export --html log.html");
    let browser = showing(
        Route::Hammerspoon,
        &std::fs::read_to_string(mac.path("log.html")).unwrap(),
    );
    assert_holds(
        browser.run("read").text(),
        &[label, "Failed, refused or cut off: 1"],
    );
    browser.result("expect Trap --gone");
}
