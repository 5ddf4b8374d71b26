//! Posted events, the key map and the clipboard.

use crate::mac::Mac;

#[test]
fn key_names_and_codes_are_hammerspoons() {
    let mac = Mac::new();
    mac.lua("hs.eventtap.keyStroke({}, 4, 0) hs.eventtap.keyStroke({ 'hyper' }, '4', 0)");
    assert_eq!(mac.typed(), "h4");
    mac.lua("hs.eventtap.keyStroke('Command-shift', 'g', 0)");
    assert_eq!(mac.chords().last().unwrap(), "cmd+shift+g");
    mac.raises(&[("hs.eventtap.keyStroke({}, 'enter')", "Invalid key: enter")]);
}

#[test]
fn a_stroke_is_held_for_200_ms() {
    let code = "local start = hs.timer.absoluteTime() hs.eventtap.keyStroke({}, 'a') \
        return hs.timer.absoluteTime() - start >= 2e8";
    Mac::new().gives(&[(code, "true")]);
}

#[test]
fn key_strokes_split_an_emoji_and_a_unicode_string_does_not() {
    let mac = Mac::new();
    mac.lua("hs.eventtap.keyStrokes('é😀')");
    mac.lua("hs.eventtap.event.newKeyEvent({ 'cmd' }, 0, true):setUnicodeString('😀'):post()");
    assert_eq!(mac.typed(), "é\u{FFFD}\u{FFFD}😀");
}

#[test]
fn posting_without_the_grant_looks_like_success() {
    let mac = Mac::new();
    mac.change(|machine| machine.hammerspoon.accessibility = false);
    mac.gives(&[(
        "type(hs.eventtap.event.newKeyEvent({}, 'a', true):post())",
        "userdata",
    )]);
    assert!(mac.events().is_empty());
}

#[test]
fn a_double_click_needs_its_click_state() {
    let mac = Mac::new();
    mac.lua("at = { x = 130, y = 230 } hs.eventtap.leftClick(at, 0) hs.eventtap.leftClick(at, 0)");
    let counts = || {
        Vec::from_iter(
            mac.events_of("click")
                .iter()
                .filter_map(|event| event.count),
        )
    };
    assert_eq!(counts(), [1, 1]);
    mac.lua(
        "local event = hs.eventtap.event
        for _, name in ipairs({ 'leftMouseDown', 'leftMouseUp' }) do
          event.newMouseEvent(event.types[name], at):setProperty(event.properties.mouseEventClickState, 2):post()
        end",
    );
    assert_eq!(counts().last(), Some(&2));
    mac.gives(&[
        ("hs.mouse.absolutePosition().x, hs.eventtap.event.newMouseEvent(10, at)", "130.0\tnil"),
        ("hs.eventtap.event.newMouseEvent(3, at):post() return hs.eventtap.checkMouseButtons().right", "true"),
    ]);
}

#[test]
fn scrolling_is_horizontal_first_and_drops_fractions() {
    let mac = Mac::new();
    mac.lua("hs.mouse.absolutePosition({ x = 130, y = 230 }) hs.eventtap.scrollWheel({ 3, 2.5 }, {}, 'pixel')");
    let scroll = &mac.events_of("scroll")[0];
    assert_eq!(
        (scroll.dx.map(f64::abs), scroll.dy.map(f64::abs)),
        (Some(3.0), Some(0.0))
    );
    mac.raises(&[(
        "hs.eventtap.event.newScrollEvent({ 0, 1 })",
        "table expected",
    )]);
}

#[test]
fn the_key_map_is_stale_until_the_chunk_returns() {
    let mac = Mac::new();
    mac.gives(&[
        ("hs.keycodes.currentSourceID('German')", "false"),
        ("hs.keycodes.currentSourceID('com.apple.keylayout.German'), hs.keycodes.map.z", "true\t6"),
        ("hs.keycodes.map.z, hs.eventtap.event.newKeyEvent({ 'shift' }, 16, true):getCharacters()", "16\tZ"),
    ]);
}

#[test]
fn restoring_the_clipboard_keeps_only_its_first_item() {
    let mac = Mac::new();
    let item = |data: &[u8]| vec![("public.png".to_owned(), data.to_vec())];
    mac.desktop()
        .clipboard_mut()
        .replace(vec![item(b"\0\xff"), item(b"second")]);
    mac.gives(&[
        (
            "board = hs.pasteboard saved, count = board.readAllData(), board.changeCount()",
            "",
        ),
        ("#board.allContentTypes(), board.getContents()", "2\tnil"),
        (
            "board.setContents('text'), board.getContents(), board.changeCount() - count",
            "true\ttext\t1",
        ),
        ("board.writeAllData(saved)", "true"),
    ]);
    assert_eq!(mac.desktop().clipboard().items, [item(b"\0\xff")]);
}
