//! What stays in Hammerspoon between calls: the modules, handles and observers.

use super::requests::*;
use crate::harness::*;

fn handle_of(tree: &Json, title: &str) -> Json {
    let node = nodes(tree).iter().find(|node| node["title"] == title);
    json!({"epoch": tree["epoch"], "id": node.unwrap()["handle"]})
}

fn flip(mac: &Mac) {
    let ops = json!([locate("AXCheckBox", "Wi-Fi"), press()]);
    assert_eq!(mac.answer(ops), "done");
}

fn mac_with_switch() -> Mac {
    mac_with([element("AXCheckBox", "Wi-Fi", BOX).with("AXValue", 0)])
}

#[test]
fn a_reload_costs_one_more_process_and_the_press_goes_out_once() {
    let mac = mac_with_button();
    mac.answer(json!([{"op": "hello"}]));
    mac.answer(json!([{"op": "hello"}]));
    assert_eq!(mac.spawns(), 2);
    mac.sim.reload_hammerspoon();
    assert_eq!(mac.answer(press_save()), "done");
    assert_eq!(mac.spawns(), 4);
    assert_eq!(mac.journal(), ["action AXPress Save"]);
}

#[test]
fn the_users_globals_and_console_stay_untouched() {
    let mac = mac_with_button();
    let globals = || {
        let list = "local names = {} for name in pairs(_G) do names[#names + 1] = name end \
                    table.sort(names) return table.concat(names, ' ')";
        let mut hs = mac.sim.command("hs");
        Run::of(hs.args(["-q", "-a", "-c", list]))
    };
    let before = (globals().text().to_owned(), mac.sim.hammerspoon_console());
    tree(&mac, json!({"handles": true, "observe": true}));
    mac.answer(press_save());
    let absent = json!([{"op": "windows"}, {"op": "quit", "pid": 1234}]);
    assert_eq!(mac.refusal(absent), "not_found");
    assert_eq!(globals().text(), before.0);
    assert_eq!(mac.sim.hammerspoon_console(), before.1);
}

#[test]
fn a_handle_follows_its_element_and_ends_with_a_reload() {
    let mac = mac_with(["Open", "Save"].map(|title| element("AXButton", title, BOX)));
    let first = tree(&mac, json!({"handles": true}));
    mac.apply(json!({"remove": {"label": "Open"}}));
    let second = tree(&mac, json!({"handles": true, "role": "AXButton"}));
    assert_eq!(handle_of(&first, "Save"), handle_of(&second, "Save"));

    // The path now leads to Save, which must not stand in for the button that is gone.
    let mut ops = press_save();
    ops[0]["guard"]["handle"] = handle_of(&first, "Open");
    assert_eq!(mac.refusal(ops.clone()), "stale");

    mac.sim.reload_hammerspoon();
    assert_ne!(
        tree(&mac, json!({"handles": true}))["epoch"],
        first["epoch"]
    );
    assert_eq!(mac.answer(ops), "done");
    assert_eq!(mac.journal(), ["action AXPress Save"]);
}

#[test]
fn the_change_count_moves_with_the_app_and_costs_no_ax_call() {
    let mac = mac_with_switch();
    let changes = json!({"op": "changes", "pid": EDITOR});
    let count = || mac.answer(changes.clone());
    let start = tree(&mac, json!({"observe": true}))["change_count"].take();
    assert_eq!(mac.ax_calls_of(count), (start.clone(), 0));
    flip(&mac);
    assert!(count().as_i64() > start.as_i64());
    mac.sim.reload_hammerspoon();
    assert_eq!(mac.refusal(changes), "not_found");
}

#[test]
fn a_watch_outlives_a_collection_and_keeps_its_newest_events() {
    let mac = mac_with_switch();
    let start = json!({"op": "watch_start", "watch_id": "w", "pid": EDITOR, "events": ["AXValueChanged"], "max_buffer": 2});
    assert_eq!(mac.answer(json!([start])), "done");
    let mut hs = mac.sim.command("hs");
    let collect = hs.args(["-q", "-a", "-c", "collectgarbage() collectgarbage()"]);
    Run::of(collect).text();
    (0..5).for_each(|_| flip(&mac));
    let poll = json!([{"op": "watch_poll", "watch_id": "w", "limit": 1, "drain": true}]);
    let polled = mac.answer(poll);
    assert_eq!(polled["dropped"], 3);
    assert_eq!(polled["events"][0]["role"], "AXCheckBox");
    let stop = json!([{"op": "watch_stop", "watch_id": "w"}]);
    assert_eq!(mac.answer(stop), 1);
}
