//! The locator of a menu path.

use super::{Found, refs};
use crate::error::{Code, Error, Result};
use crate::read::last_observed::LastObserved;
use crate::read::plan::{self};
use crate::read::reader::Reader;
use crate::session::Session;
use crate::text;
use crate::tree::NodeRef;
use crate::tree::coverage::Extent;
use crate::tree::menus::{self, MenuPath};
use crate::tree::reading::Reading;

/// As far as a path leads.
pub struct Reached {
    pub item: Found,
    /// How many of its labels that took.
    pub used: usize,
    /// Those labels, joined again where an item's own title holds a `>`.
    pub path: MenuPath,
    /// Why the item's menu does not have the next label.
    pub missing: Option<Error>,
}

impl Reached {
    /// The outermost item on the way whose menu is closed, if it lies deeper than `opened`.
    pub fn first_closed(&self, is_whole: bool, opened: u32) -> Option<NodeRef<'_>> {
        let way = self.item.el().lineage().skip(usize::from(is_whole));
        let items = way.filter(|el| el.is_control() && el.depth() > opened);
        let is_open =
            |item: &NodeRef| menus::submenu(*item).is_some_and(|menu| !menu.is_closed_menu());
        items.take_while(|item| !is_open(item)).last()
    }
}

pub struct MenuLocator<'a> {
    pub reader: &'a Reader<'a>,
    pub path: &'a MenuPath,
}

impl MenuLocator<'_> {
    /// The menus alone, if the path begins there and no menu can be open in the window.
    pub fn look_at_menus(&self) -> Option<Reading> {
        let session = self.reader.session;
        let menus = self.reader.read_as_it_is(&plan::menus()).ok()?;
        let items = menus::first_items(&menus, self.path.0.first().map(String::as_str)).0;
        let begins_there = !menus::step(&items, &self.path.0).0.is_empty();
        (begins_there && !LastObserved::may_hide_blocker(session, menus.app.pid)).then_some(menus)
    }

    pub fn follow(&self, screen: &Reading) -> Result<Reached> {
        let (session, labels) = (self.reader.session, &self.path.0[..]);
        let label = labels.first().map_or("", String::as_str);
        let (items, place) = menus::first_items(screen, Some(label));
        let (found, mut used) = menus::step(&items, labels);
        if found.is_empty() && !screen.covers(Extent::Walk) && screen.window().is_some() {
            // A slow window has used up the time, so the menus are read by themselves.
            return self.follow(&self.reader.read_as_it_is(&plan::menus())?);
        }
        let first = sole(session, screen, &found, label, place)?;
        let first = first.ok_or_else(|| absent(screen, menus::no_item(&items, label, place)))?;
        // Closed menus are not entered by a look at the screen, and a bar can hold thousands of items.
        let (reading, mut at) = self
            .reader
            .read_below(first, plan::front(None))?
            .ok_or_else(|| {
                Error::new(
                    Code::StaleRef,
                    "the menus changed while they were being read",
                )
                .hint("Try again.")
            })?;
        let spelled = |item: NodeRef, labels: &[String]| match labels {
            [label] => label.clone(),
            _ => item.label().unwrap_or_default().into(),
        };
        let (mut path, mut missing) = (MenuPath(vec![spelled(first, &labels[..used])]), None);
        while let Some(label) = labels
            .get(used)
            .filter(|_| reading.tree.at(at).is_enabled())
        {
            let items = menus::submenu(reading.tree.at(at))
                .map(menus::items)
                .unwrap_or_default();
            let place = text::quote(&path.to_string());
            let (found, count) = menus::step(&items, &labels[used..]);
            let Some(next) = sole(session, &reading, &found, label, &place)? else {
                missing = Some(absent(&reading, menus::no_item(&items, label, &place)))
                    .filter(|_| !items.is_empty());
                break;
            };
            path.0.push(spelled(next, &labels[used..used + count]));
            (at, used) = (next.at, used + count);
        }
        Ok(Reached {
            item: Found { reading, at },
            used,
            path,
            missing,
        })
    }
}

fn absent(reading: &Reading, error: Error) -> Error {
    reading
        .shortfall(Extent::Walk)
        .filter(|_| reading.elsewhere.is_none())
        .map_or(error, Error::from)
}

/// The one item that was found, if any was. Several are offered by their refs.
pub fn sole<'r>(
    session: &Session,
    reading: &Reading,
    found: &[NodeRef<'r>],
    label: &str,
    place: &str,
) -> Result<Option<NodeRef<'r>>> {
    if found.len() < 2 {
        return Ok(found.first().copied());
    }
    let message = format!("{place} has {} items {}", found.len(), text::quote(label));
    Err(Error::new(Code::Ambiguous, message)
        .hint("Choose one with `macos-agent click REF`.")
        .hints(refs::offer(session, reading, found)?))
}
