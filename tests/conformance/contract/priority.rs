//! What a walk has read by the time it ends early.

use super::*;
use crate::harness::*;
use macos_agent::backends::contract::{Stop, Tree};

fn many(count: u32, node: Json) -> Json {
    node.with("repeat", count)
}

fn grid(rows: u32, cells: u32) -> Json {
    let row = node("AXRow", "").children([many(cells, node("AXCell", ""))]);
    node("AXTable", "").children([many(rows, row)])
}

fn nested(inner: Json) -> Json {
    (0..4).fold(inner, |inner, _| {
        node("AXGroup", "").children([node("AXImage", ""), inner])
    })
}

fn question(role: &str) -> Json {
    node(role, "").children([nested(nested(node("AXButton", "Yes")))])
}

fn menu_bar() -> Json {
    node("AXMenuBar", "").children([node("AXMenuBarItem", "File")])
}

fn cut_short(route: Route, roots: impl IntoIterator<Item = Json>) -> Tree {
    let mac = Mac::new(route, desktop([app("Editor", EDITOR, roots)]));
    let tree = mac.read(json!({"roots": "front", "max_nodes": 90}));
    assert_eq!(tree.stopped, Some(Stop::Nodes));
    tree
}

fn main_window(content: impl IntoIterator<Item = Json>) -> Json {
    window("W", 11, [100, 100, 600, 400]).children(content)
}

on_routes! {
    fn a_blocker_is_read_whole_before_the_grid_in_front_of_it(route) {
        for role in ["AXSheet", "AXPopover", "AXMenu"] {
            let window = main_window([grid(95, 20), node("AXButton", "Add"), question(role)]);
            assert_eq!(titles(&cut_short(route, [window, menu_bar()])), "W Add Yes File", "{role}");
        }
    }

    fn a_modal_dialog_at_the_end_of_a_long_page_is_read(route) {
        let dialog = question("AXGroup").with("AXSubrole", "AXApplicationDialog").with("AXModal", true);
        let page = [grid(40, 40), many(300, node("AXLink", "")), node("AXGroup", "").children([dialog])];
        let window = main_window([node("AXWebArea", "").children(page)]);
        assert_eq!(titles(&cut_short(route, [window])), "W Yes");
    }

    fn a_sheet_after_hundreds_of_controls_is_read(route) {
        let window = main_window([many(300, node("AXButton", "")), question("AXSheet")]);
        assert_eq!(titles(&cut_short(route, [window, menu_bar()])), "W Yes File");
    }

    fn the_buttons_of_a_sheet_and_a_sheet_on_it_come_before_its_grid(route) {
        let content = [grid(95, 20), nested(node("AXButton", "Open")), question("AXSheet")];
        let window = main_window([node("AXSheet", "").children(content)]);
        assert_eq!(titles(&cut_short(route, [window, menu_bar()])), "W Open Yes File");
    }

    fn a_control_in_a_few_groups_comes_before_the_cells_of_a_grid(route) {
        let window = main_window([grid(30, 30), nested(node("AXButton", "Add"))]);
        assert_eq!(titles(&cut_short(route, [window])), "W Add");
    }

    fn a_modal_window_and_a_popover_come_along_with_the_window_that_is_asked_for(route) {
        let other = |title: &str, id| window(title, id, [800, 100, 200, 200]);
        let modal = other("Ask", 12).with("AXModal", true).children([node("AXButton", "Yes")]);
        let plain = other("Notes", 13).children([node("AXButton", "Pin")]);
        let popover = node("AXPopover", "").children([node("AXButton", "Clear")]);
        let roots = [main_window([node("AXButton", "Save")]), modal, plain, popover];
        let mac = Mac::new(route, desktop([app("Editor", EDITOR, roots)]));
        for plan in [json!({"title_hint": "w"}), json!({"window_ids": [11]})] {
            let plan = plan.with("fields", json!(["title"]));
            assert_eq!(titles(&mac.read(plan.clone().with("roots", "front"))), "W Save Ask Yes Notes Clear");
            assert_eq!(titles(&mac.read(plan)), "W Save Ask Notes");
        }
    }

    fn with_stop_after_the_walk_is_depth_first_and_in_order(route) {
        let mac = Mac::new(route, showing([nested(node("AXButton", "First")), node("AXButton", "Second"), question("AXSheet")]));
        assert_eq!(titles(&mac.read(json!({"role": "AXButton", "stop_after": 1}))), "W First");
    }
}

#[test]
fn a_walk_that_runs_out_of_time_has_the_sheet() {
    let roots = [main_window([grid(95, 20), question("AXSheet")]), menu_bar()];
    let mac = Mac::new(Route::Fixture, desktop([app("Editor", EDITOR, roots)]));
    mac.apply(json!({"fault": {"blocks_ms": 100}}));
    let tree = mac.read(json!({"roots": "front"}));
    assert_eq!(
        (&*titles(&tree), tree.stopped),
        ("W Yes File", Some(Stop::Time))
    );
}
