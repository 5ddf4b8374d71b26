//! Why a selector means no one element, with the nearest candidates.

use super::{Matches, SelectorLocator};
use crate::backends::contract::Stop;
use crate::error::{Code, Error};
use crate::hint::{Advice, Hint};
use crate::text;
use crate::tree::coverage::Shortfall;

impl SelectorLocator<'_> {
    fn candidates(&self, look: &Matches, elements: impl Iterator<Item = usize>) -> Vec<String> {
        let describe = |at: usize| {
            let el = look.reading.tree.at(at);
            let label = text::brief(&el.label().unwrap_or_default());
            let beside = el.surroundings().texts.first().and_then(|text| text.says());
            let beside = beside.map(|text| format!(" near {}", text::quote(&text::cut(text, 40))));
            let (id, role) = (look.reading.node_id(el), el.role_name());
            format!(
                "--node-id {id} is [{role}] {label}{}",
                beside.unwrap_or_default()
            )
        };
        elements.take(5).map(describe).collect()
    }

    pub(super) fn ambiguous(&self, look: &Matches) -> Error {
        let message = format!(
            "the selector is ambiguous: {} AX matches",
            look.matches.len()
        );
        Error::new(Code::Ambiguous, message)
            .hint("Add a filter or --match-strategy exact, or choose with --nth or --node-id.")
            .hints(self.candidates(look, look.matches.iter().copied()))
    }

    pub(super) fn unproven(&self, look: &Matches, shortfall: &Shortfall) -> Error {
        let code = match look.reading.tree.read.stopped {
            Some(Stop::Time | Stop::NotResponding) => Code::Timeout,
            _ => Code::Failed,
        };
        let count = look.matches.len();
        let message =
            format!("{shortfall}; with {count} matches so far, none is certain to be the one");
        Error::new(code, message)
            .hint("Raise --timeout-ms, or name the element with --ref or --node-id.")
            .hints(self.candidates(look, look.matches.iter().copied()))
    }

    pub(super) fn no_match(&self, look: &Matches) -> Error {
        let app = text::quote(&look.reading.app.name);
        let emptied = look.stages.iter().find(|stage| stage.after_count == 0);
        let emptied = emptied.map_or(String::new(), |stage| {
            format!(": none of {} passed `{}`", stage.before_count, stage.stage)
        });
        let wanted = self.selector.name.as_ref();
        let names = look.reading.elements().flat_map(|el| {
            let names = el
                .own_name()
                .into_iter()
                .chain(el.node().identifier.as_deref());
            names.map(move |name| (name.to_owned(), el.at))
        });
        let mut near = wanted.map_or(Vec::new(), |wanted| text::nearest(wanted, names));
        near.dedup();
        Error::new(
            Code::NotFound,
            format!("the selector has zero AX matches in {app}{emptied}"),
        )
        .hint(Hint::with(
            "Run {} with fewer filters, or {}.",
            &[Advice::AxList, Advice::Controls],
        ))
        .hints(self.candidates(look, near.into_iter()))
    }
}
