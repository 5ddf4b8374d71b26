//! From a selector to the one element that it means, and acting on that element alone.

mod refusals;

use super::aim;
use super::node_id::NodeIdLocator;
use super::refs::StoredRef;
use super::resolver::{Locator, Look, Miss, Resolver};
use crate::backends::contract::{Node, ReadPlan};
use crate::error::{Code, Error, Result, Retry};
use crate::hint::{Advice, Hint};
use crate::read::plan;
use crate::read::reader::Reader;
use crate::session::Session;
use crate::session::gate::Aim;
use crate::tree::NodeRef;
use crate::tree::coverage::{Extent, Shortfall};
use crate::tree::element::ElementKind;
use crate::tree::element::GuardedElement;
use crate::tree::reading::Reading;
use crate::tree::selector::{Matcher, Selector, StageResult, Strategy};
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

impl Explain {
    /// The counts as a text line shows them: `role 40>3, title 3>1`.
    pub fn text(&self) -> String {
        let stage = |s: &StageResult| format!("{} {}>{}", s.stage, s.before_count, s.after_count);
        Vec::from_iter(self.stage_results.iter().map(stage)).join(", ")
    }
}

/// One read, and what the selector matched in it before `--nth`.
pub struct Matches {
    pub reading: Reading,
    pub matches: Vec<usize>,
    /// Why there may be more matches than these.
    pub shortfall: Option<Shortfall>,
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

pub struct Chosen {
    pub aim: Aim,
    pub element: GuardedElement,
    pub selected: Selected,
    /// As it was read; `None` for a ref that needed no read.
    pub node: Option<Node>,
}

pub struct SelectorLocator<'a> {
    session: &'a Session,
    pub selector: Selector,
    reader: Reader<'a>,
    known: Option<StoredRef>,
}

impl<'a> SelectorLocator<'a> {
    pub fn new(selector: Selector, known: Option<StoredRef>, reader: Reader<'a>) -> Self {
        Self {
            session: reader.session,
            selector,
            reader,
            known,
        }
    }

    fn plan(&self) -> ReadPlan {
        ReadPlan {
            context: true,
            handles: true,
            ..plan::matching(&self.selector.matcher)
        }
    }

    pub fn look(&self) -> Result<Matches> {
        match &self.known {
            Some(known) => {
                let (reading, found) = known.look(self.session, false)?;
                Ok(Self::single("ref", reading, found))
            }
            None => self.look_with(self.plan()),
        }
    }

    fn single(stage: &'static str, reading: Reading, found: Option<usize>) -> Matches {
        Matches {
            stages: vec![StageResult {
                stage,
                before_count: reading.elements().count(),
                after_count: usize::from(found.is_some()),
            }],
            shortfall: reading
                .shortfall(Extent::Reached)
                .filter(|_| found.is_none()),
            matches: Vec::from_iter(found),
            reading,
        }
    }

    fn look_with(&self, plan: ReadPlan) -> Result<Matches> {
        let resolver = Resolver::new(&self.reader);
        if let Some(id) = &self.selector.node_id {
            let is_filtered = self.reader.target.picks_windows();
            let look = resolver.look(&NodeIdLocator {
                id,
                base: plan,
                is_filtered,
            })?;
            return Ok(Self::single("node_id", look.reading, look.picked.ok()));
        }
        let look = resolver.look(&FilterLocator {
            matcher: &self.selector.matcher,
            plan,
        })?;
        let (matches, stages) = look.picked.unwrap_or_default();
        Ok(Matches {
            matches,
            shortfall: look.reading.shortfall(Extent::All),
            reading: look.reading,
            stages,
        })
    }

    /// Present only under `--selector-explain`.
    pub fn explain(&self, look: &Matches) -> Option<Explain> {
        let matched_count = look.matches.len();
        let mut stage_results = look.stages.clone();
        let selected = match self.selector.nth {
            Some(nth) => look.matches.get(nth - 1..nth).unwrap_or_default(),
            None => &look.matches,
        };
        stage_results.extend(self.selector.nth.map(|_| StageResult {
            stage: "nth",
            before_count: matched_count,
            after_count: selected.len(),
        }));
        let sole = selected.first().filter(|_| selected.len() == 1);
        self.selector.explained.map(|strategy| Explain {
            strategy,
            total_candidates: look.stages.first().map_or(0, |stage| stage.before_count),
            matched_count,
            selected_count: selected.len(),
            stage_results,
            selected_node_id: sole.map(|at| self.node_id(look, *at)),
        })
    }

    fn node_id(&self, look: &Matches, at: usize) -> String {
        match &self.selector.node_id {
            Some(id) => id.to_string(),
            None => look.reading.node_id(look.reading.tree.at(at)),
        }
    }

    /// The position of the one element that the selector means.
    pub fn pick(&self, look: &Matches) -> Result<usize> {
        let count = look.matches.len();
        let picked = match (self.selector.nth, &look.matches[..]) {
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
                earlier.any(|other| other.falls_short(Extent::All) && !other.holds(el))
                    || el.lineage().any(skipped)
            };
            let proven = picked.filter(|at| self.selector.nth.is_some() && !open_before(*at));
            return proven.ok_or_else(|| self.unproven(look, shortfall));
        }
        picked.ok_or_else(|| match (&self.known, self.selector.nth) {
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
            let again = self.look_with(unfiltered)?;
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
            aim: aim(&look.reading, Some(at)),
            element: GuardedElement::new(look.reading.tree.at(at)),
            node: Some(look.reading.tree.at(at).node().clone()),
            selected: Selected {
                node_id: Some(self.node_id(look, at)),
                matched_count: look.matches.len(),
                selector_explain: self.explain(look),
            },
        }
    }

    /// A ref's element as it was last seen, which needs no read.
    pub fn remembered(&self) -> Option<Chosen> {
        let needs_no_read = |known: &&StoredRef| {
            known.seen.element.nature != ElementKind::Spot
                && !known.seen.gone
                && known.title.is_none()
                && self.selector.explained.is_none()
        };
        self.known
            .as_ref()
            .filter(needs_no_read)
            .map(|known| Chosen {
                aim: known.aim(),
                element: known.seen.element.clone(),
                node: None,
                selected: Selected {
                    node_id: Some(known.seen.node_id.clone()),
                    matched_count: 1,
                    selector_explain: None,
                },
            })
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

struct FilterLocator<'a> {
    matcher: &'a Matcher,
    plan: ReadPlan,
}

impl Locator for FilterLocator<'_> {
    /// All the matches, and what each filter left.
    type Match = (Vec<usize>, Vec<StageResult>);

    fn plan(&self) -> ReadPlan {
        self.plan.clone()
    }

    fn pick(&self, reading: &Reading, _: &ReadPlan) -> Result<Self::Match, Miss> {
        let (matches, stages) = self.matcher.run(reading);
        Ok((matches.iter().map(|el| el.at).collect(), stages))
    }

    /// An element that vanished in mid-walk is a passing state.
    fn wider(&self, look: &Look<Self::Match>) -> Option<ReadPlan> {
        let is_torn = look.reading.covers(Extent::Walk) && !look.reading.covers(Extent::Reached);
        (is_torn && look.widenings == 0).then(|| self.plan())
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
    .hint(Hint::with("Look again with {}.", &[Advice::AxList]))
    .retry(Retry::Never)
}
