//! The clipboard, the input source and user defaults.

use super::*;
use crate::harness::*;
use macos_agent_sim::desktop::{ClipboardItem, PLAIN_TEXT};

fn copy(text: &str) -> Json {
    json!({"op": "clipboard_set", "text": text})
}

fn restore(items: &Json, text: &str, change_count: &Json) -> Json {
    json!({"op": "clipboard_restore", "items": items, "text": text, "change_count": change_count})
}

fn items(mac: &Mac) -> Vec<ClipboardItem> {
    let mut items = mac.inspect(|desktop| desktop.clipboard().items.clone());
    items.iter_mut().for_each(|item| item.sort());
    items
}

on_routes! {
    fn the_clipboard_holds_any_text(route) {
        let mac = Mac::new(route, office());
        assert_eq!(mac.answer(json!({"op": "clipboard_get"})), Json::Null);
        let awkward = "🙂 \"'\\\n\t東京 ";
        let count = mac.answer(copy(awkward));
        assert_eq!(
            count,
            mac.inspect(|desktop| desktop.clipboard().change_count)
        );
        assert_eq!(mac.clipboard().as_deref(), Some(awkward));
        assert_eq!(mac.answer(json!({"op": "clipboard_get"})), awkward);
    }

    fn a_saved_clipboard_is_put_back_whole(route) {
        let picture = vec![
            ("public.png".to_owned(), (0..=255).collect()),
            (PLAIN_TEXT.to_owned(), b"a picture".to_vec()),
        ];
        for before in [vec![], vec![picture]] {
            let mac = Mac::new(route, office());
            mac.alter(|desktop| desktop.clipboard_mut().replace(before.clone()));
            let saved = mac.answer(json!({"op": "clipboard_save"}));
            let count = mac.answer(copy("ours"));
            assert_eq!(mac.answer(restore(&saved, "ours", &count)), true);
            assert_eq!(items(&mac), before);
        }
    }

    fn several_items_are_saved_whole_or_not_at_all(route) {
        let mac = Mac::new(route, office());
        let file = |name: &str| vec![("public.file-url".to_owned(), name.as_bytes().to_vec())];
        let before = vec![file("file:///a"), file("file:///b")];
        mac.alter(|desktop| desktop.clipboard_mut().replace(before.clone()));
        let saved = mac.send(json!({"op": "clipboard_save"})).remove(0);
        if saved["failed"]["kind"] != "unsupported" {
            mac.answer(json!([
                copy("ours"),
                restore(&saved["clipboard"], "ours", &Json::Null)
            ]));
        }
        assert_eq!(items(&mac), before);
    }

    fn what_the_user_copied_meanwhile_is_kept(route) {
        let mac = Mac::new(route, office());
        let count = mac.answer(copy("ours"));
        for (theirs, count) in [("ours", count), ("theirs", Json::Null)] {
            mac.alter(|desktop| desktop.clipboard_mut().set_text(theirs));
            assert_eq!(mac.answer(restore(&json!([]), "ours", &count)), false);
            assert_eq!(mac.clipboard().as_deref(), Some(theirs));
        }
    }

    fn only_an_enabled_input_source_is_selected(route) {
        let mac = Mac::new(route, office());
        let select = |id| json!({"op": "select_input_source", "id": id});
        assert_eq!(
            mac.answer(json!({"op": "input_source"})),
            "com.apple.keylayout.ABC"
        );
        assert_eq!(mac.refusal(select("com.example.none")), "not_found");
        mac.answer(select("com.apple.keylayout.US"));
        assert_eq!(
            mac.answer(json!({"op": "input_source"})),
            "com.apple.keylayout.US"
        );
        assert_eq!(mac.journal(), ["input_source com.apple.keylayout.US"]);
    }

    fn a_default_is_written_read_and_deleted(route) {
        let mac = Mac::new(route, office());
        for value in [json!(true), json!(false), Json::Null, Json::Null] {
            mac.answer(json!({"op": "default_set", "key": "Calm", "value": value}));
            assert_eq!(
                mac.answer(json!({"op": "default_get", "key": "Calm"})),
                value
            );
            let stored =
                mac.inspect(|desktop| desktop.user_default("NSGlobalDomain", "Calm").cloned());
            assert_eq!(stored.unwrap_or_default(), value);
        }
    }
}
