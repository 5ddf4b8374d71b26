//! `menu list` and `menu click`: the menu bar, status items and an open context menu.

use super::pointer;
use crate::act::activate::Front;
use crate::act::driver::{ActionRun, Found, VerbFlags};
use crate::act::menus::{self, MENU_TIME, MenuPath};
use crate::backends::contract::ReadPlan;
use crate::dispatch::{Kind, Run};
use crate::error::{Code, Error, Result};
use crate::find::refs::NEAR_THE_SCREEN;
use crate::output::{self, Outcome, Report};
use crate::read::reader::{self, Reader};
use crate::read::target::TargetFlags;
use crate::session::{Session, wait};
use crate::text;
use crate::tree::reading::Reading;
use crate::tree::surface::{self, Surface};
use crate::tree::{NodeRef, matching};
use clap::Args;
use serde::Serialize;

/// The items that a path can start with: those of an open menu, else of the menu bars.
fn first_items<'r>(reading: &'r Reading, label: Option<&str>) -> (Vec<NodeRef<'r>>, &'static str) {
    let open = surface::open_menus(reading)
        .into_iter()
        .flat_map(menus::items);
    let bars = Surface::Menubar
        .roots(reading)
        .into_iter()
        .flat_map(menus::items);
    let (open, bars): (Vec<NodeRef>, Vec<NodeRef>) = (open.collect(), bars.collect());
    let names =
        |items: &[NodeRef]| label.is_some_and(|label| items.iter().any(matching::is_named(label)));
    match !open.is_empty() && (names(&open) || !names(&bars)) {
        true => (open, "the open menu"),
        false => (bars, "the menu bar"),
    }
}

/// Follows a path as far as the tree has menus, and says how many labels that used.
fn follow(reader: &Reader, screen: &Reading, path: &MenuPath) -> Result<(Found, usize)> {
    let label = path.0.first().map_or("", String::as_str);
    let (items, place) = first_items(screen, Some(label));
    let first = menus::item(&items, label, place)?;
    // Closed menus are not entered by a look at the screen, and one bar can hold thousands of items.
    let only = first.path();
    let plan = ReadPlan {
        only: only.clone(),
        ..reader::front_plan(None)
    };
    let reading = reader.read(&plan)?;
    let same = |el: &NodeRef| el.label() == first.label();
    let mut item = reading.tree.at_path(&only).filter(same).ok_or_else(|| {
        Error::new(
            Code::StaleRef,
            "the menus changed while they were being read",
        )
        .hint("Try again.")
    })?;
    let mut used = 1;
    for label in path.0.iter().skip(1) {
        let items = menus::submenu(item).map(menus::items).unwrap_or_default();
        if items.is_empty() || !item.is_enabled() {
            break;
        }
        let place = text::quote(&MenuPath(path.0[..used].into()).to_string());
        (item, used) = (menus::item(&items, label, &place)?, used + 1);
    }
    let at = item.at;
    Ok((Found { reading, at }, used))
}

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
        let screen = reader.read_as_it_is(&reader::front_plan(Some(NEAR_THE_SCREEN)))?;
        let found = self
            .path
            .as_ref()
            .map(|path| follow(&reader, &screen, path))
            .transpose()?;
        let path = self.path.clone().unwrap_or_default();
        let items = match &found {
            Some((found, used)) if *used == path.0.len() => {
                menus::submenu(found.el()).map(menus::items)
            }
            Some(_) => None,
            None => Some(first_items(&screen, None).0),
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

impl Run for Click {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        ActionRun::run(session, &self.flags, None, |run| {
            let mut was_open = false;
            let chosen = self.choose(run, &mut was_open);
            if chosen.is_err() && (was_open || !session.delivery().may_repeat()) {
                menus::close(run);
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
    fn choose(&self, run: &mut ActionRun, was_open: &mut bool) -> Result<()> {
        let (session, whole) = (run.session, self.path.0.len());
        let (mut timing, mut opened, mut raised) = (run.patience.timing(), 0, false);
        loop {
            let waited = wait::poll(session, timing, || {
                session.take_turn()?;
                let screen = run.look().map_err(Error::ending_wait)?;
                *was_open |= screen.has_open_menu();
                let (found, used) = follow(&run.reader, &screen, &self.path)?;
                if !found.el().is_enabled()
                    && !screen.app.active
                    && !std::mem::replace(&mut raised, true)
                {
                    // Apps disable their menus while another is in front.
                    Front::app(screen.app.pid).raise(session)?;
                }
                let is_ready = found.el().is_enabled() && used > opened;
                Ok(Some((screen, found, used)).filter(|_| is_ready))
            })?;
            let (screen, found, used) = match (waited.value, waited.obstacle) {
                (Some(reached), _) => reached,
                (None, Some(obstacle)) => return Err(obstacle),
                (None, None) => return Err(self.unready(opened)),
            };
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
