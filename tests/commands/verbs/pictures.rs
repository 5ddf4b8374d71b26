//! Windows without a tree: recognised text, points and displays. `tesseract` is the real one.

use std::path::{Path, PathBuf};

use crate::commands::scene::*;
use crate::harness::*;

fn with_tesseract(mac: Mac) -> Mac {
    let real = which::which("tesseract").expect("these tests need tesseract");
    mac.install("tesseract", &format!("exec '{}' \"$@\"", real.display()));
    mac
}

/// A synthetic picture of two words, 60 points apart.
fn picture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("fixtures/pictures/{name}.png"))
}

fn showing(route: Route, file: &Path, [x, y, w, h]: [i32; 4], scale: i32) -> Mac {
    let game = app(
        "Game",
        7,
        [window("Level", 1, [x, y, w, h]).with("picture", file.to_str())],
    );
    let displays = json!([{"frame": [0, 0, 2000, 1500], "scale": scale}, {"frame": [-2000, -300, 2000, 1500], "scale": scale}]);
    let other = app("Other", 8, [window("Notes", 2, [1700, 1200, 200, 200])]);
    with_tesseract(Mac::new(
        route,
        json!({"apps": [game, other], "machine": {"displays": displays}}),
    ))
}

fn game(route: Route) -> Mac {
    showing(route, &picture("start-quit"), [-1500, -200, 300, 160], 1)
}

fn last(mac: &Mac, kind: &str) -> Json {
    mac.events()
        .into_iter()
        .rfind(|event| event["kind"] == kind)
        .unwrap()
}

on_routes! { [fixture, hammerspoon, jxa]
    fn a_recognised_text_is_clicked_where_it_is_now(route) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("level.png");
        std::fs::copy(picture("start-quit"), &file).unwrap();
        let mac = showing(route, &file, [-1500, -200, 300, 160], 1);
        assert_says(&mac.error("click Quit --timeout 0"), "--ocr");
        let found = &mac.result("find quit --ocr")["matches"][0];
        assert_says(&found["states"], "recognised");
        let click = format!("click {} --no-changes", found["ref"].as_str().unwrap());
        for (name, top) in [("start-quit", -120.0), ("quit-start", -180.0)] {
            std::fs::copy(picture(name), &file).unwrap();
            mac.result(&click);
            assert!((top..top + 40.0).contains(&last(&mac, "click")["y"].as_f64().unwrap()), "{name}");
        }
        std::fs::copy(picture("quit-quit"), &file).unwrap();
        mac.clear_events();
        mac.error(&click);
        assert_says(&mac.error("click Quit --ocr"), "--at");
        assert_untouched(&mac);
    }

    fn a_point_must_belong_to_the_target_app(route) {
        let mac = game(route);
        for line in ["click --at 1750,1250", "hover --at 5000,5000", "drag --at -1400,-100 --by 900,0"] {
            assert_has(&mac.error(line), json!({"code": "NOT_ACTIONABLE", "delivery": "not_sent"}));
        }
        assert_untouched(&mac);
        mac.result("right-click --at -1400,-100");
        assert_has(&last(&mac, "click"), json!({"x": -1400.0, "y": -100.0, "button": "right"}));
        mac.result("drag --at -1400,-100 --to-point -1300,-90");
        assert_has(&last(&mac, "drag"), json!({"dx": 100.0, "dy": 10.0}));
        mac.result("scroll down --at -1400,-100");
        assert_eq!(last(&mac, "scroll")["dy"], -128.0);
    }

    fn a_whole_display_is_captured(route) {
        let mac = game(route);
        assert_has(&mac.result("screenshot shot.png --display 2"), json!({"width": 2000, "origin": {"x": -2000.0}}));
        assert_says(&mac.error("screenshot shot.png --display 3"), "displays list");
    }
}

#[test]
fn an_engine_that_fails_gives_way_to_the_next_and_never_means_no_text() {
    let mac = game(Route::Jxa);
    mac.install("tesseract", "echo 'Failed loading language' >&2; exit 1");
    mac.sim
        .set_options(|options| options.osascript.vision_accurate_fails = true);
    mac.result("wait --text Start --ocr");
    mac.sim
        .set_options(|options| options.osascript.vision_fails = true);
    assert_says(&mac.error("snapshot --ocr"), "--list-langs");
    std::fs::remove_file(mac.sim.bin_dir().join("tesseract")).unwrap();
    assert_says(&mac.error("read --ocr"), "brew install tesseract");
    let mac = with_tesseract(mac);
    assert_says(&mac.run("read --ocr").text(), "Start");
    mac.run("wait --text Ghost --gone --ocr").failure(2);
}

#[test]
#[ignore = "needs the recordings"]
fn most_labels_of_the_public_screenshots_among_the_recordings_are_found_and_clicked() {
    let folder = recording("web-article")
        .parent()
        .unwrap()
        .join("../screenshots");
    let listing = std::fs::read_to_string(folder.join("README.md")).unwrap();
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    for scale in [1, 2] {
        let (mut listed, mut found) = (0, 0);
        for row in listing.lines().filter(|row| row.starts_with("| `")) {
            let cells = Vec::from_iter(row.split('|').map(|cell| cell.trim().trim_matches('`')));
            let file = folder.join(cells[1]);
            let (width, height) = image::image_dimensions(&file).unwrap();
            let [w, h] = [width, height]
                .map(|side| side as i32 / if cells[6].contains("2x") { 2 } else { 1 });
            let mac = showing(Route::Fixture, &file, [-1990, -250, w, h], scale);
            let shot = mac.result("snapshot --ocr");
            let runs = shot["nodes"].as_array().unwrap();
            let holding = |label: &str| {
                Vec::from_iter(runs.iter().filter(|run| {
                    letters(run["label"].as_str().unwrap()).contains(&letters(label))
                }))
            };
            let labels = Vec::from_iter(cells[7].split("; ").map(holding));
            listed += labels.len();
            found += labels.iter().filter(|runs| !runs.is_empty()).count();
            let unique = labels.iter().rfind(|runs| runs.len() == 1).unwrap()[0];
            mac.result(&format!(
                "click {} --no-changes",
                unique["ref"].as_str().unwrap()
            ));
            for (at, size) in [("x", "width"), ("y", "height")] {
                let offset = last(&mac, "click")[at].as_f64().unwrap()
                    - unique["frame"][at].as_f64().unwrap();
                assert!(
                    (0.0..unique["frame"][size].as_f64().unwrap()).contains(&offset),
                    "{unique}"
                );
            }
        }
        println!("scale {scale}: {found} of {listed} labels");
        assert!(
            found * 5 >= listed * 4,
            "scale {scale}: {found} of {listed}"
        );
    }
}
