//! What our Lua must not do to the Hammerspoon that it shares with its user.

use super::*;

fn lua(mac: &Mac, code: &str) -> String {
    let mut hs = mac.program("hs");
    let run = Run::of(hs.args(["-q", "-a", "-n", "-t", "60", "-c", code]));
    run.text().trim().into()
}

#[test]
fn the_first_request_does_not_stay_in_memory() {
    const SEARCH: &str = r#"
        local seen, wanted = {}, ("secret"):upper()
        local function holds(value)
          if type(value) == "string" then return value:find(wanted, 1, true) end
          if value == _G or seen[value or seen] then return false end
          seen[value or seen] = true
          if type(value) == "function" then
            if holds(debug.getinfo(value, "S").source) then return true end
            for at = 1, debug.getinfo(value, "u").nups do
              if holds((select(2, debug.getupvalue(value, at)))) then return true end
            end
          end
          for _, member in next, type(value) == "table" and value or {} do
            if holds(member) then return true end
          end
          return false
        end
        return holds(package.loaded["macos-agent"])"#;
    let mac = with_tools(Route::Hammerspoon, json!({}));
    mac.result("clipboard set --text SECRET");
    assert_eq!(lua(&mac, SEARCH), "false");
}

#[test]
fn a_paste_leaks_no_clipboard() {
    const MEGABYTE: usize = 1 << 20;
    let mac = with_tools(Route::Hammerspoon, json!({"without": ["osascript"]}));
    let mine = "é".repeat(MEGABYTE / 2);
    mac.apply(json!({"clipboard": mine}));
    let kilobytes = || {
        lua(
            &mac,
            "collectgarbage() return collectgarbage('count') // 1 | 0",
        )
        .parse::<usize>()
        .unwrap()
    };
    mac.result("snapshot");
    let before = kilobytes();
    mac.result("ax type --role AXTextField --text pasted --paste");
    assert!(kilobytes() < before + 1024);
    assert_eq!(mac.clipboard(), Some(mine));
}

#[test]
fn a_long_text_writes_no_more_to_the_logs_than_a_short_one() {
    let mac = with_tools(Route::Hammerspoon, json!({}));
    let writes = ["a", "a", "abcdefghijklmnop"].map(|text| {
        let before = mac.sim.hammerspoon_log_writes();
        mac.answer(wire::text(text));
        mac.sim.hammerspoon_log_writes() - before
    });
    assert_eq!(writes[1..], [1, 1]);
}

#[test]
fn a_hit_test_leaves_the_users_timeout_alone() {
    let mac = with_tools(
        Route::Hammerspoon,
        json!({"hs": {"config": "require('hs.window').timeout(0.05)"}}),
    );
    mac.result("hover Wrap");
    mac.apply(
        json!({"fault": {"target": {"app": "Editor"}, "name": "AXHidden", "blocks_ms": 100}}),
    );
    let read = "select(2, require('hs.axuielement').applicationElementForPID(100):attributeValue('AXHidden'))";
    assert_eq!(lua(&mac, read), "Messaging failed");
}

#[test]
fn a_key_that_hammerspoon_cannot_look_up_goes_to_the_other_script() {
    let mac = with_tools(
        Route::Hammerspoon,
        json!({"hs": {"characters_ignore_flags": true}}),
    );
    mac.result("press '?'");
    mac.result("input type --text A");
    assert_eq!(text_of(&mac, "Name"), "?A");
    mac.use_source("com.apple.keylayout.Russian");
    mac.result("press cmd+e");
    assert_eq!(drain(&mac), ["key cmd+e"]);
}
