//! The locator of a verb's element: a label or a ref, perhaps narrowed by a role or a row.

use super::refs::{self, StoredRef};
use super::resolver::{Locator, Look, Miss};
use crate::backends::contract::ReadPlan;
use crate::error::{Code, Error, Result, Retry};
use crate::hint::{Advice, Hint};
use crate::read::freshness;
use crate::read::plan::EVERYWHERE;
use crate::read::target::Target;
use crate::session::Session;
use crate::text;
use crate::tree::matching::{self, LabelOrRef, Purpose, Query};
use crate::tree::reading::Reading;
use crate::tree::reference::Ref;
use crate::tree::role::RoleFilter;
use crate::tree::visibility::{self, Visibility};
use crate::tree::within::within;
use crate::tree::{NodeRef, surface};

enum Name {
    Ref(Box<StoredRef>),
    Label(String),
}

impl Name {
    fn new(session: &Session, what: &LabelOrRef) -> Result<Self> {
        Ok(match what {
            LabelOrRef::Ref(r) => {
                Self::Ref(StoredRef::load(session, *r, &Target::default())?.into())
            }
            LabelOrRef::Label(label) => Self::Label(label.clone()),
        })
    }
}

pub struct ElementLocator<'a> {
    session: &'a Session,
    what: LabelOrRef,
    name: Name,
    within: Option<(LabelOrRef, Name)>,
    role: Option<String>,
    purpose: Purpose,
    /// An element that is already as the verb wants it need not be enabled.
    pub is_done: fn(NodeRef) -> bool,
}

impl<'a> ElementLocator<'a> {
    pub fn new(session: &'a Session, what: &LabelOrRef, purpose: Purpose) -> Result<Self> {
        Ok(Self {
            session,
            what: what.clone(),
            name: Name::new(session, what)?,
            within: None,
            role: None,
            purpose,
            is_done: |_| false,
        })
    }

    /// Only elements of a role, or in the row or group of another element.
    pub fn narrowed(self, role: Option<&str>, within: Option<&LabelOrRef>) -> Result<Self> {
        let within =
            within.map(|what| Name::new(self.session, what).map(|name| (what.clone(), name)));
        Ok(Self {
            role: role.map(String::from),
            within: within.transpose()?,
            ..self
        })
    }

    pub fn is_ref(&self) -> bool {
        matches!(self.name, Name::Ref(_))
    }

    /// The ref, if nothing narrows it.
    pub fn sole_ref(&self) -> Option<&StoredRef> {
        match (&self.name, &self.role, &self.within) {
            (Name::Ref(known), None, None) => Some(known),
            _ => None,
        }
    }

    /// Where the element must be to be acted on.
    pub fn scope<'r>(&self, reading: &'r Reading) -> Vec<NodeRef<'r>> {
        match self.purpose.can_be_blocked() {
            true => surface::in_front(reading),
            false => surface::everything_shown(reading),
        }
    }

    /// The best matches below some roots, among the elements that `admits`.
    fn matches<'r>(
        &self,
        reading: &'r Reading,
        roots: &[NodeRef<'r>],
        admits: impl Fn(NodeRef) -> bool,
    ) -> Result<Vec<NodeRef<'r>>> {
        let visibilities = visibility::survey(&reading.tree);
        let all = || {
            let all = roots.iter().flat_map(|root| root.subtree());
            all.filter(|el| visibilities[el.at] != Visibility::Closed && admits(*el))
        };
        let by_ref = |known: &StoredRef| -> Result<Vec<NodeRef>> {
            let el = known
                .find_in(self.session, reading, false)?
                .map(|at| reading.tree.at(at));
            Ok(Vec::from_iter(el.filter(|el| {
                admits(*el) && roots.iter().any(|root| root.holds(*el))
            })))
        };
        let holders = self.within.as_ref().map(|(_, within)| match within {
            Name::Ref(known) => by_ref(known),
            Name::Label(label) => Ok(matching::holders(all(), label)),
        });
        let holders = holders.transpose()?;
        let narrow = |found: Vec<NodeRef<'r>>| {
            let mut found = match &holders {
                Some(holders) => holders
                    .iter()
                    .flat_map(|holder| within(&found, *holder))
                    .collect(),
                None => found,
            };
            found.sort_by_key(|el| el.at);
            found.dedup();
            // Pages keep collapsed copies of their controls.
            if found
                .iter()
                .any(|el| visibilities[el.at] != Visibility::Flat)
            {
                found.retain(|el| visibilities[el.at] != Visibility::Flat);
            }
            found
        };
        let role = self.role.as_deref().map(RoleFilter::new);
        match &self.name {
            Name::Ref(known) => {
                let resolved =
                    Vec::from_iter(by_ref(known)?.into_iter().map(|el| self.part_of(el)));
                let fits = |el: &NodeRef| role.as_ref().is_none_or(|role| role.accepts(*el));
                let found = narrow(resolved.iter().copied().filter(fits).collect());
                if found.len() < resolved.len() {
                    let message = format!("{} does not fit --role or --in", self.what);
                    return Err(Error::new(Code::NotFound, message)
                        .hint("A ref needs neither.")
                        .retry(Retry::WholeCommand));
                }
                Ok(found)
            }
            Name::Label(label) if self.purpose == Purpose::Pick => {
                let options = holders
                    .iter()
                    .flatten()
                    .copied()
                    .flat_map(matching::options);
                let is_it = |option: &NodeRef| {
                    matching::option_name(*option).is_some_and(|el| matching::is_named(label)(&el))
                };
                Ok(options.filter(is_it).collect())
            }
            Name::Label(label) => {
                let query = Query {
                    label,
                    purpose: self.purpose,
                    role: role.as_ref(),
                };
                let named = query.best(narrow(query.candidates(all())));
                let fits = |el: &NodeRef| {
                    matching::has_identifier(*el, label)
                        && role.as_ref().is_none_or(|role| role.accepts(*el))
                };
                // Most phones report an empty field's placeholder as its value.
                let shows_it = |el: &NodeRef| {
                    el.takes_text()
                        && el.placeholder.is_none()
                        && el.value_text().map(text::name_key) == Some(text::name_key(label))
                };
                Ok(match named.is_empty() {
                    true if label.starts_with('#') => narrow(all().filter(fits).collect()),
                    true if self.session.is_phone()
                        && role.is_none()
                        && self.purpose != Purpose::Toggle =>
                    {
                        narrow(all().filter(shows_it).collect())
                    }
                    _ => named,
                })
            }
        }
    }

    /// Every best match that is shown, whatever lies over it.
    pub fn all<'r>(&self, reading: &'r Reading) -> Result<Vec<NodeRef<'r>>> {
        self.matches(reading, &surface::everything_shown(reading), |_| true)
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
}

impl Locator for ElementLocator<'_> {
    type Match = usize;

    fn pick(&self, reading: &Reading, _: &ReadPlan) -> Result<usize, Miss> {
        let blocker_of = surface::blockers(reading);
        let is_free = |el: NodeRef| {
            // A pop-up button whose menu is open can still be chosen from.
            let is_opener =
                |blocker: NodeRef| self.purpose == Purpose::Choose && blocker.parent() == Some(el);
            !self.purpose.can_be_blocked() || blocker_of(el).is_none_or(is_opener)
        };
        if self.purpose.can_be_blocked() && reading.window().is_some() {
            surface::require_blockers(reading)?;
        }
        let found = self.matches(reading, &surface::everything_shown(reading), is_free)?;
        let el = match found[..] {
            [el] => el,
            [] => {
                let elsewhere =
                    self.matches(reading, &Vec::from_iter(reading.roots()), |_| true)?;
                return match elsewhere[..] {
                    [el, ..] if !is_free(el) => {
                        Err(blocker_of(el).map_or(Miss::Absent, |over| Miss::Blocked(over.at)))
                    }
                    // A menu-bar item counts only if nothing in the window has the name.
                    [el] => Ok(el.at),
                    _ => Err(Miss::Absent),
                };
            }
            _ => return Err(ambiguous(self.session, reading, &self.what, &found).into()),
        };
        // Nothing but its place tells one recognised text from another, and places change.
        if self.is_ref() && el.is_recognised() && self.purpose != Purpose::Read {
            let is_alike = matching::is_named(el.says().unwrap_or_default());
            let alike = Vec::from_iter(
                reading
                    .elements()
                    .filter(|other| other.is_recognised() && is_alike(other)),
            );
            if alike.len() > 1 {
                return Err(ambiguous(self.session, reading, &self.what, &alike).into());
            }
        }
        if let Some((_, kind)) = self.purpose.demands().filter(|(suits, _)| !suits(el)) {
            let message = format!("{} is a [{}], not {kind}", self.what, el.role_name());
            return Err(Error::new(Code::NotActionable, message).hint(LOOK).into());
        }
        let needs_nothing = !self.purpose.needs_enabled() || (self.is_done)(el);
        match el.is_enabled() || needs_nothing {
            true => Ok(el.at),
            false => Err(Miss::Disabled(el.at)),
        }
    }

    fn wider(&self, look: &Look<usize>) -> Option<ReadPlan> {
        let is_open = match look.picked {
            Ok(at) => !self.is_ref() && may_have_twin(look.reading.tree.at(at)),
            Err(_) => look.is_absent(),
        };
        // A look at the screen does not enter closed menus.
        let is_menu_item =
            matches!(&self.name, Name::Ref(known) if known.seen.identity.name.role == "menu-item");
        look.with_viewport(Some(EVERYWHERE))
            .filter(|_| !is_menu_item)
            .or_else(|| {
                (is_menu_item && look.plan.viewport.is_some()).then(|| ReadPlan {
                    viewport: None,
                    ..look.plan.clone()
                })
            })
            .filter(|_| is_open && !look.reading.tree.ran_out_of_time())
    }

    /// A ref that is not found is stale, unless an action has only just happened.
    fn may_appear(&self) -> bool {
        match &self.name {
            Name::Ref(_) => freshness::freshness_left_ms(self.session) > 0,
            Name::Label(label) => Ref::without_its_sign(label).is_none(),
        }
    }

    fn explain(&self, reading: &Reading, miss: Miss) -> Error {
        let (session, what) = (self.session, &self.what);
        let offer = |reading: &Reading, elements: &[NodeRef]| {
            refs::offer(session, reading, elements).unwrap_or_default()
        };
        let label = match (miss, &self.name, &self.within) {
            (Miss::Disabled(at), ..) => {
                let message = format!("{what} is disabled");
                return Error::new(Code::NotActionable, message)
                    .hints(offer(reading, &[reading.tree.at(at)]))
                    .hint("Do what enables it first, or raise --timeout.");
            }
            (Miss::NotYet(error) | Miss::Other(error), ..) => return error,
            (Miss::Blocked(at), ..) => return behind(what, reading.tree.at(at)),
            (Miss::Absent, Name::Ref(known), _) => return known.lost(reading),
            (Miss::Absent, _, Some((_, Name::Ref(known))))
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
            self.role
                .iter()
                .map(|role| format!(" with the role {role}")),
        );
        message.extend(
            self.within
                .iter()
                .map(|(holder, _)| format!(" in {holder}")),
        );
        let mut error = Error::new(Code::NotFound, message);
        let scope = self.scope(reading);
        let all = || scope.iter().flat_map(|root| root.subtree());
        let mut near = matching::near(all(), label);
        let suits = |el: &NodeRef| {
            self.purpose
                .demands()
                .map_or(el.is_control(), |(suits, _)| suits(*el))
        };
        if near.is_empty() {
            near.extend(
                all()
                    .filter(suits)
                    .filter(|el| el.label().is_some())
                    .take(5),
            );
        }
        // The text may be there, and name no input beyond doubt.
        if self.purpose.demands().is_some() {
            let text = near.first().map_or(0, |el| el.at);
            let mut unnamed = Vec::from_iter(
                all().filter(|el| suits(el) && el.declared_name().is_none() && !near.contains(el)),
            );
            unnamed.sort_by_key(|el| el.at.abs_diff(text));
            near.truncate(4);
            near.extend(unnamed.into_iter().take(4));
        }
        error = error.hints(offer(reading, &near));
        let others = reading
            .tree
            .windows()
            .filter(|window| !reading.roots().any(|root| root == *window));
        let others = Vec::from_iter(others.filter_map(NodeRef::own_name));
        error = error.hints((!others.is_empty()).then(|| {
            format!(
                "--window-title-contains reaches its other windows: {}.",
                text::list(&others, 5)
            )
        }));
        let is_bare =
            !reading.tree.has_recognised_text && reading.window().is_some_and(shows_nothing);
        error.hint(LOOK).hints(is_bare.then_some(TRY_OCR))
    }
}

pub const TRY_OCR: &str =
    "The window tells accessibility nothing. Add --ocr to recognise its text.";

/// It has no more than its title and the buttons of its title bar.
pub fn shows_nothing(window: NodeRef) -> bool {
    window.descendants().all(|el| {
        el.says().is_none_or(|said| Some(said) == window.own_name())
            && (!el.is_control() || el.subrole.is_some())
    })
}

fn behind(what: &LabelOrRef, blocker: NodeRef) -> Error {
    let look = Hint::with("Answer it first: {} shows it.", &[Advice::Snapshot]);
    let (name, way) = match blocker.role.as_str() {
        "AXMenu" => (
            "an open menu".into(),
            "Close the menu first: `macos-agent press escape`.".into(),
        ),
        "AXSheet" => (
            "a sheet".into(),
            Hint::with("Answer the sheet first: {} shows it.", &[Advice::Snapshot]),
        ),
        _ => (
            format!(
                "the modal dialog {}",
                text::brief(blocker.own_name().unwrap_or_default())
            ),
            look,
        ),
    };
    Error::new(Code::NotActionable, format!("{what} is behind {name}")).hint(way)
}

/// A table with few hidden rows is read whole before one of its rows is acted on.
fn may_have_twin(el: NodeRef) -> bool {
    const FEW_ROWS: u32 = 300;
    let table = el.row().and_then(NodeRef::parent);
    table.is_some_and(|table| (1..=FEW_ROWS).contains(&table.unread()))
}

const LOOK: Hint = Hint::with("Run {} to see the labels and refs.", &[Advice::Controls]);

fn ambiguous(session: &Session, reading: &Reading, what: &LabelOrRef, found: &[NodeRef]) -> Error {
    let message = format!("{what} matches {} elements", found.len());
    if found.iter().all(|el| el.is_recognised()) {
        let places = found
            .iter()
            .filter_map(|el| el.frame)
            .map(|frame| frame.middle())
            .map(|(x, y)| format!("--at {x:.0},{y:.0}"));
        let places = Vec::from_iter(places.take(8)).join(" or ");
        return Error::new(Code::Ambiguous, message).hint(format!("Choose one with {places}."));
    }
    Error::new(Code::Ambiguous, message)
        .hint("Choose one by its ref, or narrow with --in or --role.")
        .hints(refs::offer(session, reading, found).unwrap_or_default())
}
