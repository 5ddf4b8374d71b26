//! Finds an element by its guard, and proves that it is still the one that was read.

use super::{Element, Fault, FaultKind, Query, RootList, Source, Value};
use crate::backends::contract::{
    CHECK_LENGTH, Check, Failure, FailureKind, Frame, Guard, Needs, Step, Witness,
};
use serde_json::{Value as Json, json};

/// What one `locate` found.
#[derive(Debug, Clone)]
pub struct Found {
    pub element: Element,
    /// If it was needed.
    pub frame: Option<Frame>,
    /// In the order in which they are made.
    checks: Vec<(Element, Check)>,
}

/// The `locate` primitive. `app` is the element of the guard's app, unless that has quit.
pub fn locate(
    source: &mut impl Source,
    app: Option<Element>,
    guard: &Guard,
    needs: &Needs,
) -> Result<Found, Failure> {
    let app = app.ok_or_else(|| stale("its app has quit"))?;
    let handle = guard.handle.as_ref();
    let element = match handle.and_then(|handle| source.recall(handle, guard.pid)) {
        Some(element) => element,
        None => follow_path(source, app, guard)?,
    };
    let lack = unmet_need(source, element, needs).map_err(unproven)?;
    let frame = match needs.frame {
        true => source.frame(element).map_err(unproven)?,
        false => None,
    };
    let (mut checks, mut last) = (Vec::new(), Vec::new());
    for witness in &guard.witnesses {
        let list = if witness.last { &mut last } else { &mut checks };
        let relative = find_witness(source, element, witness)?;
        list.push((relative, witness.check.clone()));
    }
    checks.extend(guard.checks.iter().map(|check| (element, check.clone())));
    checks.append(&mut last);
    let found = Found {
        element,
        frame,
        checks,
    };
    // Before the names, whose check must be the last thing before the action.
    if let Some(expected) = needs.value.as_ref().filter(|value| !value.is_null()) {
        require_value(source, element, expected)?;
    }
    found.verify(source)?;
    // What the wrong element lacks says nothing about the right one, so this comes last.
    lack.map_or(Ok(found), Err)
}

impl Found {
    /// Each run of checks on one element is one question, so that it cannot change between them.
    pub fn verify(&self, source: &mut impl Source) -> Result<(), Failure> {
        for run in self.checks.chunk_by(|(a, _), (b, _)| a == b) {
            let names: Vec<&str> = run.iter().map(|(_, check)| &*check.attribute).collect();
            let batch = source.batch(run[0].0, &names).map_err(unproven)?;
            for (_, Check { attribute, text }) in run {
                if let Some(fault) = batch.fault(attribute) {
                    return Err(unproven(fault));
                }
                let now = batch.get(attribute).and_then(|now| now.text(CHECK_LENGTH));
                if now.unwrap_or_default().0 != text {
                    return Err(stale(&format!("{attribute} differs")));
                }
            }
        }
        Ok(())
    }

    /// The `get` primitive.
    pub fn get(&self, source: &mut impl Source, name: &str, limit: u32) -> Result<Json, Failure> {
        let roles = ["AXRole", "AXSubrole"];
        if name == "AXValue" && source.batch(self.element, &roles)?.is_secure() {
            return Ok(Json::Null);
        }
        let value = source.optional(self.element, name)?.unwrap_or(Value::Null);
        present(source, &value, limit as usize)
    }
}

fn require_value(
    source: &mut impl Source,
    element: Element,
    expected: &Json,
) -> Result<(), Failure> {
    let names = ["AXValue", "AXRole", "AXSubrole"];
    let batch = source.batch(element, &names).map_err(unproven)?;
    if let Some(fault) = batch.fault("AXValue") {
        return Err(unproven(fault));
    }
    let now = batch.get("AXValue").filter(|_| !batch.is_secure());
    let now = now.and_then(|now| now.scalar(usize::MAX));
    let now = now.map_or(json!(""), |(now, _)| now);
    // JSON tells 1 from 1.0.
    match now == *expected || (now.is_number() && now.as_f64() == expected.as_f64()) {
        true => Ok(()),
        false => Err(stale("AXValue differs")),
    }
}

fn present(source: &mut impl Source, value: &Value, limit: usize) -> Result<Json, Failure> {
    match value {
        Value::List(items) => (items.iter().map(|item| present(source, item, limit))).collect(),
        Value::Element(element) => {
            source.may_continue()?;
            let batch = source.batch(*element, &["AXRole", "AXTitle"]).ok();
            let named = [("role", "AXRole"), ("title", "AXTitle")].into_iter();
            let text = |(key, name)| Some((key, json!(batch.as_ref()?.text(name)?)));
            Ok(named.filter_map(text).collect())
        }
        plain => Ok(plain.plain_json(limit)),
    }
}

fn stale(cause: &str) -> Failure {
    let message = format!("the element has changed: {cause}");
    Failure::new(FailureKind::Stale, message)
}

/// A read for a guard that fails leaves the element unproven, unless the fault lies with the app.
fn unproven(fault: Fault) -> Failure {
    match fault.kind {
        FaultKind::NotResponding | FaultKind::Denied | FaultKind::Gone => fault.into(),
        _ => stale("it could not be read"),
    }
}

fn follow_path(source: &mut impl Source, app: Element, guard: &Guard) -> Result<Element, Failure> {
    let Some((first, rest)) = guard.path.split_first() else {
        return Ok(app);
    };
    let root = match guard.window_id {
        Some(id) => {
            let window = source.window_with_id(app, id).map_err(unproven)?;
            window.ok_or_else(|| stale("its window is gone"))?
        }
        None => {
            let roots = RootList::read(source, app).map_err(unproven)?;
            step_into(&roots.elements, *first)?
        }
    };
    rest.iter()
        .try_fold(root, |at, step| child(source, at, *step))
}

fn child(source: &mut impl Source, parent: Element, step: Step) -> Result<Element, Failure> {
    let children = source.elements(parent, "AXChildren").map_err(unproven)?;
    step_into(&children, step)
}

fn step_into(siblings: &[Element], Step { index, of }: Step) -> Result<Element, Failure> {
    if of.is_some_and(|count| count as usize != siblings.len()) {
        return Err(stale("its siblings are not the same in number"));
    }
    let child = siblings.get(index as usize).copied();
    child.ok_or_else(|| stale("nothing is at its place"))
}

fn find_witness(
    source: &mut impl Source,
    mut element: Element,
    witness: &Witness,
) -> Result<Element, Failure> {
    for _ in 0..witness.up {
        source.may_continue()?;
        let parent = source.parent(element).map_err(unproven)?;
        element = parent.ok_or_else(|| stale("it has lost its parent"))?;
    }
    for &index in &witness.down {
        element = child(source, element, Step { index, of: None })?;
    }
    Ok(element)
}

fn unmet_need(
    source: &mut impl Source,
    element: Element,
    needs: &Needs,
) -> Result<Option<Failure>, Fault> {
    let lack = |kind, message: &str| Ok(Some(Failure::new(kind, message)));
    let is_off = |flag: Value| !flag.is_on();
    if needs.enabled && source.optional(element, "AXEnabled")?.is_some_and(is_off) {
        return lack(FailureKind::Disabled, "the element is disabled");
    }
    if let Some(action) = &needs.action
        && !source.actions(element)?.contains(action)
    {
        let message = format!("the element does not offer {action}");
        return lack(FailureKind::NotOffered, &message);
    }
    let Some(name) = &needs.settable else {
        return Ok(None);
    };
    match source.is_settable(element, name) {
        Ok(true) => Ok(None),
        Err(fault) if !fault.means_absent() => Err(fault),
        _ => {
            let message = format!("the element's {name} cannot be written");
            lack(FailureKind::NotOffered, &message)
        }
    }
}
