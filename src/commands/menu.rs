//! `menu list` and `menu click`: the menu bar, status items and an open context menu.

use super::flags::target::TargetFlags;
use super::flags::verb::VerbFlags;
use super::run::{Act, Kind, Run};
use crate::act::activate::Front;
use crate::act::driver::ActionRun;
use crate::act::menus::{MENU_TIME, close_menus};
use crate::act::{done, pointer};
use crate::error::{Code, Error, Result};
use crate::find::menu::{MenuLocator, Reached};
use crate::find::resolver::{Miss, Picking};
use crate::output::{self, Outcome, Report};
use crate::read::plan::{self, NEAR_THE_SCREEN};
use crate::read::reader::Reader;
use crate::session::Session;
use crate::text;
use crate::tree::NodeRef;
use crate::tree::menus::{self, MenuPath};
use crate::tree::reading::Reading;
use clap::Args;
use serde::Serialize;
use std::cell::Cell;

#[derive(Args)]
pub struct List {
    /// Such as "File > Export" [default: the open menu, else the menu bar]
    #[arg(value_parser = MenuPath::parse)]
    path: Option<MenuPath>,
    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Serialize)]
struct Item {
    label: String,
    enabled: bool,
    has_submenu: bool,
}

#[derive(Serialize)]
struct Listed {
    path: Vec<String>,
    items: Vec<Item>,
}

impl Run for List {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let reader = Reader::new(session, self.target.resolve(session)?);
        let screen = reader.read_as_it_is(&plan::front(Some(NEAR_THE_SCREEN)))?;
        let found = self
            .path
            .as_ref()
            .map(|path| {
                MenuLocator {
                    reader: &reader,
                    path,
                }
                .follow(&screen)
            })
            .transpose()?;
        let path = self.path.clone().unwrap_or_default();
        let items = match &found {
            Some(Reached { item: found, used }) if *used == path.0.len() => {
                menus::submenu(found.el()).map(menus::items)
            }
            Some(_) => None,
            None => Some(menus::first_items(&screen, None).0),
        };
        let items = items.filter(|items| !items.is_empty()).ok_or_else(|| {
            let owner = self
                .path
                .as_ref()
                .map_or(screen.app.name.clone(), ToString::to_string);
            Error::new(
                Code::NotFound,
                format!("{} has no menu items to list", text::quote(&owner)),
            )
            .hint("Some menus are filled only when they open: `menu click` opens them.")
        })?;
        let describe = |el: &NodeRef| Item {
            label: el.label().unwrap_or_default().into(),
            enabled: el.is_enabled(),
            has_submenu: menus::submenu(*el).is_some(),
        };
        Listed {
            path: path.0,
            items: items.iter().map(describe).collect(),
        }
        .outcome()
    }
}

impl Report for Listed {
    fn text(&self) -> String {
        output::lines(self.items.iter().map(|item| {
            let submenu = if item.has_submenu { " >" } else { "" };
            let disabled = if item.enabled { "" } else { " [disabled]" };
            format!("{}{submenu}{disabled}", text::quote(&item.label))
        }))
    }
}

#[derive(Args)]
pub struct Click {
    /// Labels joined by >, such as "File > Export > PDF"
    #[arg(value_parser = MenuPath::parse)]
    path: MenuPath,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Clicked {
    path: Vec<String>,
}

impl Act for Click {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Clicked>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, None, |run| {
            let was_open = Cell::new(false);
            let chosen = self.choose(run, &was_open);
            if chosen.is_err() && (was_open.get() || !session.gate.delivery().may_repeat()) {
                close_menus(run);
            }
            let summary = format!("chose {}", text::quote(&self.path.to_string()));
            let path = self.path.0.clone();
            chosen.map(|()| (summary, Clicked { path }))
        })
    }
}

impl Click {
    /// Items are pressed in their closed menus, which shows nothing and takes no focus. Only a
    /// menu that is filled when it opens is opened.
    fn choose(&self, run: &mut ActionRun, was_open: &Cell<bool>) -> Result<()> {
        let (session, whole) = (run.session, self.path.0.len());
        let (mut timing, mut opened, mut raised) = (run.options.timing(), 0, false);
        loop {
            let locator = MenuLocator {
                reader: &run.reader,
                path: &self.path,
            };
            let ready = |screen: &Reading| {
                was_open.set(was_open.get() || screen.has_open_menu());
                let reached = locator.follow(screen)?;
                // Apps disable their menus while another is in front.
                let may_enable = !screen.app.active && !raised;
                match (reached.item.el().is_enabled() || may_enable) && reached.used > opened {
                    true => Ok(reached),
                    false => Err(Miss::NotYet(self.unready(opened))),
                }
            };
            let (screen, Reached { item: found, used }) =
                run.resolver().find(&Picking(ready), timing)?;
            if !found.el().is_enabled() {
                Front::app(screen.app.pid).raise(session)?;
                raised = true;
                continue;
            }
            let inner = menus::submenu(found.el())
                .map(menus::items)
                .unwrap_or_default();
            let is_plain_item = found.el().is("AXMenuItem") && menus::submenu(found.el()).is_none();
            if (used == whole && !inner.is_empty()) || (used < whole && is_plain_item) {
                return Err(self.wrong_length(used, &inner));
            }
            run.about_to_act(&screen, None)?;
            pointer::press(run, found.el())?;
            if used == whole {
                return Ok(());
            }
            (timing, opened) = (MENU_TIME, used);
        }
    }

    fn unready(&self, opened: usize) -> Error {
        let problem = if opened > 0 {
            "is disabled, or its menu did not open"
        } else {
            "is disabled"
        };
        let message = format!("{} {problem}", text::quote(&self.path.to_string()));
        Error::new(Code::NotActionable, message)
            .hint("Run `macos-agent menu list` with the path of its menu.")
    }

    fn wrong_length(&self, used: usize, inner: &[NodeRef]) -> Error {
        let reached = text::quote(&MenuPath(self.path.0[..used].into()).to_string());
        let labels = text::list(inner.iter().filter_map(|item| item.label()), 30);
        match inner.is_empty() {
            true => Error::new(Code::NotFound, format!("{reached} has no submenu"))
                .hint("End the path there."),
            false => Error::new(
                Code::NotActionable,
                format!("{reached} is a menu; it has {labels}"),
            )
            .hint("Add one of those to the path."),
        }
    }
}
