//! Faults: AX calls that fail, block, arrive late, do nothing, or set something off.

use serde::{Deserialize, Serialize};

use super::query::Query;
use super::script::{Context, Effects};
use super::{AxError, Desktop, ElementId, is_default};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallKind {
    Read,
    Set,
    Action,
    /// A read of several attributes, which a fault calls `read` too.
    #[serde(skip)]
    Batch,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fault {
    /// The whole desktop if absent. A fault written in a node belongs to that node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Query>,
    /// It also covers the descendants, as one on an application always does.
    pub within: bool,
    pub call: Option<CallKind>,
    /// The attribute or action.
    pub name: Option<String>,
    /// Matching calls to let pass first.
    pub skip: u64,
    pub times: Option<u64>,
    pub error: Option<AxError>,
    #[serde(skip_serializing_if = "is_default")]
    pub blocks_ms: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub late_ms: u64,
    /// The action or write has no effect.
    pub ignore: bool,
    #[serde(skip_serializing_if = "Effects::is_empty")]
    pub before: Effects,
    #[serde(skip_serializing_if = "Effects::is_empty")]
    pub after: Effects,
}

impl Fault {
    fn matches<S: AsRef<str>>(&self, kind: CallKind, names: &[S]) -> bool {
        let kind = if kind == CallKind::Batch {
            CallKind::Read
        } else {
            kind
        };
        let named = |wanted: &String| names.iter().any(|name| name.as_ref() == wanted);
        self.times != Some(0)
            && self.call.is_none_or(|call| call == kind)
            && self.name.as_ref().is_none_or(named)
    }
}

/// What the faults together do to one call.
#[derive(Default)]
pub struct Verdict {
    pub error: Option<AxError>,
    pub failed_attributes: Vec<(String, AxError)>,
    pub blocks_ms: u64,
    pub late_ms: u64,
    pub ignores: bool,
    pub afterwards: Vec<(Effects, Context)>,
}

impl Desktop {
    pub(super) fn add_fault(&mut self, id: ElementId, fault: Fault) {
        self.has_faults = true;
        self.node_mut(id).extra_mut().faults.push(Fault {
            target: None,
            ..fault
        });
    }

    pub(super) fn clear_faults(&mut self) {
        self.dirty = true;
        for extra in self.nodes.iter_mut().filter_map(|node| node.extra.as_mut()) {
            extra.faults.clear();
        }
    }

    pub(super) fn trip_faults<S: AsRef<str>>(
        &mut self,
        id: ElementId,
        kind: CallKind,
        names: &[S],
    ) -> Verdict {
        let mut verdict = Verdict::default();
        if !self.has_faults {
            return verdict;
        }
        let mut matching = Vec::new();
        let system = (id != ElementId::SYSTEM_WIDE).then_some(ElementId::SYSTEM_WIDE);
        for holder in self.lineage(id).chain(system) {
            let node = self.node(holder);
            for (index, fault) in node.extra().faults.iter().enumerate() {
                if (holder == id || fault.within || node.parent.is_none())
                    && fault.matches(kind, names)
                {
                    matching.push((holder, index));
                }
            }
            verdict.blocks_ms = verdict
                .blocks_ms
                .saturating_add(self.offscreen_cost(holder));
        }
        let tripped: Vec<_> = matching
            .into_iter()
            .filter_map(|(holder, index)| Some((holder, self.count_call(holder, index)?)))
            .collect();
        for (holder, fault) in tripped {
            let context = Context {
                source: Some(holder).filter(|id| *id != ElementId::SYSTEM_WIDE),
                other: Some(id),
                ..Context::default()
            };
            self.run_reaction(&fault.before, &context);
            match (fault.error, fault.name) {
                (Some(error), Some(name)) if kind == CallKind::Batch => {
                    verdict.failed_attributes.push((name, error))
                }
                (error, _) => verdict.error = verdict.error.or(error),
            }
            verdict.blocks_ms = verdict.blocks_ms.saturating_add(fault.blocks_ms);
            verdict.late_ms = verdict.late_ms.max(fault.late_ms);
            verdict.ignores |= fault.ignore;
            verdict.afterwards.push((fault.after, context));
        }
        if !self
            .node(ElementId::SYSTEM_WIDE)
            .extra()
            .faults
            .iter()
            .all(|fault| fault.times != Some(0))
        {
            self.node_mut(ElementId::SYSTEM_WIDE)
                .extra_mut()
                .faults
                .retain(|fault| fault.times != Some(0));
        }
        verdict
    }

    /// Counts a matching call against a fault, and returns the fault if this call is one that it hits.
    fn count_call(&mut self, holder: ElementId, index: usize) -> Option<Fault> {
        let fault = self.node(holder).extra().faults.get(index)?;
        if fault.skip == 0 && fault.times.is_none() {
            return Some(fault.clone());
        }
        let fault = self.node_mut(holder).extra_mut().faults.get_mut(index)?;
        if fault.skip > 0 {
            fault.skip -= 1;
            return None;
        }
        fault.times = fault.times.map(|times| times.saturating_sub(1));
        Some(fault.clone())
    }

    /// What a slow table charges for a row that it has to build first.
    fn offscreen_cost(&self, row: ElementId) -> u64 {
        let Some(table) = self.node(row).parent else {
            return 0;
        };
        let cost = self.node(table).quirks().offscreen_row_ms;
        if cost > 0 && !self.shows_in(self.viewport(table), row) {
            cost
        } else {
            0
        }
    }
}
