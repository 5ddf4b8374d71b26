//! Read plans: how much of an app a read takes in.

use crate::backends::contract::{self, AppGuess, Field, ReadPlan, Roots, Viewport};
use crate::tree::MAX_DEPTH;
use crate::tree::role::EVERYTHING;
use crate::tree::selector::Matcher;

const MAX_NODES: u32 = 400_000;

/// What is on screen, and a few samples of what is not, to name it.
pub const ON_SCREEN: Viewport = Viewport {
    rows: 3,
    rows_after: None,
    each: 30,
    total: 200,
};

/// What is on screen, and a good deal around it: all of most windows.
pub const NEAR_THE_SCREEN: Viewport = Viewport {
    rows: 2,
    rows_after: None,
    each: 2000,
    total: 2000,
};

/// The whole window, but what is on screen first, in case the time runs out.
pub const EVERYWHERE: Viewport = Viewport {
    rows: u32::MAX,
    rows_after: None,
    each: u32::MAX,
    total: u32::MAX,
};

/// For a list that is being scrolled down, whose earlier rows have been read.
pub const FROM_THE_SCREEN_ON: Viewport = Viewport {
    rows: NEAR_THE_SCREEN.rows,
    rows_after: Some(u32::MAX),
    ..EVERYWHERE
};

/// A plan for the windows of an app, to be narrowed with struct update syntax.
pub fn windows(fields: &[Field]) -> ReadPlan {
    ReadPlan {
        app: AppGuess::Front,
        roots: Roots::Windows,
        title_hint: None,
        window_ids: Vec::new(),
        only: Vec::new(),
        fields: fields.into(),
        role: None,
        context: false,
        handles: false,
        urls: false,
        actions_since: None,
        observe: false,
        viewport: None,
        stop_after: None,
        max_depth: MAX_DEPTH,
        max_nodes: MAX_NODES,
        value_limit: contract::CHECK_LENGTH as u32,
    }
}

/// A plan for what a person would see: the front window and the menus, in every detail.
pub fn front(viewport: Option<Viewport>) -> ReadPlan {
    ReadPlan {
        roots: Roots::Front,
        handles: true,
        viewport,
        value_limit: 20_000,
        ..windows(&EVERYTHING)
    }
}

/// A plan for the menu bar, the status items and a menu that hangs on the app. No window is entered.
pub fn menus() -> ReadPlan {
    ReadPlan {
        roots: Roots::Others,
        ..front(Some(NEAR_THE_SCREEN))
    }
}

#[rustfmt::skip]
pub const SELECTOR_FIELDS: [Field; 8] = [
    Field::Subrole, Field::Title, Field::Description, Field::Identifier, Field::Value,
    Field::Enabled, Field::Focused, Field::Frame,
];

/// A plan that describes only what could match.
pub fn matching(matcher: &Matcher) -> ReadPlan {
    ReadPlan {
        role: matcher.role().map(String::from),
        ..windows(&SELECTOR_FIELDS)
    }
}
