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
    json!({"locked": machine.locked, "display_asleep": machine.display_asleep, "secure_input": machine.secure_input})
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
    let apps = desktop.running_apps();
    let front = desktop.frontmost_app();
    let describe = |app| {
        let mut described = json!(app);
        described["frontmost"] = (Some(app) == front).into();
        described
    };
    apps.into_iter().map(describe).collect()
}

pub fn clipboard(desktop: &Desktop) -> Value {
    let encoded = |item: &ClipboardItem| -> Value {
        item.iter()
            .map(|(kind, data)| json!([kind, BASE64_STANDARD.encode(data)]))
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
