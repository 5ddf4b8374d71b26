//! Choosing an option of a pop-up button or a combo box, from its own menu or list.

use super::driver::{ActionRun, Confirmed};
use super::menus::{MENU_TIME, close_menus};
use super::{pointer, press};
use crate::backends::contract::{Button, Gesture};
use crate::error::{Code, Error, Result, Retry};
use crate::find::element::ElementLocator;
use crate::find::resolver::{Miss, Picking};
use crate::find::{Found, menu, refs};
use crate::hint::{Advice, Hint};
use crate::text;
use crate::tree::element::GuardedElement;
use crate::tree::layout::is_nearer;
use crate::tree::matching::{self, LabelOrRef, OPENERS, Purpose};
use crate::tree::reading::Reading;
use crate::tree::{NodeRef, menus};

/// Gives whether anything had to be done.
pub fn choose(run: &mut ActionRun, found: &Found, option: &str) -> Result<bool> {
    let opener = found.el();
    let is_open = options_of(opener, &found.reading, None).is_ok_and(|open| open.is_some());
    // Spelled exactly: "Other" and "Other…" can both be options.
    if !is_open
        && opener
            .value_text()
            .is_some_and(|value| text::fold(value) == text::fold(option))
    {
        return Ok(false);
    }
    let opened = if is_open { Ok(()) } else { open(run, opener) };
    let names = opened
        .and_then(|()| pick(run, found, option))
        .inspect_err(|_| {
            if is_open || !run.session.gate.delivery().may_repeat() {
                close_menus(run);
            }
        })?;
    let (before, wanted) = (opener.value_text().map(String::from), option.to_owned());
    let shows = move |el: NodeRef| {
        el.value_text()
            .into_iter()
            .chain(el.title.as_deref())
            .any(|shown| shows(shown, &wanted, &names))
    };
    // A pull-down button keeps its title, so there is nothing to see the choice by.
    if opener.is("AXMenuButton") {
        run.claim(None, move |el| shows(el).then_some(true));
        return Ok(true);
    }
    match run.confirm(&format!("to show {}", text::quote(option)), &shows)? {
        Confirmed::Seen => run.claim(Some("did not keep the option".into()), move |el| {
            Some(shows(el))
        }),
        Confirmed::Not(_, late) if before.is_some() => {
            close_menus(run);
            return Err(late);
        }
        Confirmed::Not(..) | Confirmed::Gone => {}
    }
    Ok(true)
}

/// Whether a button's text, such as "Language: Rust", names this option and no longer one.
fn shows(shown: &str, option: &str, all: &[String]) -> bool {
    let words = |text: &str| text::name_key(&text.replace([':', ',', '(', ')'], " "));
    let holds = |name: &str| text::has_words(&words(shown), &words(name));
    let is_rival = |name: &String| holds(name) && !text::has_words(&words(option), &words(name));
    text::name_key(shown) == text::name_key(option) || (holds(option) && !all.iter().any(is_rival))
}

fn open(run: &mut ActionRun, opener: NodeRef) -> Result<()> {
    if !opener.takes_text() {
        return pointer::press(run, opener).map(drop);
    }
    // In a page, AXShowMenu opens the browser's own context menu.
    let action = if opener.in_web() {
        "AXPress"
    } else {
        "AXShowMenu"
    };
    let arrow = opener.children().find(|el| el.is("AXButton"));
    match arrow {
        _ if opener.offers(action) => {
            let shown = run
                .session
                .gate
                .call(&press::perform(&GuardedElement::new(opener), action));
            run.allowing_doubt(shown).map(drop)
        }
        Some(arrow) => pointer::press(run, arrow).map(drop),
        None => pointer::gesture(
            run,
            opener,
            Gesture::Click {
                button: Button::Left,
                count: 1,
            },
            &[],
        ),
    }
}

fn names_in(options: NodeRef) -> Vec<String> {
    let all = if options.is("AXMenu") {
        menus::items(options)
    } else {
        matching::options(options)
    };
    all.into_iter()
        .filter_map(|option| Some(matching::option_name(option)?.label()?.into()))
        .collect()
}

fn shown_options(reading: &Reading) -> Vec<NodeRef<'_>> {
    let is_shown = |el: &NodeRef| {
        (el.is("AXMenu") || el.is_list()) && el.area().is_some() && !names_in(*el).is_empty()
    };
    reading.elements().filter(is_shown).collect()
}

/// The menu that has opened is that of another button.
struct Foreign;

/// The open menu or list of a button. One that the tree does not put under it counts if it was not
/// there `before` the button was pressed, and lies nearer to it than to any other.
fn options_of<'r>(
    opener: NodeRef,
    reading: &'r Reading,
    before: Option<&Reading>,
) -> Result<Option<NodeRef<'r>>, Foreign> {
    let row_name = |el: NodeRef| {
        let surroundings = el.surroundings();
        surroundings
            .texts
            .first()
            .filter(|_| surroundings.binding)?
            .says()
            .map(String::from)
    };
    // A table that reuses its rows can put another row under a menu that is open.
    let is_ours = |el: NodeRef| {
        let is_in_place = el.path()[1..] == opener.path()[1..]
            || (el.frame.is_some() && el.frame == opener.frame);
        is_in_place && el.identifier == opener.identifier && row_name(el) == row_name(opener)
    };
    let earlier = before.map(shown_options).unwrap_or_default();
    let is_new = |el: &NodeRef| {
        earlier.iter().all(|old| {
            old.role != el.role || (old.frame != el.frame && names_in(*old) != names_in(*el))
        })
    };
    let has_just_opened = |el: NodeRef| {
        el.expanded == Some(true)
            && before
                .and_then(|before| before.same_as(el))
                .is_some_and(|old| old.expanded != Some(true))
    };
    let mut foreign = false;
    for options in shown_options(reading) {
        let is_news = before.is_some() && is_new(&options);
        let owner = options
            .lineage()
            .skip(1)
            .take(3)
            .find(|up| up.is_any(&OPENERS));
        let distance = |el: NodeRef| {
            el.area().zip(options.area()).map_or(0.0, |(a, b)| {
                (a.x - b.right())
                    .max(b.x - a.right())
                    .max(a.y - b.bottom())
                    .max(b.y - a.bottom())
                    .max(0.0)
            })
        };
        let mut others = reading
            .elements()
            .filter(|el| el.is_any(&OPENERS) && !is_ours(*el) && el.area().is_some());
        match owner {
            Some(owner) if is_ours(owner) => return Ok(Some(options)),
            Some(_) => foreign |= is_news,
            None if !is_news && (opener.expanded != Some(true) || distance(opener) > 16.0) => {}
            None if others.any(|other| {
                has_just_opened(other)
                    || (options.is("AXMenu") && is_nearer(distance(other) + 8.0, distance(opener)))
            }) =>
            {
                foreign |= is_news
            }
            None => return Ok(Some(options)),
        }
    }
    if foreign { Err(Foreign) } else { Ok(None) }
}

/// Presses the option, and gives the names of all.
fn pick(run: &mut ActionRun, opener: &Found, option: &str) -> Result<Vec<String>> {
    let (session, name) = (run.session, run.subject());
    let find = |reading: &Reading| match options_of(opener.el(), reading, Some(&opener.reading)) {
        Ok(Some(options)) => Ok(options.at),
        Ok(None) => {
            let hint = Hint::with(
                "Run {} to see what it did; `fill` types into a combo box.",
                &[Advice::Snapshot],
            );
            Err(Miss::NotYet(
                Error::new(Code::Timeout, format!("{name} did not open a menu")).hint(hint),
            ))
        }
        Err(Foreign) => {
            let hint = Hint::with(
                "No option was chosen. Run {} to see what is there now.",
                &[Advice::Controls],
            );
            let error = Error::new(
                Code::StaleRef,
                format!("the menu that is open does not belong to {name}"),
            );
            Err(error.hint(hint).retry(Retry::WholeCommand).into())
        }
    };
    let (reading, at) = run.resolver().find(&Picking(find), MENU_TIME)?;
    let options = reading.tree.at(at);
    let in_list;
    let item = if options.is("AXMenu") {
        let items = menus::items(options);
        let item = menu::sole(
            session,
            &reading,
            &menus::named(&items, option),
            option,
            &name,
        )?;
        item.ok_or_else(|| menus::no_item(&items, option, &name))?
    } else {
        let list = refs::assign_one(session, &reading, at)?.map(LabelOrRef::Ref);
        let locator =
            ElementLocator::new(session, &LabelOrRef::Label(option.into()), Purpose::Pick)?;
        in_list = run
            .find(&locator.narrowed(None, list.as_ref())?)
            .map_err(|error| with_options(error, options))?;
        in_list.el()
    };
    if !item.is_enabled() {
        let message = format!("the option {} is disabled", text::quote(option));
        return Err(
            Error::new(Code::NotActionable, message).hint("Choose another, or do what enables it.")
        );
    }
    // What shows in the opener afterwards is the effect, not that an option was selected.
    pointer::press(run, item)?;
    session.gate.withdraw_verified();
    Ok(names_in(options))
}

/// Adds what a list has to the error for an option that it lacks.
pub fn with_options(error: Error, list: NodeRef) -> Error {
    match error.code {
        Code::NotFound => Error {
            message: format!(
                "{error}; the options are {}",
                text::list(names_in(list), 30)
            ),
            ..error
        },
        _ => error,
    }
}
