//! A capture is the window's own pixels, or a failure that says why not.

use super::*;
use base64::prelude::{BASE64_STANDARD, Engine};

fn bench() -> Bench {
    Bench::new("screencapture", notes())
}

fn capture(window_id: u32) -> Json {
    json!({"op": "capture", "window_id": window_id})
}

#[test]
fn the_image_is_the_window_at_its_scale_and_no_file_remains() {
    let mac = bench();
    mac.alter(|desktop| desktop.machine_mut().displays[0].scale = 2.0);
    let answer = mac.ask(capture(NOTES_WINDOW));
    let png = BASE64_STANDARD.decode(answer["png"].as_str().unwrap());
    let image = image::load_from_memory(&png.unwrap()).unwrap();
    assert_eq!((image.width(), image.height()), (800, 600));
    let args = mac.runs_of(Tool::Screencapture).remove(0);
    let file = std::path::Path::new(args.last().unwrap());
    assert!(!file.parent().unwrap().exists());
}

#[test]
fn the_tool_is_not_started_when_it_would_prompt_or_mislead() {
    let mac = bench();
    assert_eq!(mac.refusal(capture(999))["kind"], "not_found");
    mac.alter(|desktop| desktop.machine_mut().display_asleep = true);
    let asleep = mac.refusal(capture(NOTES_WINDOW));
    assert!(asleep["message"].as_str().unwrap().contains("asleep"));
    mac.alter(|desktop| desktop.machine_mut().locked = true);
    assert_eq!(mac.refusal(capture(NOTES_WINDOW))["kind"], "locked");
    mac.alter(|desktop| desktop.machine_mut().host.screen_recording = false);
    let denied = mac.refusal(capture(NOTES_WINDOW));
    assert_eq!(denied["kind"], "permission_denied");
    assert!(
        denied["hint"]
            .as_str()
            .unwrap()
            .contains("Screen Recording")
    );
    let hello = mac.ask(json!({"op": "hello"}));
    assert_eq!(hello["hello"]["screen_recording"], false);
    assert!(mac.runs_of(Tool::Screencapture).is_empty());
}

#[test]
fn a_minimised_window_is_refused_whether_the_tool_fails_or_gives_a_blank() {
    let mut hidden = notes();
    hidden["apps"][0]["root"]["children"][0]["attributes"]["AXMinimized"] = true.into();
    let mac = Bench::new("screencapture", hidden);
    for blank in [false, true] {
        mac.sim
            .set_options(|options| options.screencapture.stale_window_is_blank = blank);
        assert_eq!(mac.refusal(capture(NOTES_WINDOW))["kind"], "not_found");
    }
}

#[test]
fn exit_0_without_an_image_is_a_failure() {
    let mac = bench();
    mac.sim
        .inject(Tool::Screencapture, When::Next, Effect::Fail(0));
    assert_eq!(mac.refusal(capture(NOTES_WINDOW))["kind"], "failed");
}
