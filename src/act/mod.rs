//! Acting: the one driver, and pressing, typing, scrolling, menus and apps.

pub mod activate;
pub mod arrival;
pub mod caret;
pub mod changes;
pub mod dialog;
pub mod done;
pub mod driver;
pub mod effect;
pub mod fill;
pub mod keys;
pub mod lifecycle;
pub mod menus;
pub mod paste;
pub mod pointer;
pub mod popup;
pub mod press;
pub mod report;
pub mod scroll;
pub mod scroll_search;
pub mod typing;
