//! screencapture: pixels against points, and failures that look like success.

use std::collections::HashSet;
use std::fs;

use image::{ImageFormat, RgbaImage};
use macos_agent_sim::desktop::{Display, Rect};
use serde_json::{Value, json};

use crate::mac::{Mac, Run};

const DRAFT: [&str; 3] = ["-o", "-l", "101"];

/// A small display keeps the images quick to encode.
fn mac(scale: f64, options: Value) -> Mac {
    let mac = Mac::with(json!({"screencapture": options}));
    let frame = Rect::new(0.0, 0.0, 720.0, 520.0);
    mac.change(|machine| {
        machine.displays = vec![Display {
            frame,
            scale,
            reported_scale: None,
        }]
    });
    mac
}

fn capture(mac: &Mac, args: &[&str]) -> Run {
    let _ = fs::remove_file(mac.path("shot"));
    mac.run(&[&["screencapture", "-x"], args, &["shot"]].concat())
}

fn picture(mac: &Mac, args: &[&str]) -> RgbaImage {
    capture(mac, args).ok();
    image::load_from_memory(&fs::read(mac.path("shot")).unwrap())
        .unwrap()
        .into_rgba8()
}

fn format(mac: &Mac) -> Option<ImageFormat> {
    image::guess_format(&fs::read(mac.path("shot")).ok()?).ok()
}

#[test]
fn a_window_comes_in_pixels_with_round_corners_and_a_shadow() {
    let mac = mac(2.0, json!({}));
    let window = picture(&mac, &DRAFT);
    assert_eq!(window.dimensions(), (800, 600));
    assert_eq!((window[(0, 0)][3], window[(400, 300)][3]), (0, 255));
    assert_eq!(picture(&mac, &["-l101"]).dimensions(), (1024, 824));
}

#[test]
fn labels_are_drawn() {
    let mut apps = crate::mac::apps();
    apps[0]["root"]["children"][2]["attributes"]["AXTitle"] = "Keep".into();
    let renamed = picture(&Mac::from_file(json!({"apps": apps})), &DRAFT);
    let original = picture(&Mac::new(), &DRAFT);
    let changed = original
        .enumerate_pixels()
        .filter(|(x, y, pixel)| renamed[(*x, *y)] != **pixel);
    let changed: Vec<_> = changed.map(|(x, y, _)| (x, y)).collect();
    assert!(!changed.is_empty());
    assert!(
        changed
            .iter()
            .all(|(x, y)| (20..100).contains(x) && (120..144).contains(y))
    );
}

#[test]
fn a_covered_window_has_its_own_pixels_and_a_rectangle_shows_what_is_on_top() {
    let mac = mac(1.0, json!({}));
    // Viewer's top edge and title bar, which Editor covers.
    let own =
        image::imageops::crop_imm(&picture(&mac, &["-o", "-l", "201"]), 20, 0, 150, 60).to_image();
    let on_screen = || picture(&mac, &["-R", "320,200,150,60"]);
    assert!(on_screen() != own);
    mac.desktop().activate(crate::mac::VIEWER);
    assert!(on_screen() == own);
}

#[test]
fn a_dotted_name_or_a_missing_folder_succeeds_without_a_file() {
    let mac = mac(1.0, json!({"prefixes_messages": true}));
    for name in [".shot.png", "none/shot.png"] {
        let run = mac.run(&["screencapture", "-l", "101", name]);
        run.ends(
            0,
            "screencapture: cannot write file to intended destination, ",
        );
        assert!(!mac.path(name).exists());
    }
}

#[test]
fn the_format_comes_from_the_flag_and_is_never_webp() {
    for (webp_writes_png, for_webp) in [(false, None), (true, Some(ImageFormat::Png))] {
        let mac = mac(1.0, json!({"webp_writes_png": webp_writes_png}));
        for (name, expected) in [("jpg", Some(ImageFormat::Jpeg)), ("webp", for_webp)] {
            assert_eq!(capture(&mac, &["-R0,0,16,16", "-t", name]).status, 0);
            assert_eq!(format(&mac), expected);
        }
    }
}

#[test]
fn without_the_grant_it_fails_or_shows_the_wallpaper() {
    let lenient = mac(1.0, json!({}));
    let permitted = picture(&lenient, &[]);
    lenient.change(|machine| machine.host.screen_recording = false);
    let wallpaper = picture(&lenient, &[]);
    assert!(wallpaper.dimensions() == permitted.dimensions() && wallpaper != permitted);
    capture(&lenient, &DRAFT).ends(1, "could not create image from window");
    capture(&lenient, &["-R0,0,9,9"]).ends(1, "could not create image from rect");
    assert_eq!(fs::read(lenient.path("shot")).unwrap(), b"");

    let options = json!({"denied_display_shows_wallpaper": false, "denied_rect_leaves_file": false, "failure_status": 0});
    let refusing = mac(1.0, options);
    refusing.change(|machine| machine.host.screen_recording = false);
    capture(&refusing, &[]).ends(0, "could not create image from display");
    capture(&refusing, &["-R0,0,9,9"]).ends(0, "could not create image from rect");
    assert!(!refusing.path("shot").exists());
}

#[test]
fn a_stale_window_fails_or_is_blank() {
    capture(&mac(1.0, json!({})), &["-l", "7"]).ends(1, "could not create image from window");
    let blank = picture(
        &mac(1.0, json!({"stale_window_is_blank": true})),
        &["-l", "7"],
    );
    assert!(blank.pixels().all(|pixel| pixel[3] == 0));
}

#[test]
fn a_dark_screen_is_black_or_fails() {
    let black = mac(1.0, json!({}));
    black.change(|machine| machine.display_asleep = true);
    let colours: HashSet<_> = picture(&black, &DRAFT)
        .pixels()
        .map(|pixel| pixel.0)
        .collect();
    assert_eq!(colours, HashSet::from([[0, 0, 0, 255]]));
    let failing = mac(1.0, json!({"dark_screen_is_black": false}));
    failing.change(|machine| machine.locked = true);
    capture(&failing, &[]).ends(1, "could not create image from display");
}

#[test]
fn displays_are_counted_from_one_and_a_capture_can_raise_the_picker_dialog() {
    let mac = mac(1.0, json!({"picker_dialog": true}));
    assert_eq!(picture(&mac, &["-D", "1"]).dimensions(), (720, 520));
    assert_eq!(mac.prompts(), ["private window picker"]);
    capture(&mac, &["-D", "2"]).ends(1, "Invalid display specified.");
    capture(&mac, &["-i"]).is_not_modelled("-i");
}

#[test]
fn attached_windows_can_enlarge_the_image() {
    let mut apps = crate::mac::apps();
    apps[0]["root"]["children"] = json!([crate::mac::node("AXSheet", "", [50, 120, 500, 100])]);
    let tools = json!({"screencapture": {"attached_windows_enlarge": true}});
    let mac = Mac::from_file(json!({"apps": apps, "tools": tools}));
    assert_eq!(picture(&mac, &DRAFT).dimensions(), (500, 300));
    assert_eq!(picture(&mac, &["-aol101"]).dimensions(), (400, 300));
}
