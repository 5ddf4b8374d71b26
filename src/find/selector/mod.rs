//! From a selector to the one element that it means, and acting on that element alone.

mod refusals;

use super::node_id;
use super::refs::StoredRef;
use crate::backends::contract::{FailureKind, Node, ReadPlan};
use crate::error::{Code, Error, Result};
use crate::read::reader::Reader;
use crate::read::target::{Target, TargetFlags};
use crate::session::Session;
use crate::tree::NodeRef;
use crate::tree::element::GuardedElement;
use crate::tree::reading::Reading;
use crate::tree::selector::{Matcher, SelectorFlags, StageResult, Strategy, shortfall};
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
pub struct Explain {
    pub strategy: Strategy,
    pub total_candidates: usize,
    pub matched_count: usize,
    pub selected_count: usize,
    pub stage_results: Vec<StageResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_node_id: Option<String>,
}

/// One read, and what the selector matched in it before `--nth`.
pub struct Matches {
    pub reading: Reading,
    pub matches: Vec<usize>,
    /// Why there may be more matches than these.
    pub shortfall: Option<String>,
    stages: Vec<StageResult>,
}

/// What every result says about the element that a selector chose.
#[derive(Debug, Clone, Serialize)]
pub struct Selected {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_id: Option<String>,
    pub matched_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector_explain: Option<Explain>,
}

impl Selected {
    pub fn dry_run(flags: &SelectorFlags) -> Self {
        Self {
            node_id: flags.node_id.as_ref().map(ToString::to_string),
            matched_count: 0,
            selector_explain: None,
        }
    }
}

pub struct Chosen {
    pub element: GuardedElement,
    pub selected: Selected,
    /// As it was read; `None` for a ref that needed no read.
    pub node: Option<Node>,
}

pub struct SelectorLocator<'a> {
    session: &'a Session<'a>,
    flags: &'a SelectorFlags,
    matcher: Matcher,
    reader: Reader<'a>,
    known: Option<StoredRef>,
}

/// One of [`Reader`]'s constructors.
pub type NewReader<'a> = fn(&'a Session<'a>, Target) -> Reader<'a>;

impl<'a> SelectorLocator<'a> {
    pub fn new(
        session: &'a Session<'a>,
        flags: &'a SelectorFlags,
        target: &TargetFlags,
        reader: NewReader<'a>,
    ) -> Result<Self> {
        let known = flags.reference.map(|r| StoredRef::load(session, r, target));
        Self::with(
            session,
            flags,
            reader(session, target.resolve(session)?),
            known.transpose()?,
        )
    }

    /// For a target that did not come from the target flags.
    pub fn with(
        session: &'a Session<'a>,
        flags: &'a SelectorFlags,
        reader: Reader<'a>,
        known: Option<StoredRef>,
    ) -> Result<Self> {
        Ok(Self {
            session,
            flags,
            matcher: flags.matcher()?,
            reader,
            known,
        })
    }

    fn plan(&self) -> ReadPlan {
        ReadPlan {
            context: true,
            handles: true,
            ..self.matcher.plan()
        }
    }

    pub fn look(&self) -> Result<Matches> {
        match &self.known {
            Some(known) => {
                let (reading, found) = known.look(self.session, false)?;
                Ok(Self::single("ref", reading, found))
            }
            None => self.look_with(&self.plan()),
        }
    }

    fn single(stage: &'static str, reading: Reading, found: Option<usize>) -> Matches {
        let broken = || reading.elements().any(|el| el.broken && stage == "node_id");
        let cut_short = reading.tree.cut_short();
        let cut_short = cut_short.or_else(|| broken().then_some("an element failed to answer"));
        let cut_short = cut_short.filter(|_| found.is_none());
        Matches {
            stages: vec![StageResult {
                stage,
                before_count: reading.elements().count(),
                after_count: usize::from(found.is_some()),
            }],
            shortfall: cut_short.map(|cause| format!("the tree was read only in part: {cause}")),
            matches: Vec::from_iter(found),
            reading,
        }
    }

    fn look_with(&self, plan: &ReadPlan) -> Result<Matches> {
        if let Some(id) = &self.flags.node_id {
            let (reading, found) = node_id::read(&self.reader, plan, id)?;
            return Ok(Self::single("node_id", reading, found));
        }
        let mut reading = self.reader.read(plan)?;
        // An element that vanished in mid-walk is a passing state.
        if reading.tree.read.stopped.is_none() && reading.elements().any(|el| el.broken) {
            reading = self.reader.read(plan)?;
        }
        let (matches, stages) = self.matcher.run(&reading);
        Ok(Matches {
            matches: matches.iter().map(|el| el.at).collect(),
            shortfall: shortfall(&reading, None),
            reading,
            stages,
        })
    }

    /// Present only under `--selector-explain`.
    pub fn explain(&self, look: &Matches) -> Option<Explain> {
        let matched_count = look.matches.len();
        let mut stage_results = look.stages.clone();
        let selected = match self.flags.nth {
            Some(nth) => look.matches.get(nth - 1..nth).unwrap_or_default(),
            None => &look.matches,
        };
        stage_results.extend(self.flags.nth.map(|_| StageResult {
            stage: "nth",
            before_count: matched_count,
            after_count: selected.len(),
        }));
        let sole = selected.first().filter(|_| selected.len() == 1);
        self.flags.selector_explain.then(|| Explain {
            strategy: self.flags.match_strategy,
            total_candidates: look.stages.first().map_or(0, |stage| stage.before_count),
            matched_count,
            selected_count: selected.len(),
            stage_results,
            selected_node_id: sole.map(|at| self.node_id(look, *at)),
        })
    }

    fn node_id(&self, look: &Matches, at: usize) -> String {
        match &self.flags.node_id {
            Some(id) => id.to_string(),
            None => look.reading.node_id(look.reading.tree.at(at)),
        }
    }

    /// The position of the one element that the selector means.
    pub fn pick(&self, look: &Matches) -> Result<usize> {
        let count = look.matches.len();
        let picked = match (self.flags.nth, &look.matches[..]) {
            (Some(nth), matches) => matches.get(nth - 1).copied(),
            (None, [sole]) => Some(*sole),
            (None, []) => None,
            (None, _) => return Err(self.ambiguous(look)),
        };
        if let Some(shortfall) = &look.shortfall {
            // What was not read cannot come before the nth match if no gap does.
            let open_before = |at: usize| {
                let el = look.reading.tree.at(at);
                let skipped =
                    |el: NodeRef| el.parent().is_some() && el.index > 0 && el.previous().is_none();
                let mut earlier = look.reading.elements().take_while(|other| other.at < at);
                earlier.any(|other| other.has_gap() && !other.holds(el))
                    || el.lineage().any(skipped)
            };
            let proven = picked.filter(|at| self.flags.nth.is_some() && !open_before(*at));
            return proven.ok_or_else(|| self.unproven(look, shortfall));
        }
        picked.ok_or_else(|| match (&self.known, self.flags.nth) {
            (Some(known), _) => known.stale(),
            (_, Some(nth)) if count > 0 => Error::new(
                Code::NotFound,
                format!("--nth {nth} is out of range: the selector has {count} matches"),
            )
            .hint(format!("Use --nth 1 to {count}.")),
            _ => self.no_match(look),
        })
    }

    /// A look to choose from: a ref gets a while to resolve, and a named window must be there.
    pub fn settled_look(&self) -> Result<Matches> {
        match &self.known {
            Some(known) => {
                let (reading, at) = known.find(self.session)?;
                Ok(Self::single("ref", reading, Some(at)))
            }
            None => self.in_window(self.look()?),
        }
    }

    fn in_window(&self, mut look: Matches) -> Result<Matches> {
        if self.known.is_none() {
            look.reading = look.reading.with_window()?;
        }
        Ok(look)
    }

    /// The chosen element with its guard. Give a look if there is one already.
    pub fn choose(&self, look: Option<Matches>) -> Result<Chosen> {
        let mut look = look.map_or_else(|| self.settled_look(), |look| self.in_window(look))?;
        let mut at = self.pick(&look)?;
        if lacks_witness(look.reading.tree.at(at)) {
            let unfiltered = ReadPlan {
                role: None,
                ..self.plan()
            };
            let path = look.reading.tree.at(at).path();
            let again = self.look_with(&unfiltered)?;
            at = self.pick(&again)?;
            if again.reading.tree.at(at).path() != path || again.matches.len() != look.matches.len()
            {
                return Err(changed_meanwhile());
            }
            look = again;
        }
        Ok(self.chosen(&look, at))
    }

    fn chosen(&self, look: &Matches, at: usize) -> Chosen {
        Chosen {
            element: GuardedElement::new(look.reading.tree.at(at)),
            node: Some(look.reading.tree.at(at).node().clone()),
            selected: Selected {
                node_id: Some(self.node_id(look, at)),
                matched_count: look.matches.len(),
                selector_explain: self.explain(look),
            },
        }
    }

    /// Runs `act` on the chosen element. A ref goes straight to its element, with no read, and is
    /// looked for only if its guard fails; so is a selector's element if `reselect` is set.
    pub fn act<T>(
        &self,
        look: Option<Matches>,
        reselect: bool,
        mut act: impl FnMut(&GuardedElement) -> Result<T>,
    ) -> Result<(Chosen, T)> {
        let remembered = self
            .known
            .as_ref()
            .filter(|known| look.is_none() && !known.seen.gone && !self.flags.selector_explain);
        let first = match remembered {
            Some(known) => Chosen {
                element: known.seen.element.clone(),
                node: None,
                selected: Selected {
                    node_id: Some(known.seen.node_id.clone()),
                    matched_count: 1,
                    selector_explain: None,
                },
            },
            None => self.choose(look)?,
        };
        self.session.chosen_app.set(Some(first.element.pid()));
        // After a change, the same position is another element: only the same one will do.
        let by_position = self.flags.nth.is_some() || self.flags.node_id.is_some();
        let untouched = |error: &Error| {
            let lost = [FailureKind::Stale, FailureKind::NotFound];
            error.refused_any(&lost) && self.session.delivery().may_repeat()
        };
        let final_if_by_position = |error: Error| match by_position && untouched(&error) {
            true => error.lasting(),
            false => error,
        };
        let second = match act(&first.element) {
            Ok(done) => return Ok((first, done)),
            Err(error) if !untouched(&error) => return Err(error),
            Err(_) if remembered.is_some() || (reselect && !by_position) => self.choose(None)?,
            Err(error) if reselect => self.find_again(&first.element)?.ok_or(error.lasting())?,
            Err(error) => return Err(final_if_by_position(error)),
        };
        let done = act(&second.element).map_err(final_if_by_position)?;
        Ok((second, done))
    }

    /// The sole match that has this element's names and surroundings, wherever it is now.
    pub fn find_again(&self, element: &GuardedElement) -> Result<Option<Chosen>> {
        let look = self.look()?;
        let same = |at: &&usize| {
            self.known.is_some()
                || GuardedElement::new(look.reading.tree.at(**at)).looks_like(element)
        };
        let mut found = look.matches.iter().filter(same);
        let sole = found.next().filter(|_| found.next().is_none());
        Ok(sole.map(|at| self.chosen(&look, *at)))
    }
}

/// Whether it has a look-alike, and the role prefilter may have hidden what tells them apart.
fn lacks_witness(el: NodeRef) -> bool {
    let alike = |other: &NodeRef| {
        (&other.role, other.own_name(), &other.identifier)
            == (&el.role, el.own_name(), &el.identifier)
    };
    let near_bare = |up: NodeRef| up.subtree().take(50).any(|el| el.bare && !el.is_text());
    let has_field = |row: NodeRef| {
        row.descendants()
            .take(50)
            .any(|el| el.bare && el.is("AXTextField"))
    };
    let unwitnessed = el.surroundings().texts.is_empty() && el.parent().is_some_and(near_bare);
    (unwitnessed || el.row().is_some_and(has_field)) && el.tree.all().filter(alike).count() > 1
}

fn changed_meanwhile() -> Error {
    Error::new(
        Code::StaleRef,
        "the tree changed while the element was being found",
    )
    .hint("Look again with `macos-agent ax list`.")
    .lasting()
}
