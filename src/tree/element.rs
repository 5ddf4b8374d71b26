//! An element apart from its tree: all that acting on it needs, with the guard that finds it again.

use super::NodeRef;
use crate::backends::contract::Witness;
use crate::backends::contract::{
    CHECK_LENGTH, Check, Field, Guard, Handle, Needs, Op, Place, Step,
};
use crate::text;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ElementKind {
    Field,
    SecureField,
    Row,
    /// A place in a window, which only the pointer can reach.
    Spot,
    Other,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GuardedElement {
    pub guard: Guard,
    pub nature: ElementKind,
    pub in_web: bool,
    /// `None` if they were not read.
    pub actions: Option<Vec<String>>,
    /// Where to point at it, in fractions of its frame.
    pub aim: (f64, f64),
    /// The guard's path must hold as well as its handle, since only its place tells it from a twin.
    pub by_place: bool,
    /// The `AXValue` that it must still have, for an action whose effect depends on that.
    #[serde(skip)]
    pub while_value: Option<Value>,
}

impl GuardedElement {
    pub fn new(el: NodeRef) -> Self {
        if let Some((_, proven)) = el.tree.proven.as_ref().filter(|(at, _)| *at == el.at) {
            return proven.clone();
        }
        if let Some(frame) = el.frame.filter(|_| el.is_recognised()) {
            return Self::spot(el.root(), frame.middle());
        }
        let nature = match () {
            () if el.is_secure() => ElementKind::SecureField,
            () if el.takes_text() => ElementKind::Field,
            () if el.is_row() => ElementKind::Row,
            () => ElementKind::Other,
        };
        Self {
            guard: guard(el),
            nature,
            in_web: el.in_web(),
            actions: el.tree.has(Field::Actions).then(|| el.actions.clone()),
            aim: aim(el).unwrap_or((0.5, 0.5)),
            by_place: false,
            while_value: None,
        }
    }

    /// A point of the screen, guarded by its window.
    pub fn spot(window: NodeRef, (x, y): (f64, f64)) -> Self {
        let frame = window.frame.unwrap_or_default();
        // Backends round down to whole points.
        let fraction = |at: f64, start: f64, size: f64| (at.floor() + 0.5 - start) / size.max(1.0);
        Self {
            guard: guard(window),
            nature: ElementKind::Spot,
            in_web: false,
            actions: Some(Vec::new()),
            aim: (
                fraction(x, frame.x, frame.width),
                fraction(y, frame.y, frame.height),
            ),
            by_place: false,
            while_value: None,
        }
    }

    pub fn pid(&self) -> i32 {
        self.guard.pid
    }

    pub fn takes_text(&self) -> bool {
        matches!(self.nature, ElementKind::Field | ElementKind::SecureField)
    }

    /// Whether it is known not to list an action.
    pub fn lacks(&self, action: &str) -> bool {
        let lacks = |actions: &Vec<String>| !actions.iter().any(|listed| listed == action);
        self.actions.as_ref().is_some_and(lacks)
    }

    /// The primitives that find and check it. Those that follow them act on it.
    pub fn locate(&self, needs: Needs) -> Vec<Op> {
        let guard = self.guard.clone();
        let by_path = (self.by_place && guard.handle.is_some()).then(|| Op::Locate {
            guard: Guard {
                handle: None,
                checks: Vec::new(),
                witnesses: Vec::new(),
                ..guard.clone()
            },
            needs: Needs::default(),
        });
        let needs = Needs {
            value: self.while_value.clone(),
            ..needs
        };
        let whole = Op::Locate { guard, needs };
        by_path.into_iter().chain([whole]).collect()
    }

    /// [`Self::locate`], and then more.
    pub fn then(&self, needs: Needs, more: impl IntoIterator<Item = Op>) -> Vec<Op> {
        let mut ops = self.locate(needs);
        ops.extend(more);
        ops
    }

    /// Where to point at it, when `ops` end with its [`Self::locate`].
    pub fn place(&self, ops: &[Op], lenient: bool) -> Place {
        let locates = ops.iter().filter(|op| matches!(op, Op::Locate { .. }));
        Place::Element {
            located: (locates.count() as u32).saturating_sub(1),
            x: self.aim.0,
            y: self.aim.1,
            lenient,
        }
    }

    /// Whether the guard holds its own value, which names its row and which typing will change.
    pub fn is_named_by_value(&self) -> bool {
        self.guard.witnesses.iter().any(is_own)
    }

    /// The same element for looking at after an action, which may have changed its own texts.
    pub fn afterwards(&self) -> Self {
        let mut element = self.clone();
        let lasting = |check: &Check| ["AXRole", "AXIdentifier"].contains(&&*check.attribute);
        element.guard.checks.retain(lasting);
        element.guard.witnesses.retain(|witness| !is_own(witness));
        (element.by_place, element.while_value) = (false, None);
        element
    }
}

pub const ENABLED: Needs = Needs {
    enabled: true,
    action: None,
    settable: None,
    frame: false,
    value: None,
};

/// The middle of its visible part or, if a control of its own lies there, a spot that is clear: a
/// click on a row must not land on the row's Delete button.
fn aim(el: NodeRef) -> Option<(f64, f64)> {
    let (whole, part) = el.frame.zip(el.visible_frame())?;
    let inner = el
        .descendants()
        .take(60)
        .filter(|inner| !el.is_control() && inner.is_control());
    let taken: Vec<_> = inner.filter_map(|control| control.frame).collect();
    let across = [0.5, 0.35, 0.65, 0.2, 0.8, 0.08, 0.92, 0.02, 0.98];
    let spots = [0.5, 0.1, 0.9].into_iter().flat_map(|down| {
        across.map(|across| (part.x + part.width * across, part.y + part.height * down))
    });
    let is_clear = |(x, y): &(f64, f64)| {
        !taken.iter().any(|f| {
            (f.x - 1.0..f.right() + 1.0).contains(x) && (f.y - 1.0..f.bottom() + 1.0).contains(y)
        })
    };
    let (x, y) = spots.clone().find(is_clear).or(spots.clone().next())?;
    let aim = ((x - whole.x) / whole.width, (y - whole.y) / whole.height);
    (aim.0.is_finite() && aim.1.is_finite()).then_some(aim)
}

fn is_own(witness: &Witness) -> bool {
    witness.up == 0 && witness.down.is_empty()
}

fn check(attribute: &str, text: Option<&str>) -> Check {
    Check {
        attribute: attribute.into(),
        text: text::prefix(text.unwrap_or_default(), CHECK_LENGTH).into(),
    }
}

/// The check of whatever an element [`NodeRef::says`].
fn check_saying(el: NodeRef) -> Check {
    let said = el.says();
    let attribute = if el.value_text() == said {
        "AXValue"
    } else if el.title.as_deref() == said {
        "AXTitle"
    } else {
        "AXDescription"
    };
    check(attribute, said)
}

fn guard(el: NodeRef) -> Guard {
    let (tree, root) = (el.tree, el.root());

    let mut path: Vec<Step> = el.lineage().map(NodeRef::step).collect();
    path.reverse();

    let mut checks = vec![check("AXRole", Some(&el.role))];
    let texts = [
        (Field::Subrole, "AXSubrole", &el.subrole),
        (Field::Identifier, "AXIdentifier", &el.identifier),
        (Field::Description, "AXDescription", &el.description),
        (Field::Title, "AXTitle", &el.title),
    ];
    for (field, attribute, text) in texts {
        let is_built = matches!(field, Field::Title | Field::Description)
            && el.own_name() != el.lasting_name();
        if tree.has(field) && !el.bare && !is_built {
            checks.push(check(attribute, text.as_deref()));
        }
    }
    if el.own_name().is_none() && el.placeholder.is_some() {
        checks.push(check("AXPlaceholderValue", el.placeholder.as_deref()));
    }
    if el.is_text() && el.value_text().is_some() {
        checks.push(check_saying(el));
    }

    let surroundings = el.surroundings();
    let mut witnesses = surroundings.texts;
    witnesses.extend(el.caption().filter(|caption| !witnesses.contains(caption)));
    let names_it = |inner: &NodeRef| el.own_name().is_none() && inner.words().is_some();
    if (el.is_control() || el.offers("AXPress")) && !el.is_fillable() {
        witnesses.extend(el.descendants().take(8).find(names_it));
    }
    // Without an id, only its title says that the window at this position is still the same.
    if root.window_id.is_none() && root != el && root.title.is_some() {
        witnesses.push(root);
    }
    let mut witnesses: Vec<_> = witnesses.into_iter().map(|w| witness(el, w)).collect();
    witnesses.dedup();
    if let Some(name) = witnesses.first_mut() {
        name.last = surroundings.binding;
    }

    let epoch = tree.read.epoch.clone();
    Guard {
        pid: tree.read.pid,
        path,
        window_id: root.window_id,
        handle: epoch.zip(el.handle).map(|(epoch, id)| Handle { epoch, id }),
        checks,
        witnesses,
    }
}

fn witness(of: NodeRef, witness: NodeRef) -> Witness {
    let up = of.lineage().take_while(|el| !el.holds(witness)).count();
    let shared = (of.depth() as usize + 1).saturating_sub(up);
    Witness {
        up: up as u32,
        down: witness.path().split_off(shared),
        check: check_saying(witness),
        last: false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::testing::window;
    use serde_json::json;

    #[test]
    fn a_twin_is_guarded_by_the_text_of_its_row() {
        let row = |name: &str| {
            json!({"role": "AXRow", "in": [
                {"role": "AXCell", "in": [{"role": "AXStaticText", "value": name}]},
                {"role": "AXCell", "in": [{"role": "AXButton", "title": "Delete"}]},
            ]})
        };
        let table = json!({"role": "AXTable", "in": [row("Ann"), row("Bo")]});
        let tree = window(&json!({"role": "AXWindow", "window_id": 7, "in": [table]}));
        let buttons = tree.all().filter(|el| el.is("AXButton"));
        let [first, second] = &buttons.map(GuardedElement::new).collect::<Vec<_>>()[..] else {
            panic!("two buttons");
        };
        let expected = Witness {
            up: 2,
            down: vec![0, 0],
            check: check("AXValue", Some("Bo")),
            last: true,
        };
        assert_eq!(second.guard.witnesses, [expected]);
        assert!(!first.looks_like(second));
    }
}
