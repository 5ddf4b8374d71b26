//! A button is pressed for what the app declares it to be.

use super::claims::save_panel;
use super::*;

fn known_button(title: &str) -> Json {
    button(title).with("identifier", title)
}

fn sheet(words: &str, buttons: &[&str]) -> Json {
    let buttons = buttons.iter().map(|title| known_button(title));
    json!({"role": "AXSheet"}).children([text(words)].into_iter().chain(buttons))
}

fn asking(route: Route, words: &str, answer: &str) -> Mac {
    let answer = known_button(answer).with("on", json!({"AXPress": {"remove": "#panel"}}));
    let question = json!({"role": "AXSheet", "name": "question", "hidden": true, "frame": [180, 150, 400, 150],
                          "children": [text(words), known_button("Cancel"), answer]});
    save_panel(
        route,
        json!({"hide": "#go"}),
        json!({"show": "#question"}),
        question,
    )
}

on_routes! { [fixture, hammerspoon, jxa]
    fn replace_answers_only_the_question_whether_to_replace(route) {
        let line = "dialog file --path /srv/plan.txt --replace";
        let mac = asking(route, "The name plan.txt needs the extension .pages.", "Use .pages");
        let answer = offered(mac.run(line).failure(1), "\"Use .pages\"");
        assert_eq!(pressed(&mac), ["save"]);
        mac.result(&format!("click {answer}"));
        assert_eq!(pressed(&mac), ["save", "Use .pages"]);

        let mac = asking(route, "“plan.txt” already exists. Do you want to replace it?", "Replace");
        mac.result(line);
        assert_eq!(pressed(&mac), ["save", "Replace"]);
    }

    fn a_notification_is_not_dismissed_by_its_only_action(route) {
        let alert = json!({
            "role": "AXGroup", "subrole": "AXNotificationCenterAlert", "description": "Phone, Call, From Ann",
            "actions": ["AXPress", "Name:Answer\nTarget:0x0\nSelector:(null)"],
            "children": [text("Call"), text("From Ann")],
        });
        let mut desktop = editor(json!([]));
        desktop["apps"][1] = json!({
            "app": {"name": "NotificationCenter", "bundle_id": "com.apple.notificationcenterui", "background": true},
            "root": plain_window("Notification Center", json!([alert])),
        });
        let mac = Mac::new(route, desktop);
        assert_holds(mac.run("notifications dismiss Call").failure(1), &["\"Answer\"", "--action"]);
        assert_untouched(&mac);
    }

    fn accept_without_a_default_takes_only_assent_or_the_button_beside_cancel(route) {
        for (buttons, taken) in [(&["Abort"][..], None), (&["Keep", "Move"], None), (&["OK"], Some("OK")), (&["Cancel", "Move"], Some("Move"))] {
            let mac = showing(route, json!([sheet("Three files are being moved.", buttons)]));
            let run = mac.run("dialog accept");
            if taken.is_none() {
                offered(run.failure(1), buttons[0]);
            }
            assert_eq!(pressed(&mac), Vec::from_iter(taken), "{run:?}");
        }
    }
}
