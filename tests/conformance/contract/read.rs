//! The `read` primitive: which roots and nodes a plan reaches, and what it says of each.

use super::*;
use crate::harness::*;
use macos_agent::backends::contract::{Frame, Node, Stop};

const DRAFT: &str = "Draft Save Wrap Name Password Publish People Delete Delete";

fn first_child(route: Route, child: Json, changes: Json) -> Node {
    let tree = Mac::new(route, showing([child])).read(changes);
    by_path(&tree).remove(&vec![0, 0]).unwrap()
}

on_routes! {
    fn a_node_has_every_field_that_is_asked_for(route) {
        let combo = node("AXComboBox", "Town")
            .with("AXSubrole", "AXSearchField")
            .with("AXDescription", "Say \"where\"\n")
            .with("AXIdentifier", "town")
            .with("AXValue", "Zürich 東京 🙂")
            .with("AXPlaceholderValue", "Any")
            .with("AXHelp", "Pick\\one")
            .with("AXEnabled", true)
            .with("AXFocused", true)
            .with("AXSelected", true)
            .with("AXExpanded", false)
            .with("AXFrame", json!({"x": -10.5, "y": 130, "w": 0, "h": 20.25}))
            .with("actions", json!(["AXShowMenu", "Name:Move\nTarget:0x0"]))
            .children([node("AXButton", "Open")]);
        let expected = Node {
            parent: Some(0),
            children: 1,
            role: "AXComboBox".into(),
            subrole: Some("AXSearchField".into()),
            title: Some("Town".into()),
            description: Some("Say \"where\"\n".into()),
            identifier: Some("town".into()),
            value: Some("Zürich 東京 🙂".into()),
            placeholder: Some("Any".into()),
            help: Some("Pick\\one".into()),
            enabled: Some(true),
            focused: true,
            selected: true,
            expanded: Some(false),
            frame: Some(Frame {
                x: -10.5,
                y: 130.0,
                width: 0.0,
                height: 20.25,
            }),
            actions: vec!["AXShowMenu".into(), "Name:Move\nTarget:0x0".into()],
            ..Node::default()
        };
        assert_eq!(first_child(route, combo, json!({})), expected);
    }

    fn values_keep_their_type_and_empty_texts_are_left_out(route) {
        let values = json!([
            0,
            1,
            -7,
            0.25,
            true,
            false,
            "1",
            "null",
            "a\u{0}b\u{2028}",
            "",
            null
        ]);
        let holder = |value: &Json| {
            node("AXGroup", "")
                .with("AXTitle", "")
                .with("AXValue", value.clone())
        };
        let mac = Mac::new(
            route,
            showing(values.as_array().unwrap().iter().map(holder)),
        );
        let nodes: Vec<_> = by_path(&mac.read(json!({})))
            .into_values()
            .skip(1)
            .collect();
        let read = Json::from_iter(nodes.iter().map(|node| node.value.clone()));
        assert_eq!(
            read,
            json!([
                0,
                1,
                -7,
                0.25,
                true,
                false,
                "1",
                "null",
                "a\u{0}b\u{2028}",
                null,
                null
            ])
        );
        assert!(nodes.iter().all(|node| node.title.is_none()));
    }

    fn long_texts_are_cut_by_characters(route) {
        let long = node("AXStaticText", &"🙂".repeat(1001)).with("AXValue", "é🙂東京");
        let cut = first_child(route, long.clone(), json!({"value_limit": 3}));
        assert_eq!((cut.value, cut.value_cut), (Some("é🙂東".into()), true));
        assert_eq!(cut.title, Some("🙂".repeat(1000)));
        assert!(!first_child(route, long, json!({"value_limit": 4})).value_cut);
    }

    fn a_secure_value_is_never_read(route) {
        let by_role = node("AXSecureTextField", "Pin").with("AXValue", "1234");
        let by_subrole = by_role
            .clone()
            .with("AXRole", "AXTextField")
            .with("AXSubrole", "AXSecureTextField");
        let tree =
            Mac::new(route, showing([by_role, by_subrole])).read(json!({"fields": ["value"]}));
        assert_eq!(tree.nodes.len(), 3);
        assert!(
            tree.nodes.iter().all(|node| node.value.is_none()),
            "{tree:#?}"
        );
    }

    fn the_tree_describes_the_root_list(route) {
        let mac = Mac::new(route, office());
        let tree = mac.read(json!({"roots": "all"}));
        assert_eq!(
            (tree.pid, tree.window_count, tree.front, tree.stopped),
            (EDITOR, 2, Some(0), None)
        );
        let roots = by_path(&tree)
            .into_values()
            .filter(|node| node.parent.is_none());
        let roots: Vec<_> = roots
            .map(|root| (root.index, root.window_id, root.children))
            .collect();
        assert_eq!(roots, [(0, Some(11), 6), (1, Some(12), 1), (2, None, 1)]);
        let known: Vec<_> = tree
            .server_windows
            .iter()
            .map(|w| (w.id, w.ax_title.clone()))
            .collect();
        assert_eq!(known, [(11, None), (12, None)]);
        mac.assert_untouched();
    }

    fn the_app_is_guessed_by_pid_bundle_id_or_whole_name(route) {
        let mac = Mac::new(route, office());
        for guess in [
            json!({"pid": VIEWER}),
            json!({"bundle_id": "COM.example.viewer"}),
            json!({"name": "vIEWER"}),
        ] {
            let tree = mac.read(json!({"app": guess}));
            assert_eq!((tree.pid, &*titles(&tree)), (VIEWER, "Photo Zoom"));
        }
        for guess in [
            json!({"pid": NO_APP}),
            json!({"bundle_id": "com.example"}),
            json!({"name": "View"}),
        ] {
            assert_eq!(
                mac.refusal(read(json!({"app": guess}))),
                "not_found",
                "{guess}"
            );
        }
    }

    fn the_plan_chooses_the_roots_to_enter(route) {
        let mac = Mac::new(route, office());
        for (plan, expected) in [
            (json!({"roots": "windows"}), format!("{DRAFT} Notes Pin")),
            (
                json!({"roots": "all"}),
                format!("{DRAFT} Notes Pin Bar File"),
            ),
            (json!({"roots": "front"}), format!("{DRAFT} Notes Bar File")),
            (json!({"roots": "others"}), "Draft Notes Bar File".into()),
            (json!({"title_hint": "nOT"}), "Draft Notes Pin".into()),
            (json!({"title_hint": "%a."}), "Draft Notes".into()),
            (
                json!({"title_hint": "notes", "roots": "front"}),
                "Draft Notes Pin Bar File".into(),
            ),
            (
                json!({"title_hint": "t", "roots": "front"}),
                format!("{DRAFT} Notes Bar File"),
            ),
            (
                json!({"title_hint": "draft", "window_ids": [12]}),
                "Draft Notes Pin".into(),
            ),
            (
                json!({"only": [0, 5]}),
                "Draft People Delete Delete Notes".into(),
            ),
            (
                json!({"only": [0, 5, 1], "window_ids": [12]}),
                "Draft People Delete Notes".into(),
            ),
            (json!({"only": [2]}), "Draft Notes Bar File".into()),
            (json!({"only": [0, 99]}), "Draft Notes".into()),
        ] {
            assert_eq!(titles(&mac.read(plan.clone())), expected, "{plan}");
        }
    }

    fn a_title_hint_works_although_titles_are_not_asked_for(route) {
        let tree = Mac::new(route, office()).read(json!({"title_hint": "notes", "fields": []}));
        assert_eq!(
            Vec::from_iter(by_path(&tree).into_keys()),
            [vec![0], vec![1], vec![1, 0]]
        );
    }

    fn an_app_without_windows_shows_its_other_roots(route) {
        let bar = node("AXMenuBar", "Bar").children([node("AXMenuBarItem", "File")]);
        let tree = Mac::new(route, desktop([app("Editor", EDITOR, [bar])])).read(json!({}));
        assert_eq!(
            (&*titles(&tree), tree.window_count, tree.front),
            ("Bar File", 0, None)
        );
    }

    fn a_role_filter_leaves_the_other_nodes_bare(route) {
        let mac = Mac::new(route, office());
        let tree = mac.read(json!({"role": "axbutton"}));
        assert_eq!(titles(&tree), "Draft Save Publish Delete Delete Notes Pin");
        let nodes = by_path(&tree);
        assert_eq!(nodes.len(), mac.read(json!({})).nodes.len());
        for (path, node) in &nodes {
            assert_eq!(
                node.bare,
                path.len() > 1 && node.role != "AXButton",
                "{node:?}"
            );
        }
        let with_context = by_path(&mac.read(json!({"role": "AXButton", "context": true})));
        let bob = &with_context[&vec![0, 5, 1, 0]];
        assert_eq!((bob.bare, &bob.value), (true, &Some("Bob".into())));
    }

    fn limits_end_the_walk_and_say_so(route) {
        let mac = Mac::new(route, office());
        for (plan, expected, stopped) in [
            (json!({"max_depth": 0}), "Draft Notes", None),
            (
                json!({"max_depth": 1}),
                "Draft Save Wrap Name Password Publish People Notes Pin",
                None,
            ),
            (
                json!({"max_nodes": 4}),
                "Draft Save Wrap Notes",
                Some(Stop::Nodes),
            ),
            (
                json!({"max_nodes": 15}),
                &format!("{DRAFT} Notes Pin"),
                None,
            ),
            (
                json!({"stop_after": 3}),
                "Draft Save Wrap Notes",
                Some(Stop::Enough),
            ),
            (
                json!({"stop_after": 2, "role": "AXButton"}),
                "Draft Save Publish Notes",
                Some(Stop::Enough),
            ),
        ] {
            let tree = mac.read(plan.clone());
            assert_eq!(
                (&*titles(&tree), tree.stopped),
                (expected, stopped),
                "{plan}"
            );
            assert_eq!(by_path(&tree)[&vec![0]].children, 6);
        }
    }

    fn a_walk_without_time_is_flagged(route) {
        let mac = Mac::new(route, office());
        let hurried =
            request(json!([read(json!({}))]), PATIENCE_MS).with("reserve_ms", PATIENCE_MS);
        let result = mac.serve(&hurried).remove(0);
        assert!(
            result["tree"]["stopped"] == "time" || result["failed"]["kind"] == "timeout",
            "{result}"
        );
    }

    fn a_deep_tree_is_read_to_its_end(route) {
        let nest = |inner, _| node("AXGroup", "").children([inner]);
        let tree =
            Mac::new(route, showing([(0..150).fold(node("AXLink", "End"), nest)])).read(json!({}));
        assert_eq!((&*titles(&tree), tree.nodes.len()), ("W End", 152));
    }
}
