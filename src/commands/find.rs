//! `find`: the elements whose label, value or identifier holds a text, on screen or not.

use clap::Args;
use serde::Serialize;

use crate::act::press::LONGEST_VALUE;
use crate::backends::contract::ReadPlan;
use crate::commands::flags::portion::Portion;
use crate::commands::flags::target::TargetFlags;
use crate::commands::flags::values;
use crate::commands::run::{Kind, Run};
use crate::error::{Code, Error, Result};
use crate::find::refs;
use crate::output::{self, Outcome, Report};
use crate::read::plan::{self, EVERYWHERE};
use crate::read::reader::Reader;
use crate::session::Session;
use crate::text;
use crate::tree::coverage::Extent;
use crate::tree::role::RoleFilter;
use crate::tree::visibility::{self, Visibility};
use crate::tree::{NodeRef, matching, surface};
use crate::view::NodeLine;

const USUAL_LIMIT: usize = 20;
const USUAL_BYTES: usize = 3800;

#[derive(Debug, Args)]
pub struct Find {
    /// A part of a label, a value or an identifier, in any case
    #[arg(value_parser = values::not_blank)]
    text: String,
    /// Only elements of this role, such as button or AXTextField
    #[arg(long, value_parser = values::name)]
    role: Option<String>,
    #[command(flatten)]
    portion: Portion,
    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Serialize)]
struct Match {
    #[serde(flatten)]
    line: NodeLine,
    /// The row, group or heading that it lies in or under.
    within: Option<String>,
    on_screen: bool,
}

#[derive(Serialize)]
struct Matches {
    matches: Vec<Match>,
    total: usize,
    complete: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Find {
    /// Whole labels first, and of those the controls.
    fn search<'r>(&self, roots: &[NodeRef<'r>], visibilities: &[Visibility]) -> Vec<NodeRef<'r>> {
        let (role, part) = (
            self.role.as_deref().map(RoleFilter::new),
            text::fold(&self.text),
        );
        let letters = text::letters(&self.text);
        let holds = |el: NodeRef| {
            let value = el.value_string().filter(|_| !el.is_toggle());
            let texts = [
                el.label(),
                value,
                el.shown_value().map(Into::into),
                el.identifier.as_deref().map(Into::into),
            ];
            texts
                .iter()
                .flatten()
                .any(|own| text::fold(own).contains(&part))
                || matching::has_identifier(el, &self.text)
                || (el.is_recognised()
                    && el.says().is_some_and(|own| {
                        !letters.is_empty() && text::letters(own).contains(&letters)
                    }))
        };
        let mut found: Vec<NodeRef> = Vec::new();
        let mut skip_to = 0;
        for el in roots.iter().flat_map(|root| root.subtree()) {
            if el.is_repeat() || visibilities[el.at] == Visibility::Closed {
                skip_to = skip_to.max(el.span().end);
            }
            // The words of a link or a row are that link or row.
            let is_part = |up: &NodeRef| {
                up.holds(el)
                    && (up.is_control()
                        || up.is_row()
                        || up.is_any(&["AXHeading", "AXCell", "AXStaticText"]))
                    && !el.is_control()
            };
            let fits = role.as_ref().is_none_or(|role| role.accepts(el));
            if el.at >= skip_to
                && !el.is_window()
                && fits
                && holds(el)
                && !found.last().is_some_and(is_part)
            {
                found.push(el);
            }
        }
        let is_named = matching::is_named(&self.text);
        found.sort_by_cached_key(|el| (!is_named(el), !el.is_actionable()));
        found
    }

    fn describe(&self, el: NodeRef, headings: &[NodeRef], on_screen: bool) -> Match {
        let mut line = NodeLine::new(el, None, 0, false);
        if let Some(around) = line
            .whole_value
            .as_deref()
            .and_then(|whole| excerpt(whole, &self.text))
        {
            match el.is_text() {
                true => line.label = Some(around),
                false => line.value = Some(around.into()),
            }
        }
        let is_named = |up: &NodeRef| {
            !up.is_window()
                && !up.is("AXWebArea")
                && up.label().is_some_and(|label| Some(label) != el.label())
        };
        let heading = headings[..headings.partition_point(|heading| heading.at < el.at)]
            .last()
            .copied();
        let holder = el.lineage().skip(1).find(is_named);
        let holder = heading
            .filter(|heading| holder.is_none_or(|up| up.holds(*heading)))
            .or(holder);
        let within = holder.and_then(|up| {
            Some(format!(
                "[{}] {}",
                up.role_name(),
                text::quote(&text::cut(up.label()?.trim(), 40))
            ))
        });
        Match {
            line,
            within,
            on_screen,
        }
    }
}

/// The line of a long text in which a part first occurs, from shortly before that part.
fn excerpt(whole: &str, part: &str) -> Option<String> {
    let line = whole.lines().find(|line| text::holds(line, part))?;
    let at = line
        .to_ascii_lowercase()
        .find(&part.to_ascii_lowercase())
        .unwrap_or(0);
    let start = line[..at]
        .char_indices()
        .nth_back(30)
        .map_or(0, |(start, _)| start);
    Some(format!("…{}", text::cut(&line[start..], 90)))
}

impl Run for Find {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let plan = ReadPlan {
            value_limit: LONGEST_VALUE,
            ..plan::front(Some(EVERYWHERE))
        };
        let reading = Reader::new(session, self.target.resolve(session)?)
            .read(&plan)?
            .with_window()?;
        let (roots, visibilities) = (
            surface::everything_shown(&reading),
            visibility::survey(&reading.tree),
        );
        let mut found = self.search(&roots, &visibilities);
        let shortfall = reading.shortfall(Extent::Walk);
        if found.is_empty() {
            let message = format!(
                "nothing in this window of {} holds {}",
                text::quote(&reading.app.name),
                text::quote(&self.text)
            );
            let near = matching::near(roots.iter().flat_map(|root| root.subtree()), &self.text);
            let error = match shortfall {
                Some(shortfall) => Error::new(Code::Timeout, format!("{message}, but {shortfall}")),
                None => Error::new(Code::NotFound, message),
            };
            return Err(error.hints(refs::offer(session, &reading, &near)?).hint(
                "A list may load more rows as it scrolls: `macos-agent scroll down --until LABEL`.",
            ));
        }
        let is_usual = self.portion.limit.is_none();
        let portion = Portion {
            limit: self.portion.limit.or(Some(USUAL_LIMIT)),
            max_bytes: [self.portion.max_bytes, is_usual.then_some(USUAL_BYTES)]
                .into_iter()
                .flatten()
                .min(),
            ..self.portion
        };
        let headings = Vec::from_iter(reading.elements().filter(|el| el.is("AXHeading")));
        let describe = |el: &NodeRef| {
            self.describe(*el, &headings, visibilities[el.at] == Visibility::Visible)
        };
        let total = found.len();
        let rest = portion.keep(&mut found, 120, |el| {
            describe(el).text().len() + "@e00000 \n".len()
        });
        let references = refs::assign(
            session,
            &reading,
            &Vec::from_iter(found.iter().map(|el| el.at)),
        )?;
        let with_ref = |el: &NodeRef| {
            let mut described = describe(el);
            described.line.reference = references.get(&el.at).copied();
            described
        };
        let warnings = portion
            .note(found.len(), rest, "matches")
            .into_iter()
            .chain(shortfall.as_ref().map(ToString::to_string));
        Matches {
            matches: found.iter().map(with_ref).collect(),
            total,
            complete: shortfall.is_none(),
            warnings: warnings.collect(),
        }
        .outcome()
    }
}

impl Match {
    fn text(&self) -> String {
        let within = self
            .within
            .as_ref()
            .map(|holder| format!(" in {holder}"))
            .unwrap_or_default();
        let place = if self.on_screen { "" } else { " [off-screen]" };
        format!("{}{within}{place}", self.line.text())
    }
}

impl Report for Matches {
    fn text(&self) -> String {
        let notes = self
            .warnings
            .iter()
            .map(|warning| format!("note: {warning}"));
        output::lines(self.matches.iter().map(Match::text).chain(notes))
    }
}
