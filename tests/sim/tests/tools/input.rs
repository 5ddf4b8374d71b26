//! Quartz events and text input sources, through the bridge.

use macos_agent_sim::desktop::{Button, Modifiers};
use serde_json::json;

use crate::mac::Mac;

pub const GERMAN: &str = "com.apple.keylayout.German";

const TYPE_UNICODE: &str = "function type(length, units) {
    const event = $.CGEventCreateKeyboardEvent($(), 0, true);
    $.CGEventKeyboardSetUnicodeString(event, length, units);
    post(event);
}
const utf16 = (text) => $(text).dataUsingEncoding(0x94000100).bytes;";

#[test]
fn mouse_events_click_with_their_button_and_count() {
    let mac = Mac::new();
    mac.script(
        "for (const [type, button, count] of [[1, 0, 1], [2, 0, 1], [25, 2, 2], [26, 2, 2]]) {
            const event = $.CGEventCreateMouseEvent($(), type, $.CGPointMake(125, 185), button);
            $.CGEventSetIntegerValueField(event, 1, count);
            post(event);
        }",
    )
    .ok();
    let clicks: Vec<_> = mac
        .events_of("click")
        .iter()
        .map(|click| (click.button, click.count))
        .collect();
    assert_eq!(
        clicks,
        [
            (Some(Button::Left), Some(1)),
            (Some(Button::Middle), Some(2))
        ]
    );
    assert!(mac.is_checked());
}

#[test]
fn a_posted_button_is_down_for_the_session_and_perhaps_for_the_hardware() {
    let script = "post($.CGEventCreateMouseEvent($(), 1, $.CGPointMake(400, 350), 0));
        [$.CGEventSourceButtonState(0, 0), $.CGEventSourceButtonState(0, 1), $.CGEventSourceButtonState(1, 0)]";
    for seen in [false, true] {
        let mac = Mac::with(json!({"osascript": {"hid_state_has_posted_buttons": seen}}));
        assert_eq!(mac.eval(script), json!([true, false, seen]));
    }
}

#[test]
fn events_vanish_in_silence_without_the_grant() {
    let mac = Mac::new();
    mac.change(|machine| machine.host.accessibility = false);
    mac.script("post($.CGEventCreateKeyboardEvent($(), 0, true))")
        .ok();
    assert_eq!(mac.events(), []);
}

#[test]
fn only_the_fixed_argument_scroll_call_is_dependable() {
    let distances = |mac: Mac| {
        mac.script(
            "post($.CGEventCreateMouseEvent($(), 5, $.CGPointMake(150, 150), 0));
            post($.CGEventCreateScrollWheelEvent2($(), 0, 2, -30, 0, 0));
            post($.CGEventCreateScrollWheelEvent($(), 0, 1, -30));",
        )
        .ok();
        mac.events_of("scroll")
            .iter()
            .filter_map(|scroll| scroll.dy)
            .sum::<f64>()
    };
    assert_eq!(distances(Mac::new()), -30.0);
    assert_eq!(
        distances(Mac::with(
            json!({"osascript": {"variadic_scroll_works": true}})
        )),
        -60.0
    );
}

#[test]
fn a_key_without_flags_inherits_those_left_held() {
    let mac = Mac::new();
    mac.script(
        "const chord = $.CGEventCreateKeyboardEvent($(), 5, true);
        $.CGEventSetFlags(chord, 1 << 20);
        post(chord);
        post($.CGEventCreateKeyboardEvent($(), 40, true));",
    )
    .ok();
    assert_eq!(mac.chords(), ["cmd+g", "cmd+k"]);
    assert_eq!(mac.desktop().held_modifiers(), Modifiers::COMMAND);
}

#[test]
fn unicode_text_needs_the_rebinding() {
    let mac = Mac::new();
    let unbound = format!("{TYPE_UNICODE} type(1, 'é'); thrown(() => type(1, utf16('é')))");
    assert_eq!(mac.eval(&unbound), "Ref has incompatible type");
    assert_eq!(mac.typed(), "a");
    mac.script(&format!(
        "ObjC.bindFunction('CGEventKeyboardSetUnicodeString', ['void', ['void *', 'unsigned long', 'void *']]);
        {TYPE_UNICODE} type(3, utf16('é😀')); type(25, utf16('x'.repeat(25)));"
    ))
    .ok();
    assert_eq!(mac.typed(), format!("aé😀{}", "x".repeat(20)));

    let mac = Mac::with(json!({"osascript": {"unbound_unicode_types_garbage": true}}));
    mac.eval(&unbound);
    assert_eq!(mac.typed(), "渰");
}

#[test]
fn key_codes_are_positions_in_the_current_layout() {
    let mac = Mac::new();
    assert!(mac.desktop().select_input_source(GERMAN));
    let script = "ObjC.import('Carbon');
        ObjC.bindFunction('UCKeyTranslate', ['int', ['void *', 'short', 'short', 'int', 'int', 'int', 'void *', 'long', 'void *', 'void *']]);
        const layout = $.TISGetInputSourceProperty($.TISCopyCurrentKeyboardLayoutInputSource(), $.kTISPropertyUnicodeKeyLayoutData);
        const [dead, length, text] = [4, 8, 2].map((size) => $.NSMutableData.dataWithLength(size));
        $.UCKeyTranslate(ObjC.castRefToObject(layout).bytes, 6, 0, 2, $.LMGetKbdType(), 1, dead.mutableBytes, 1, length.mutableBytes, text.mutableBytes);
        const event = $.CGEventCreateKeyboardEvent($(), 6, true);
        post(event);
        [$.NSString.alloc.initWithDataEncoding(text, 0x94000100).js, $.NSEvent.eventWithCGEvent(event).characters.js]";
    assert_eq!(mac.eval(script), json!(["Y", "y"]));
    assert_eq!(mac.typed(), "y");
}

#[test]
fn input_sources_are_listed_and_selected_without_a_grant() {
    let mac = Mac::new();
    mac.change(|machine| machine.host.accessibility = false);
    let list = |id: &str| {
        format!(
            "ObjC.import('Carbon');
            const list = ObjC.castRefToObject($.TISCreateInputSourceList($({{TISPropertyInputSourceID: '{id}'}}), false));"
        )
    };
    let select = "$.TISSelectInputSource(list.objectAtIndex(0));
        ObjC.castRefToObject($.TISGetInputSourceProperty($.TISCopyCurrentKeyboardInputSource(), $.kTISPropertyInputSourceID)).js";
    assert_eq!(mac.eval(&(list(GERMAN) + select)), GERMAN);
    assert_eq!(mac.desktop().current_input_source().id, GERMAN);

    let unknown = list("none") + "list.isNil()";
    assert!(
        mac.script(&unknown)
            .stderr
            .contains("Ref has incompatible type")
    );
    mac.set_options(|options| options.osascript.null_cast_throws = false);
    assert_eq!(mac.eval(&unknown), true);
    assert_eq!(
        Mac::with(json!({"osascript": {"empty_source_list": true}})).eval(&unknown),
        false
    );
}
