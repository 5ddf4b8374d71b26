//! Actions that misreport.

use crate::commands::scene::*;
use crate::harness::*;

const INSISTENT: &str = "ax click --role AXCheckBox --retries 2 --retry-delay-ms 1 \
                         --fallback-order ax-confirm,frame-center,coordinate";
const UNTIL_ON: &str = "--postcondition-attribute AXValue --postcondition-attribute-value 1";

fn faulty_box(route: Route, fault: Json) -> Mac {
    let wrap = checkbox("Wrap").with("actions", json!(["AXPress", "AXConfirm", "AXShowMenu"]));
    let fault = fault.with("call", "action");
    Mac::new(route, editor(json!([wrap.with("faults", json!([fault]))])))
}

fn quirky_field(route: Route, quirks: Json) -> Mac {
    Mac::new(route, editor(json!([field("Name").with("quirks", quirks)])))
}

on_routes! { [hammerspoon, jxa]
    fn a_press_that_works_and_reports_an_error_is_not_repeated(route) {
        for code in [-25200, -25202, -25204, -25205, -25206, -25211] {
            let mac = faulty_box(route, json!({"error": code}));
            let error = mac.error(&format!("{INSISTENT} --reselect-before-click"));
            assert_eq!(error["delivery"], "unknown", "{code}");
            assert_eq!(drain(&mac), ["action AXPress Wrap"], "{code}");
        }
    }

    fn a_postcondition_decides_such_a_press(route) {
        let mac = faulty_box(route, json!({"error": -25205}));
        assert_eq!(mac.result(&format!("{INSISTENT} {UNTIL_ON}"))["delivery"], "verified");
        assert_eq!(drain(&mac), ["action AXPress Wrap"]);
    }

    fn a_write_that_works_and_reports_an_error_is_not_repeated_either(route) {
        let fault = json!({"call": "set", "name": "AXValue", "error": -25205});
        let mac = Mac::new(route, editor(json!([field("Name").with("faults", json!([fault]))])));
        let line = "ax type --role AXTextField --retries 2";
        let error = mac.error(&format!("{line} --text a --allow-keyboard-fallback"));
        assert_eq!(error["delivery"], "unknown");
        let until = "--postcondition-attribute AXValue --postcondition-attribute-value b";
        mac.result(&format!("{line} --text b {until}"));
        assert_eq!(drain(&mac), ["set AXValue Name"; 2]);
    }

    fn a_press_that_blocks_leaves_the_caller_to_look(route) {
        let (error, mac) = with_enough_time(|factor| {
            let mac = faulty_box(route, json!({"blocks_ms": PATIENCE_MS, "error": -25204}));
            mac.result("apps list");
            let error = mac.error(&format!("{INSISTENT} --timeout-ms {}", 1500 * factor));
            (!mac.events().is_empty()).then_some((error, mac))
        });
        assert_has(&error, json!({"code": "TIMEOUT", "delivery": "unknown"}));
        assert_says(&error["hints"][0], "before acting again");
        assert_eq!(drain(&mac), ["action AXPress Wrap"]);
    }

    fn an_action_that_does_nothing_is_only_sent(route) {
        let mac = faulty_box(route, json!({"ignore": true}));
        let shown = mac.result("ax action perform --role AXCheckBox --name AXShowMenu");
        assert_eq!(shown["delivery"], "sent");
        let vacuous = "--postcondition-attribute AXValue --postcondition-attribute-value 0";
        assert_eq!(mac.result(&format!("{INSISTENT} {vacuous}"))["delivery"], "sent");
        let error = mac.error(&format!("{INSISTENT} {UNTIL_ON} --postcondition-timeout-ms 1"));
        assert_has(&error, json!({"operation": "ax.click.postcondition", "delivery": "sent"}));
        assert_says(&error, "postcondition mismatch");
        assert_eq!(drain(&mac).len(), 3);
        mac.result("ax click --role AXCheckBox --fallback-order coordinate,ax-press");
        assert!(is_on(&mac, "Wrap"));
    }

    fn a_value_that_a_web_page_reads_back_is_no_proof(route) {
        let name = field("Name").with("quirks", json!({"writes": "shown"}));
        let mac = Mac::new(route, editor(json!([{"role": "AXWebArea", "children": [name]}])));
        for line in ["ax type --text a", "ax attr set --name AXValue --value a"] {
            let written = mac.result(&format!("{line} --role AXTextField"));
            assert_eq!(written["delivery"], "sent");
            assert_says(&written["notes"], "may ignore");
        }
        assert_eq!(text_of(&mac, "Name"), "");
        for (flag, text) in [("--allow-keyboard-fallback", "a"), ("--paste", "b")] {
            mac.result(&format!("ax type --role AXTextField --text {text} {flag}"));
            assert_eq!(text_of(&mac, "Name"), text);
        }
    }

    fn a_direct_write_says_so_and_names_a_route_that_commits(route) {
        let mac = quirky_field(route, json!({"writes": "uncommitted"}));
        let written = mac.result("ax type --role AXTextField --text a --submit");
        assert_says(&written["notes"], "written directly");
        assert_says(&written["notes"], "--paste --submit");
        assert_eq!(text_of(&mac, "Name"), "");
        mac.result("ax type --role AXTextField --text a --paste --submit");
        assert_eq!(text_of(&mac, "Name"), "a");
    }

    fn a_write_that_is_ignored_is_a_failure_and_is_not_submitted(route) {
        let mac = quirky_field(route, json!({"writes": "ignored"}));
        let error = mac.error("ax type --role AXTextField --text a --submit --retries 2");
        assert_has(&error, json!({"code": "NOT_ACTIONABLE", "delivery": "sent"}));
        assert_eq!(drain(&mac), ["set AXValue Name"]);
    }

    fn a_value_that_lags_is_waited_for_and_not_sent_again(route) {
        let mac = quirky_field(route, json!({"writes": "refused", "lag": {"chars": 6, "ms": 200}}));
        let line = "ax type --role AXTextField --text 'fourteen chars' --allow-keyboard-fallback";
        assert_eq!(mac.result(&format!("{line} --retries 2"))["delivery"], "verified");
        assert_eq!(drain(&mac), ["key cmd+a", "text fourteen chars"]);
    }

    fn a_field_is_focused_and_a_row_selected(route) {
        let row = control("AXRow", "Inbox").with("actions", json!([]));
        let mac = Mac::new(route, editor(json!([field("Name"), {"role": "AXOutline", "children": [row]}])));
        for (label, action, state) in [("Name", "ax-focus", "AXFocused"), ("Inbox", "ax-select", "AXSelected")] {
            let result = mac.result(&format!("ax click --title-contains {label}"));
            assert_has(&result, json!({"action": action, "delivery": "verified"}));
            assert_eq!(mac.attribute(labelled(label), state), true);
        }
        assert_eq!(drain(&mac), ["set AXSelected Inbox"]);
    }
}
