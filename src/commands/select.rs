//! `select`: an option of a pop-up button, a list or a tab group.

use super::flags::values;
use super::flags::verb::{VerbFlags, WhatFlags};
use super::run::Act;
use crate::act::driver::ActionRun;
use crate::act::menus::{MENU_TIME, close_menus};
use crate::act::{done, pointer, press};
use crate::error::{Code, Delivery, Error, Result};
use crate::find::Found;
use crate::find::element::ElementLocator;
use crate::hint::{Advice, Hint};
use crate::output::Outcome;
use crate::session::Session;
use crate::text;
use crate::tree::matching::{self, LabelOrRef, OPENERS, Purpose};
use crate::tree::role::Toggle;
use crate::tree::{NodeRef, menus, surface};
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct Select {
    #[command(flatten)]
    what: WhatFlags,
    /// The whole label of the option
    #[arg(long, value_name = "LABEL", value_parser = values::not_blank, allow_hyphen_values = true)]
    option: String,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Selected {
    option: String,
    /// False if it was selected already.
    changed: bool,
}

impl Act for Select {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Selected>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, self.what.reference(), |run| {
            let wanted = self.what.locator(session, Purpose::Choose)?;
            let (name, changed) = run.act_on(&wanted, |run, found| {
                let name = run.subject();
                let changed = match found.el().is_any(&OPENERS) {
                    true => self.choose_from_menu(run, found),
                    false => self.choose_from_list(run, found),
                };
                Ok((name, changed?))
            })?;
            let (option, quoted) = (self.option.clone(), text::quote(&self.option));
            let summary = match changed {
                true => format!("selected {quoted} in {name}"),
                false => format!("{quoted} is already selected in {name}"),
            };
            Ok((summary, Selected { option, changed }))
        })
    }
}

fn row_name(el: NodeRef<'_>) -> Option<&str> {
    let surroundings = el.surroundings();
    let name = surroundings.texts.first().filter(|_| surroundings.binding);
    name?.says()
}

impl Select {
    fn is_value_of(&self, el: NodeRef) -> bool {
        el.value_text()
            .is_some_and(|value| text::name_key(value) == text::name_key(&self.option))
    }

    fn choose_from_menu(&self, run: &mut ActionRun, found: &Found) -> Result<bool> {
        let (opener, name) = (found.el(), run.subject());
        let is_open = menus::submenu(opener).is_some_and(NodeRef::is_open_menu);
        // Spelled exactly: "Other" and "Other…" can both be options.
        if !is_open
            && opener
                .value_text()
                .is_some_and(|value| text::fold(value) == text::fold(&self.option))
        {
            return Ok(false);
        }
        if !is_open {
            match opener.takes_text() {
                true => {
                    let show = press::perform(&found.element(), "AXShowMenu");
                    run.allowing_doubt(run.session.gate.call(&show))?;
                }
                false => {
                    let pressed = pointer::press(run, opener);
                    if pressed.is_err() && !run.session.gate.delivery().may_repeat() {
                        close_menus(run);
                    }
                    pressed?;
                }
            }
        }
        let picked = self.pick(run, opener, &name);
        picked.inspect_err(|_| close_menus(run))?;
        // A pull-down button keeps its title, so there is nothing to see the choice by.
        if !opener.is("AXMenuButton") {
            let quoted = text::quote(&self.option);
            let shown = run.confirm(&format!("to show {quoted}"), |el| self.is_value_of(el));
            let may_be_pull_down =
                |error: &Error| error.code == Code::Timeout && opener.value_text().is_none();
            if let Some(error) = shown.err().filter(|error| !may_be_pull_down(error)) {
                close_menus(run);
                return Err(error);
            }
        }
        Ok(true)
    }

    fn pick(&self, run: &mut ActionRun, opener: NodeRef, name: &str) -> Result<()> {
        let (reading, menu) = run.await_look(MENU_TIME, |reading| {
            let menus = surface::open_menus(reading);
            let filled = menus
                .into_iter()
                .find(|menu| !menus::items(*menu).is_empty());
            filled.map(|menu| menu.at).ok_or_else(|| {
                Error::new(Code::Timeout, format!("{name} did not open a menu")).hint(Hint::with(
                    "Run {} to see what it did; `fill` types into a combo box.",
                    &[Advice::Snapshot],
                ))
            })
        })?;
        let menu = reading.tree.at(menu);
        // A table that reuses its rows can put another row under a menu that is open.
        let owner = menu.parent().filter(|owner| owner.is_any(&OPENERS));
        if owner.is_some_and(|owner| row_name(owner) != row_name(opener)) {
            let message = format!("the menu that is open does not belong to {name}");
            return Err(Error::new(Code::StaleRef, message).hint(Hint::with(
                "No option was chosen. Run {} to see the rows now.",
                &[Advice::Controls],
            )));
        }
        let item = menus::item(&menus::items(menu), &self.option, name)?;
        if !item.is_enabled() {
            let message = format!("the option {} is disabled", text::quote(&self.option));
            return Err(Error::new(Code::NotActionable, message)
                .hint("Choose another, or do what enables it."));
        }
        pointer::press(run, item).map(drop)
    }

    fn choose_from_list(&self, run: &mut ActionRun, list: &Found) -> Result<bool> {
        let within = run.subject_ref().map(LabelOrRef::Ref);
        let option = LabelOrRef::Label(self.option.clone());
        let wanted = ElementLocator::new(run.session, &option, Purpose::Pick)?
            .narrowed(None, within.as_ref())?;
        let is_chosen = |el: NodeRef| el.selected || el.switch_state() == Some(Toggle::On);
        let chosen = run.act_on(&wanted, |run, found| {
            if is_chosen(found.el()) {
                return Ok(false);
            }
            pointer::press(run, found.el())?;
            let shows_state = found.el().is_row() || found.el().is_toggle();
            if shows_state && run.session.gate.delivery() != Delivery::Verified {
                run.confirm("to be selected", is_chosen)?;
            }
            Ok(true)
        });
        chosen.map_err(|error| match error.code {
            Code::NotFound => {
                let options = matching::options(list.el()).into_iter();
                let options = options.filter_map(|option| matching::option_name(option)?.label());
                let message = format!("{error}; the options are {}", text::list(options, 30));
                Error { message, ..error }
            }
            _ => error,
        })
    }
}
