//! `dialog file`: saving or opening a path through the system's panel.

use super::flags::values;
use super::flags::verb::VerbFlags;
use super::run::Act;
use crate::act::activate::Front;
use crate::act::arrival::Arrival;
use crate::act::driver::ActionRun;
use crate::act::keys::Chord;
use crate::act::typing::{self, Via};
use crate::act::{dialog, done, fill, pointer};
use crate::backends::contract::Modifier;
use crate::error::{Code, Error, Result};
use crate::find::{Found, refs};
use crate::hint::{Advice, Hint};
use crate::output::Outcome;
use crate::session::Session;
use crate::session::wait::Timing;
use crate::text;
use crate::tree::element::GuardedElement;
use crate::tree::file_panel::{self, find_panel, is_in_folder, name_field, over_panel};
use crate::tree::matching::is_named;
use crate::tree::reading::Reading;
use crate::tree::{NodeRef, surface};
use clap::Args;
use serde::Serialize;

/// How long the panel gets for each of its steps.
const STEP: Timing = Timing::new(3000, 80);
const ARRIVING: Timing = Timing::new(1500, 80);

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
            let (mut path, mut replaced) = (path.clone(), false);
            match saves {
                true => {
                    let name = name_file(run, reading.tree.at(at), &place, name)?;
                    replaced = self.confirm(run, &reading, &name)?;
                    path = place + &name;
                }
                // An Open panel can take Return in Go to Folder as its answer.
                false if find_panel(&run.look()?).is_none() => {}
                false => drop(self.confirm(run, &reading, "")?),
            }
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
        None,
    )?;
    let (reading, field) = run.await_look(STEP, |reading| {
        let field =
            over_panel(reading).and_then(|sheet| sheet.descendants().find(|el| el.takes_text()));
        field
            .map(|field| field.at)
            .ok_or_else(|| stuck("Go to Folder did not open"))
    })?;
    let field = reading.tree.at(field);
    fill::submit(run, field, &fill::fill(run, field, place, None)?)?;
    let has_gone = |reading: &Reading| over_panel(reading).is_none().then_some(());
    if run.resolver().until(STEP, has_gone)?.is_some() {
        return Ok(());
    }
    let _ = front.press(session, &[Chord::new(&[], "escape")], None);
    let message = format!("the panel cannot go to {}", text::quote(place));
    Err(Error::new(Code::NotFound, message)
        .hint("Check that it exists. The panel is still open, and nothing was saved."))
}

/// Sees that the panel is in the folder, and names the file. Gives the name that it then holds.
fn name_file(run: &ActionRun, before: NodeRef, folder: &str, name: &str) -> Result<String> {
    let (reading, at) = run.await_look(ARRIVING, |reading| {
let closed = || stuck("the panel closed before the file was named, so nothing was saved");
let panel = find_panel(reading).ok_or_else(closed)?;
match file_panel::shown_folder(panel) {
Some(shown) if !is_in_folder(folder, shown, file_panel::shown_folder(before)) => {
let message = format!("the panel shows the folder {} and not {}, so nothing was saved", text::brief(shown), text::quote(folder));
Err(Error::new(Code::NotActionable, message).hint("If that is the same folder, fill in the name and run `macos-agent dialog accept`."))
}
_ => Ok(panel.at),
}
})?;
    let panel = reading.tree.at(at);
    if file_panel::shown_folder(panel).is_none() {
        run.session
            .notes
            .add("the panel does not show its folder, so that was not checked");
    }
    let field = name_field(panel).ok_or_else(|| stuck("the panel has no name field any more"))?;
    if name.is_empty() {
        return Ok(field.value_text().unwrap_or_default().into());
    }
    // The panel keeps its own copy of the name, which only typing is sure to change.
    let filled = fill::fill(run, field, name, Some(Via::Keys))?;
    if filled.arrival == Arrival::Exact {
        return Ok(name.into());
    }
    let reading = run.look()?;
    let held = find_panel(&reading)
        .and_then(name_field)
        .and_then(NodeRef::value_text);
    let held = held.filter(|held| held.rsplit_once('.').is_some_and(|(stem, _)| stem == name));
    held.map(String::from).ok_or_else(typing::did_not_arrive)
}

/// Waits for the panel to close. Gives the sheet that has come in its way instead, if one has.
fn await_end(run: &ActionRun, start: &Reading, answered: Option<&str>) -> Result<Option<Found>> {
    let asked_at_first = |question: Option<&str>| {
        start
            .elements()
            .any(|el| el.is_dialog() && surface::question(el) == question)
    };
    let (reading, at) = run.await_look(STEP, |reading| {
        surface::require_blockers(reading)?;
        let is_new = |sheet: &NodeRef| answered.is_none() || surface::question(*sheet) != answered;
        match (find_panel(reading), over_panel(reading).filter(is_new)) {
            (Some(_), None) => Err(stuck("the panel stayed open")),
            (Some(_), question) => Ok(question.map(|sheet| sheet.at)),
            (None, _) => {
                let mut alerts = surface::dialogs(reading).into_iter();
                Ok(alerts
                    .find(|el| {
                        !asked_at_first(surface::question(*el))
                            && surface::buttons(*el).iter().any(|button| {
                                !is_named("Stop")(button) && !is_named("Cancel")(button)
                            })
                    })
                    .map(|el| el.at))
            }
        }
    })?;
    Ok(at.map(|at| Found { reading, at }))
}

fn asks(session: &Session, sheet: &Found) -> Result<Error> {
    let asked = text::quote(surface::question(sheet.el()).unwrap_or_default());
    let asker =
        find_panel(&sheet.reading).map_or("the panel has closed, and the app", |_| "the panel");
    Ok(
        Error::new(Code::NotActionable, format!("{asker} asks {asked}"))
            .hint("Answer with `macos-agent click`.")
            .hints(refs::offer(
                session,
                &sheet.reading,
                &surface::buttons(sheet.el()),
            )?),
    )
}

impl File {
    /// Presses the panel's own button, and answers only the question whether to replace the file.
    /// Says whether one was replaced.
    fn confirm(&self, run: &mut ActionRun, start: &Reading, name: &str) -> Result<bool> {
        let session = run.session;
        let (reading, at) = run.await_look(STEP, uncovered_panel)?;
        let button = dialog::roles(session, reading.tree.at(at)).0;
        pointer::press(
            run,
            button.ok_or_else(|| stuck("the panel has no Save or Open button"))?,
        )?;
        let Some(sheet) = await_end(run, start, None)? else {
            return Ok(false);
        };
        let Some(replace) =
            file_panel::replace_button(sheet.el(), name).filter(|_| !name.is_empty())
        else {
            return Err(asks(session, &sheet)?);
        };
        if !self.replace {
            let cancel = dialog::roles(session, sheet.el()).1;
            cancel
                .map(|cancel| pointer::press(run, cancel))
                .transpose()?;
            let message = format!("{} already exists, and was not replaced", text::quote(name));
            return Err(Error::new(Code::NotActionable, message).hint("The panel is still open. Add --replace, choose another path, or run `macos-agent dialog dismiss`."));
        }
        pointer::press(run, replace)?;
        match await_end(run, start, surface::question(sheet.el()))? {
            Some(another) => Err(asks(session, &another)?),
            None => Ok(true),
        }
    }
}
