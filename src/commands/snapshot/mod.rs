//! `snapshot` and `diff snapshot`.

mod report;

use super::flags::target::TargetFlags;
use super::run::{Kind, Run};
use crate::backends::contract::{ReadPlan, Roots};
use crate::commands::flags::portion::Portion;
use crate::digest::digest;
use crate::error::{Code, Error, Result};
use crate::find::element::{TRY_OCR, shows_nothing};
use crate::find::notifications;
use crate::find::refs::{self, StoredRef};
use crate::find::resolver::Resolver;
use crate::find::scope::{ScopeLocator, scopes};
use crate::hint::{Advice, Hint};
use crate::output::{Outcome, Report, word};
use crate::read::apps::AppQuery;
use crate::read::freshness;
use crate::read::last_observed::LastObserved;
use crate::read::plan::{self, NEAR_THE_SCREEN, ON_SCREEN};
use crate::read::reader::Reader;
use crate::read::target::Target;
use crate::session::Session;
use crate::session::store::Stored;
use crate::session::wait::{self, Timing};
use crate::text;
use crate::tree::NodeRef;
use crate::tree::coverage::{Extent, Shortfall};
use crate::tree::matching::LabelOrRef;
use crate::tree::reading::Reading;
use crate::tree::reference::MOST_REFS;
use crate::tree::surface::{self, Surface};
use crate::view::diff::{self, Row};
use crate::view::{Filter, Line, Outline};
use clap::Args;
use report::{Diffed, Head, Lines, Shot};
use serde::{Deserialize, Serialize};

const MOST_BASELINES: usize = 16;
const RETRY_DEEPER: &str = "Nothing interactive lies at this depth: retry without -d.";
const OFF_SCREEN: &str = "this window is minimised or hidden; `window activate` shows it";
const PARTIAL_BASELINE: &str = "incomplete: the baseline was read only in part";

#[derive(Args)]
pub struct View {
    /// Only what can be acted on
    #[arg(short, long)]
    interactive: bool,
    /// Only the row or group with this label or ref
    #[arg(short, long, value_name = "LABEL|@REF", value_parser = LabelOrRef::parse)]
    scope: Option<LabelOrRef>,
    /// Only this many printed levels
    #[arg(short, long, value_name = "N")]
    depth: Option<u32>,
    /// The whole tree, uncut, on screen or not
    #[arg(long)]
    raw: bool,
    /// What to show [default: the front window, or the sheet or menu that blocks it]
    #[arg(long, value_enum)]
    surface: Option<Surface>,
    /// Give each link its address
    #[arg(long)]
    urls: bool,
    #[command(flatten)]
    portion: Portion,
    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Args)]
pub struct Snapshot {
    /// Print what changed since the last such call; the first sets the baseline
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    view: View,
}

impl Run for Snapshot {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        match self.diff {
            true => self.view.run(session),
            false => {
                let mut shot = self.view.take(session, false)?;
                shot.head
                    .omit(self.view.portion, &mut shot.lines.0, Line::indented);
                shot.outcome()
            }
        }
    }
}

/// `diff snapshot`.
impl Run for View {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let mut shot = self.take(session, true)?;
        let flags = (
            self.interactive,
            &self.scope,
            self.depth,
            self.raw,
            self.surface,
        );
        let title = self.target.window_id.map(|id| format!("window {id}"));
        let key = digest(format!(
            "{:?}",
            (
                shot.head.pid,
                title
                    .as_ref()
                    .or(self.target.window_title_contains.as_ref()),
                flags
            )
        ));
        let title = shot.head.window.as_deref().map(text::quote);
        let title = Row::plain(format!("[window] {}", title.unwrap_or_default()));
        let mut rows = Vec::from_iter(
            [title]
                .into_iter()
                .chain(shot.lines.0.iter().map(Row::from)),
        );
        if shot.is_unfinished {
            diff::mark_unfinished(&mut rows);
        }
        let (old, mut changes) =
            session
                .state
                .update(&format!("baseline-{key:x}"), |base: &mut Baseline| {
                    if base.0.as_deref().is_some_and(diff::is_unfinished) {
                        shot.head.complete = false;
                        shot.head.warnings.push(PARTIAL_BASELINE.into());
                    }
                    let changes = base.0.as_ref().map(|old| diff::compare(old, &rows, 1));
                    Ok((base.0.replace(rows).is_some(), changes.unwrap_or_default()))
                })?;
        session
            .state
            .desktop
            .store
            .prune("baseline-", MOST_BASELINES);
        let (added, removed) = (
            diff::count(&changes, diff::Kind::Added),
            diff::count(&changes, diff::Kind::Removed),
        );
        if old {
            shot.head.omit_changes(self.portion, &mut changes);
        } else {
            shot.head
                .omit(self.portion, &mut shot.lines.0, Line::indented);
        }
        Diffed {
            baseline_initialized: !old,
            changed: added + removed > 0,
            added,
            removed,
            lines: changes,
            first: (!old).then_some(shot.lines),
            head: shot.head,
        }
        .outcome()
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Baseline(Option<Vec<Row>>);

impl Stored for Baseline {}

impl View {
    fn plan(&self) -> ReadPlan {
        let viewport = match (self.raw, &self.scope) {
            (true, _) => None,
            (_, Some(_)) => Some(NEAR_THE_SCREEN),
            (_, None) => Some(ON_SCREEN),
        };
        let plan = plan::front(viewport);
        ReadPlan {
            roots: match self.surface {
                Some(Surface::Notifications | Surface::Dock) => Roots::All,
                Some(Surface::Menubar) => Roots::Others,
                _ => Roots::Front,
            },
            urls: self.urls,
            value_limit: if self.raw { 1 << 20 } else { plan.value_limit },
            ..plan
        }
    }

    /// Just after an action, a window that looks emptied is read again before it is believed.
    fn read(&self, session: &Session, target: Target) -> Result<Reading> {
        let (reader, plan) = (Reader::new(session, target), self.plan());
        if plan.roots != Roots::Front {
            return reader.read_as_it_is(&plan);
        }
        let label = self
            .scope
            .as_ref()
            .and_then(LabelOrRef::label)
            .filter(|_| !self.raw);
        let locator = ScopeLocator { label, plan };
        let mut last = Resolver::new(&reader).look(&locator)?.reading;
        let patience = freshness::freshness_left_ms(session);
        if patience > 0 {
            let seen = LastObserved::load(session, last.app.pid).unwrap_or_default();
            let mut is_first = true;
            wait::poll(session, Timing::new(patience, 200), || {
                if !std::mem::take(&mut is_first) {
                    last = Resolver::new(&reader).look(&locator)?.reading;
                }
                Ok((!seen.makes_suspicious(&last)).then_some(()))
            })?;
        }
        last.with_window()
    }

    fn take(&self, session: &Session, may_be_empty: bool) -> Result<Shot> {
        let known = self.scope.as_ref().and_then(LabelOrRef::reference);
        let known = known
            .map(|r| StoredRef::load(session, r, &self.target.resolve(session)?))
            .transpose()?;
        let target = match (self.surface.and_then(Surface::owner), &known) {
            (_, Some(known)) => known.target(),
            (Some(owner), _) => Target::app(AppQuery::BundleId(owner.into())),
            _ => self.target.resolve(session)?,
        };
        let (reading, scope) = match known {
            Some(known) if !self.raw => known
                .find(session)
                .map(|(reading, at)| (reading, Some(at)))?,
            Some(known) => {
                let reading = self.read(session, target)?;
                let at = known
                    .find_in(session, &reading, false)?
                    .ok_or_else(|| reading.require(Extent::Walk).err().unwrap_or(known.stale()))?;
                (reading, Some(at))
            }
            None => (self.read(session, target)?, None),
        };
        let shown = match self.surface {
            Some(surface) => surface.roots(&reading),
            None if self.raw || self.scope.is_some() => surface::everything_shown(&reading),
            None => surface::in_front(&reading),
        };
        let roots = match (&self.scope, scope) {
            (_, Some(at)) => vec![reading.tree.at(at)],
            (Some(LabelOrRef::Label(label)), _) => {
                scopes(&shown, label).map_err(|error| match reading.shortfall(Extent::Walk) {
                    Some(Shortfall { cause, .. }) => Error::new(
                        Code::Timeout,
                        format!("{error}, as far as the tree was read: {cause}"),
                    ),
                    None => error,
                })?
            }
            _ => shown,
        };
        let filter = Filter {
            interactive: self.interactive,
            raw: self.raw,
            levels: self.depth,
            most: None,
        };
        let outline = Outline::new(&reading, &roots, filter);
        let mut warnings = Vec::from_iter(
            outline
                .shortfall
                .as_ref()
                .map(|s| format!("incomplete: {s}")),
        );
        if outline.elements().next().is_none() && !may_be_empty {
            let has_content = Outline::new(&reading, &roots, Filter::default())
                .elements()
                .next()
                .is_some();
            if !has_content || self.depth.is_some() {
                return Err(self
                    .nothing_to_show(&reading, &roots, has_content)
                    .hints(warnings));
            }
            warnings.push("nothing here is interactive; retry without -i".into());
        }
        if self.interactive
            && self.depth.is_some()
            && !outline.elements().any(NodeRef::is_actionable)
        {
            warnings.push(RETRY_DEEPER.into());
        }
        let lines = Lines(refs::lines(session, &outline)?);
        if lines
            .0
            .iter()
            .filter_map(Line::node)
            .any(|node| node.reference.is_none())
        {
            warnings.push(format!(
                "only {} elements have refs; narrow with -s",
                MOST_REFS
            ));
        }
        if self.plan().roots != Roots::Others {
            LastObserved::record(session, &reading)?;
        }
        if self.surface == Some(Surface::Notifications) {
            notifications::mark_shown(session, &notifications::find_all(&reading))?;
        }
        if reading
            .window()
            .is_some_and(|window| window.is_off_screen())
        {
            warnings.push(OFF_SCREEN.into());
        }
        if let Some(modal) = surface::modal_window(&reading) {
            warnings.push(format!(
                "this window is behind the modal dialog {}",
                text::brief(modal.own_name().unwrap_or_default())
            ));
        }
        let is_bare =
            !reading.tree.has_recognised_text && reading.window().is_some_and(shows_nothing);
        warnings.extend((is_bare && self.surface.is_none()).then(|| TRY_OCR.into()));
        warnings.extend(session.notes.all());
        let head = Head::new(&reading, &roots, outline.shortfall.is_none(), warnings);
        Ok(Shot {
            head,
            lines,
            is_unfinished: outline.is_unfinished,
        })
    }

    fn nothing_to_show(&self, reading: &Reading, roots: &[NodeRef], has_content: bool) -> Error {
        let app = text::quote(&reading.app.name);
        let (message, hint) = match self.surface {
            Some(surface) if roots.is_empty() => (
                format!("{app} shows no {}", word(&surface)),
                Hint::with(
                    "Run {} to see what it shows, or `macos-agent wait` for it.",
                    &[Advice::Snapshot],
                ),
            ),
            _ if !has_content => (
                format!("the accessibility tree of {app} is empty"),
                "Check that it has a window (`macos-agent windows list`), wait a moment, add --ocr, or use \
                 `macos-agent observe screenshot`."
                    .into(),
            ),
            _ => (
                format!("{app} shows nothing at this depth"),
                RETRY_DEEPER.into(),
            ),
        };
        let code = reading
            .shortfall(Extent::Walk)
            .filter(|_| reading.elsewhere.is_none())
            .map_or(Code::NotFound, |_| Code::Timeout);
        Error::new(code, message).hint(hint)
    }
}
