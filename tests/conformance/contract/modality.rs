//! What a modal window or dialog keeps from the rest of its app, and the fields of a page.

use super::*;
use crate::harness::*;

fn field() -> Json {
    element("AXTextField", "Name", [110, 160, 200, 20])
        .with("AXValue", "")
        .with("AXFocused", true)
}

fn ignored(mac: &Mac) -> Vec<bool> {
    mac.events()
        .iter()
        .map(|event| event["ignored"] == true)
        .collect()
}

on_routes! {
    fn a_modal_window_keeps_everything_from_the_other_windows(route) {
        let main = window("W", 11, [100, 100, 600, 400]).children([node("AXCheckBox", "Wrap").with("AXValue", 0), field()]);
        let modal = window("Ask", 12, [800, 100, 200, 100]).with("AXModal", true);
        let mac = Mac::new(route, desktop([app("Editor", EDITOR, [main, modal])]));
        let (wrap, name) = (locate(guard(&[0, 0], "Wrap")), locate(guard(&[0, 1], "Name")));
        let raise = json!({"op": "perform", "action": "AXRaise"});
        let ops = json!([wrap, press(), click(middle(0)), name, set("AXValue", "x"), locate(guard(&[0], "W")), raise, text("y")]);
        mac.answer(ops.clone());
        assert_eq!(ignored(&mac), [true; 5]);
        assert_eq!(mac.read(json!({})).front, Some(1));
        assert_eq!(mac.stored_text(labelled("Name")), "");

        mac.apply(json!({"remove": labelled("Ask")}));
        mac.clear_events();
        mac.answer(ops);
        assert_eq!(ignored(&mac), [false; 5]);
    }

    fn a_modal_dialog_keeps_the_pointer_and_the_keys_from_its_page(route) {
        let dialog = element("AXGroup", "Ask", [400, 200, 200, 100])
            .with("AXSubrole", "AXApplicationDialog")
            .with("AXModal", true)
            .children([element("AXCheckBox", "Sure", [410, 210, 80, 20]).with("AXValue", 0)]);
        let wrap = node("AXCheckBox", "Wrap").with("AXValue", 0).with("shortcut", "return");
        let page = element("AXWebArea", "", [100, 120, 600, 300]).children([wrap, field(), dialog]);
        let mac = Mac::new(route, showing([page, element("AXButton", "Back", [110, 450, 80, 20])]));
        mac.answer(json!([click(point(150, 140)), text("y"), click(point(450, 220)), click(point(150, 460))]));
        assert_eq!(ignored(&mac), [true, true, false, false]);
        mac.answer(key("return", &[]));
        let values = ["Wrap", "Sure", "Name"].map(|label| mac.attribute(labelled(label), "AXValue"));
        assert_eq!(json!(values), json!([0, 1, ""]));
    }

    fn a_date_or_time_field_takes_a_written_value(route) {
        for (role, value) in [("AXDateField", "2031-04-05"), ("AXTimeField", "09:30")] {
            let mac = Mac::new(route, showing([node(role, "When").with("AXValue", "")]));
            let when = locate(guard(&[0, 0], "When")).with("needs", json!({"settable": "AXValue"}));
            assert_eq!(mac.answer(json!([when, set("AXValue", value), get("AXValue")])), value);
        }
    }
}
