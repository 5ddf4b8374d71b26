//! `menu list` and `menu click`: the menu bar, status items and an open context menu.

use super::flags::target::TargetFlags;
use super::flags::verb::VerbFlags;
use super::run::{Act, Kind, Run};
use crate::act::done;
use crate::act::menus::choose_item;
use crate::error::{Code, Error, Result};
use crate::find::menu::{MenuLocator, Reached};
use crate::output::{self, Outcome, Report};
use crate::read::plan::{self, NEAR_THE_SCREEN};
use crate::read::reader::Reader;
use crate::session::Session;
use crate::text;
use crate::tree::NodeRef;
use crate::tree::coverage::Extent;
use crate::tree::menus::{self, MenuPath};
use crate::tree::role::Toggle;
use clap::Args;
use serde::Serialize;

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
    /// `on` for a tick, `mixed` for a dash.
    #[serde(skip_serializing_if = "Option::is_none")]
    checked: Option<&'static str>,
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
        let locator = self.path.as_ref().map(|path| MenuLocator {
            reader: &reader,
            path,
        });
        let mut screen = match locator.as_ref().and_then(MenuLocator::look_at_menus) {
            Some(menus) => menus,
            None => reader.read_as_it_is(&plan::front(Some(NEAR_THE_SCREEN)))?,
        };
        if self.path.is_none() && !screen.covers(Extent::Walk) && !screen.has_open_menu() {
            screen = reader.read_as_it_is(&plan::menus())?;
        }
        let found = locator.map(|locator| locator.follow(&screen)).transpose()?;
        let path = self.path.clone().unwrap_or_default();
        let items = match &found {
            Some(Reached {
                missing: Some(error),
                ..
            }) => return Err(error.clone()),
            Some(Reached {
                item: found, used, ..
            }) if *used == path.0.len() => menus::submenu(found.el()).map(menus::items),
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
            checked: el.tick().map(Toggle::word),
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
            let tick = item.checked.map_or("", |state| {
                if state == Toggle::On.word() {
                    " [checked]"
                } else {
                    " [mixed]"
                }
            });
            format!("{}{submenu}{tick}{disabled}", text::quote(&item.label))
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
            let path = choose_item(run, &self.path)?;
            let summary = format!("chose {}", text::quote(&path.to_string()));
            Ok((summary, Clicked { path: path.0 }))
        })
    }
}
