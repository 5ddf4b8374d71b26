//! The workflows. They ask only what a real Mac can answer too.

use crate::e2e::{Product, Result, Steps, require};
use crate::harness::Json;
use macos_agent::backends::system::json_file::{self, Limits};

const SEARCH: &str = "lofi";

pub fn finder(steps: &mut Steps) -> Result {
    let profile = profile(steps)?;
    steps.activate("Finder")?;
    // It opens a window if there is none.
    press(steps, "Finder", "cmd+shift+h")?;
    steps.run(
        "window-present",
        &["wait", "window-present", "--app", "Finder"],
    )?;
    let window = steps.step("read-window", |product| front_window(product, "Finder"))?;
    // Finder's windows have no usual place.
    let point = &profile["finder"]["window_focus"];
    if holds(&window, point) {
        click(steps, "Finder", "window", point, 1)?;
    }
    // Titles depend on the user's name and language, so only their changes are checked.
    let home = &window["window_title"];
    let title = |product: &Product| Ok(front_window(product, "Finder")?["window_title"].take());
    press(steps, "Finder", "cmd+shift+a")?;
    steps.until("left-home", |product| {
        title(product).map(|now| (now != *home).then_some(()))
    })?;
    steps.screenshot("applications")?;
    press(steps, "Finder", "cmd+shift+h")?;
    steps.until("back-home", |product| {
        title(product).map(|now| (now == *home).then_some(()))
    })?;
    steps.screenshot("home")
}

pub fn arc(steps: &mut Steps) -> Result {
    let profile = &profile(steps)?["arc"];
    let home = profile["youtube_home_url"].as_str().unwrap_or_default();
    let is_youtube = |url: &str| url.contains("youtube.com") && !url.contains("google.com/search");
    entering_text(steps, |steps| {
        steps.activate("Arc")?;
        for tile in profile["video_tiles"]
            .as_array()
            .into_iter()
            .flatten()
            .take(3)
        {
            press(steps, "Arc", "cmd+l")?;
            paste_and_submit(steps, "Arc", home)?;
            await_address(steps, "home-is-open", |url| {
                is_youtube(url) && !url.contains("/watch")
            })?;
            settle(steps, "Arc")?;
            click(steps, "Arc", "video", tile, 1)?;
            await_address(steps, "video-is-open", |url| {
                is_youtube(url) && url.contains("/watch")
            })?;
        }
        click(steps, "Arc", "player", &profile["player_focus"], 1)?;
        toggle_twice(steps, "Arc", |steps| press(steps, "Arc", "k"))?;
        click(
            steps,
            "Arc",
            "below-player",
            &profile["comment_checkpoint"],
            1,
        )?;
        steps.run(
            "comments",
            &[
                "scroll",
                "down",
                "--app",
                "Arc",
                "--until",
                "Comment",
                "--no-changes",
            ],
        )?;
        steps.screenshot("comments")
    })
}

pub fn spotify(steps: &mut Steps) -> Result {
    let profile = &profile(steps)?["spotify"];
    entering_text(steps, |steps| {
        steps.activate("Spotify")?;
        click(steps, "Spotify", "search", &profile["search_box"], 1)?;
        paste_and_submit(steps, "Spotify", SEARCH)?;
        settle(steps, "Spotify")?;
        click(steps, "Spotify", "track", &profile["track_rows"][0], 2)?;
        await_playing(steps, "Spotify", true)?;
        toggle_twice(steps, "Spotify", |steps| {
            click(steps, "Spotify", "play", &profile["play_toggle"], 1)
        })?;
        steps.screenshot("player")
    })
}

pub fn cross_app(steps: &mut Steps) -> Result {
    steps.activate("Arc")?;
    steps.drift("Arc", "Spotify")?;
    steps.screenshot("spotify")?;
    steps.drift("Spotify", "Arc")?;
    steps.screenshot("arc")
}

fn profile(steps: &mut Steps) -> Result<Json> {
    let path = &steps.config.profile;
    steps.step("profile", |product| {
        let name = path.to_string_lossy();
        product.run(&["profile", "validate", "--file", &name])?;
        let limits = Limits {
            max_bytes: u64::MAX,
            max_depth: 64,
        };
        let text = json_file::read_text(path, limits).map_err(|error| error.to_string())?;
        serde_json::from_str(&text).map_err(|error| error.to_string())
    })
}

/// Runs a flow with the chosen input source, and then puts that and the clipboard's text back.
fn entering_text(steps: &mut Steps, flow: impl FnOnce(&mut Steps) -> Result) -> Result {
    let clipboard = steps.run("save-clipboard", &["clipboard", "get"])?;
    let wanted = steps.config.input_source.as_deref();
    let switch = |id| steps.run("input-source", &["input-source", "switch", "--id", id]);
    let switched = wanted.map(switch).transpose()?.unwrap_or_default();
    let ended = flow(steps);
    let product = steps.product();
    let restored = set_clipboard(&product, clipboard["text"].as_str().unwrap_or_default());
    if let Some(previous) = switched["previous"].as_str() {
        product.run(&["input-source", "switch", "--id", previous])?;
    }
    ended.and(restored)
}

fn set_clipboard(product: &Product, text: &str) -> Result {
    // One final line break is dropped.
    product
        .run_with_stdin(&["clipboard", "set", "--text-stdin"], &format!("{text}\n"))
        .map(drop)
}

fn send_keys(product: &Product, app: &str, chords: &str) -> Result {
    let mut args = vec!["press", "--app", app, "--no-changes"];
    args.extend(chords.split(' '));
    product.run(&args).map(drop)
}

fn press(steps: &mut Steps, app: &str, chords: &str) -> Result {
    steps.step(&format!("press-{}", chords.replace(' ', "-")), |product| {
        send_keys(product, app, chords)
    })
}

/// Pasting does not depend on the input method.
fn paste_and_submit(steps: &mut Steps, app: &str, text: &str) -> Result {
    steps.step("fill-clipboard", |product| set_clipboard(product, text))?;
    press(steps, app, "cmd+a cmd+v return")
}

/// A page that never rests is no failure.
fn settle(steps: &mut Steps, app: &str) -> Result {
    let wait = ["wait", "--idle", "--app", app, "--timeout", "3000"];
    steps.step("settle", |product| product.envelope(&wait, "").map(drop))
}

/// Arc shows the whole address only while it is edited, so it is copied from there.
fn await_address(steps: &mut Steps, id: &str, is_wanted: impl Fn(&str) -> bool) -> Result {
    steps.until(id, |product| {
        set_clipboard(product, "nothing was copied")?;
        send_keys(product, "Arc", "cmd+l cmd+c escape")?;
        let copied = product.run(&["clipboard", "get"])?;
        Ok(copied["text"]
            .as_str()
            .is_some_and(&is_wanted)
            .then_some(()))
    })
}

fn front_window(product: &Product, app: &str) -> Result<Json> {
    let listed = product.run(&["windows", "list", "--app", app])?;
    let mut windows = listed["windows"].as_array().into_iter().flatten();
    let front = windows.find(|window| window["active"] == true).cloned();
    front.ok_or_else(|| format!("no window of {app} is in front"))
}

fn holds(window: &Json, point: &Json) -> bool {
    let number = |json: &Json| json.as_i64().unwrap_or_default();
    [("x", "width"), ("y", "height")]
        .into_iter()
        .all(|(axis, extent)| {
            (0..number(&window[extent])).contains(&(number(&point[axis]) - number(&window[axis])))
        })
}

/// A point of a profile made for another display must not land in another app.
fn click(steps: &mut Steps, app: &str, what: &str, point: &Json, count: u8) -> Result {
    steps.step(&format!("click-{what}"), |product| {
        let inside = holds(&front_window(product, app)?, point);
        require(
            inside,
            format!("the profile's point {point} is outside the window of {app}"),
        )?;
        let (x, y, count) = (
            point["x"].to_string(),
            point["y"].to_string(),
            count.to_string(),
        );
        product
            .run(&["input", "click", "--x", &x, "--y", &y, "--count", &count])
            .map(drop)
    })
}

/// A player that plays offers to pause.
fn is_playing(product: &Product, app: &str) -> Result<bool> {
    let found = product.run(&[
        "ax",
        "list",
        "--app",
        app,
        "--role",
        "AXButton",
        "--title-contains",
        "Pause",
    ])?;
    // The filter also matches an identifier such as `play-pause`.
    let mut buttons = found["nodes"].as_array().into_iter().flatten();
    Ok(buttons.any(|button| {
        button["title"]
            .as_str()
            .is_some_and(|title| title.starts_with("Pause"))
    }))
}

fn await_playing(steps: &mut Steps, app: &str, wanted: bool) -> Result {
    let id = if wanted { "is-playing" } else { "is-paused" };
    steps.until(id, |product| {
        Ok((is_playing(product, app)? == wanted).then_some(()))
    })
}

fn toggle_twice(steps: &mut Steps, app: &str, toggle: impl Fn(&mut Steps) -> Result) -> Result {
    let playing = steps.step("player-state", |product| is_playing(product, app))?;
    for wanted in [!playing, playing] {
        toggle(steps)?;
        await_playing(steps, app, wanted)?;
    }
    Ok(())
}
