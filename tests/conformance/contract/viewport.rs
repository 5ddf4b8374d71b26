//! What a walk puts off: nodes outside the viewport, and the hidden rows of large tables.

use super::*;
use crate::harness::*;
use macos_agent::backends::contract::{Stop, Tree};

fn viewport(rows: u32, each: u32, total: u32) -> Json {
    json!({"viewport": {"rows": rows, "each": each, "total": total}})
}

/// A node with the children `NAME1` and `NAME2`, both at its own place.
fn pair(role: &str, name: &str, frame: [i32; 4]) -> Json {
    let child = |number| element("AXButton", &format!("{name}{number}"), frame);
    element(role, name, frame).children([1, 2].map(child))
}

/// Rows `r0` and on, of which `r30` to `r32` are visible and `r5` is selected; then a button.
fn table(count: i32) -> Json {
    let row = |at: i32| {
        let frame = [110, 200 + (at - 30) * 20, 300, 20];
        element("AXRow", &format!("r{at}"), frame).with("AXSelected", at == 5)
    };
    let table = element("AXTable", "", [110, -400, 300, count * 20]).children((0..count).map(row));
    let area = element("AXScrollArea", "", [110, 200, 300, 60]).children([table]);
    showing([area, node("AXButton", "After")])
}

fn rows(tree: &Tree) -> usize {
    tree.nodes.iter().filter(|row| row.role == "AXRow").count()
}

on_routes! {
    fn what_lies_outside_is_sampled_nearest_first(route) {
        let mac = Mac::new(
            route,
            showing([
                pair("AXGroup", "far", [110, 900, 80, 20]),
                pair("AXGroup", "in", [110, 490, 80, 20]),
                pair("AXGroup", "near", [750, 130, 80, 20]),
                pair("AXGroup", "edge", [110, 500, 80, 20]),
            ]),
        );
        for (each, total, expected) in [
            (0, 0, "W far in in1 in2 near edge"),
            (9, 3, "W far in in1 in2 near near1 edge edge1 edge2"),
            (1, 2, "W far in in1 in2 near near1 edge edge1"),
            (
                9,
                99,
                "W far far1 far2 in in1 in2 near near1 near2 edge edge1 edge2",
            ),
        ] {
            let tree = mac.read(viewport(0, each, total));
            assert_eq!(
                (&*titles(&tree), tree.stopped),
                (expected, None),
                "{each} {total}"
            );
        }
    }

    fn a_scroll_area_narrows_the_clip_and_a_popover_starts_afresh(route) {
        let area = element("AXScrollArea", "", [110, 130, 200, 100]).children([
            pair("AXGroup", "below", [110, 300, 80, 20]),
            pair("AXGroup", "flat", [110, 300, 80, 0]),
            element("AXPopover", "", [900, 900, 200, 200]).children([
                pair("AXGroup", "afloat", [910, 910, 80, 20]),
                pair("AXGroup", "adrift", [110, 130, 80, 20]),
            ]),
        ]);
        let tree = Mac::new(route, showing([area])).read(viewport(0, 0, 0));
        assert_eq!(
            titles(&tree),
            "W below flat flat1 flat2 afloat afloat1 afloat2 adrift"
        );
    }

    fn an_empty_frame_never_clips(route) {
        let inside = || [pair("AXGroup", "in", [110, 300, 80, 20]), pair("AXGroup", "far", [110, 900, 80, 20])];
        let flat = |role| element(role, "", [110, 130, 0, 0]).children(inside());
        for (shown, expected) in [
            (showing([flat("AXScrollArea")]), "W in in1 in2 far"),
            (showing([flat("AXPopover")]), "W in in1 in2 far far1 far2"),
            (desktop([app("Editor", EDITOR, [flat("AXWindow")])]), "in in1 in2 far far1 far2"),
        ] {
            assert_eq!(titles(&Mac::new(route, shown).read(viewport(0, 0, 0))), expected);
        }
    }

    fn a_snapshot_shows_all_that_a_scroll_area_without_a_size_holds(route) {
        let button = |at| element("AXButton", &format!("B{at}"), [120, 180, 40, 20]);
        let group = element("AXGroup", "", [110, 160, 300, 300]).children((0..60).map(button));
        let area = element("AXScrollArea", "", [100, 130, 0, 0]).children([group]);
        let run = Mac::new(route, showing([area])).run("snapshot -i");
        assert_eq!(run.text().matches("[button]").count(), 60, "{run:#?}");
        assert!(!run.text().contains("could not be read"), "{run:#?}");
    }

    fn a_closed_menu_is_neither_entered_nor_sampled(route) {
        let item = node("AXMenuBarItem", "File").children([pair("AXMenu", "m", [0, 0, 0, 0])]);
        let bar = node("AXMenuBar", "").children([item]);
        let mac = Mac::new(route, desktop([app("Editor", EDITOR, [bar])]));
        assert_eq!(titles(&mac.read(viewport(9, 9, 99))), "File m");
        assert_eq!(titles(&mac.read(json!({}))), "File m m1 m2");
    }

    fn the_hidden_rows_of_a_large_table_come_last(route) {
        let mac = Mac::new(route, table(60));
        let first = mac.read(json!({"max_nodes": 8}));
        assert_eq!(
            (&*titles(&first), first.stopped),
            ("W r5 r30 r31 r32 After", Some(Stop::Nodes))
        );
        let whole = mac.read(json!({}));
        assert_eq!((rows(&whole), whole.stopped), (60, None));
        let in_order = mac.read(json!({"stop_after": 2, "role": "AXRow"}));
        assert_eq!(titles(&in_order), "W r0 r1");
    }

    fn a_viewport_samples_the_rows_next_to_the_visible_ones(route) {
        let tree = Mac::new(route, table(60)).read(viewport(2, 9, 99));
        assert_eq!(titles(&tree), "W r5 r28 r29 r30 r31 r32 r33 r34 After");
    }

    fn a_table_of_fifty_rows_is_read_in_order(route) {
        let tree = Mac::new(route, table(50)).read(json!({"max_nodes": 6}));
        assert_eq!(titles(&tree), "W r0 r1 After");
    }

    fn what_is_equally_far_outside_is_sampled_in_tree_order(route) {
        let far = |name| pair("AXGroup", name, [110, 900, 80, 20]);
        let mac = Mac::new(route, showing([node("AXGroup", "").children([far("deep")]), far("high")]));
        assert_eq!(titles(&mac.read(viewport(0, 9, 2))), "W deep deep1 deep2 high");
    }
}
