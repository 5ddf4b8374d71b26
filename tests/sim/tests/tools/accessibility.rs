//! The accessibility C API, in the stock and the rebound dialect.

use macos_agent_sim::desktop::{Point, Value};
use serde_json::json;

use crate::mac::{EDITOR, Mac, app, node};

#[test]
fn a_value_needs_a_cast_and_a_name_needs_wrapping() {
    let script = "const out = Ref();
        [$.AXUIElementCopyAttributeValue(draft(), 'AXTitle', Ref()),
         $.AXUIElementCopyAttributeValue(draft(), $('AXTitle'), out),
         thrown(() => ObjC.unwrap(out[0])),
         thrown(() => read(out[0], 'AXRole')),
         ObjC.castRefToObject(out[0]).js]";
    let incompatible = "Ref has incompatible type";
    assert_eq!(
        Mac::new().eval(script),
        json!([-25201, 0, incompatible, incompatible, "Draft"])
    );
}

#[test]
fn without_the_grant_only_a_status_shows() {
    let mac = Mac::new();
    mac.change(|machine| machine.host.accessibility = false);
    assert_eq!(
        mac.eval("[$.AXIsProcessTrusted(), read(editor(), 'AXWindows')]"),
        json!([false, -25211])
    );
    assert!(mac.prompts().is_empty());
}

#[test]
fn the_rebound_dialect_takes_strings_and_refuses_stock_refs() {
    let script = "const stock = editor();
        ObjC.bindFunction('AXUIElementCreateApplication', ['id', ['unsigned int']]);
        ObjC.bindFunction('AXUIElementCopyAttributeValue', ['int', ['id', 'id', 'id *']]);
        const out = Ref();
        [$.AXUIElementCopyAttributeValue(editor(), 'AXRole', out), out[0].js,
         thrown(() => $.AXUIElementCopyAttributeValue(stock, 'AXRole', Ref()))]";
    assert_eq!(
        Mac::new().eval(script),
        json!([0, "AXApplication", "Ref has incompatible type"])
    );
}

#[test]
fn a_batch_is_one_call_with_placeholders_for_what_is_missing() {
    let mac = Mac::new();
    let script = "const slots = copy($.AXUIElementCopyMultipleAttributeValues, editor(), $(['AXRole', 'AXNothing']), 0).js;
        [slots[0].js, slots[1].isNil(), $.CFGetTypeID(slots[1]) === $.AXValueGetTypeID(),
         slots[1].description.js.includes('error:-25205')]";
    assert_eq!(
        mac.eval(script),
        json!(["AXApplication", false, true, true])
    );
    assert_eq!(
        (mac.counters().ax_calls, mac.counters().apple_events),
        (1, 0)
    );
}

#[test]
fn names_wrapped_one_by_one_blank_a_batch_unless_the_option_says_otherwise() {
    let script = "typeof copy($.AXUIElementCopyMultipleAttributeValues, editor(), $([$('AXRole')]), 0).js[0].js";
    assert_eq!(Mac::new().eval(script), "function");
    let mac = Mac::with(json!({"osascript": {"prewrapped_names_blank": false}}));
    assert_eq!(mac.eval(script), "string");
}

#[test]
fn geometry_comes_from_a_description_or_from_bytes_but_never_through_a_ref() {
    let mac = Mac::new();
    let script = "const size = read(draft(), 'AXSize'), bytes = $.NSMutableData.dataWithLength(16), out = Ref();
        $.AXValueGetValue(size, 2, bytes.mutableBytes);
        $.AXValueGetValue(size, 2, out);
        [read(draft(), 'AXFrame').description.js.replace(/.*> /, ''), out[0],
         $.NSValue.valueWithBytesObjCType(bytes.bytes, '{CGSize=dd}').sizeValue]";
    let described =
        "{value = x:100.000000 y:100.000000 w:400.000000 h:300.000000 type = kAXValueCGRectType}";
    assert_eq!(
        mac.eval(script),
        json!([described, 0, {"width": 400, "height": 300}])
    );
    mac.script("$.AXValueGetValue(read(draft(), 'AXSize'), 2, {})")
        .crashes();
}

#[test]
fn actions_and_writes_reach_the_desktop() {
    let mac = Mac::new();
    let script = "const point = $.NSMutableData.dataWithLength(16);
        $.NSValue.valueWithPoint({x: -20, y: 50}).getValue(point.mutableBytes);
        const settable = Ref();
        $.AXUIElementIsAttributeSettable(control(0), $('AXValue'), settable);
        [settable[0], ObjC.deepUnwrap(copy($.AXUIElementCopyActionNames, control(1))).includes('AXPress'),
         $.AXUIElementPerformAction(control(1), $('AXPress')),
         $.AXUIElementPerformAction(control(0), $('AXPress')),
         $.AXUIElementSetAttributeValue(control(0), $('AXValue'), $('é😀')),
         $.AXUIElementSetAttributeValue(draft(), $('AXPosition'), ObjC.castRefToObject($.AXValueCreate(1, point.bytes)))]";
    assert_eq!(mac.eval(script), json!([true, true, 0, -25206, 0, 0]));
    assert!(mac.is_checked());
    assert_eq!(mac.typed(), "é😀");
    let window = mac.element("Draft");
    assert_eq!(
        mac.desktop().peek(window, "AXPosition"),
        Some(Value::Point(Point { x: -20.0, y: 50.0 }))
    );
}

#[test]
fn writing_the_boolean_constant_succeeds_and_does_nothing() {
    let minimize = |mac: Mac, value: &str| {
        let script = format!(
            "const window = draft();
            [$.AXUIElementSetAttributeValue(window, $('AXMinimized'), {value}), read(window, 'AXMinimized').js]"
        );
        mac.eval(&script).to_string()
    };
    assert_eq!(minimize(Mac::new(), "$.kCFBooleanTrue"), "[0,false]");
    assert_eq!(
        minimize(Mac::new(), "$.NSNumber.numberWithBool(true)"),
        "[0,true]"
    );
    let mac = Mac::with(json!({"osascript": {"cf_boolean_constants_work": true}}));
    assert_eq!(minimize(mac, "$.kCFBooleanTrue"), "[0,true]");
}

#[test]
fn equal_elements_are_separate_objects_and_hashes_can_collide() {
    let script = "const [a, b, other] = [control(2), control(2), control(3)];
        [a === b, a.description.js === b.description.js, $.CFEqual(a, b), $.CFEqual(a, other), $.CFHash(a) === $.CFHash(other)]";
    assert_eq!(
        Mac::new().eval(script),
        json!([false, false, true, false, false])
    );
    let mac = Mac::with(json!({"osascript": {"element_hash_values": 1}}));
    assert_eq!(mac.eval(script), json!([false, false, true, false, true]));
}

#[test]
fn the_window_id_needs_a_binding_and_a_hit_test_finds_what_is_on_top() {
    let script = "const unbound = typeof $._AXUIElementGetWindow, id = Ref();
        ObjC.bindFunction('_AXUIElementGetWindow', ['int', ['id', 'unsigned int *']]);
        $._AXUIElementGetWindow(draft(), id);
        [unbound, id[0], read(copy($.AXUIElementCopyElementAtPosition, $.AXUIElementCreateSystemWide(), 125, 185), 'AXTitle').js]";
    assert_eq!(
        Mac::new().eval(script),
        json!(["undefined", EDITOR + 1, "Wrap"])
    );
}

#[test]
fn a_destroyed_element_is_stale() {
    let mac = Mac::new();
    mac.before_ax_call(|machine, number| {
        if number == 3 {
            machine
                .desktop()
                .apply(json!({"remove": {"label": "Wrap"}}))
                .unwrap();
        }
    });
    assert_eq!(
        mac.eval("$.AXUIElementPerformAction(control(1), $('AXPress'))"),
        -25202
    );
}

#[test]
fn a_frozen_app_answers_after_the_messaging_timeout() {
    // Were a timeout not applied, the default of an hour would hold the test up.
    let mac = Mac::with(json!({"osascript": {"default_messaging_timeout_ms": 3_600_000}}));
    mac.desktop()
        .apply(json!({"freeze": {"app": "Editor"}}))
        .unwrap();
    let script = "const app = editor();
        $.AXUIElementSetMessagingTimeout(app, 0.01);
        const own = read(app, 'AXRole');
        $.AXUIElementSetMessagingTimeout($.AXUIElementCreateSystemWide(), 0.01);
        [own, read(editor(), 'AXRole'), read($.AXUIElementCreateApplication(200), 'AXRole').js]";
    assert_eq!(mac.eval(script), json!([-25204, -25204, "AXApplication"]));
}

#[test]
fn a_walk_of_thirty_thousand_nodes_costs_one_call_each() {
    let mut group = node("AXGroup", "", [0, 0, 100, 100]);
    group["children"] = vec![node("AXButton", "Go", [0, 0, 10, 10]); 99].into();
    let window = node("AXWindow", "Big", [0, 0, 100, 100]);
    let mac = Mac::from_file(json!({"apps": [app("Editor", EDITOR, window, vec![group; 300])]}));
    let script = "const names = $(['AXChildren', 'AXRole', 'AXTitle', 'AXValue', 'AXFrame']), queue = [draft()];
        let buttons = 0;
        for (const element of queue) {
            const [children, role, , , frame] = copy($.AXUIElementCopyMultipleAttributeValues, element, names, 0).js;
            if (children.isKindOfClass($.NSArray)) queue.push(...children.js);
            if (role.js === 'AXButton' && frame.description.js.includes('w:10.')) buttons++;
        }
        buttons";
    assert_eq!(mac.eval(script), 29_700);
    assert_eq!(mac.counters().ax_calls, 30_002);
}
