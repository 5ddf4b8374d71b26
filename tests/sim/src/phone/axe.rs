//! `axe` and `xcrun simctl`, which reach an iOS simulator.

use serde_json::{Value as Json, json};

use super::view::{self, Dialect, Kind, View};
use super::{KEYBOARD_TOP, Phone, Platform, wda};
use crate::desktop::Rect;
use crate::failure::Failure;
use crate::{Invocation, Machine};

#[rustfmt::skip]
const KEYS: [(&str, &str); 10] = [
    ("40", "return"), ("41", "escape"), ("42", "delete"), ("43", "tab"), ("44", "space"), ("76", "forwarddelete"),
    ("79", "right"), ("80", "left"), ("81", "down"), ("82", "up"),
];

fn require(phone: &Phone, udid: &str) -> Result<(), Failure> {
    match phone
        .devices
        .iter()
        .position(|(own, _)| own == udid && phone.platform == Platform::Ios)
    {
        Some(0) => Ok(()),
        Some(_) => Err(Failure::NotModelled("a second simulator".into())),
        None => Err(Failure::new(format!(
            "Error: No simulator with UDID {udid} was found"
        ))),
    }
}

pub fn axe(invocation: &mut Invocation, machine: &Machine) -> Result<(), Failure> {
    let mut args = invocation.args.clone();
    let bad_usage = || Failure::Exit(64, "Error: Unexpected or missing arguments".into());
    let at = args
        .windows(2)
        .position(|pair| pair[0] == "--udid")
        .ok_or_else(bad_usage)?;
    require(
        &machine.phone(),
        &args.drain(at..at + 2).next_back().unwrap_or_default(),
    )?;
    let words = Vec::from_iter(args.iter().map(String::as_str));
    let stdin = words
        .contains(&"--stdin")
        .then(|| invocation.read_stdin())
        .flatten()
        .unwrap_or_default();
    let phone = &mut *machine.phone();
    let point = |x: &str, y: &str| x.parse().ok().zip(y.parse().ok()).ok_or_else(bad_usage);
    let key = |code: &str| {
        KEYS.iter()
            .find(|(own, _)| *own == code)
            .map(|(_, key)| *key)
            .ok_or_else(bad_usage)
    };
    match words[..] {
        ["describe-ui"] => {
            invocation.stdout(json!([describe(phone)]).to_string());
            return Ok(());
        }
        ["tap", "-x", x, "-y", y] => phone.tap(point(x, y)?, false),
        ["tap", "-x", x, "-y", y, "--tap-style", "physical"] => phone.tap(point(x, y)?, true),
        [
            "swipe",
            "--start-x",
            x1,
            "--start-y",
            y1,
            "--end-x",
            x2,
            "--end-y",
            y2,
            "--duration",
            seconds,
        ] => {
            phone.swipe(
                point(x1, y1)?,
                point(x2, y2)?,
                seconds.parse().map_err(|_| bad_usage())?,
            );
        }
        ["type", "--stdin"] if !stdin.is_ascii() => {
            return Err(Failure::new("Error: Unsupported characters found"));
        }
        ["type", "--stdin"] => phone.type_text(String::from_utf8_lossy(&stdin).trim_matches('\n')),
        ["key", code] => phone.press(key(code)?),
        ["key-combo", "--modifiers", "227", "--key", "4"] => phone.press("cmd+a"),
        ["key-combo", "--modifiers", "227", "--key", code] => {
            phone.press(&format!("cmd+{}", key(code)?))
        }
        ["button", "home"] => phone.press("home"),
        _ => return Err(Failure::NotModelled(words.join(" "))),
    }
    match std::mem::take(&mut phone.drops_answer) {
        true => Err(Failure::new(
            "Error: The connection to the simulator was lost",
        )),
        false => Ok(()),
    }
}

pub fn xcrun(invocation: &mut Invocation, machine: &Machine) -> Result<(), Failure> {
    let args = invocation.args.clone();
    let words = Vec::from_iter(args.iter().map(String::as_str));
    let phone = &mut *machine.phone();
    if words == ["simctl", "list", "devices", "-j"] {
        let listed = phone.devices.iter().filter(|_| phone.platform == Platform::Ios).map(|(udid, state)| {
            json!({"udid": udid, "name": "iPhone", "state": if state == "device" { "Booted" } else { "Shutdown" }, "isAvailable": true})
        });
        invocation.stdout(json!({"devices": {"com.apple.CoreSimulator.SimRuntime.iOS-18-0": Vec::from_iter(listed)}}).to_string());
        return Ok(());
    }
    require(phone, words.get(2).unwrap_or(&""))?;
    match words[..] {
        ["simctl", "spawn", _, "launchctl", "list"] => {
            invocation.stdout(format!(
                "PID\tStatus\tLabel\n{}\t0\tUIKitApplication:{}[1a2b][rb-legacy]\n",
                phone.pid(),
                phone.app()
            ));
        }
        ["simctl", "launch", _, app] if phone.launch(app) => {
            invocation.stdout(format!("{app}: {}\n", phone.pid()))
        }
        ["simctl", "launch", _, _] => {
            return Err(Failure::Exit(
                4,
                "An error was encountered (domain=FBSOpenApplicationServiceErrorDomain, code=4)"
                    .into(),
            ));
        }
        ["simctl", "terminate", _, app] => phone
            .quit(app)
            .then_some(())
            .ok_or(Failure::Exit(3, "found nothing to terminate".into()))?,
        ["simctl", "openurl", _, url] => phone.open(url),
        ["simctl", "io", _, "screenshot", file] => {
            std::fs::write(invocation.cwd.join(file), phone.png())
                .map_err(|error| Failure::new(error.to_string()))?;
        }
        _ => return Err(Failure::NotModelled(words.join(" "))),
    }
    Ok(())
}

fn node(kind: &str, label: &str, Rect { x, y, w, h }: Rect) -> Json {
    json!({
        "type": kind, "role": format!("AX{kind}"), "subrole": null, "AXLabel": Some(label).filter(|label| !label.is_empty()),
        "AXValue": null, "AXUniqueId": null, "enabled": true, "frame": {"x": x, "y": y, "width": w, "height": h}, "children": [],
    })
}

/// A failed read is printed as a success: a root without children.
fn describe(phone: &mut Phone) -> Json {
    let screen = phone.dump().unwrap_or_else(|_| View {
        children: Vec::new(),
        ..phone.screen().clone()
    });
    let whole = wda::whole(&screen);
    let mut children = Vec::from_iter(screen.children.iter().flat_map(|child| nodes(child, whole)));
    for (at, key) in ["q", "w", "e", "r", "t", "y", "u", "i", "o", "delete"]
        .iter()
        .enumerate()
        .filter(|_| phone.is_keyboard_up)
    {
        let mut key = node(
            "Button",
            key,
            Rect::new(at as f64 * 40.0, KEYBOARD_TOP, 40.0, 50.0),
        );
        key["AXUniqueId"] = (at == 9).then_some("delete").into();
        children.push(key);
    }
    let mut root = screen
        .recorded_by(Dialect::Axe)
        .map_or_else(|| node("Application", &screen.label, whole), Json::from);
    (root["pid"], root["children"]) = (phone.pid().into(), children.into());
    root
}

/// It has no containers but lists, and a row is one element.
fn nodes(view: &View, clip: Rect) -> Vec<Json> {
    let inside = if view.kind == Kind::List {
        view.rect
    } else {
        clip
    };
    let children = Vec::from_iter(view.children.iter().flat_map(|child| nodes(child, inside)));
    let switch = view
        .children
        .iter()
        .find(|child| child.kind == Kind::Switch && view.kind == Kind::Row);
    let (own, name) = (
        switch.unwrap_or(view),
        view.name()
            .filter(|_| view.kind != Kind::List)
            .unwrap_or_default(),
    );
    let recorded = view.recorded_by(Dialect::Axe);
    let is_recorded = recorded.is_some();
    let (kind, subrole) = match own.kind {
        _ if is_recorded => ("", None),
        _ if !view::shows(clip, view.rect) => return Vec::new(),
        Kind::Group | Kind::Alert => return children,
        Kind::Text | Kind::Row => ("StaticText", None),
        Kind::Button => ("Button", None),
        Kind::Field => ("TextField", None),
        Kind::Secure => ("TextField", Some("AXSecureTextField")),
        Kind::Switch => ("CheckBox", Some("AXSwitch")),
        Kind::List => ("Group", None),
    };
    let mut json = recorded.map_or_else(|| node(kind, name, view.rect), Json::from);
    if !is_recorded {
        (json["subrole"], json["AXUniqueId"]) = (
            subrole.into(),
            Some(&*own.id).filter(|id| !id.is_empty()).into(),
        );
    }
    if own.is_changed || !is_recorded {
        json["AXValue"] = match own.kind {
            Kind::Field | Kind::Secure => own.shown_text().into(),
            Kind::Switch => u8::from(own.on).to_string().into(),
            Kind::Row => "".into(),
            _ => Json::Null,
        };
    }
    json["children"] = if is_recorded || view.kind == Kind::List {
        children
    } else {
        Vec::new()
    }
    .into();
    vec![json]
}
