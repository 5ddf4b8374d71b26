//! `type` and `select-text`: working inside a text, and leaving the rest of it alone.

use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::act::arrival::Arrival;
use crate::act::caret::Contents;
use crate::act::done;
use crate::act::driver::ActionRun;
use crate::act::effect::expect;
use crate::act::typing::{self, Entry, Via};
use crate::commands::flags::values::TextFlags;
use crate::commands::flags::verb::{ScopeFlags, VerbFlags, WhatFlags};
use crate::commands::run::Act;
use crate::error::{Code, Error, Result};
use crate::find::Found;
use crate::hint::{Advice, Hint};
use crate::output::Outcome;
use crate::session::Session;
use crate::tree::matching::{LabelOrRef, Purpose};
use crate::tree::reading::Reading;
use crate::tree::{NodeRef, surface};

#[derive(Debug, Args)]
pub struct Type {
    /// A ref such as @e5, or a whole label [default: the app's focused element]
    #[arg(value_parser = LabelOrRef::parse)]
    what: Option<LabelOrRef>,
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    text: TextFlags,
    /// Move the caret there first
    #[arg(long, value_enum, conflicts_with = "replace")]
    caret: Option<Caret>,
    /// Type over this text, which must occur once
    #[arg(long, value_name = "OLD", allow_hyphen_values = true, value_parser = not_empty)]
    replace: Option<String>,
    /// Press Return afterwards
    #[arg(long)]
    submit: bool,
    /// How the text goes in [default: value in a native text area that allows it, else keys]
    #[arg(long, value_enum)]
    via: Option<Via>,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Caret {
    Start,
    End,
}

fn not_empty(text: &str) -> Result<String> {
    Some(text.to_owned())
        .filter(|text| !text.is_empty())
        .ok_or_else(|| Error::usage("it cannot be empty"))
}

#[derive(Default, Serialize)]
struct Typed {
    via: Option<Via>,
    text_length: usize,
    submitted: bool,
}

/// The innermost element with the focus, among what takes keys now.
fn focused(reading: &Reading) -> Result<usize> {
    let all = surface::in_front(reading)
        .into_iter()
        .flat_map(NodeRef::subtree);
    let focused =
        Vec::from_iter(all.filter(|el| el.focused && !el.is_window() && !el.is("AXWebArea")));
    let field = focused.iter().rfind(|el| el.takes_text());
    // In a list or on a button, letters are commands.
    let surface = focused
        .last()
        .filter(|el| !el.is_control() && !el.is_list() && !el.is_row());
    field.or(surface).map(|el| el.at).ok_or_else(|| {
        Error::new(Code::NotActionable, "no text field has the focus").hint(Hint::with(
            "Name the field, as in `macos-agent type WHAT TEXT`; {} lists them.",
            &[Advice::Controls],
        ))
    })
}

fn require_text(run: &ActionRun, el: NodeRef) -> Result<()> {
    let problem = match () {
        () if el.is_secure() => "is a secure field, whose text is never read",
        () if !el.takes_text() => "holds no text to edit",
        () => return Ok(()),
    };
    Err(
        Error::new(Code::NotActionable, format!("{} {problem}", run.subject()))
            .hint("`macos-agent fill` replaces all of a value."),
    )
}

impl Type {
    fn insert(&self, run: &mut ActionRun, found: &Found, text: &str) -> Result<Via> {
        let (session, el, field) = (run.session, found.el(), found.element());
        let old = Contents::read(session, &field)?;
        // A field that is given the focus selects all of its text.
        let kept = old
            .selection
            .clone()
            .filter(|_| el.focused || el.is("AXTextArea"));
        let end = old.text.len()..old.text.len();
        let part = match (&self.replace, self.caret) {
            (Some(part), _) => {
                require_text(run, el).and_then(|()| old.sole(part, &run.subject()))?
            }
            (None, Some(Caret::Start)) => 0..0,
            (None, Some(Caret::End)) => end,
            (None, None) => kept.unwrap_or(end),
        };
        let was_told = self.replace.is_some() || self.caret.is_some();
        let is_there = el.focused && (!was_told || old.selection.as_ref() == Some(&part));
        if text.is_empty() && part.is_empty() {
            return Ok(Via::Keys);
        }
        if !is_there && !old.text.is_empty() && !session.is_phone() {
            session
                .gate
                .staging(|| old.select(session, &field, part.clone()))?;
        }
        let whole = [&old.text[..part.start], text, &old.text[part.end..]].concat();
        // Typed keys are what a one-line field's app listens for.
        let usual = if el.is("AXTextArea") && old.selection.is_some() {
            Via::Value
        } else {
            Via::Keys
        };
        let entry = Entry {
            text,
            before: Some(&old.text),
            via: self.via.unwrap_or(usual),
            may_use_keys: self.via.is_none(),
            clear_first: false,
            inserting: Some(&whole),
            after: &[],
            reads_back: run.reads_back,
        };
        let entered = typing::enter(session, &field, &entry)?;
        let is_sure = el.takes_text() && (was_told || self.submit || entered.via == Via::Value);
        match entered.arrival {
            Arrival::Different if is_sure => {
                return Err(typing::did_not_arrive().hints(
                    (entered.via == Via::Value)
                        .then_some("If the app ignores written values, add --via keys."),
                ));
            }
            Arrival::Different => session
                .notes
                .add("the element does not show the text as it was typed"),
            arrival if self.submit && el.takes_text() => typing::require_arrival(&field, arrival)?,
            _ => {}
        }
        Ok(entered.via)
    }

    fn act(&self, run: &mut ActionRun, found: &Found, text: &str) -> Result<Via> {
        run.reads_back |= self.submit;
        let via = self.insert(run, found, text)?;
        if self.submit {
            run.allowing_doubt(typing::submit(run.session, &found.element()))?;
        }
        Ok(via)
    }
}

impl Act for Type {
    fn check(&self) -> Result<()> {
        match self.what.is_none() && (self.scope.role.is_some() || self.scope.within.is_some()) {
            true => Err(Error::usage(
                "--role and --in narrow a label: say where to type",
            )),
            false => Ok(()),
        }
    }

    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.text.read(session)?;
        done::dry_run::<Typed>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let text = self.text.read(session)?;
        let by_ref = self.scope.reference(self.what.as_ref());
        self.flags.run(session, by_ref, |run| {
            let via = match &self.what {
                Some(what) => run.act_on(
                    &self.scope.locator(session, what, Purpose::Fill)?,
                    |run, found| self.act(run, found, &text),
                )?,
                None => {
                    let (reading, at) = run.await_look(run.options.timing(), focused)?;
                    run.about_to_act(&reading, Some(at))?;
                    self.act(run, &Found { reading, at }, &text)?
                }
            };
            let submitted = if self.submit { " and submitted it" } else { "" };
            let typed = Typed {
                via: Some(via),
                text_length: text.chars().count(),
                submitted: self.submit,
            };
            Ok((format!("typed into {}{submitted}", run.subject()), typed))
        })
    }
}

#[derive(Debug, Args)]
pub struct SelectText {
    #[command(flatten)]
    what: WhatFlags,
    /// The text to select, which must occur once
    #[arg(long, allow_hyphen_values = true, value_parser = not_empty)]
    text: String,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Selected {
    text_length: usize,
}

impl Act for SelectText {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Selected>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, self.what.reference(), |run| {
            run.act_on(&self.what.locator(session, Purpose::Fill)?, |run, found| {
                require_text(run, found.el())?;
                let (field, name) = (found.element(), run.subject());
                let contents = Contents::read(session, &field)?;
                let part = contents.sole(&self.text, &name)?;
                contents.select(session, &field, part.clone())?;
                let now = Contents::read(session, &field)?;
                expect(session, |now: &Contents| {
                    now.selection.as_ref() == Some(&part)
                })
                .seen_in(Some(&now));
                Ok(())
            })?;
            Ok((
                format!("selected the text in {}", run.subject()),
                Selected {
                    text_length: self.text.chars().count(),
                },
            ))
        })
    }
}
