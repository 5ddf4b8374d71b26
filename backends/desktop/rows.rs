//! Rows: selecting, inserting, reordering, reusing and loading them late.

use super::clock::Task;
use super::file::NodeSpec;
use super::layout::Place;
use super::script::Context;
use super::{Desktop, ElementId, Rect, ScriptError};

impl Desktop {
    pub(super) fn rows(&self, table: ElementId) -> impl Iterator<Item = ElementId> + '_ {
        let is_list = !self.node(table).is_table();
        self.children(table).filter(move |id| {
            self.node(*id).is("AXRow") || (is_list && !self.node(*id).is("AXMenu"))
        })
    }

    /// The part of the screen in which an element's children can be seen.
    pub(super) fn viewport(&self, id: ElementId) -> Option<Rect> {
        let clips = self
            .lineage(id)
            .map(|id| self.node(id))
            .filter(|node| node.is("AXScrollArea") || node.is("AXWindow"));
        clips
            .filter_map(|node| node.area())
            .reduce(Rect::intersection)
    }

    pub(super) fn shows_in(&self, viewport: Option<Rect>, id: ElementId) -> bool {
        viewport
            .zip(self.node(id).frame)
            .is_none_or(|(viewport, frame)| viewport.overlaps(frame))
    }

    /// Makes these the selected children of `container`.
    pub(super) fn select_children(&mut self, container: ElementId, chosen: &[ElementId]) {
        for child in self.children(container).collect::<Vec<_>>() {
            let selected = chosen.contains(&child);
            if self.node(child).is_on("AXSelected") != selected {
                *self.node_mut(child).attributes.slot("AXSelected") = selected.into();
            }
        }
        let is_table = self.node(container).is_table();
        self.notify(
            container,
            if is_table {
                "AXSelectedRowsChanged"
            } else {
                "AXSelectedChildrenChanged"
            },
        );
        for &row in chosen {
            self.react_upwards(row, "select", Some(row));
        }
    }

    pub(super) fn select(&mut self, row: ElementId) {
        if let Some(parent) = self.node(row).parent {
            self.select_children(parent, &[row]);
        }
    }

    fn fixed_rows(&self, parent: ElementId) -> Vec<(ElementId, Rect)> {
        let rows = self
            .children(parent)
            .filter(|id| self.node(*id).is("AXRow") && self.node(*id).place == Place::Fixed);
        rows.filter_map(|id| Some((id, self.node(id).area()?)))
            .collect()
    }

    /// Makes a change to an element's children, then closes the gaps and overlaps that it leaves.
    pub(super) fn restacking<T>(
        &mut self,
        parent: ElementId,
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outcome = self.restacking_fixed_rows(parent, change);
        self.rearrange(&[parent]);
        outcome
    }

    /// The same, leaving the layout of all else to the caller.
    pub(super) fn restacking_fixed_rows<T>(
        &mut self,
        parent: ElementId,
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.fixed_rows(parent);
        let outcome = change(self);
        let after = self.fixed_rows(parent);
        if let Some((_, first)) = before.first().filter(|_| before != after) {
            let mut top = first.y;
            for (row, frame) in after {
                self.shift(row, 0.0, top - frame.y);
                top += frame.h;
            }
        }
        outcome
    }

    pub(super) fn insert(
        &mut self,
        spec: &NodeSpec,
        parent: ElementId,
        index: Option<usize>,
        context: &Context,
    ) -> Result<(), ScriptError> {
        let model = self.fixed_rows(parent).first().map(|(_, frame)| *frame);
        let added = self.restacking(parent, |desktop| {
            let added = desktop.build(spec, parent, Some(context))?;
            let siblings = &mut desktop.node_mut(parent).children;
            let index = index
                .unwrap_or(usize::MAX)
                .min(siblings.len() - added.len());
            siblings[index..].rotate_right(added.len());
            for &row in &added {
                if model.is_some()
                    && desktop.node(row).is("AXRow")
                    && desktop.node(row).frame.is_none()
                {
                    let node = desktop.node_mut(row);
                    (node.frame, node.place) = (model, Place::Fixed);
                }
            }
            Ok(added)
        })?;
        added.into_iter().for_each(|id| self.announce_arrival(id));
        Ok(())
    }

    pub(super) fn replace(&mut self, id: ElementId) -> Result<(), ScriptError> {
        let Some(parent) = self.node(id).parent else {
            return Err(ScriptError("an application cannot be replaced".to_owned()));
        };
        let index = self
            .node(parent)
            .children
            .iter()
            .position(|child| *child == id);
        let copy = self.duplicate(id, false)?;
        self.destroy(id);
        self.reposition(copy, index.unwrap_or(0));
        self.announce_arrival(copy);
        Ok(())
    }

    pub(super) fn shuffle(&mut self, parent: ElementId) {
        let children = self.node(parent).children.clone();
        let has_rows = children.iter().any(|id| self.node(*id).is("AXRow"));
        let moves = |id: &ElementId| self.node(*id).is("AXRow") || !has_rows;
        let mut moving: Vec<_> = children.iter().copied().filter(moves).collect();
        let stays: Vec<bool> = children.iter().map(|id| !moves(id)).collect();
        let loaded = self.children(parent).count();
        self.dice().shuffle(&mut moving);
        let order = children
            .into_iter()
            .zip(stays)
            .filter_map(|(id, stays)| if stays { Some(id) } else { moving.pop() });
        let order = order.collect();
        self.restacking(parent, |desktop| {
            desktop.node_mut(parent).children = order;
            desktop.withhold_lazy_rows(parent, Some(loaded));
        });
        self.notify(parent, "AXLayoutChanged");
    }

    /// Moves each row's content up by one row, as a table that recycles its views does.
    pub(super) fn reuse_rows(&mut self, table: ElementId) {
        let rows: Vec<_> = self
            .rows(table)
            .map(|row| self.whole_subtree(row))
            .collect();
        for pair in rows.windows(2) {
            for (&upper, &lower) in pair[0].iter().zip(&pair[1]) {
                let (above, below) = (self.node(upper).clone(), self.node(lower).clone());
                if above.role != below.role {
                    break;
                }
                for (id, from) in [(upper, below), (lower, above)] {
                    let node = self.node_mut(id);
                    (node.attributes, node.extra) = (from.attributes, from.extra);
                }
            }
        }
        self.notify(table, "AXLayoutChanged");
    }

    /// Leaves a lazy table with its first `loaded` children, or else with one batch.
    pub(super) fn withhold_lazy_rows(&mut self, table: ElementId, loaded: Option<usize>) {
        let Some(lazy) = self.node(table).quirks().lazy else {
            return;
        };
        for (index, child) in self.node(table).children.clone().into_iter().enumerate() {
            if !self.node(child).is_overlay() {
                self.set_node_hidden(child, index >= loaded.unwrap_or(lazy.batch));
            }
        }
    }

    /// Starts loading the next batch of each lazy table whose last row has come into view.
    pub(super) fn request_lazy_rows(&mut self, area: ElementId) {
        for table in self.subtree(area).collect::<Vec<_>>() {
            let Some(lazy) = self.node(table).quirks().lazy else {
                continue;
            };
            let at_end = self
                .rows(table)
                .last()
                .is_none_or(|last| self.shows_in(self.viewport(table), last));
            if at_end
                && !self.is_scheduled(|task| matches!(task, Task::LoadRows(id) if *id == table))
            {
                self.schedule(lazy.ms, Task::LoadRows(table));
            }
        }
    }

    pub(super) fn load_rows(&mut self, table: ElementId) {
        let batch = self
            .node(table)
            .quirks()
            .lazy
            .map_or(0, |lazy| lazy.batch.max(1));
        let loaded = self.children(table).count().saturating_add(batch);
        self.restacking(table, |desktop| {
            desktop.withhold_lazy_rows(table, Some(loaded))
        });
    }
}
