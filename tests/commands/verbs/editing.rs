//! `type`, `select-text`, `set` and `window maximize`.

use crate::commands::scene::*;
use crate::harness::*;

fn document(route: Route, text: &str) -> Mac {
    let body = control("AXTextArea", "Body").with("value", text);
    Mac::new(
        route,
        editor(json!([body, field("Name").with("value", "Ann")])),
    )
}

fn dials(route: Route) -> Mac {
    let dial = |role, title| {
        control(role, title)
            .with("value", 5)
            .with("AXMinValue", 0)
            .with("AXMaxValue", 10)
    };
    Mac::new(
        route,
        editor(json!([
            dial("AXSlider", "Volume"),
            dial("AXIncrementor", "Copies")
        ])),
    )
}

on_routes! { [fixture, hammerspoon, jxa]
    fn a_replacement_counts_emoji_and_combining_marks_as_accessibility_does(route) {
        for via in ["value", "keys", "paste"] {
            let mac = document(route, "😀👨‍👩‍👧 e\u{301}t\u{e9} old 😀 end");
            let result = mac.result(&format!("type Body new --replace old --via {via}"));
            assert_eq!(result["delivery"], "verified", "{via}");
            assert_eq!(text_of(&mac, "Body"), "😀👨‍👩‍👧 e\u{301}t\u{e9} new 😀 end");
        }
    }

    fn one_line_of_a_long_document_changes_and_the_rest_is_not_sent(route) {
        let text: String = (0..2000).map(|line| format!("This is line {line} of the long story.\n")).collect();
        let mac = document(route, &text);
        let result = mac.result("type Body 'page 1234' --replace 'line 1234'");
        assert_eq!((text_of(&mac, "Body"), &result["delivery"]), (text.replace("line 1234", "page 1234"), &json!("verified")));
        assert!(text.len() > 70_000 && json!(mac.events()).to_string().len() < 2000);
    }

    fn a_change_inside_a_long_value_is_shown(route) {
        let mac = document(route, &format!("{0} before {0}", "word ".repeat(100)));
        assert_says(&mac.result("type Body after --replace before")["changes"], "word  after word");
    }

    fn a_text_that_occurs_twice_or_never_changes_nothing(route) {
        let mac = document(route, "one two\nthree two\naaa");
        for (old, code, says) in [("two", "AMBIGUOUS", "line 2"), ("aa", "AMBIGUOUS", "2 times"), ("Three", "NOT_FOUND", "three two")] {
            let error = mac.error(&format!("type Body x --replace {old}"));
            assert_has(&error, json!({"code": code, "delivery": "not_sent"}));
            assert_says(&error, says);
        }
        assert_untouched(&mac);
    }

    fn typing_goes_to_the_caret_or_over_the_selection(route) {
        let mac = document(route, "middle");
        for line in ["type Body '< ' --caret start", "type Body ' >' --caret end", "select-text Body ddl", "type c", "type Name ' Lee'"] {
            assert_eq!(mac.result(line)["delivery"], "verified", "{line}");
        }
        assert_eq!([text_of(&mac, "Body"), text_of(&mac, "Name")], ["< mice >", "Ann Lee"]);
    }

    fn without_a_focused_field_nothing_is_typed(route) {
        let mac = Mac::new(route, editor(json!([control("AXButton", "Delete").with("AXFocused", true)])));
        assert_says(&mac.error("type ' ' --timeout 0"), "no text field has the focus");
        assert_untouched(&mac);
    }

    fn a_value_is_set_within_its_range_only(route) {
        let mac = dials(route);
        assert_says(&mac.run("snapshot").text(), "= 5 (0 to 10)");
        for line in ["set Volume 11", "set Copies -1", "fill Volume 10.5"] {
            assert_says(&mac.error(line), "takes 0 to 10, and is at 5");
        }
        assert_untouched(&mac);
        for label in ["Volume", "Copies"] {
            assert_eq!(mac.result(&format!("set {label} 8"))["delivery"], "verified");
            assert_eq!(mac.attribute(labelled(label), "AXValue").as_f64(), Some(8.0));
        }
    }

    fn a_window_fills_the_display_that_it_is_on(route) {
        let displays = json!([{"frame": [0, 0, 1440, 900], "scale": 2}, {"frame": [-1000, -200, 1000, 800], "scale": 1}]);
        let left = app("Editor", 7, [window("Left", 1, [-900, 0, 300, 200])]);
        let mac = Mac::new(route, json!({"apps": [left], "machine": {"displays": displays}}));
        assert_eq!(mac.run("displays list").text(), "1 1440x900 at 0,0 scale 2\n2 1000x800 at -1000,-200 scale 1\n");
        assert_says(&mac.run("window maximize Editor").text(), "now 1000x775 at -1000,-175");
    }
}
