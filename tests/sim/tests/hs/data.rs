//! LuaSkin's argument checks, `hs.json`, `hs.base64` and `hs.hash`.

use serde_json::json;

use crate::mac::Mac;

#[test]
fn native_functions_check_their_arguments() {
    Mac::new().with_elements().raises(&[
        (
            "box:attributeValue(('AXRole'):gsub('x', ''))",
            "Expected 2, got 3",
        ),
        (
            "box:attributeValue(1)",
            "incorrect type 'number' for argument 2 (expected string)",
        ),
        (
            "box.attributeValue('AXRole')",
            "incorrect type 'string' for argument 1",
        ),
        (
            "box:allAttributeValues(nil)",
            "incorrect type 'nil' for argument 2",
        ),
        ("box:setAttributeValue('AXValue')", "for argument 3"),
        ("ax.observer.new(1.5)", "must be an integer for argument 1"),
        (
            "ax.windowElement(box)",
            "incorrect userdata type for argument 1 (expected hs.window)",
        ),
        ("hs.keycodes.currentSourceID(nil)", "incorrect type 'nil'"),
        ("hs.json.encode('text')", "expected table"),
    ]);
}

#[test]
fn json_encoding_gives_nil_for_what_foundation_refuses() {
    let mac = Mac::new().with_elements();
    for value in [
        "{box}",
        "{print}",
        "{0/0}",
        "{[2] = 1}",
        "{1, a = 1}",
        "{hs.geometry(1, 2)}",
        "{_G}",
    ] {
        mac.gives(&[(&format!("hs.json.encode({value})"), "nil")]);
    }
    mac.gives(&[
        ("hs.json.encode({ a = {} })", r#"{"a":[]}"#),
        ("hs.json.encode({ [2] = 1, lost = 1 })", "[null,1]"),
        (
            "hs.json.encode({ 'a\\0\\xff', math.maxinteger })",
            "[\"a∅\u{FFFD}\",9223372036854775807]",
        ),
    ]);
}

#[test]
fn json_formatting_has_both_outcomes() {
    let code = "hs.json.encode({ a = '/', b = 1.0, c = 0.1 })";
    Mac::new().gives(&[(code, r#"{"c":0.10000000000000001,"b":1,"a":"\/"}"#)]);
    Mac::with(json!({"hs": {"awkward_json": false}}))
        .gives(&[(code, r#"{"a":"/","b":1.0,"c":0.1}"#)]);
}

#[test]
fn json_decoding_drops_nulls_and_aliases_equal_containers() {
    Mac::new().gives(&[
        ("table.unpack(hs.json.decode('[1, null, 3]'))", "1\t3"),
        (
            "local t = hs.json.decode('[[1], [1]]') return t[1] == t[2]",
            "true",
        ),
        ("math.type(hs.json.decode('9223372036854775808'))", "float"),
        ("hs.json.decode('{')", "nil"),
    ]);
}

#[test]
fn base64_and_digests_are_binary_safe() {
    let mac = Mac::new();
    mac.gives(&[
        ("hs.base64.encode('\\0\\255ab', 4)", "AP9h\nYg=="),
        ("hs.base64.decode('AP9h\\nYg==') == '\\0\\255ab'", "true"),
        (
            "hs.hash.SHA256('abc'):sub(1, 16), hs.hash.SHA1('abc'):sub(1, 8)",
            "ba7816bf8f01cfea\ta9993e36",
        ),
        ("hs.hash.MD5('a', 'bc')", "900150983cd24fb0d6963f7d28e17f72"),
        ("hs.inspect({ 1, a = 'x' })", "{ 1,\n  a = \"x\"\n}"),
    ]);
    mac.raises(&[("hs.base64.decode('')", "Exception")]);
    Mac::with(json!({"hs": {"base64_raises": false}})).gives(&[("#hs.base64.decode('!')", "0")]);
}

#[test]
fn the_small_modules_answer_as_hammerspoon_does() {
    let mac = Mac::new();
    mac.gives(&[
        ("require('hs.fnutils').reduce({1, 2}, math.max, 10)", "10"),
        ("require('hs.inspect')({'a\"b', print})", "{ 'a\"b', <function 1> }"),
        ("require('hs.inspect')(setmetatable({}, {__pairs = function() return pairs({a = 1}) end, __index = {a = 1}}))", "{\n  a = 1\n}"),
        ("require('hs.screen').primaryScreen():currentMode().desc:match('^%d+x%d+@') ~= nil", "true"),
    ]);
    let window = "require('hs.window').focusedWindow()";
    mac.apply(serde_json::json!({"set": {"target": {"role": "AXWindow"}, "attributes": {"AXSubrole": "AXStandardWindow"}}}));
    mac.gives(&[(
        &format!("{window}:setFullScreen(true):isFullScreen()"),
        "true",
    )]);
    for name in [
        "require('hs.application').menuGlyphs[1]",
        "hs.closeConsole()",
    ] {
        mac.chunk(name).is_not_modelled("hs.");
    }
}
