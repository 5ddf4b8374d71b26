//! Turns the nodes of a file into elements.

use std::sync::Arc;

use super::file::NodeSpec;
use super::layout::{Axis, Place};
use super::script::Context;
use super::tree::{Node, check_node_count};
use super::{Desktop, ElementId, Modifiers, Rect, ScriptError, Size, Value};

/// A node that is still to be made. Without a context its text is taken literally, as a recording needs.
type Pending<'s> = (&'s NodeSpec, ElementId, Option<Arc<Context>>);

/// The context of each copy that a node asks for.
fn copies(
    spec: &NodeSpec,
    outer: Option<Arc<Context>>,
) -> Result<Vec<Option<Arc<Context>>>, ScriptError> {
    let count = match (&spec.each, spec.repeat) {
        (Some(_), Some(_)) => {
            return Err(ScriptError(
                "a node takes `each` or `repeat`, not both".to_owned(),
            ));
        }
        (Some(items), None) => items.len(),
        (None, Some(count)) => count as usize,
        (None, None) => return Ok(vec![outer]),
    };
    check_node_count(count)?;
    let outer = outer.unwrap_or_default();
    let copy = |index: usize| {
        let item = spec
            .each
            .as_ref()
            .map(|items| items[index].clone())
            .or_else(|| outer.item.clone());
        Some(Arc::new(Context {
            item,
            number: Some(index + 1),
            ..*outer
        }))
    };
    Ok((0..count).map(copy).collect())
}

impl Desktop {
    /// Appends what `spec` describes to a parent's children, and returns the new children.
    pub(super) fn build(
        &mut self,
        spec: &NodeSpec,
        parent: ElementId,
        context: Option<&Context>,
    ) -> Result<Vec<ElementId>, ScriptError> {
        let templates = Arc::clone(&self.templates);
        let (first_new, first_child) = (self.nodes.len(), self.node(parent).children.len());
        let mut stack: Vec<Pending> = vec![(spec, parent, context.cloned().map(Arc::new))];
        while let Some((written, parent, outer)) = stack.pop() {
            let spec = match &written.template {
                None => written,
                Some(name) => {
                    let template = templates
                        .get(&**name)
                        .filter(|template| template.template.is_none());
                    template.ok_or_else(|| {
                        ScriptError(format!(
                            "`templates` has no node `{name}`, or it only names another"
                        ))
                    })?
                }
            };
            for context in copies(written, outer)? {
                let mut innermost = parent;
                for _ in 0..spec.nest.unwrap_or(1).max(1) {
                    innermost = self.build_one(spec, Some(innermost), context.as_deref())?;
                }
                stack.extend(
                    spec.children
                        .0
                        .iter()
                        .rev()
                        .map(|child| (child, innermost, context.clone())),
                );
                check_node_count(stack.len())?;
            }
        }
        for id in (first_new..self.nodes.len()).map(|index| ElementId(index as u32)) {
            if self.node(id).is("AXMenu") && self.starts_closed(id) {
                self.park_menu(id);
            }
            self.withhold_lazy_rows(id, None);
        }
        Ok(self.node(parent).children[first_child..].to_vec())
    }

    /// One element, without its children.
    pub(super) fn build_one(
        &mut self,
        spec: &NodeSpec,
        parent: Option<ElementId>,
        context: Option<&Context>,
    ) -> Result<ElementId, ScriptError> {
        let mut node = Node {
            parent,
            pid: parent.map_or(0, |parent| self.node(parent).pid),
            actions: spec.actions.clone(),
            hidden: spec.hidden,
            frame: spec.frame.as_deref().map(|frame| frame.bounded()),
            ..Node::default()
        };
        let short = [
            ("AXRole", &spec.role),
            ("AXSubrole", &spec.subrole),
            ("AXTitle", &spec.title),
            ("AXDescription", &spec.description),
            ("AXIdentifier", &spec.identifier),
        ];
        let short = short
            .into_iter()
            .filter_map(|(name, text)| Some((name, Value::from(text.as_deref()?))));
        let value = spec
            .value
            .as_deref()
            .map(|value| ("AXValue", value.clone()));
        for (name, value) in short.chain(value).chain(spec.attributes.cloned()) {
            match (name, self.expand_value(value, context)) {
                ("AXRole", Value::Text(role)) => node.role = role,
                ("AXFrame", Value::Rect(frame)) => node.frame = Some(frame.bounded()),
                (_, value) => *node.attributes.slot(name) = value,
            }
        }
        if let (None, Some(Value::Point(at)), Some(Value::Size(size))) = (
            node.frame,
            node.attributes.get("AXPosition"),
            node.attributes.get("AXSize"),
        ) {
            node.frame = Some(Rect::new(at.x, at.y, size.w, size.h).bounded());
        }
        if spec.role.is_some() {
            complete(&mut node);
        }
        plan_layout(&mut node, spec);
        self.attach_script(&mut node, spec, context);
        if node.is_secure() {
            node.conceal();
        }
        self.add_node(node)
    }

    fn attach_script(&mut self, node: &mut Node, spec: &NodeSpec, context: Option<&Context>) {
        let scripted = spec.name.is_some() || spec.shortcut.is_some() || spec.quirks.is_some();
        if !scripted && spec.window_id.is_none() && spec.on.is_empty() && spec.faults.is_empty() {
            return;
        }
        if let Some(chord) = spec.shortcut.as_deref().filter(|_| node.is("AXMenuItem")) {
            // Carbon's mask, in which Command is the default and 8 takes it away.
            let bits = [
                (Modifiers::SHIFT, 1),
                (Modifiers::OPTION, 2),
                (Modifiers::CONTROL, 4),
                (Modifiers::COMMAND, 8),
            ];
            let mask: i64 = bits
                .iter()
                .filter(|(flag, _)| chord.flags.contains(*flag))
                .map(|(_, bit)| bit)
                .sum();
            *node.attributes.slot("AXMenuItemCmdChar") = Value::Text(chord.key.to_uppercase());
            *node.attributes.slot("AXMenuItemCmdModifiers") = Value::Int(mask ^ 8);
        }
        let extra = node.extra_mut();
        extra.name = spec
            .name
            .as_deref()
            .map(|name| context.map_or(name.to_owned(), |context| self.expand(name, context)));
        extra.window_id = spec.window_id;
        extra.shortcut = spec.shortcut.as_deref().cloned();
        extra.on = spec.on.clone();
        extra.faults = spec.faults.clone();
        extra.quirks = spec.quirks.as_deref().cloned().unwrap_or_default();
        self.has_faults |= !extra.faults.is_empty() || extra.quirks.offscreen_row_ms > 0;
        self.screen.last_id = self.screen.last_id.max(spec.window_id.unwrap_or(0));
        node.hidden |= node.quirks().transient;
    }
}

/// Gives a node in the short form the attributes that its role always has on a Mac.
fn complete(node: &mut Node) {
    let is_separator = node.is("AXMenuItem") && node.label().is_none();
    let usual = [
        (
            node.is_pressable() || node.is_field() || node.has_number(),
            "AXEnabled",
            Value::Bool(!is_separator),
        ),
        (node.is_switch(), "AXValue", Value::Int(0)),
        (node.is_field(), "AXValue", "".into()),
        (node.is("AXRow"), "AXSelected", false.into()),
        (node.is("AXWindow"), "AXSubrole", "AXStandardWindow".into()),
    ];
    for (applies, name, value) in usual {
        if applies && node.attributes.get(name).is_none() {
            *node.attributes.slot(name) = value;
        }
    }
}

/// The short form asks to be laid out; a recorded node stays as it is.
fn plan_layout(node: &mut Node, spec: &NodeSpec) {
    let is_short = spec.role.is_some();
    let in_a_menu = node.is("AXMenu") || node.is("AXMenuItem");
    node.place = match (&spec.at, &spec.size) {
        _ if node.frame.is_some() || in_a_menu || node.is("AXApplication") => Place::Fixed,
        (Some(at), _) => Place::At(at.bounded()),
        (None, Some(size)) => Place::Flow(Rect::new(0.0, 0.0, size.w, size.h).bounded().size()),
        (None, None) if is_short => Place::Flow(Size::default()),
        (None, None) => Place::Fixed,
    };
    let usual = if node.holds_a_line() {
        Axis::Row
    } else {
        Axis::Column
    };
    node.layout = spec
        .layout
        .or((is_short && !in_a_menu && !node.is("AXApplication")).then_some(usual));
}
