//! `dialog file`: saving or opening a path through the system's panel.

use super::flags::values;
use super::flags::verb::VerbFlags;
use super::run::Act;
use crate::act::activate::Front;
use crate::act::driver::ActionRun;
use crate::act::keys::Chord;
use crate::act::typing::{self, Via};
use crate::act::{dialog, done, pointer};
use crate::backends::contract::Modifier;
use crate::error::{Code, Error, Result};
use crate::find::refs;
use crate::hint::{Advice, Hint};
use crate::output::Outcome;
use crate::session::Session;
use crate::session::wait::Timing;
use crate::text;
use crate::tree::element::GuardedElement;
use crate::tree::reading::Reading;
use crate::tree::{NodeRef, matching, surface};
use clap::Args;
use serde::Serialize;
use std::path::Path;

/// How long the panel gets for each of its steps.
const STEP: Timing = Timing::new(3000, 80);

#[derive(Args)]
pub struct File {
    /// The file to save or open; in a Save panel, a path that ends in / keeps the proposed name
    #[arg(long, value_parser = values::not_blank)]
    path: String,
    /// Agree if the panel asks whether to replace the file
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Filed {
    path: String,
    /// `save` or `open`.
    panel: &'static str,
    replaced: bool,
}

fn has_id(el: NodeRef, id: &str) -> bool {
    el.identifier.as_deref() == Some(id)
}

fn name_field(panel: NodeRef<'_>) -> Option<NodeRef<'_>> {
    let mut fields = panel.descendants().filter(|el| el.takes_text());
    let is_labelled = |el: &NodeRef| {
        ["Save As", "Export As"]
            .iter()
            .any(|label| matching::is_named(label)(el))
    };
    fields
        .clone()
        .find(|el| has_id(*el, "saveAsNameTextField"))
        .or_else(|| fields.find(is_labelled))
}

fn find_panel(reading: &Reading) -> Option<NodeRef<'_>> {
    let is_panel = |el: &NodeRef| {
        let opens = || {
            dialog::buttons(*el)
                .iter()
                .any(|b| matching::is_named("Open")(b) || matching::is_named("Choose")(b))
        };
        has_id(*el, "save-panel")
            || has_id(*el, "open-panel")
            || (el.is_dialog() && (name_field(*el).is_some() || opens()))
    };
    reading.elements().find(is_panel)
}

/// A sheet that lies over the panel: Go to Folder, or a question.
fn over_panel(reading: &Reading) -> Option<NodeRef<'_>> {
    let panel = find_panel(reading)?;
    surface::sheet(reading).filter(|sheet| sheet.at > panel.at)
}

fn stuck(what: &str) -> Error {
    Error::new(Code::Timeout, what)
        .hint(Hint::with("Run {} to see the panel.", &[Advice::Snapshot]))
}

fn uncovered_panel(reading: &Reading) -> Result<usize> {
    let panel = find_panel(reading).ok_or_else(|| {
        let message = format!(
            "{} shows no Save or Open panel",
            text::quote(&reading.app.name)
        );
        Error::new(Code::NotFound, message)
            .hint("Open it first, as with `macos-agent press cmd+s`.")
    })?;
    match over_panel(reading) {
        Some(_) => Err(stuck("another sheet lies over the panel")),
        None => Ok(panel.at),
    }
}

impl Act for File {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Filed>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let path = values::absolute_path(&self.path)?;
        self.flags.run(session, None, |run| {
            let (reading, at) = run.await_look(run.options.timing(), uncovered_panel)?;
            run.about_to_act(&reading, None)?;
            let saves = name_field(reading.tree.at(at)).is_some();
            let (place, name) = match path.rsplit_once('/') {
                Some((folder, name)) if saves => (format!("{folder}/"), name),
                _ => (path.clone(), ""),
            };
            go_to(
                run,
                Front::from(&GuardedElement::new(reading.tree.at(at))),
                &place,
            )?;
            let replaced = self.confirm(run, name)?;
            let (verb, panel) = if saves {
                ("saved", "save")
            } else {
                ("opened", "open")
            };
            let over = if replaced { ", replacing the file" } else { "" };
            let summary = format!("{verb} {}{over}", text::quote(&path));
            Ok((
                summary,
                Filed {
                    path,
                    panel,
                    replaced,
                },
            ))
        })
    }
}

/// A path in the name field would not change the folder, so it goes through Go to Folder.
fn go_to(run: &mut ActionRun, front: Front, place: &str) -> Result<()> {
    let session = run.session;
    front.press(
        session,
        &[Chord::new(&[Modifier::Cmd, Modifier::Shift], "g")],
    )?;
    let (reading, field) = run.await_look(STEP, |reading| {
        let field =
            over_panel(reading).and_then(|sheet| sheet.descendants().find(|el| el.takes_text()));
        field
            .map(|field| field.at)
            .ok_or_else(|| stuck("Go to Folder did not open"))
    })?;
    let field = GuardedElement::new(reading.tree.at(field));
    typing::fill(session, &field, place, None)?;
    typing::submit(session, &field)?;
    let has_gone = |reading: &Reading| over_panel(reading).is_none().then_some(());
    if run.resolver().until(STEP, has_gone)?.is_some() {
        return Ok(());
    }
    let _ = front.press(session, &[Chord::new(&[], "escape")]);
    let message = format!("the panel cannot go to {}", text::quote(place));
    Err(Error::new(Code::NotFound, message)
        .hint("Check that it exists. The panel is still open, and nothing was saved."))
}

impl File {
    /// Names the file and presses the panel's own button. Says whether a file was replaced.
    fn confirm(&self, run: &mut ActionRun, name: &str) -> Result<bool> {
        let session = run.session;
        let reading = run.look()?;
        // An Open panel can take Return in Go to Folder as its answer.
        let Some(panel) = find_panel(&reading) else {
            return Ok(false);
        };
        let field = name_field(panel);
        let proposed = field.and_then(NodeRef::value_text).unwrap_or_default();
        if let Some(field) = field.filter(|_| !name.is_empty()) {
            // The panel keeps its own copy of the name, which only typing is sure to change.
            typing::fill(session, &GuardedElement::new(field), name, Some(Via::Keys))?;
        }
        let (reading, at) = run.await_look(STEP, uncovered_panel)?;
        let button = dialog::roles(session, reading.tree.at(at)).0;
        pointer::press(
            run,
            button.ok_or_else(|| stuck("the panel has no Save or Open button"))?,
        )?;

        let (reading, question) = run.await_look(STEP, |reading| {
            match (find_panel(reading), over_panel(reading)) {
                (Some(_), None) => Err(stuck("the panel stayed open")),
                (_, question) => Ok(question.map(|sheet| sheet.at)),
            }
        })?;
        match question {
            Some(at) => self.answer(
                run,
                &reading,
                at,
                if name.is_empty() { proposed } else { name },
            ),
            None => Ok(false),
        }
    }

    fn answer(
        &self,
        run: &mut ActionRun,
        reading: &Reading,
        at: usize,
        name: &str,
    ) -> Result<bool> {
        let (session, sheet) = (run.session, reading.tree.at(at));
        let (asked, buttons) = (
            surface::question(sheet).unwrap_or_default(),
            dialog::buttons(sheet),
        );
        let stem = Path::new(name)
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or(name);
        let (accept, cancel) = dialog::roles(session, sheet);
        let by_title = buttons.iter().copied().find(matching::is_named("Replace"));
        // In any language, that question names the file and has two answers.
        let names_file = buttons.len() == 2 && text::fold(asked).contains(&text::fold(stem));
        let replace = by_title.or(accept.filter(|_| names_file && cancel.is_some()));
        match (replace, self.replace) {
            (Some(replace), true) => {
                pointer::press(run, replace)?;
                let closed = |reading: &Reading| {
                    find_panel(reading).map_or(Ok(()), |_| Err(stuck("the panel stayed open")))
                };
                run.await_look(STEP, closed).map(|_| true)
            }
            (Some(_), false) => {
                cancel
                    .map(|cancel| pointer::press(run, cancel))
                    .transpose()?;
                let message = format!("{} already exists, and was not replaced", text::quote(name));
                Err(Error::new(Code::NotActionable, message)
                    .hint("The panel is still open. Add --replace, choose another path, or run `macos-agent dialog dismiss`."))
            }
            (None, _) => Err(Error::new(
                Code::NotActionable,
                format!("the panel asks {}", text::quote(asked)),
            )
            .hint("Answer with `macos-agent click`.")
            .hints(refs::offer(session, reading, &buttons)?)),
        }
    }
}
