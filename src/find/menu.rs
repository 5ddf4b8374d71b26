//! The locator of a menu path.

use super::Found;
use crate::error::{Code, Error, Result};
use crate::read::plan;
use crate::read::reader::Reader;
use crate::tree::menus::{self, MenuPath};
use crate::tree::reading::Reading;

/// As far as a path leads.
pub struct Reached {
    pub item: Found,
    /// How many of its labels that took.
    pub used: usize,
}

pub struct MenuLocator<'a> {
    pub reader: &'a Reader<'a>,
    pub path: &'a MenuPath,
}

impl MenuLocator<'_> {
    pub fn follow(&self, screen: &Reading) -> Result<Reached> {
        let label = self.path.0.first().map_or("", String::as_str);
        let (items, place) = menus::first_items(screen, Some(label));
        let first = menus::item(&items, label, place)?;
        // Closed menus are not entered by a look at the screen, and a bar can hold thousands of items.
        let (reading, first) = self
            .reader
            .read_below(first, plan::front(None))?
            .ok_or_else(|| {
                Error::new(
                    Code::StaleRef,
                    "the menus changed while they were being read",
                )
                .hint("Try again.")
            })?;
        let (item, used) = menus::follow(reading.tree.at(first), self.path)?;
        let at = item.at;
        Ok(Reached {
            item: Found { reading, at },
            used,
        })
    }
}
