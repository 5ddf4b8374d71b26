//! A ref reaches its own element or is stale.

use super::*;
use crate::commands::scene::*;
use std::collections::BTreeMap;

/// The product never reads `AXSerial`, so it tells the test which button a ref really reached.
fn row(name: &str, serial: u64) -> Json {
    json!({"role": "AXRow", "name": format!("row{serial}"), "children": [
        {"role": "AXStaticText", "name": format!("text{serial}"), "value": name},
        control("AXButton", "Delete").with("name", format!("button{serial}")).with("AXSerial", serial),
    ]})
}

/// A list of people under random change.
struct Churn {
    mac: Mac,
    dice: fastrand::Rng,
    /// Serial numbers and names, in order.
    rows: Vec<(u64, String)>,
    next_serial: u64,
}

impl Churn {
    fn new(route: Route, seed: u64) -> Self {
        let names = ["Ann", "Bo", "Bo", "Cy", "Di", "Ed", "Ann", "Flo"];
        let rows: Vec<_> = (0..).zip(names.map(String::from)).collect();
        let table = rows
            .iter()
            .map(|(serial, name)| row(name, *serial))
            .collect();
        Self {
            mac: Mac::new(route, editor(json!([scrolling(table)]))),
            dice: fastrand::Rng::with_seed(seed),
            rows,
            next_serial: 100,
        }
    }

    fn name_of(&self, serial: u64) -> Option<&str> {
        self.rows
            .iter()
            .find(|row| row.0 == serial)
            .map(|row| row.1.as_str())
    }

    fn is_twin(&self, serial: u64) -> bool {
        self.rows
            .iter()
            .filter(|row| Some(&*row.1) == self.name_of(serial))
            .count()
            > 1
    }

    /// Makes one change. Gives the row that it touched, and whether it was a reordering.
    fn change(&mut self) -> (Option<u64>, bool) {
        let at = self.dice.usize(..self.rows.len());
        let (serial, to) = (self.rows[at].0, self.dice.usize(..self.rows.len()));
        self.next_serial += 1;
        let fresh = format!("Person {}", self.next_serial);
        let kind = self.dice.u8(..6);
        let effect = match kind {
            0 | 1 => {
                let name = if kind == 0 {
                    fresh
                } else {
                    self.rows[at].1.clone()
                };
                self.rows.insert(to, (self.next_serial, name.clone()));
                json!({"insert": {"into": "#table", "index": to, "node": row(&name, self.next_serial)}})
            }
            2 if self.rows.len() > 3 => {
                self.rows.remove(at);
                json!({"remove": format!("#row{serial}")})
            }
            3 => {
                let moved = self.rows.remove(at);
                self.rows.insert(to, moved);
                json!({"reorder": {"target": format!("#row{serial}"), "index": to}})
            }
            4 => {
                self.rows[at].1.clone_from(&fresh);
                json!({"set": {"target": format!("#text{serial}"), "value": fresh}})
            }
            _ => {
                json!({"scroll": {"target": {"role": "AXScrollArea"}, "dx": 0, "dy": self.dice.i32(-80..120)}})
            }
        };
        self.mac.apply(effect);
        ((kind == 4).then_some(serial), kind == 3)
    }

    /// The ref of each button on screen, by its serial number.
    fn snapshot(&self) -> BTreeMap<u64, String> {
        let nodes = self.mac.result("snapshot -i")["nodes"].take();
        let tops: Vec<(u64, Json)> = self.mac.inspect(|desktop| {
            let top = |serial: u64| {
                let id = desktop.find(json!(format!("#button{serial}"))).unwrap()[0];
                match desktop.peek(id, "AXFrame") {
                    Some(macos_agent_sim::desktop::Value::Rect(frame)) => json!(frame.y),
                    other => panic!("{other:?}"),
                }
            };
            self.rows.iter().map(|row| (row.0, top(row.0))).collect()
        });
        let buttons = nodes
            .as_array()
            .unwrap()
            .iter()
            .filter(|node| node["role"] == "button");
        let serial = |node: &Json| {
            tops.iter()
                .find(|(_, top)| *top == node["frame"]["y"])
                .unwrap()
                .0
        };
        buttons
            .map(|node| (serial(node), node["ref"].as_str().unwrap().into()))
            .collect()
    }

    /// The serial number of what a ref reaches, unless it is stale.
    fn reach(&self, reference: &str) -> Option<u64> {
        let run = self.mac.run(&format!(
            "--format json --error-format json ax attr get --name AXSerial --ref {reference}"
        ));
        if run.code != Some(0) {
            assert_eq!(run.error()["code"], "STALE_REF");
            return None;
        }
        run.json()["result"]["value"]
            .as_f64()
            .map(|serial| serial as u64)
    }
}

on_routes! { [fixture, hammerspoon, jxa]
    fn under_random_change_a_ref_keeps_its_element_or_goes_stale(route) {
        let (mut reached, mut stale) = (0, 0);
        for seed in 0..3 {
            let mut churn = Churn::new(route, seed);
            let mut owners: BTreeMap<String, u64> = BTreeMap::new();
            let mut before = churn.snapshot();
            for round in 0..10 {
                owners.extend(before.iter().map(|(serial, r)| (r.clone(), *serial)));
                let were_twins: Vec<u64> = churn.rows.iter().map(|r| r.0).filter(|s| churn.is_twin(*s)).collect();
                let (renamed, reordered) = churn.change();
                // JXA has no handles, so two identical rows that change places look unchanged.
                if route == Route::Jxa && reordered {
                    owners.retain(|_, serial| !churn.is_twin(*serial));
                }
                let is_plain = |serial: u64| {
                    churn.name_of(serial).is_some() && Some(serial) != renamed
                        && !churn.is_twin(serial) && !were_twins.contains(&serial)
                };
                let place = format!("seed {seed}, round {round}");
                let mut sample: Vec<_> = owners.iter().collect();
                churn.dice.clone().shuffle(&mut sample);
                for (reference, serial) in sample.into_iter().take(3) {
                    let found = churn.reach(reference);
                    assert!(found.is_none_or(|found| found == *serial), "{reference} strayed: {place}");
                    let is_current = before.get(serial) == Some(reference);
                    assert!(found.is_some() || !is_plain(*serial) || !is_current, "{reference} was lost: {place}");
                    (reached, stale) = (reached + u32::from(found.is_some()), stale + u32::from(found.is_none()));
                }
                let after = churn.snapshot();
                for (serial, reference) in &after {
                    assert!(owners.get(reference).is_none_or(|owner| owner == serial), "{reference} was reused: {place}");
                    let kept = before.get(serial).is_none_or(|old| old == reference);
                    assert!(kept || !is_plain(*serial), "{serial} lost its ref: {place}");
                }
                before = after;
            }
        }
        assert!(reached > 20 && stale > 5, "{reached} reached, {stale} stale");
    }

    fn a_ref_presses_its_own_row_after_an_insertion_and_nothing_after_its_removal(route) {
        let mac = Mac::new(route, editor(json!([scrolling(json!([row("Ann", 1), row("Bo", 2)]))])));
        let bo = mac.result("snapshot -i")["nodes"][3]["ref"].take();
        let click = format!("ax click --ref {}", bo.as_str().unwrap());
        mac.apply(json!({"insert": {"into": "#table", "index": 0, "node": row("Al", 3)}}));
        mac.result(&click);
        assert_eq!(column(&json!(mac.events()), "row"), json!(["Bo"]));
        mac.apply(json!([{"remove": "#row2"}, {"insert": {"into": "#table", "node": row("Cy", 4)}}]));
        assert_has(&mac.error(&click), json!({"code": "STALE_REF", "delivery": "not_sent"}));
        assert_eq!(mac.events().len(), 1);
    }

    fn an_edit_keeps_a_ref_and_a_new_label_keeps_it_only_with_an_identifier(route) {
        let file = json!({"role": "AXRow", "children": [{"role": "AXTextField", "value": "a.txt"}]});
        let content = json!([
            control("AXButton", "Play").with("identifier", "toggle"),
            control("AXButton", "Next"),
            {"role": "AXTable", "children": [file]},
        ]);
        let mac = Mac::new(route, editor(content));
        assert_eq!(column(&mac.result("snapshot -i")["nodes"], "ref"), json!(["@e1", "@e2", "@e3", "@e4"]));
        mac.result("ax attr set --ref @e4 --name AXValue --value b.txt");
        for (old, new) in [("Play", "Pause"), ("Next", "Delete")] {
            mac.apply(json!({"set": {"target": labelled(old), "title": new}}));
        }
        assert_eq!(mac.result("ax attr get --ref @e4 --name AXValue")["value"], "b.txt");
        assert_eq!(mac.result("ax attr get --ref @e1 --name AXTitle")["value"], "Pause");
        assert_eq!(mac.error("ax click --ref @e2")["code"], "STALE_REF");
        assert_eq!(mac.error("ax click --ref @e1 --app Viewer")["code"], "STALE_REF");
        assert_eq!(ref_of(&mac, "Delete"), "@e5");
    }
}

#[test]
fn a_damaged_table_of_refs_repeats_no_number() {
    let mac = Mac::new(Route::Hammerspoon, editor(json!([checkbox("Wrap")])));
    assert_eq!(ref_of(&mac, "Wrap"), "@e1");
    std::fs::write(mac.home().join("state/macos-agent/real/refs.json"), "{").unwrap();
    assert_says(&mac.error("snapshot"), "set aside");
    assert_eq!(ref_of(&mac, "Wrap"), "@e2");
}
