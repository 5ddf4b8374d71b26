//! Runs reactions and their effects.

use super::clock::Task;
use super::faults::Fault;
use super::file::{changed, parse_part};
use super::query::Query;
use super::script::{Branch, Context, Effect, Effects};
use super::{Desktop, ElementId, Event, Input, Installed, ScriptError, Value};

const MAX_DEPTH: usize = 32;
const MAX_STEPS: usize = 100_000;

/// What one chain of reactions has used, since reactions can set each other off without end.
#[derive(Debug, Clone, Default)]
pub struct Effort {
    depth: usize,
    steps: usize,
    exhausted: bool,
}

type Outcome = Result<(), ScriptError>;

impl Desktop {
    /// Applies one effect or a list of them, written as in a desktop file, such as
    /// `{"remove": {"role": "AXRow", "has": {"label": "Bob"}}}` or `{"freeze": {"app": "Finder"}}`.
    pub fn apply(&mut self, effects: serde_json::Value) -> Outcome {
        self.run(&parse_part(effects)?, &Context::default())
    }

    /// Runs an element's reaction to a trigger, and tells whether it has one.
    pub(super) fn react(&mut self, id: ElementId, trigger: &str) -> bool {
        self.react_with(trigger, &Context::of(id))
    }

    /// The same for the nearest element at or above `id` that has one.
    pub(super) fn react_upwards(
        &mut self,
        id: ElementId,
        trigger: &str,
        other: Option<ElementId>,
    ) -> bool {
        let source = self.nearest(id, |node| node.extra().on.contains_key(trigger));
        self.react_with(
            trigger,
            &Context {
                source,
                other,
                ..Context::default()
            },
        )
    }

    pub(super) fn react_with(&mut self, trigger: &str, context: &Context) -> bool {
        if let Some(source) = context.source.filter(|_| self.hosted.is_some()) {
            let input = Input::Trigger(source, trigger.to_owned(), context.item.clone());
            self.tell_guest(source, input);
        }
        let effects = context
            .source
            .and_then(|id| self.node(id).extra().on.get(trigger).cloned());
        effects
            .map(|effects| self.run_reaction(&effects, context))
            .is_some()
    }

    /// Nobody waits for the outcome of a reaction, so a failure goes into the journal.
    pub(super) fn run_reaction(&mut self, effects: &Effects, context: &Context) {
        let is_outermost = self.effort.depth == 0;
        if let Err(ScriptError(cause)) = self.run(effects, context)
            && (is_outermost || !self.effort.exhausted)
        {
            let event = self.event("script_error", context.source);
            self.record(Event {
                text: Some(cause),
                ..event
            });
        }
    }

    pub(super) fn run(&mut self, effects: &Effects, context: &Context) -> Outcome {
        if self.effort.depth == 0 {
            self.effort = Effort::default();
        }
        self.effort.depth += 1;
        let outcome = effects.0.iter().try_for_each(|effect| {
            self.effort.steps += 1;
            self.effort.exhausted |= self.effort.depth > MAX_DEPTH || self.effort.steps > MAX_STEPS;
            if !self.effort.exhausted {
                self.dirty = true;
                self.dice();
                self.run_effect(effect, context)?;
            }
            match self.effort.exhausted {
                true => Err(ScriptError(
                    "the reactions set each other off without end".to_owned(),
                )),
                false => Ok(()),
            }
        });
        self.effort.depth -= 1;
        outcome
    }

    fn targets(
        &self,
        query: &Query,
        context: &Context,
        with_hidden: bool,
    ) -> Result<Vec<ElementId>, ScriptError> {
        let found = self.search(query, context, with_hidden);
        if found.is_empty() {
            Err(ScriptError(format!("nothing matches {query}")))
        } else {
            Ok(found)
        }
    }

    fn each(
        &mut self,
        query: &Query,
        context: &Context,
        mut change: impl FnMut(&mut Self, ElementId),
    ) -> Outcome {
        self.targets(query, context, false)?
            .into_iter()
            .for_each(|id| change(self, id));
        Ok(())
    }

    /// For a change that moves the targets' siblings. It gets each run of targets with one parent.
    fn each_restacking(
        &mut self,
        targets: Vec<ElementId>,
        change: impl Fn(&mut Self, &[ElementId]),
    ) -> Outcome {
        let parent_of = |id: &ElementId| self.node(*id).parent;
        let runs: Vec<_> = targets
            .chunk_by(|a, b| parent_of(a) == parent_of(b))
            .collect();
        let parents: Option<Vec<_>> = runs.iter().map(|run| parent_of(&run[0])).collect();
        let parents = parents.ok_or_else(|| {
            ScriptError(
                "the target is an application; use `quit`, or name an element in it".to_owned(),
            )
        })?;
        for (parent, siblings) in parents.iter().zip(runs) {
            self.restacking_fixed_rows(*parent, |desktop| change(desktop, siblings));
        }
        self.rearrange(&parents);
        Ok(())
    }

    /// A hidden element is a target only if no other matches.
    fn set_all<'n>(
        &mut self,
        query: &Query,
        context: &Context,
        changes: impl Iterator<Item = (&'n str, Value)>,
    ) -> Outcome {
        let changes: Vec<_> = changes
            .map(|(name, value)| (name, self.expand_value(value, Some(context))))
            .collect();
        let shown = self.targets(query, context, false);
        let mut parents = Vec::new();
        for id in shown.or_else(|_| self.targets(query, context, true))? {
            for (name, value) in &changes {
                self.put(id, name, value.clone());
            }
            parents.extend(self.node(id).parent);
        }
        parents.retain(|parent| self.node(*parent).layout.is_some());
        self.rearrange(&parents);
        Ok(())
    }

    fn run_effect(&mut self, effect: &Effect, context: &Context) -> Outcome {
        let later = |effects: &Effects, every_ms| Task::Run {
            effects: effects.clone(),
            context: context.clone(),
            every_ms,
        };
        match effect {
            Effect::Set {
                target,
                attributes,
                title,
                value,
            } => {
                let short = [
                    ("AXTitle", title.as_deref().map(Value::from)),
                    ("AXValue", value.clone()),
                ];
                let short = short
                    .into_iter()
                    .filter_map(|(name, value)| Some((name, value?)));
                self.set_all(target, context, short.chain(attributes.cloned()))?;
            }
            Effect::Insert { into, index, node } => {
                for parent in self.targets(into, context, false)? {
                    self.insert(node, parent, *index, context)?;
                }
            }
            Effect::Remove(query) => {
                self.each_restacking(self.targets(query, context, false)?, Self::destroy_siblings)?
            }
            Effect::Replace(query) => {
                for id in self.targets(query, context, false)? {
                    if self.exists(id) {
                        self.replace(id)?;
                    }
                }
            }
            Effect::Show(query) | Effect::Hide(query) => {
                let hides = matches!(effect, Effect::Hide(_));
                self.each_restacking(self.targets(query, context, true)?, |desktop, ids| {
                    ids.iter()
                        .for_each(|id| desktop.set_node_hidden(*id, hides))
                })?;
            }
            Effect::Reorder { target, index } => {
                self.each_restacking(self.targets(target, context, false)?, |desktop, ids| {
                    for &id in ids {
                        desktop.reposition(id, *index);
                        desktop.notify(id, "AXLayoutChanged");
                    }
                })?
            }
            Effect::Shuffle(query) => self.each(query, context, Self::shuffle)?,
            Effect::Reuse(query) => self.each(query, context, Self::reuse_rows)?,
            Effect::Move { target, dx, dy } => self.each(target, context, |desktop, id| {
                desktop.set_frame(
                    id,
                    desktop.node(id).frame.unwrap_or_default().shifted(*dx, *dy),
                );
            })?,
            Effect::Scroll { target, dx, dy } => self.each(target, context, |desktop, id| {
                desktop.scroll_around(id, *dx, *dy)
            })?,
            Effect::Focus(query) => self.each(query, context, |desktop, id| {
                match desktop.node(id).is("AXWindow") {
                    true => desktop.raise(id),
                    false => desktop.focus(id),
                }
            })?,
            Effect::Select(query) => self.each(query, context, Self::select)?,
            Effect::Press(query) => self.each(query, context, Self::press)?,
            Effect::Trigger { target, name } => self.each(target, context, |desktop, id| {
                _ = desktop.react(id, &name.0)
            })?,
            Effect::Edit(command) => {
                let pid = context.source.map(|id| self.node(id).pid).or(self.front);
                self.edit(pid.unwrap_or_default(), *command);
            }
            Effect::OpenMenu(query) => self.each(query, context, |desktop, id| {
                desktop.show_context_menu(id, None)
            })?,
            Effect::CloseMenus => self.close_menus(),
            Effect::Quirks { target, set } => {
                for id in self.targets(target, context, false)? {
                    self.change_quirks(id, set)
                        .map_err(|cause| ScriptError(format!("quirks.set: {cause}")))?;
                }
            }
            Effect::On {
                target,
                trigger,
                r#do,
            } => {
                self.each(target, context, |desktop, id| {
                    drop(
                        desktop
                            .node_mut(id)
                            .extra_mut()
                            .on
                            .insert(trigger.clone(), r#do.clone()),
                    )
                })?;
            }

            Effect::Activate(query) => self.each(query, context, |desktop, id| {
                desktop.come_forward(desktop.node(id).pid)
            })?,
            Effect::AddApp { app, root } => _ = self.add_app((**app).clone(), root)?,
            Effect::Launch(name) => {
                let name = self.expand(name, context);
                self.launch(Installed::Name(&name), true)
                    .map_err(|_| ScriptError(format!("no app `{name}` is installed")))?;
            }
            Effect::Quit(query) => self.each(query, context, |desktop, id| {
                _ = desktop.kill(desktop.node(id).pid)
            })?,
            Effect::Freeze(query) => self.each(query, context, |desktop, id| {
                desktop.set_frozen(desktop.node(id).pid, true)
            })?,
            Effect::Thaw(query) => self.each(query, context, |desktop, id| {
                desktop.set_frozen(desktop.node(id).pid, false)
            })?,
            Effect::Notify(notice) => self.post_notice(notice, context)?,
            Effect::Machine(changes) => {
                self.machine = changed(&self.machine, changes)
                    .map_err(|cause| ScriptError(format!("machine: {cause}")))?
            }
            Effect::Input(spec) => self.configure_input(spec)?,
            Effect::Clipboard(spec) => {
                let items = spec.items(|text| self.expand(text, context));
                self.clipboard.replace(items);
            }
            Effect::Space(space) => self.screen.space = *space,
            Effect::WriteFile { path, text } => drop(
                self.files
                    .insert(self.expand(path, context), self.expand(text, context)),
            ),

            Effect::After { ms, r#do } => self.schedule(*ms, later(r#do, None)),
            Effect::Every { ms, r#do } => self.schedule((*ms).max(1), later(r#do, Some(*ms))),
            Effect::AtCall { n, r#do } => {
                let fault = Fault {
                    skip: n.saturating_sub(1),
                    times: Some(1),
                    before: r#do.clone(),
                    ..Fault::default()
                };
                self.add_fault(ElementId::SYSTEM_WIDE, fault);
            }
            Effect::Fault(fault) => match &fault.target {
                Some(target) => self.each(target, context, |desktop, id| {
                    desktop.add_fault(id, (**fault).clone())
                })?,
                None => self.add_fault(ElementId::SYSTEM_WIDE, (**fault).clone()),
            },
            Effect::ClearFaults => self.clear_faults(),
            Effect::If(branch) => self.run(
                if self.holds(branch, context) {
                    &branch.then
                } else {
                    &branch.r#else
                },
                context,
            )?,
            Effect::OneOf(choices) => {
                if let Some(chosen) = self.dice().choice(choices) {
                    self.run(chosen, context)?;
                }
            }
        }
        Ok(())
    }

    fn holds(&self, branch: &Branch, context: &Context) -> bool {
        let expand = |text: &String| self.expand(text, context);
        branch
            .exists
            .as_ref()
            .is_none_or(|query| !self.matches(query, context).is_empty())
            && branch
                .file
                .as_ref()
                .is_none_or(|path| self.files.contains_key(&expand(path)))
            && branch
                .equal
                .as_ref()
                .is_none_or(|(left, right)| expand(left) == expand(right))
            && branch.filled.iter().all(|text| !expand(text).is_empty())
    }

    /// The application element stands for the app, whose quirks are of another kind.
    fn change_quirks(&mut self, id: ElementId, changes: &serde_json::Value) -> Outcome {
        let (pid, is_app) = (self.node(id).pid, self.node(id).parent.is_none());
        if let Some(app) = self
            .app_mut(pid)
            .filter(|_| is_app && changes.get("links").is_none())
        {
            app.spec.quirks = changed(&app.spec.quirks, changes)?;
            return Ok(());
        }
        let quirks = changed(self.node(id).quirks(), changes)?;
        self.has_faults |= quirks.offscreen_row_ms > 0;
        self.node_mut(id).extra_mut().quirks = quirks;
        if changes.get("lazy").is_some() {
            self.restacking(id, |desktop| desktop.withhold_lazy_rows(id, None));
        }
        Ok(())
    }
}
