//! Checks a wait's conditions, walking a tree only as often as it must.

use super::{Condition, Sign, Wait, Window};
use crate::backends::contract::{Field, Op, ReadPlan, Roots};
use crate::context::Context;
use crate::desktop::apps::AppQuery;
use crate::desktop::reader::{self, Reader, Reading};
use crate::desktop::target::Target;
use crate::desktop::windows::{self, Listing, WindowQuery};
use crate::error::{Code, Error, Result};
use crate::refs::{self, Known, NEAR_THE_SCREEN};
use crate::snapshot::seen::{self, Seen};
use crate::snapshot::{EVERYWHERE, ON_SCREEN, surface};
use crate::state::digest;
use crate::text;
use crate::tree::El;
use crate::verbs::notifications::{self, Center, Notification, SHOWN, Shown};
use std::collections::BTreeMap;

/// Between walks, where the backend reports changes: a safety net for those that apps keep quiet.
const OBSERVED_WALK_MS: u64 = 2000;
const UNOBSERVED_WALK_MS: u64 = 200;
const NOTIFICATIONS_MS: u64 = 400;
/// An app is idle once it has looked the same for this long.
const IDLE_MS: u64 = 500;

/// The last walk of the target's tree.
struct Walk {
    reading: Reading,
    at_ms: u64,
}

pub struct Lookout<'a> {
    ctx: &'a Context<'a>,
    flags: &'a Wait,
    conditions: &'a [Condition],
    reader: Reader<'a>,
    walk: Option<Walk>,
    /// By app: what does not count under `--new`.
    seen: BTreeMap<i32, Seen>,
    /// What the tree last looked like, and since when.
    still: Option<(u64, u64)>,
    old_notifications: Option<Vec<u64>>,
    notifications_at_ms: Option<u64>,
}

impl<'a> Lookout<'a> {
    pub fn new(ctx: &'a Context<'a>, flags: &'a Wait, conditions: &'a [Condition]) -> Result<Self> {
        for reference in &flags.element {
            Known::load(ctx, *reference, &flags.target)?;
        }
        let since_last_look = flags.new && flags.notification;
        let shown = since_last_look
            .then(|| ctx.read_state::<Shown>(SHOWN))
            .transpose()?;
        Ok(Self {
            ctx,
            flags,
            conditions,
            reader: Reader::following(ctx, flags.target.resolve(ctx)?),
            walk: None,
            seen: BTreeMap::new(),
            still: None,
            old_notifications: shown.map(|shown| shown.0),
            notifications_at_ms: None,
        })
    }

    /// The first condition that holds. One that cannot be checked does not hide a later one.
    pub fn check(&mut self) -> Result<Option<(usize, Sign)>> {
        let needs_tree = |c: &Condition| {
            matches!(
                c,
                Condition::Text(_) | Condition::Menu | Condition::MenuClosed | Condition::Idle
            )
        };
        let walked = match self.conditions.iter().any(needs_tree) {
            true => self.walk_if_due(),
            false => Ok(()),
        };
        let mut obstacle = None;
        for (index, condition) in self.conditions.iter().enumerate() {
            let sign = match (&walked, needs_tree(condition)) {
                // An app that has quit shows no text, if it was seen to run.
                (Err(error), true) if error.code == Code::NotFound && self.walk.is_some() => {
                    Ok((self.flags.gone && condition.can_go()).then(Sign::default))
                }
                (Err(error), true) => Err(error.clone()),
                _ => self.sign_of(condition),
            };
            match sign {
                Ok(Some(sign)) => return Ok(Some((index, sign))),
                Ok(None) => {}
                Err(error) => obstacle = obstacle.or(Some(error)),
            }
        }
        obstacle.map_or(Ok(None), Err)
    }

    fn plan(&self) -> ReadPlan {
        let has_text = self
            .conditions
            .iter()
            .any(|c| matches!(c, Condition::Text(_)));
        let fields = [
            Field::Subrole,
            Field::Title,
            Field::Description,
            Field::Value,
            Field::Frame,
        ];
        ReadPlan {
            roots: if has_text { Roots::All } else { Roots::Front },
            // With a viewport, closed menus are not entered: their items are no text of the app's.
            viewport: Some(if has_text { EVERYWHERE } else { ON_SCREEN }),
            observe: true,
            value_limit: 1 << 20,
            ..reader::plan(&fields)
        }
    }

    fn walk_if_due(&mut self) -> Result<()> {
        let now_ms = self.ctx.elapsed_ms();
        if let Some(Walk { reading, at_ms }) = &self.walk {
            let age_ms = now_ms - at_ms;
            let is_last_check = now_ms >= self.flags.timeout;
            let quiet = |count: i64| {
                let now = self.ctx.ask::<i64>(Op::Changes {
                    pid: reading.app.pid,
                });
                now.is_ok_and(|now| now == count)
            };
            let is_current = match reading.tree.read.change_count {
                Some(count) if !self.flags.idle => age_ms < OBSERVED_WALK_MS && quiet(count),
                _ => age_ms < UNOBSERVED_WALK_MS,
            };
            if is_current && !is_last_check {
                return Ok(());
            }
        }
        let reading = self.reader.read(&self.plan())?.with_window()?;
        let at_ms = self.ctx.elapsed_ms();
        self.walk = Some(Walk { reading, at_ms });
        Ok(())
    }

    fn seen(&mut self, pid: i32) -> Result<&mut Seen> {
        if self.flags.new && !self.seen.contains_key(&pid) {
            self.seen.insert(pid, Seen::load(self.ctx, pid)?);
        }
        Ok(self.seen.entry(pid).or_default())
    }

    fn sign_of(&mut self, condition: &Condition) -> Result<Option<Sign>> {
        match condition {
            Condition::Element(reference) => self.element(*reference),
            Condition::Window(title) => self.window(title),
            Condition::Notification => self.notification(),
            Condition::Text(_) | Condition::Menu | Condition::MenuClosed | Condition::Idle => {
                let Some(walk) = self.walk.take() else {
                    return Ok(None);
                };
                let sign = self.in_tree(condition, &walk);
                self.walk = Some(walk);
                sign
            }
        }
    }

    fn in_tree(&mut self, condition: &Condition, walk: &Walk) -> Result<Option<Sign>> {
        let reading = &walk.reading;
        let has_menu = reading.has_open_menu();
        let holds = match condition {
            Condition::Text(wanted) => return self.text(reading, wanted),
            Condition::Menu => {
                let seen = self.seen(reading.app.pid)?;
                seen.menu &= has_menu;
                has_menu && !seen.menu
            }
            Condition::MenuClosed => !has_menu && is_whole(reading, false)?,
            _ => {
                let describe = |el: El| {
                    format!(
                        "{:?}",
                        (&el.role, &el.title, &el.description, &el.value, el.frame)
                    )
                };
                let looks = digest(reading.elements().map(describe).collect::<String>());
                let (_, since_ms) = self
                    .still
                    .filter(|(was, _)| *was == looks)
                    .unwrap_or((looks, walk.at_ms));
                self.still = Some((looks, since_ms));
                walk.at_ms - since_ms >= IDLE_MS && is_whole(reading, false)?
            }
        };
        Ok(holds.then(Sign::default))
    }

    fn text(&mut self, reading: &Reading, wanted: &str) -> Result<Option<Sign>> {
        let folded = text::fold(wanted);
        let all = surface::everything_shown(reading)
            .into_iter()
            .flat_map(El::subtree);
        let texts = all.flat_map(|el| seen::texts(el).map(move |text| (el, text)));
        let matches: Vec<_> = texts
            .filter(|(_, text)| text::fold(text).contains(&folded))
            .collect();
        let mut sign = Sign {
            text: Some(wanted.into()),
            ..Sign::default()
        };
        if self.flags.gone {
            return Ok((matches.is_empty() && is_whole(reading, true)?).then_some(sign));
        }
        let lines = matches.iter().flat_map(|(el, text)| {
            let holding = text
                .lines()
                .filter(|line| text::fold(line).contains(&folded));
            let holding: Vec<&str> = holding.collect();
            let lines = if holding.is_empty() {
                text.lines().collect()
            } else {
                holding
            };
            lines.into_iter().map(move |line| (*el, line))
        });
        let seen = &mut self.seen(reading.app.pid)?.texts;
        let counts = if seen.is_empty() {
            BTreeMap::new()
        } else {
            seen::count_lines(reading)
        };
        let is_new = |(_, line): &(El, &str)| {
            let key = digest(line);
            seen.get(&key)
                .is_none_or(|old| counts.get(&key).is_some_and(|now| now > old))
        };
        let Some((el, found)) = lines.into_iter().find(is_new) else {
            // A text that has gone is new when it comes back.
            if is_whole(reading, true)? {
                for (key, old) in seen {
                    *old = counts.get(key).map_or(0, |now| *now.min(old));
                }
            }
            return Ok(None);
        };
        sign.role = Some(el.role_name());
        sign.label = Some(text::cut(found, 200));
        sign.reference = self.ref_of(reading, el).ok().flatten();
        Ok(Some(sign))
    }

    /// A ref needs more of an element than the walks read, so its window is read once more.
    fn ref_of(&self, walked: &Reading, el: El) -> Result<Option<refs::Ref>> {
        let reader = Reader::new(
            self.ctx,
            Target::window(walked.app.pid, el.root().window_id),
        );
        let reading = reader.read(&reader::front_plan(Some(NEAR_THE_SCREEN)))?;
        match reading.tree.at_path(&el.path()) {
            Some(again) if again.says() == el.says() => {
                refs::assign_one(self.ctx, &reading, again.at)
            }
            _ => Ok(None),
        }
    }

    fn element(&self, reference: refs::Ref) -> Result<Option<Sign>> {
        let known = Known::load(self.ctx, reference, &self.flags.target)?;
        let mut sign = Sign {
            reference: Some(reference),
            ..Sign::default()
        };
        let (reading, found) = match known.look(self.ctx, true) {
            Err(error) if error.code == Code::NotFound && self.flags.gone => return Ok(Some(sign)),
            looked => looked?,
        };
        let found = found.map(|at| reading.tree.at(at));
        let found = found.filter(|el| !el.lineage().any(El::is_closed_menu));
        if self.flags.gone {
            return Ok((found.is_none() && is_whole(&reading, false)?).then_some(sign));
        }
        sign.role = found.map(El::role_name);
        sign.label = found
            .and_then(El::label)
            .map(|label| text::cut(&label, 200));
        Ok(found.map(|_| sign))
    }

    fn window(&mut self, title: &str) -> Result<Option<Sign>> {
        let mut listing = Listing::read(self.ctx, None)?;
        self.name_sheets(&mut listing);
        let app = Some(self.reader.target.app.clone()).filter(|app| *app != AppQuery::Front);
        let query = WindowQuery {
            app,
            title: Some(title.into()),
            ..WindowQuery::default()
        };
        let found = listing.matching(&query);
        if self.flags.gone {
            if listing.apps.locked || listing.titles_withheld() {
                return Err(Error::new(Code::Timeout, listing.warnings.join("; ")));
            }
            return Ok(found.is_empty().then(Sign::default));
        }
        for window in found {
            if !was_seen(self.seen(window.owner_pid)?, window) {
                return Ok(Some(Sign {
                    window: Some(Window {
                        id: format!("w-{}", window.window_id),
                        window_id: window.window_id,
                        title: window.window_title.clone(),
                        app_name: window.owner_name.clone(),
                    }),
                    ..Sign::default()
                }));
            }
        }
        Ok(None)
    }

    /// To the window server a sheet is a window without a title. The target's tree knows its name.
    fn name_sheets(&self, listing: &mut Listing) {
        let owners: Vec<i32> = listing
            .owners(&self.reader.target.app)
            .iter()
            .map(|app| app.pid)
            .collect();
        let is_unnamed = |window: &windows::Window| {
            window.on_screen
                && window.known.ax_title.is_none()
                && owners.contains(&window.owner_pid)
        };
        if !listing.windows.iter().any(is_unnamed) {
            return;
        }
        let plan = ReadPlan {
            max_depth: 3,
            role: Some("AXSheet".into()),
            ..reader::plan(&[Field::Title, Field::Description, Field::Frame])
        };
        let Ok(reading) = self.reader.read_as_it_is(&plan) else {
            return;
        };
        for window in listing
            .windows
            .iter_mut()
            .filter(|window| is_unnamed(window))
        {
            let is_it = |el: &El| el.is("AXSheet") && el.frame == Some(window.frame());
            if let Some(name) = reading.elements().find(is_it).and_then(El::own_name) {
                (window.known.ax_title, window.window_title) = (Some(name.into()), name.into());
            }
        }
    }

    fn notification(&mut self) -> Result<Option<Sign>> {
        let now_ms = self.ctx.elapsed_ms();
        let is_recent =
            |at_ms: u64| now_ms - at_ms < NOTIFICATIONS_MS && now_ms < self.flags.timeout;
        if self.notifications_at_ms.is_some_and(is_recent) {
            return Ok(None);
        }
        self.notifications_at_ms = Some(now_ms);
        let mut center = Center::read(self.ctx)?;
        let keys = || center.notifications.iter().map(|n| n.key).collect();
        let old = self.old_notifications.get_or_insert_with(keys);
        let flags = self.flags;
        let is_wanted = |notification: &Notification| {
            let holds = |wanted: &String| notification.texts().any(|t| text::holds(t, wanted));
            !old.contains(&notification.key)
                && flags
                    .target
                    .app
                    .as_ref()
                    .is_none_or(|app| notification.is_from(app))
                && (flags.text.is_empty() || flags.text.iter().any(holds))
        };
        let Some(position) = center.notifications.iter().position(is_wanted) else {
            return Ok(None);
        };
        center.give_refs(self.ctx)?;
        notifications::mark_shown(self.ctx, &center.notifications)?;
        Ok(Some(Sign {
            notification: Some(center.notifications.swap_remove(position)),
            ..Sign::default()
        }))
    }
}

fn was_seen(seen: &Seen, window: &windows::Window) -> bool {
    let titles = windows::titles(&window.known);
    let mut keys = titles.map(|title| seen::window_key(Some(window.window_id), title));
    keys.any(|key| seen.windows.contains(&key))
}

/// True, or else the reason why a read cannot show that something is absent.
fn is_whole(reading: &Reading, off_screen_too: bool) -> Result<bool> {
    let has_gap = |el: El| el.broken || (off_screen_too && el.hides_something());
    let gap = reading
        .elements()
        .any(has_gap)
        .then_some("some elements could not be read");
    match reading.tree.cut_short().or(gap) {
        Some(cause) => Err(Error::new(
            Code::Timeout,
            format!("the tree was read only in part: {cause}"),
        )),
        None => Ok(true),
    }
}
