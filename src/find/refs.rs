//! Refs: short names for elements, which follow their element from read to read or go stale.

use super::ref_table;
use super::resolver::{Locator, Look, Miss, Resolver};
use crate::backends::contract::{App, Apps, ReadPlan, Roots};
use crate::error::{Code, Error, Result, Retry};
use crate::hint::{Advice, Hint};
use crate::read::apps::Fit;
use crate::read::freshness;
use crate::read::plan::{self, NEAR_THE_SCREEN};
use crate::read::reader::Reader;
use crate::read::target::Target;
use crate::session::Session;
use crate::session::gate::Aim;
use crate::session::wait::Timing;
use crate::text;
use crate::tree::NodeRef;
use crate::tree::element::ElementKind;
use crate::tree::identity::RefRecord;
use crate::tree::reading::Reading;
use crate::tree::reference::Ref;
use crate::view::{Line, NodeLine, Outline};
use std::collections::HashMap;

/// The refs of a reading's elements, by position: those they had, and new ones for the `wanted`.
/// The reading must have every field, as from [`plan::front`].
pub fn assign(
    session: &Session,
    reading: &Reading,
    wanted: &[usize],
) -> Result<HashMap<usize, Ref>> {
    ref_table::follow(session, reading, wanted, None)
}

/// Likewise for one element.
pub fn assign_one(session: &Session, reading: &Reading, at: usize) -> Result<Option<Ref>> {
    Ok(assign(session, reading, &[at])?.remove(&at))
}

/// The app and window of a ref or, without one, those that were asked for.
pub fn target(session: &Session, reference: Option<Ref>, asked: Target) -> Result<Target> {
    match reference {
        Some(reference) => Ok(StoredRef::load(session, reference, &asked)?.target()),
        None => Ok(asked),
    }
}

/// An outline's lines, with the refs that the elements had or now get.
pub fn lines(session: &Session, outline: &Outline) -> Result<Vec<Line>> {
    let wanted: Vec<usize> = outline.elements().map(|el| el.at).collect();
    Ok(outline.lines(&assign(session, outline.reading, &wanted)?))
}

/// The same for lines of which few will be shown, and whose refs displace none that were.
pub fn lines_to_compare(session: &Session, outline: &Outline) -> Result<Vec<Line>> {
    let wanted: Vec<usize> = outline.elements().map(|el| el.at).collect();
    let refs = ref_table::follow_unshown(session, outline.reading, &wanted)?;
    Ok(outline.lines(&refs))
}

/// One element's line, with its ref.
pub fn line(session: &Session, reading: &Reading, at: usize) -> Result<NodeLine> {
    let reference = assign_one(session, reading, at)?;
    Ok(NodeLine::new(reading.tree.at(at), reference, 0, false))
}

/// Hints that describe elements, each with a ref to choose it by.
pub fn offer(session: &Session, reading: &Reading, elements: &[NodeRef]) -> Result<Vec<String>> {
    let elements = &elements[..elements.len().min(8)];
    let positions: Vec<usize> = elements.iter().map(|el| el.at).collect();
    let refs = assign(session, reading, &positions)?;
    let describe = |el: &NodeRef| {
        let line = NodeLine::new(*el, refs.get(&el.at).copied(), 0, false);
        let place = if el.root().is_front_window() {
            "front"
        } else {
            "back"
        };
        let window = el
            .root()
            .window_id
            .filter(|_| elements.iter().any(|other| other.root() != el.root()));
        let window = window.map_or(String::new(), |id| format!(" of the {place} window {id}"));
        let surroundings = el.surroundings();
        let relation = if surroundings.binding { "in" } else { "near" };
        let context = surroundings.texts.first().and_then(|text| text.says());
        match context.filter(|context| Some(*context) != line.label.as_deref()) {
            Some(context) => format!(
                "{} {relation} {}{window}",
                line.text(),
                text::brief(context)
            ),
            None => format!("{}{window}", line.text()),
        }
    };
    Ok(elements.iter().map(describe).collect())
}

/// A ref with what it stood for when it was last seen.
pub struct StoredRef {
    pub reference: Ref,
    pub seen: RefRecord,
    pub app: App,
    /// What its window's title must hold.
    pub title: Option<String>,
}

impl StoredRef {
    /// Starts no tool. If an app or a title was asked for as well, it must be the ref's.
    pub fn load(session: &Session, reference: Ref, asked: &Target) -> Result<Self> {
        let (seen, app) = ref_table::look_up(session, reference)?
            .ok_or_else(|| stale(format!("{reference} is not a known ref")).retry(Retry::Never))?;
        let alone = Apps {
            apps: vec![app.clone()],
            ..Apps::default()
        };
        let query = &asked.app;
        if asked.names_app() && query.running(session, &alone, Fit::Words).is_empty() {
            let name = text::quote(&app.name);
            return Err(
                stale(format!("{reference} belongs to {name}, not to {query}")).retry(Retry::Never),
            );
        }
        session
            .gate
            .recognises
            .update(|asked| asked || seen.element.nature == ElementKind::Spot);
        if let Some(id) = asked
            .window_id
            .filter(|id| seen.element.guard.window_id.is_some_and(|own| own != *id))
        {
            return Err(stale(format!("{reference} is not in window {id}")).retry(Retry::Never));
        }
        Ok(Self {
            reference,
            seen,
            app,
            title: asked.title.clone(),
        })
    }

    pub fn target(&self) -> Target {
        let guard = &self.seen.element.guard;
        Target {
            title: self.title.clone(),
            ..Target::window(guard.pid, guard.window_id)
        }
    }

    /// Where it is in a reading. With `revive`, an element that had gone may have come back.
    pub fn find_in(
        &self,
        session: &Session,
        reading: &Reading,
        revive: bool,
    ) -> Result<Option<usize>> {
        let named = ref_table::follow(session, reading, &[], revive.then_some(self.reference))?;
        let mut found = named.into_iter().filter(|(_, n)| *n == self.reference);
        Ok(found.next().map(|(at, _)| at))
    }

    /// Looks for it on screen and, if that shows too little, in its whole window.
    pub fn look(&self, session: &Session, revive: bool) -> Result<(Reading, Option<usize>)> {
        let locator = RefLocator {
            session,
            known: self,
            revive,
        };
        let look = Resolver::new(&Reader::acting(session, self.target())).look(&locator)?;
        match look.picked {
            Err(Miss::Other(error)) => Err(error),
            picked => Ok((look.reading, picked.ok())),
        }
    }

    /// Like [`Self::look`], failing as stale; just after an action it keeps looking for a while.
    pub fn find(&self, session: &Session) -> Result<(Reading, usize)> {
        let locator = RefLocator {
            session,
            known: self,
            revive: false,
        };
        let timing = Timing::new(freshness::freshness_left_ms(session), 150);
        let found = Resolver::new(&Reader::acting(session, self.target())).find(&locator, timing);
        found.map_err(|error| match error.code {
            Code::NotFound => self.stale(),
            _ => error,
        })
    }

    /// Why a read does not have it.
    pub fn lost(&self, reading: &Reading) -> Error {
        let id = self.seen.element.guard.window_id;
        let own = reading
            .tree
            .windows()
            .find(|window| window.window_id == id && id.is_some());
        match own.filter(|_| reading.missing_window().is_some()) {
            Some(own) => {
                let title = text::brief(own.own_name().unwrap_or_default());
                stale(format!(
                    "{} is in the window {title}, not in one with that title",
                    self.reference
                ))
            }
            None => self.stale(),
        }
    }

    pub fn aim(&self) -> Aim {
        let name = &self.seen.identity.name;
        Aim {
            is_field: self.seen.element.takes_text(),
            element: Some(format!("[{}] {}", name.role, text::quote(&name.label))),
            ..Aim::app(&self.app, self.seen.element.guard.window_id)
        }
    }

    pub fn stale(&self) -> Error {
        let name = &self.seen.identity.name;
        let label = text::brief(&name.label);
        stale(format!(
            "{} is stale: [{}] {label} is gone, or can no longer be told from others",
            self.reference, name.role
        ))
    }
}

struct RefLocator<'a> {
    session: &'a Session,
    known: &'a StoredRef,
    revive: bool,
}

impl Locator for RefLocator<'_> {
    type Match = usize;

    fn plan(&self) -> ReadPlan {
        let mut plan = plan::front(Some(NEAR_THE_SCREEN));
        if self.known.seen.element.guard.window_id.is_none() {
            plan.roots = Roots::All;
        }
        plan
    }

    fn pick(&self, reading: &Reading, _: &ReadPlan) -> Result<usize, Miss> {
        self.known
            .find_in(self.session, reading, self.revive)?
            .ok_or(Miss::Absent)
    }

    fn wider(&self, look: &Look<usize>) -> Option<ReadPlan> {
        look.with_viewport(None).filter(|_| look.is_absent())
    }

    fn explain(&self, reading: &Reading, miss: Miss) -> Error {
        match miss {
            Miss::Other(error) => error,
            _ => self.known.lost(reading),
        }
    }
}

fn stale(message: String) -> Error {
    Error::new(Code::StaleRef, message)
        .hint(Hint::with("Run {} for current refs.", &[Advice::Controls]))
}
