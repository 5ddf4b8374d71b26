//! The element that a verb's flags ask for, picked from one read.

use super::refs::{Ref, StoredRef};
use crate::commands::values;
use crate::error::{Code, Error, Result};
use crate::read::freshness;
use crate::read::target::TargetFlags;
use crate::session::Session;
use crate::text;
use crate::tree::matching::{self, LabelOrRef, Purpose};
use crate::tree::reading::Reading;
use crate::tree::role::RoleFilter;
use crate::tree::visibility::{self, Visibility};
use crate::tree::{NodeRef, surface};
use clap::Args;

#[derive(Debug, Clone, Default, Args)]
pub struct ScopeFlags {
    /// Only elements of this role, such as button or AXTextField
    #[arg(long, value_parser = values::name)]
    pub role: Option<String>,
    /// Only in the row or group that holds this label, or that has this ref
    #[arg(long = "in", value_name = "LABEL|@REF", value_parser = LabelOrRef::parse)]
    pub within: Option<LabelOrRef>,
}

#[derive(Debug, Clone, Args)]
pub struct WhatFlags {
    /// A ref such as @e5, or a whole label
    #[arg(value_parser = LabelOrRef::parse)]
    pub what: LabelOrRef,
    #[command(flatten)]
    pub scope_flags: ScopeFlags,
}

impl WhatFlags {
    /// The ref that says which app and window are meant, if one was given.
    pub fn reference(&self) -> Option<Ref> {
        let within = self.scope_flags.within.as_ref();
        self.what
            .reference()
            .or(within.and_then(LabelOrRef::reference))
    }

    pub fn wanted(&self, session: &Session, purpose: Purpose) -> Result<ElementLocator> {
        ElementLocator::new(session, &self.what, &self.scope_flags, purpose)
    }
}

/// Why an element cannot be acted on yet.
#[derive(Debug, PartialEq, Eq)]
pub enum Miss {
    Absent,
    Disabled(usize),
    /// A sheet or menu lies over it.
    Blocked(usize),
}

enum Name {
    Ref(Box<StoredRef>),
    Label(String),
}

impl Name {
    fn new(session: &Session, what: &LabelOrRef) -> Result<Self> {
        Ok(match what {
            LabelOrRef::Ref(r) => {
                Self::Ref(StoredRef::load(session, *r, &TargetFlags::default())?.into())
            }
            LabelOrRef::Label(label) => Self::Label(label.clone()),
        })
    }
}

pub struct ElementLocator {
    what: LabelOrRef,
    name: Name,
    within: Option<Name>,
    scope_flags: ScopeFlags,
    purpose: Purpose,
    /// An element that is already as the verb wants it need not be enabled.
    pub is_done: fn(NodeRef) -> bool,
}

impl ElementLocator {
    pub fn new(
        session: &Session,
        what: &LabelOrRef,
        scope_flags: &ScopeFlags,
        purpose: Purpose,
    ) -> Result<Self> {
        let within = scope_flags
            .within
            .as_ref()
            .map(|what| Name::new(session, what));
        Ok(Self {
            what: what.clone(),
            name: Name::new(session, what)?,
            within: within.transpose()?,
            scope_flags: scope_flags.clone(),
            purpose,
            is_done: |_| false,
        })
    }

    pub fn is_ref(&self) -> bool {
        matches!(self.name, Name::Ref(_))
    }

    pub fn may_hunt(&self) -> bool {
        !self.is_ref() && self.scrolls_to_it()
    }

    /// Reading leaves the desktop as it is.
    pub fn scrolls_to_it(&self) -> bool {
        self.purpose != Purpose::Read
    }

    /// A ref that is not found is stale, unless an action has only just happened.
    pub fn patience_ms(&self, session: &Session, miss: &Miss, usual_ms: u64) -> u64 {
        match self.is_ref() && *miss == Miss::Absent && freshness::freshness_left_ms(session) == 0 {
            true => 0,
            false => usual_ms,
        }
    }

    /// Where the element must be to be acted on.
    pub fn scope<'r>(&self, reading: &'r Reading) -> Vec<NodeRef<'r>> {
        let blocking = surface::blocking(reading);
        match blocking.is_empty() || !self.purpose.can_be_blocked() {
            true => surface::everything_shown(reading),
            // A pop-up button whose menu is open can still be chosen from.
            false if self.purpose == Purpose::Choose => surface::in_front(reading),
            false => blocking,
        }
    }

    fn matches<'r>(
        &self,
        session: &Session,
        reading: &'r Reading,
        roots: &[NodeRef<'r>],
    ) -> Result<Vec<NodeRef<'r>>> {
        let visibilities = visibility::survey(&reading.tree);
        let all = || {
            let all = roots.iter().flat_map(|root| root.subtree());
            all.filter(|el| visibilities[el.at] != Visibility::Closed)
        };
        let by_ref = |known: &StoredRef| -> Result<Vec<NodeRef>> {
            let el = known
                .find_in(session, reading, false)?
                .map(|at| reading.tree.at(at));
            Ok(Vec::from_iter(
                el.filter(|el| roots.iter().any(|root| root.holds(*el))),
            ))
        };
        let holders = self.within.as_ref().map(|within| match within {
            Name::Ref(known) => by_ref(known),
            Name::Label(label) => {
                // The row that is called so beats one that only says so in another column.
                let mut named: Vec<NodeRef> = all().filter(matching::is_named(label)).collect();
                if named.iter().any(|el| el.is_row()) {
                    named.retain(|el| el.is_row() || el.row().is_none());
                }
                Ok(named)
            }
        });
        let holders = holders.transpose()?;
        let role = self.scope_flags.role.as_deref().map(RoleFilter::new);
        let mut found = match &self.name {
            Name::Ref(known) => by_ref(known)?
                .into_iter()
                .map(|el| self.part_of(el))
                .collect(),
            Name::Label(label) if self.purpose == Purpose::Pick => {
                let options = holders.into_iter().flatten().flat_map(matching::options);
                let is_it = |option: &NodeRef| {
                    matching::option_name(*option).is_some_and(|el| matching::is_named(label)(&el))
                };
                return Ok(options.filter(is_it).collect());
            }
            Name::Label(label) => matching::candidates(all(), label, self.purpose, role.as_ref()),
        };
        let is_resolved_ref = self.is_ref() && !found.is_empty();
        found.retain(|el| role.as_ref().is_none_or(|role| role.accepts(*el)));
        if let Some(holders) = holders {
            found = holders
                .into_iter()
                .flat_map(|holder| matching::within(&found, holder))
                .collect();
            found.sort_by_key(|el| el.at);
            found.dedup();
        }
        if is_resolved_ref && found.is_empty() {
            let message = format!("{} does not fit --role or --in", self.what);
            return Err(Error::new(Code::NotFound, message)
                .hint("A ref needs neither.")
                .ending_wait());
        }
        // Pages keep collapsed copies of their controls.
        if found
            .iter()
            .any(|el| visibilities[el.at] != Visibility::Flat)
        {
            found.retain(|el| visibilities[el.at] != Visibility::Flat);
        }
        Ok(found)
    }

    /// The ref of a row will do for the one switch or field in it.
    fn part_of<'r>(&self, el: NodeRef<'r>) -> NodeRef<'r> {
        let Some((suits, _)) = self.purpose.demands().filter(|(suits, _)| !suits(el)) else {
            return el;
        };
        let mut parts = el.descendants().take(40).filter(|part| suits(*part));
        parts
            .next()
            .filter(|_| el.is_row() && parts.next().is_none())
            .unwrap_or(el)
    }

    /// The element's position, or why to keep waiting. An error is final.
    pub fn pick(&self, session: &Session, reading: &Reading) -> Result<Result<usize, Miss>> {
        let found = self.matches(session, reading, &self.scope(reading))?;
        let el = match found[..] {
            [el] => el,
            [] => {
                let elsewhere = self.matches(session, reading, &Vec::from_iter(reading.roots()))?;
                let is_blocked =
                    self.purpose.can_be_blocked() && !surface::blocking(reading).is_empty();
                return Ok(match elsewhere[..] {
                    [el, ..] if is_blocked => Err(Miss::Blocked(el.at)),
                    // A menu-bar item counts only if nothing in the window has the name.
                    [el] => Ok(el.at),
                    _ => Err(Miss::Absent),
                });
            }
            _ => return Err(matching::ambiguous(session, reading, &self.what, &found)),
        };
        if let Some((_, kind)) = self.purpose.demands().filter(|(suits, _)| !suits(el)) {
            let message = format!("{} is a [{}], not {kind}", self.what, el.role_name());
            return Err(Error::new(Code::NotActionable, message).hint(LOOK));
        }
        let needs_nothing = !self.purpose.needs_enabled() || (self.is_done)(el);
        Ok(match el.is_enabled() || needs_nothing {
            true => Ok(el.at),
            false => Err(Miss::Disabled(el.at)),
        })
    }

    /// The error for a wait that ended with `miss`.
    pub fn explain(&self, session: &Session, reading: &Reading, miss: Miss) -> Error {
        let what = &self.what;
        let offer = |reading: &Reading, elements: &[NodeRef]| {
            matching::offer(session, reading, elements).unwrap_or_default()
        };
        let label = match (miss, &self.name, &self.within) {
            (Miss::Disabled(at), ..) => {
                let message = format!("{what} is disabled");
                return Error::new(Code::NotActionable, message)
                    .hints(offer(reading, &[reading.tree.at(at)]))
                    .hint("Do what enables it first, or raise --timeout.");
            }
            (Miss::Blocked(_), ..) => {
                let (blocker, way) = match reading.has_open_menu() {
                    false => (
                        "a sheet",
                        "Answer the sheet first: `macos-agent snapshot` shows it.",
                    ),
                    true => (
                        "an open menu",
                        "Close the menu first: `macos-agent press escape`.",
                    ),
                };
                return Error::new(Code::NotActionable, format!("{what} is behind {blocker}"))
                    .hint(way);
            }
            (Miss::Absent, Name::Ref(known), _) => return known.stale(),
            (Miss::Absent, _, Some(Name::Ref(known)))
                if matches!(known.find_in(session, reading, false), Ok(None)) =>
            {
                return known.stale();
            }
            (Miss::Absent, Name::Label(label), _) => label,
        };
        if let Some(no_window) = reading.missing_window() {
            return no_window;
        }
        let kind = self.purpose.demands().map_or("", |(_, kind)| kind);
        let mut message = format!(
            "nothing in this window of {} is labelled {what}",
            text::quote(&reading.app.name)
        );
        message.extend((!kind.is_empty()).then(|| format!(" and is {kind}")));
        message.extend(
            self.scope_flags
                .role
                .iter()
                .map(|role| format!(" with the role {role}")),
        );
        message.extend(
            self.scope_flags
                .within
                .iter()
                .map(|holder| format!(" in {holder}")),
        );
        let mut error = match reading.tree.cut_short() {
            Some(cause) => Error::new(
                Code::Timeout,
                format!("{message}, as far as it was read: {cause}"),
            ),
            None => Error::new(Code::NotFound, message),
        };
        let scope = self.scope(reading);
        let all = || scope.iter().flat_map(|root| root.subtree());
        let mut near = matching::near(all(), label);
        if near.is_empty() {
            let suits = |el: &NodeRef| {
                self.purpose
                    .demands()
                    .map_or(el.is_control(), |(suits, _)| suits(*el))
            };
            near.extend(
                all()
                    .filter(suits)
                    .filter(|el| el.label().is_some())
                    .take(5),
            );
        }
        error.hints.extend(offer(reading, &near));
        let others = reading
            .tree
            .windows()
            .filter(|window| !reading.roots().any(|root| root == *window));
        let others = Vec::from_iter(others.filter_map(NodeRef::own_name));
        error.hints.extend((!others.is_empty()).then(|| {
            format!(
                "--window-title-contains reaches its other windows: {}.",
                text::list(&others, 5)
            )
        }));
        error.hint(LOOK)
    }
}

const LOOK: &str = "Run `macos-agent snapshot -i` to see the labels and refs.";
