//! The desktop's state in the shapes that the bridge asks for.

use std::sync::LazyLock;
use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::desktop::{ClipboardItem, Desktop, Holder, InputSource, Layout, WindowInfo};

/// In seconds.
pub fn uptime() -> f64 {
    static BOOT: LazyLock<Instant> = LazyLock::new(Instant::now);
    3600.0 + BOOT.elapsed().as_secs_f64()
}

pub fn session(desktop: &Desktop) -> Value {
    let machine = desktop.machine();
    json!({"locked": machine.locked, "display_asleep": machine.display_asleep, "secure_input": machine.secure_input, "sandboxed": machine.sandboxed})
}

pub fn windows(desktop: &Desktop) -> Value {
    let describe = |WindowInfo {
                        id,
                        pid,
                        owner,
                        title,
                        frame,
                        layer,
                        alpha,
                        on_screen,
                    }| {
        json!({
            "id": id, "pid": pid, "owner": owner, "title": title,
            "frame": frame, "layer": layer, "alpha": alpha, "on_screen": on_screen,
        })
    };
    desktop
        .window_list(Holder::Host)
        .into_iter()
        .map(describe)
        .collect()
}

/// The running apps, each with `frontmost`.
pub fn apps(desktop: &Desktop) -> Value {
    let mut apps = desktop.running_apps();
    apps.retain(|_| !desktop.machine().sandboxed);
    let front = desktop.frontmost_app();
    let describe = |app| {
        let mut described = json!(app);
        described["frontmost"] = (Some(app) == front).into();
        described
    };
    apps.into_iter().map(describe).collect()
}

pub fn clipboard(desktop: &Desktop, without_data: &[String]) -> Value {
    let encoded = |item: &ClipboardItem| -> Value {
        item.iter()
            .map(|(kind, data)| {
                json!([
                    kind,
                    (!without_data.contains(kind)).then(|| BASE64_STANDARD.encode(data))
                ])
            })
            .collect()
    };
    let clipboard = desktop.clipboard();
    json!({"change_count": clipboard.change_count, "items": clipboard.items.iter().map(encoded).collect::<Value>()})
}

/// Returns the new change count.
pub fn clear_clipboard(desktop: &mut Desktop) -> i64 {
    desktop.clipboard_mut().replace(Vec::new());
    desktop.clipboard().change_count
}

/// The enabled sources, the current one, the layout beneath it, and the layout that gives Latin letters.
pub fn input_sources(desktop: &Desktop) -> Value {
    const ABC: InputSource = InputSource {
        id: "com.apple.keylayout.ABC",
        name: "ABC",
        layout: Layout::Abc,
        is_input_method: false,
    };
    let is_ascii_layout =
        |source: &InputSource| !source.is_input_method && source.layout.key_for('a').is_some();
    let describe = |source: InputSource| {
        json!({
            "id": source.id, "name": source.name, "layout": source.layout,
            "input_method": source.is_input_method, "ascii_capable": is_ascii_layout(&source),
        })
    };
    let (sources, current) = (desktop.input_sources(), desktop.current_input_source());
    let layouts = || {
        [current]
            .into_iter()
            .chain(sources.iter().copied())
            .filter(|source| !source.is_input_method)
    };
    json!({
        "current": describe(current),
        "layout": describe(layouts().find(|source| source.layout == current.layout).unwrap_or(ABC)),
        "ascii_layout": describe(layouts().find(is_ascii_layout).unwrap_or(ABC)),
        "sources": sources.iter().copied().map(describe).collect::<Value>(),
    })
}

/// The pids of the apps, of `launchd` and of the caller.
pub fn process_ids(desktop: &Desktop, own: i32) -> Value {
    let listed = apps(desktop);
    let pids = listed
        .as_array()
        .into_iter()
        .flatten()
        .map(|app| app["pid"].clone());
    pids.chain([1.into(), own.into()]).collect()
}

/// The lines of text in a picture, with their frames in fractions of it, or null if it cannot be read.
/// As Vision can, it runs the columns of a line together.
pub fn recognize(path: &str) -> Value {
    let mut tesseract = std::process::Command::new("tesseract");
    tesseract
        .args([path, "stdout", "--psm", "11", "tsv"])
        .env("OMP_THREAD_LIMIT", "1");
    let Some(output) = tesseract
        .output()
        .ok()
        .filter(|output| output.status.success())
    else {
        return Value::Null;
    };
    let (mut page, mut lines) = ([1.0; 2], Vec::<(Value, Vec<&str>)>::new());
    let table = String::from_utf8_lossy(&output.stdout);
    for row in table.lines() {
        let cells = Vec::from_iter(row.split('\t'));
        let [x, y, w, h] = [6, 7, 8, 9].map(|at| {
            cells
                .get(at)
                .and_then(|cell| cell.parse().ok())
                .unwrap_or(0.0)
        });
        match (cells[0], lines.last_mut()) {
            ("1", _) => page = [w, h],
            ("4", _) => lines.push((json!({"x": x / page[0], "y": y / page[1], "width": w / page[0], "height": h / page[1]}), Vec::new())),
            ("5", Some((_, words))) => words.extend(cells.get(11)),
            _ => {}
        }
    }
    lines
        .iter()
        .map(|(frame, words)| json!({"text": words.join(" "), "frame": frame}))
        .collect()
}
