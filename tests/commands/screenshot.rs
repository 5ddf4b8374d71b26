//! `observe screenshot`.

use crate::harness::*;
use image::{ImageFormat, RgbaImage, imageops};
use std::fs;
use std::os::unix::fs::MetadataExt;

const SHOOT: &str = "observe screenshot --app Paint";

/// A small window on a Retina display left of and above the main one, which misreports its scale.
fn studio() -> Json {
    let button = |title, y| element("AXButton", title, [-280, y, 60, 20]);
    let list = element("AXScrollArea", "", [-290, -120, 100, 30]);
    let canvas = window("Canvas", 7, [-300, -200, 200, 120]).children([
        button("Fill", -165),
        element("AXCheckBox", "Grid", [-200, -165, 70, 20]).with("AXValue", 0),
        list.children([button("Shown", -115), button("Scrolled", -142)]),
    ]);
    let tools = window("Tools", 8, [50, 50, 100, 80]);
    let tools = tools.children([element("AXButton", "Pen", [60, 90, 50, 20])]);
    let displays = json!([
        {"frame": [0, 0, 1440, 900], "scale": 1},
        {"frame": [-1000, -600, 1000, 600], "scale": 2, "reported_scale": 1},
    ]);
    desktop([app("Paint", 5, [canvas, tools])]).with("machine", json!({"displays": displays}))
}

fn load(mac: &Mac, name: &str) -> RgbaImage {
    let bytes = fs::read(mac.path(name)).unwrap();
    image::load_from_memory(&bytes).unwrap().into_rgba8()
}

fn tick(mac: &Mac) {
    mac.apply(json!({"press": {"label": "Grid"}}));
}

on_routes! {
    fn a_crop_is_the_elements_own_pixels_at_the_measured_scale(route) {
        let mac = Mac::new(route, studio());
        let whole = mac.result(&format!("{SHOOT} --path whole.png"));
        assert_eq!(
            json!([whole["scale"], whole["origin"], whole["target"]["window_id"]]),
            json!([2.0, {"x": -300.0, "y": -200.0}, 7])
        );
        let flags = "--role button --title-contains Fill --selector-padding 30 --path a/b/part.png";
        let part = mac.result(&format!("{SHOOT} {flags}"));
        assert_eq!(
            part["selector"]["capture_region"],
            json!({"x": -300.0, "y": -195.0, "width": 110.0, "height": 80.0})
        );
        assert_eq!(part["origin"], json!({"x": -300.0, "y": -195.0}));
        let expected = imageops::crop_imm(&load(&mac, "whole.png"), 0, 10, 220, 160).to_image();
        assert!(load(&mac, "a/b/part.png") == expected);
        assert!(mac.events().is_empty());
    }

    fn a_crop_keeps_to_its_window_and_to_what_is_in_view(route) {
        let mac = Mac::new(route, studio());
        for selector in ["--role AXButton", "--node-id 2.1 --selector-padding -5"] {
            let shot = mac.result(&format!("observe screenshot --window-id 8 {selector}"));
            assert_eq!(
                json!([shot["selector"]["node_id"], shot["width"], shot["height"]]),
                json!(["2.1", 50, 20])
            );
        }
        for selector in ["--role AXButton --title-contains Scrolled", "--node-id 2.1"] {
            let error = mac.error(&format!("{SHOOT} --path no.png {selector}"));
            assert_eq!(error["code"], "NOT_ACTIONABLE", "{error}");
        }
        assert!(!mac.path("no.png").exists());
    }

    fn one_ticked_checkbox_is_a_change_and_no_change_leaves_the_file_alone(route) {
        let mac = Mac::new(route, studio());
        let shoot = || mac.result(&format!("{SHOOT} --path s.png --if-changed"))["if_changed"].take();
        let inode = || fs::metadata(mac.path("s.png")).unwrap().ino();
        let first = shoot();
        assert_eq!((&first["changed"], first.get("baseline_hash")), (&json!(true), None));
        let before = inode();
        let second = shoot();
        assert_eq!((&second["changed"], second.get("captured_path")), (&json!(false), None));
        assert_eq!((&second["baseline_hash"], inode()), (&first["current_hash"], before));
        tick(&mac);
        assert_eq!(shoot()["captured_path"], "s.png");
        assert_ne!(inode(), before);
    }

    fn without_screen_recording_nothing_is_written_or_prompted(route) {
        let mac = Mac::new(route, studio());
        mac.apply(json!({"machine": {"host": {"screen_recording": false}}}));
        fs::write(mac.path("s.png"), "earlier").unwrap();
        assert_eq!(mac.error(&format!("{SHOOT} --path s.png"))["code"], "PERMISSION_DENIED");
        assert_eq!(fs::read(mac.path("s.png")).unwrap(), b"earlier");
        assert!(mac.events().is_empty());
    }
}

#[test]
fn the_format_follows_the_flag_or_the_name_and_compares_after_its_own_losses() {
    let mac = Mac::new(Route::Fixture, studio());
    for (flags, format) in [
        ("--path s.JPEG", ImageFormat::Jpeg),
        ("--path s.webp", ImageFormat::WebP),
        ("--path s.dat", ImageFormat::Png),
        ("--path s.dat --image-format webp", ImageFormat::WebP),
    ] {
        let line = format!("observe screenshot --window-id 8 --if-changed {flags}");
        for changed in [true, false] {
            let shot = mac.result(&line);
            assert_eq!(shot["if_changed"]["changed"], changed, "{flags}");
            let bytes = fs::read(mac.path(shot["path"].as_str().unwrap())).unwrap();
            assert_eq!(image::guess_format(&bytes).unwrap(), format);
        }
    }
    let run = mac.run("observe screenshot --window-id 8 --image-format jpeg");
    assert!(run.text().ends_with("-window-8.jpg\n"), "{run:?}");
    assert!(mac.path(run.text().trim_end()).is_file());
}

#[test]
fn a_threshold_passes_over_a_small_change_but_not_another_picture() {
    let mac = Mac::new(Route::Fixture, studio());
    mac.result(&format!("{SHOOT} --path base.png"));
    tick(&mac);
    let changed = |window: u32| {
        let flags = "--if-changed --if-changed-baseline base.png --if-changed-threshold 6";
        let line = format!("observe screenshot --window-id {window} --path s.png {flags}");
        mac.result(&line)["if_changed"]["changed"].take()
    };
    // The first is a change only because there is no file yet.
    assert_eq!([changed(7), changed(7), changed(8)], [true, false, true]);
}

#[test]
fn a_sheet_is_captured_with_its_window() {
    let sheet = element("AXSheet", "", [20, 30, 160, 60]);
    let sheet = sheet.children([element("AXButton", "Save", [30, 50, 60, 20])]);
    let note = window("Note", 7, [0, 0, 200, 120]).children([sheet]);
    let mac = Mac::new(Route::Auto, desktop([app("Paint", 5, [note])]));
    let shot = mac.result(&format!("{SHOOT} --path s.png"));
    assert_eq!(
        (shot.get("warnings"), &shot["target"]["window_id"]),
        (None, &json!(7))
    );
    assert_eq!(mac.sim.counters().spawns["screencapture"], 2);
    let truth = mac.inspect(|desktop| desktop.render_window(7)).unwrap();
    let middle = |image: &RgbaImage| imageops::crop_imm(image, 30, 50, 60, 20).to_image();
    assert!(middle(&load(&mac, "s.png")) == middle(&truth));
}

#[test]
fn bad_input_is_named_and_loses_nothing() {
    let mac = Mac::new(Route::Fixture, "basic");
    fs::create_dir(mac.path("folder")).unwrap();
    fs::write(mac.path("notes.txt"), "text").unwrap();
    let small = "--active-window --role AXCheckBox";
    for (flags, code, fragment) in [
        ("", 2, "a window is required"),
        ("--window-id 999", 2, "no window found"),
        ("--app Terminal --window-name zz", 2, "no windows match"),
        (
            "--app Terminal --window-name o",
            2,
            "multiple windows match",
        ),
        ("--active-window --nth 1", 2, "a selector is required"),
        (
            "--active-window --if-changed-threshold 1",
            2,
            "--if-changed",
        ),
        (
            "--active-window --if-changed --if-changed-threshold 65",
            2,
            "64",
        ),
        ("--active-window --role AXButton", 1, "ambiguous"),
        ("--ref @e9", 1, "not a known ref"),
        (
            "--active-window --if-changed --if-changed-baseline no.png",
            1,
            "no.png",
        ),
        (
            "--active-window --if-changed --if-changed-baseline notes.txt",
            1,
            "notes.txt",
        ),
        (&format!("{small} --path folder"), 1, "not a regular file"),
        (
            &format!("{small} --path notes.txt/s.png"),
            1,
            "cannot write",
        ),
    ] {
        let run = mac.run(&format!("observe screenshot {flags}"));
        assert!(run.failure(code).contains(fragment), "{run:?}");
    }
    std::os::unix::fs::symlink("notes.txt", mac.path("link.png")).unwrap();
    mac.result(&format!("observe screenshot {small} --path link.png"));
    assert!(mac.path("link.png").is_symlink());
    assert!(load(&mac, "notes.txt").width() > 0);
}

fn corners(frame: &Json) -> [f64; 4] {
    let [x, y, width, height] =
        ["x", "y", "width", "height"].map(|key| frame[key].as_f64().unwrap());
    [x, y, x + width, y + height]
}

fn overlap(a: [f64; 4], b: [f64; 4]) -> f64 {
    (a[2].min(b[2]) - a[0].max(b[0])).max(0.0) * (a[3].min(b[3]) - a[1].max(b[1])).max(0.0)
}

/// Every ref has a tag of its own, and no tag covers more than a quarter of a control.
#[track_caller]
fn assert_legible(shot: &Json) {
    let (refs, scale) = (
        shot["refs"].as_array().unwrap(),
        shot["scale"].as_f64().unwrap(),
    );
    let origin = ["x", "y"].map(|key| shot["origin"][key].as_f64().unwrap());
    let framed: Vec<&Json> = refs
        .iter()
        .filter(|mark| mark["frame"].is_object())
        .collect();
    assert!(framed.len() > 2, "{shot}");
    for mark in &framed {
        assert!(mark["tag"].is_object(), "{mark} in {}", shot["target"]);
        for other in &framed {
            let mut control = corners(&other["frame"]);
            (0..4).for_each(|at| control[at] = (control[at] - origin[at % 2]) * scale);
            let (tag, whole) = (corners(&mark["tag"]), overlap(control, control));
            assert!(overlap(tag, control) <= 0.3 * whole, "{mark} {other}");
            assert!(mark == other || overlap(tag, corners(&other["tag"])) == 0.0);
        }
    }
}

on_routes! {
    fn annotated_refs_are_drawn_listed_and_usable(route) {
        let mac = Mac::new(route, studio());
        mac.result(&format!("{SHOOT} --path plain.png"));
        let run = mac.run("observe screenshot --annotate --path s.png");
        let snapshot = mac.run("snapshot -i");
        let controls = snapshot.text().lines().map(str::trim).filter(|line| line.starts_with('@'));
        assert!(run.text().lines().eq(["s.png"].into_iter().chain(controls)), "{run:?}");
        assert!(run.text().contains("@e2 [checkbox] \"Grid\" = off\n"), "{run:?}");
        let shot = mac.result("observe screenshot --annotate --path s.png");
        assert_legible(&shot);
        let (plain, drawn) = (load(&mac, "plain.png"), load(&mac, "s.png"));
        let [x, y, ..] = corners(&shot["refs"][0]["tag"]).map(|pixels| pixels as u32);
        assert_ne!(drawn.get_pixel(x, y), plain.get_pixel(x, y));
        let label = |image: &RgbaImage| imageops::crop_imm(image, 44, 74, 90, 32).to_image();
        assert!(label(&drawn) == label(&plain));

        let crop = mac.result("observe screenshot --ref @e2 --path part.png");
        assert_eq!(
            json!([crop["origin"], crop["width"], crop["height"]]),
            json!([{"x": -200.0, "y": -165.0}, 140, 40])
        );
        mac.result("ax click --ref @e2");
        assert_eq!(mac.journal(), ["action AXPress Grid"]);
        mac.apply(json!({"remove": {"label": "Grid"}}));
        assert_eq!(mac.error("observe screenshot --ref @e2")["code"], "STALE_REF");
    }
}

#[test]
fn crowded_windows_are_annotated_legibly() {
    let mac = Mac::new(Route::Fixture, "demo");
    for app in ["Finder", "'System Settings'", "Reminders"] {
        assert_legible(&mac.result(&format!("observe screenshot --annotate --app {app}")));
    }
}
