//! The commands on an Android device. Most report a failure in their output, and exit with 0.

use serde_json::json;

use super::view::{self, Dialect, Kind, SCREEN, View};
use super::{BadDump, KEYBOARD_TOP, Phone};
use crate::desktop::Rect;
use crate::{Invocation, Machine};

pub const COMMANDS: [&str; 8] = [
    "am",
    "cmd",
    "dumpsys",
    "getprop",
    "input",
    "screencap",
    "settings",
    "uiautomator",
];

#[rustfmt::skip]
const KEYS: [(&str, &str); 15] = [
    ("3", "home"), ("4", "back"), ("19", "up"), ("20", "down"), ("21", "left"), ("22", "right"), ("61", "tab"),
    ("62", "space"), ("66", "return"), ("67", "delete"), ("92", "pageup"), ("93", "pagedown"), ("111", "escape"),
    ("112", "forwarddelete"), ("123", "end"),
];

pub fn run(invocation: &mut Invocation, machine: &Machine) -> u8 {
    let name = invocation
        .program
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .to_owned();
    let args = invocation.args.clone();
    let words = Vec::from_iter([&name].into_iter().chain(&args).map(String::as_str));
    let phone = &mut *machine.phone();
    let numbers =
        |words: &[&str]| Vec::from_iter(words.iter().map_while(|word| word.parse::<f64>().ok()));
    let printed = match words[..] {
        ["uiautomator", "dump", file] => return dump(invocation, phone, file),
        ["screencap", "-p"] => {
            invocation.stdout(
                [
                    &b"[Warning] Multiple displays were found\n"[..],
                    &phone.png(),
                ]
                .concat(),
            );
            return 0;
        }
        ["input", "text", text, ..] if !text.is_ascii() => {
            invocation.stderr(
                "Exception occurred while executing 'text':\njava.lang.NullPointerException\n",
            );
            return 255;
        }
        ["input", kind, ref rest @ ..] => {
            match (kind, rest, &numbers(rest)[..]) {
                ("text", [text, ..], _) => phone.type_text(&text.replace("%s", " ")),
                ("tap", _, &[x, y]) => phone.tap((x, y), true),
                ("swipe", _, &[x1, y1, x2, y2, ref ms @ ..]) => {
                    phone.swipe((x1, y1), (x2, y2), ms.first().unwrap_or(&300.0) / 1000.0)
                }
                ("keyevent", codes, _) => {
                    let known = codes
                        .iter()
                        .filter_map(|code| KEYS.iter().find(|(own, _)| own == code));
                    known.for_each(|(_, key)| phone.press(key));
                }
                _ => return invocation.not_modelled(&words.join(" ")),
            }
            String::new()
        }
        ["getprop", "sys.boot_completed"] => "1\n".into(),
        ["getprop", "ro.build.version.release"] => "15\n".into(),
        ["dumpsys", "input_method"] => {
            let (is_up, field) = (phone.is_keyboard_up, phone.field());
            let id = field
                .map(|field| field.id.rsplit('/').next().unwrap_or_default())
                .filter(|id| !id.is_empty());
            let served = id.map_or("DecorView@1a2b".into(), |id| format!("android.widget.EditText{{1a2b VFED..CL. .F...... 0,0-400,50 #7f01 app:id/{id}}}"));
            format!("  mShowRequested={is_up} mInputShown={is_up}\n  mServedView={served}\n")
        }
        ["dumpsys", "window", ..] => {
            let (is_up, app) = (phone.is_keyboard_up, phone.app());
            format!(
                "  InsetsSource id=3 type=ime frame=[0,{KEYBOARD_TOP}][400,800] visibleFrame=[0,0][0,0] visible={is_up}\n  \
                 mCurrentFocus=Window{{1a2b u0 {app}/{app}.Main}}\n"
            )
        }
        ["settings", "get", "global", key] => format!(
            "{}\n",
            phone.settings.get(key).map_or("null", String::as_str)
        ),
        ["settings", "put", "global", key, value] => {
            phone.settings.insert(key.into(), value.into());
            String::new()
        }
        ["settings", "delete", "global", key] => format!(
            "Deleted {} rows\n",
            phone.settings.remove(key).iter().count()
        ),
        ["cmd", "package", "query-activities", "--brief", ..] => {
            let apps = std::collections::BTreeSet::from_iter(
                phone.screens.values().map(|screen| &screen.app),
            );
            apps.iter()
                .map(|app| {
                    format!("  Activity #0:\n    priority=0 isDefault=false\n    {app}/.Main\n")
                })
                .collect()
        }
        ["cmd", "package", "resolve-activity", "--brief", .., app] => match phone.screen_of(app) {
            Some(_) => format!("priority=0 isDefault=false\n{app}/.Main\n"),
            None => "No activity found\n".into(),
        },
        ["am", "start", "-W", "-n", activity] => {
            match phone.launch(activity.trim_end_matches("/.Main")) {
                true => "Status: ok\n".into(),
                false => format!("Error: Activity class {{{activity}}} does not exist.\n"),
            }
        }
        [
            "am",
            "start",
            "-W",
            "-a",
            "android.intent.action.VIEW",
            "-d",
            url,
            ..,
        ] if url.starts_with("http") => {
            phone.open(url);
            "Status: ok\n".into()
        }
        ["am", "start", "-W", "-a", ..] => {
            "Error: Activity not started, unable to resolve Intent\n".into()
        }
        ["am", "force-stop", app] => {
            phone.quit(app);
            String::new()
        }
        _ => return invocation.not_modelled(&words.join(" ")),
    };
    invocation.stdout(printed);
    0
}

fn dump(invocation: &mut Invocation, phone: &mut Phone, file: &str) -> u8 {
    const START: &str =
        "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"0\">";
    let document = match phone.dump() {
        Ok(screen) => format!(
            "{START}{}</hierarchy>",
            node(&screen, &screen, SCREEN, phone.has_hints)
        ),
        Err(BadDump::CutShort) => format!("{START}<node index=\"0\" text=\"\"><node"),
        Err(bad) => {
            let (message, status) = match bad {
                BadDump::NeverIdle => ("ERROR: could not get idle state.", 0),
                BadDump::Killed => ("Killed", 137),
                _ => (
                    "ERROR: null root node returned by UiTestAutomationBridge.",
                    0,
                ),
            };
            invocation.stderr(format!("{message}\n"));
            return status;
        }
    };
    // A file that cannot be written is only logged.
    match file {
        "/dev/tty" if phone.has_tty => invocation.stdout(document),
        "/dev/tty" => {}
        file if invocation.cwd.join(file).starts_with(&invocation.cwd) => {
            drop(std::fs::write(invocation.cwd.join(file), document))
        }
        _ => {}
    }
    invocation.stdout(format!("UI hierchary dumped to: {file}\n"));
    0
}

/// What is off screen is left out, and the rest is cut to the list that it is in.
fn node(view: &View, screen: &View, clip: Rect, has_hints: bool) -> String {
    let (top, bottom) = (
        view.rect.y.max(clip.y),
        view.rect.bottom().min(clip.bottom()),
    );
    let recorded = view.recorded_by(Dialect::Uiautomator);
    let is_recorded = recorded.is_some();
    let mut attributes = recorded.unwrap_or_else(|| {
        let class = match view.kind {
            Kind::Group | Kind::Alert | Kind::Row => "android.widget.LinearLayout",
            Kind::Text => "android.widget.TextView",
            Kind::Button => "android.widget.Button",
            Kind::Field | Kind::Secure => "android.widget.EditText",
            Kind::Switch => "android.widget.Switch",
            Kind::List => "androidx.recyclerview.widget.RecyclerView",
        };
        let is_bare_switch = view.kind == Kind::Switch && view.label.is_empty();
        view::object(json!({
            "text": if is_bare_switch { "OFF" } else { &view.label },
            "resource-id": if view.id.is_empty() { String::new() } else { format!("{}:id/{}", screen.app, view.id) },
            "class": class, "package": screen.app, "content-desc": "",
            "checkable": view.kind == Kind::Switch, "checked": false,
            "clickable": view.takes_taps() && !is_bare_switch, "enabled": true, "focused": false,
            "scrollable": view.kind == Kind::List, "password": view.kind == Kind::Secure, "selected": false,
            "bounds": format!("[{},{top}][{},{bottom}]", view.rect.x, view.rect.right()),
            "hint": has_hints.then_some(&view.hint),
        }))
    });
    if view.is_field() {
        attributes.insert("focused".into(), view.focused.into());
    }
    if view.is_changed || !is_recorded {
        attributes.insert("checked".into(), view.on.into());
        attributes.extend(
            view.is_field()
                .then(|| ("text".into(), view.shown_text().into())),
        );
    }
    let clip = if view.kind == Kind::List {
        view.rect
    } else {
        clip
    };
    let shown = view
        .children
        .iter()
        .filter(|child| is_recorded || view::shows(clip, child.rect));
    view::xml(
        "node",
        &attributes,
        &String::from_iter(shown.map(|child| node(child, screen, clip, has_hints))),
    )
}
