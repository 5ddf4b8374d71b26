//! The general rules of the Objective-C bridge.

use serde_json::json;

use crate::mac::Mac;

#[test]
fn nil_is_truthy() {
    let script = "const none = $({}).objectForKey('x'); [!!none, none.isNil(), none.js === undefined, $('').isNil()]";
    assert_eq!(Mac::new().eval(script), json!([true, true, true, false]));
}

#[test]
fn counts_and_constants_are_strings_unless_the_option_says_otherwise() {
    let script = "[$([1, 2]).count, $('abc').length, $.NSUTF8StringEncoding]";
    assert_eq!(Mac::new().eval(script), json!(["2", "3", "4"]));
    let mac = Mac::with(json!({"osascript": {"integers_as_strings": false}}));
    assert_eq!(mac.eval(script), json!([2, 3, 4]));
}

#[test]
fn a_method_without_arguments_runs_on_access_and_cannot_be_called() {
    let mac = Mac::new();
    mac.desktop().clipboard_mut().set_text("old");
    mac.script("$.NSPasteboard.generalPasteboard.clearContents")
        .ok();
    assert_eq!(mac.desktop().clipboard().text(), None);
    mac.script("$.NSWorkspace.sharedWorkspace()")
        .ends(1, "not a function");
    mac.script("$([]).count()").ends(1, "not a function");
    mac.script("$([1]).objectAtIndex(0, 1)")
        .ends(1, "wrong number of arguments");
}

#[test]
fn unwrapping_goes_one_level_or_all() {
    let script = "const list = $([['a'], {b: 1}]);
        [String($('text')), typeof list.js[0], typeof ObjC.unwrap(list)[1], ObjC.deepUnwrap(list)]";
    let expected = json!(["[id __NSCFString]", "function", "function", [["a"], {"b": 1}]]);
    assert_eq!(Mac::new().eval(script), expected);
}

#[test]
fn a_core_foundation_result_is_opaque_until_cast() {
    let script = "const ref = $.CGSessionCopyCurrentDictionary();
        [thrown(() => ObjC.deepUnwrap(ref)), ref.count, ObjC.deepUnwrap(ObjC.castRefToObject(ref)).kCGSSessionOnConsoleKey]";
    assert_eq!(
        Mac::new().eval(script),
        json!(["Ref has incompatible type", null, true])
    );
}

#[test]
fn a_symbol_is_undefined_until_imported_or_bound() {
    let script = "const kinds = () => [typeof $.AXIsProcessTrusted, typeof $.CGPreflightScreenCaptureAccess].join();
        const seen = [kinds()];
        ObjC.import('ApplicationServices');
        seen.push(kinds());
        ObjC.bindFunction('CGPreflightScreenCaptureAccess', ['bool', []]);
        JSON.stringify([...seen, kinds()])";
    let expected = json!([
        "undefined,undefined",
        "function,undefined",
        "function,function"
    ]);
    assert_eq!(Mac::new().bare(script).json(), expected);
}

#[test]
fn a_wrong_binding_crashes() {
    let script = "ObjC.bindFunction('AXUIElementSetMessagingTimeout', ['int', ['id', 'double']]);
        $.AXUIElementSetMessagingTimeout(draft(), 1)";
    Mac::new().script(script).crashes();
}

#[test]
fn releasing_an_object_crashes_unless_the_option_says_otherwise() {
    let script = "$.CFRelease($('text')); 'alive'";
    Mac::new().script(script).crashes();
    let mac = Mac::with(json!({"osascript": {"cf_release_crashes": false}}));
    assert_eq!(mac.eval(script), "alive");
}

#[test]
fn what_is_not_modelled_gets_past_a_catch() {
    let mac = Mac::new();
    for (script, what) in [
        ("$.AXObserverCreate", "AXObserverCreate"),
        ("$('a').uppercaseLetters", "uppercaseLetters"),
        ("ObjC.import('Metal')", "Metal"),
        ("$([() => 1])", "JavaScript function"),
        ("Application('Editor').documents", "documents"),
    ] {
        let run = mac.script(&format!(
            "thrown(() => {script}); thrown(() => console.log('went on'))"
        ));
        run.is_not_modelled(what);
        assert!(!run.stderr.contains("went on"));
    }
}

#[test]
fn text_and_bytes_convert_in_each_encoding() {
    let script = "const size = (encoding) => $('é😀').dataUsingEncoding(encoding);
        const bad = $.NSData.alloc.initWithBase64EncodedStringOptions('/w==', 0);
        [size(4).base64EncodedStringWithOptions(0).js, size(0x94000100).length, size(10).length, size(1).isNil(),
         $.NSString.alloc.initWithDataEncoding(bad, 4).isNil()]";
    assert_eq!(
        Mac::new().eval(script),
        json!(["w6nwn5iA", "6", "8", true, true])
    );
}
