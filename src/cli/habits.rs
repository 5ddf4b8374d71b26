//! What agents type out of habit from other tools, and the command line that does it here.

use clap::Command;

use super::short_forms::Line;
use crate::commands::flags::values::SECRET_FLAGS;
use crate::text;
use crate::tree::reference::Ref;

/// Ours, with any flags that it then needs, and theirs. Longer ones of theirs are tried first.
#[rustfmt::skip]
const COMMANDS: &[(&str, &str)] = &[
    ("snapshot", "see, tree, inspect, look, dump, ui, describe, state, elements, observe, list elements, get tree, inspect-ui, get title"),
    ("snapshot --diff", "diff, changes"),
    ("snapshot --surface dock", "dock, dock list"),
    ("snapshot --surface sheet", "dialog list, list-surfaces"),
    ("find", "search, query, locate, grep, find text, find label, find role, find placeholder, find testid, find-element"),
    ("click", "tap, toggle, focus, push, invoke, expand, collapse, left-click, click-element, dialog click, perform-action, submit"),
    ("click --count 2", "dblclick, doubleclick, double-tap"),
    ("click --count 3", "triple-click"),
    ("right-click", "rightclick, context-menu, context-click, secondary-click"),
    ("hover", "move, mouse-over, scrollintoview, scroll-into-view, scroll-to, highlight"),
    ("drag", "drag-and-drop, dragdrop, swipe"),
    ("fill", "set-text, set-value, setvalue, enter, write, input-text, fill-form, dialog input"),
    ("fill --text=", "clear"),
    ("type", "type-text, insert, insert-text, keyboard type, keyboard inserttext, paste, append"),
    ("press", "key, keys, hotkey, shortcut, keypress, press-key, send-keys, keystroke, keyboard press"),
    ("press cmd+c", "copy"),
    ("press cmd+[", "back, go-back, navigate-back"),
    ("press cmd+]", "forward, go-forward"),
    ("press cmd+r", "reload, refresh"),
    ("select", "choose, pick, select-option"),
    ("read", "get, text, value, cat, extract, get text, get value, get html, get-text, get-value"),
    ("expect", "assert, verify, exists, is, is visible, get count"),
    ("expect --on", "is checked"),
    ("expect --enabled", "is enabled"),
    ("wait", "sleep, pause, delay, wait-for, waitfor"),
    ("screenshot", "capture, image, shot, snap, take-screenshot"),
    ("open", "goto, go, navigate, visit, open-url"),
    ("apps list", "apps, app, app list, list, list apps, list-apps, ps, applications"),
    ("apps launch", "launch, start, app launch, app open, open-app, launch-app, apps open"),
    ("apps quit", "quit, kill, app quit, close-app, quit-app, apps close"),
    ("windows list", "windows, window list, list windows, list-windows, tabs, tab, tab list"),
    ("window activate", "activate, switch, raise, window focus, focus-window, app switch, app focus, app activate, apps activate"),
    ("window close", "close, close-window"),
    ("window maximize", "maximize, zoom, window zoom, window maximise"),
    ("window minimize", "minimize, window minimise"),
    ("window resize", "resize, resize-window"),
    ("window move", "move-window"),
    ("displays list", "displays, screens, list screens, list-displays, display list"),
    ("menu list", "menu, menus, menubar, menubar list, list menubar, menu list-all"),
    ("menu click", "menu select, menu choose, menubar click, click-menu"),
    ("dialog accept", "accept, handle-dialog, dialog ok, alert accept"),
    ("dialog dismiss", "dismiss, dialog cancel, dialog close, alert dismiss"),
    ("dialog file", "upload, file-upload, save, dialog save, dialog open"),
    ("clipboard get", "clipboard, clipboard read, clipboard paste, clipboard-get, get-clipboard"),
    ("clipboard set", "clipboard write, clipboard copy, clipboard-set, set-clipboard"),
    ("notifications list", "notifications, list-notifications"),
    ("notifications dismiss", "dismiss-notification"),
    ("preflight", "doctor, status, permissions, permissions status, permissions check, list permissions, health, install"),
    ("scenario run", "run, batch, script"),
    ("skill", "learn, guide, skills, docs, tools"),
    ("--version", "version"),
];

/// Ours, and theirs. `WHAT` stands for a positional, and nothing for a flag that is not needed.
#[rustfmt::skip]
const FLAGS: &[(&str, &str)] = &[
    ("WHAT", "--on --id --name --label --title --selector --element --target --query --from --direction --key --keys --url --path --text --app --duration"),
    ("--app", "--application --app-name -a"),
    ("--window-title-contains", "--window --window-title"),
    ("--path", "--output --out -o --filename --file"),
    ("--text", "--value --content"),
    ("--option", "--value --values --text"),
    ("--value", "--text"),
    ("--pages", "--amount"),
    ("--mods", "--modifiers"),
    ("--timeout", "--wait-for --time"),
    ("--depth", "--max-depth"),
    ("--at", "--coords --xy"),
];

#[rustfmt::skip]
const SWITCHES: &[(&str, &str)] = &[
    ("--json", "--json-output"),
    ("--submit", "--enter --return --press-enter"),
    ("--interactive", "--interactive-only"),
    ("--count=2", "--double"),
    ("--on", "--checked"),
    ("", "--compact --full --full-page --annotate --force --clear --visible --verbose --smooth --slowly --include-bounds"),
];

fn ours<'t>(table: &'t [(&'t str, &str)], theirs: &'t str) -> impl Iterator<Item = &'t str> {
    table
        .iter()
        .filter(move |(_, all)| all.split(' ').any(|one| one == theirs))
        .map(|(ours, _)| *ours)
}

fn add_written(line: &mut Line, flag: &str) {
    let (name, value) = flag
        .split_once('=')
        .map_or((flag, None), |(name, value)| (name, Some(value)));
    line.add(name, value);
}

fn rename_command(line: &mut Line, tree: &Command) {
    if let Some(first) = line.words.first_mut() {
        *first = first
            .to_lowercase()
            .replace('_', "-")
            .trim_start_matches("browser-")
            .into();
    }
    let known = line.depth(tree);
    let mut all = Vec::from_iter(
        COMMANDS
            .iter()
            .flat_map(|(ours, theirs)| theirs.split(", ").map(move |one| (one, *ours))),
    );
    all.retain(|(theirs, _)| theirs.split(' ').count() >= known);
    all.sort_by_key(|(theirs, _)| std::cmp::Reverse(theirs.len()));
    for (theirs, ours) in all {
        let (words, flag) = ours
            .split_once("--")
            .map_or((ours, None), |(words, flag)| (words, Some(flag)));
        if line.rename(theirs, words) {
            flag.inspect(|flag| add_written(line, &format!("--{}", flag.replace(' ', "="))));
            break;
        }
    }
    if line.has("--right") && line.rename("click", "right-click") {
        line.take("--right");
    }
}

fn rename_flags(line: &mut Line, tree: &Command) {
    let expanded = line.clone().expanded(tree);
    let mut words = expanded.words[..expanded.depth(tree)].iter();
    let command = words
        .try_fold(tree, |above, word| above.find_subcommand(word))
        .unwrap_or(tree);
    let offers = |flag: &str| {
        let name = flag.split('=').next().unwrap_or_default();
        let is_it = |arg: &clap::Arg| {
            arg.get_long()
                .is_some_and(|long| name == format!("--{long}"))
                || arg.get_short().is_some_and(|c| name == format!("-{c}"))
        };
        ["--json", "--ref"].contains(&name) || command.get_arguments().any(is_it)
    };
    for (name, value) in std::mem::take(&mut line.flags) {
        let renamed = ours(FLAGS, &name)
            .chain(ours(SWITCHES, &name))
            .find(|flag| offers(flag));
        match (renamed, value) {
            (_, value) if offers(&name) => line.flags.push((name, value)),
            (Some(flag), Some(value)) => line.add(flag, Some(&value)),
            (Some(flag), None) => add_written(line, flag),
            (None, Some(value)) if ours(FLAGS, &name).any(|flag| flag == "WHAT") => {
                line.words.insert(line.depth(tree), value)
            }
            (None, None) if ours(SWITCHES, &name).any(str::is_empty) => {}
            (None, value) => line.flags.push((name, value)),
        }
    }
}

/// Values as others write them: `e5`, `cmd,c`, a text to wait for, pixels to scroll.
fn respell(line: &mut Line) {
    let is_text = |at: usize| {
        at > 0
            && at + 1 == line.words.len()
            && (line.words[0] == "type" || at > 1)
            && line.words[0] != "drag"
    };
    let refs = Vec::from_iter(
        line.words
            .iter()
            .enumerate()
            .map(|(at, word)| Ref::without_its_sign(word).filter(|_| !is_text(at))),
    );
    for (word, reference) in line.words.iter_mut().zip(refs) {
        reference.inspect(|reference| *word = reference.to_string());
    }
    let words = line.words.clone();
    match &Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["press", keys @ ..]
            if keys.len() > 1
                || keys
                    .iter()
                    .any(|key| key.len() > 1 && key.contains([',', '-'])) =>
        {
            line.words = vec!["press".into(), keys.join("+").replace([',', '-'], "+")];
        }
        ["wait", text] if !text.starts_with('@') && text.parse::<f64>().is_err() => {
            line.words.pop();
            line.add("--text", Some(text));
        }
        ["scroll", _, amount] if amount.parse::<u32>().is_ok() => drop(line.words.pop()),
        ["scroll", what, direction] => {
            line.words = vec!["scroll".into(), (*direction).into()];
            line.add("--in", Some(what));
        }
        ["snapshot", app] if !line.has("--app") => {
            line.words.pop();
            line.add(
                if app.starts_with('@') {
                    "--scope"
                } else {
                    "--app"
                },
                Some(app),
            );
        }
        ["menu", "list", path @ ..] | ["menu", "click", path @ ..] if path.len() > 1 => {
            line.words.splice(2.., [path.join(" > ")]);
        }
        _ => {}
    }
}

/// The command line that does here what `args` would do elsewhere, if there is one.
pub fn meant(tree: &Command, args: &[String]) -> Option<String> {
    let mut line = Line::new(tree, args, |flag| ours(FLAGS, flag).next().is_some());
    let is_path = line.words.len() > 1
        && line.words[0] == "menu"
        && line.depth(tree) == 1
        && line.words[1..].join(" ").contains('>');
    if !(is_path && line.rename("menu", "menu click")) {
        rename_command(&mut line, tree);
    }
    rename_flags(&mut line, tree);
    respell(&mut line);
    let mut line = line.expanded(tree);
    let runs = |line: &Line| {
        super::parse_as_it_is(
            ["macos-agent".into()]
                .into_iter()
                .chain(line.args(tree))
                .map(Into::into)
                .collect(),
        )
        .is_ok()
    };
    if !runs(&line) {
        return None;
    }
    let may_be_secret = line.words.first().is_some_and(|first| first != "wait");
    for (name, value) in &mut line.flags {
        if may_be_secret
            && SECRET_FLAGS.contains(&name.as_str())
            && value.as_ref().is_some_and(|text| !text.is_empty())
        {
            *value = Some(TEXT.into());
        }
    }
    let quoted = |arg: String| {
        if arg == TEXT {
            format!("\"{TEXT}\"")
        } else {
            text::shell_word(&arg)
        }
    };
    Some(format!(
        "macos-agent {}",
        Vec::from_iter(line.args(tree).into_iter().map(quoted)).join(" ")
    ))
}

/// Stands for a text that could be a password.
const TEXT: &str = "$TEXT";
