//! Printing only a part of a long answer, and saying how to get the rest.

use clap::Args;

use super::values;

#[derive(Debug, Clone, Copy, Args)]
pub struct Portion {
    /// Skip this many lines or rows or, of a text, characters
    #[arg(long, value_name = "N", default_value = "0", hide_default_value = true)]
    pub offset: usize,
    /// Print at most this many of them
    #[arg(long, value_name = "N", value_parser = values::at_least_one::<usize>)]
    pub limit: Option<usize>,
    /// Print at most about this many bytes
    #[arg(long, value_name = "N", value_parser = values::at_least_one::<usize>)]
    pub max_bytes: Option<usize>,
}

impl Portion {
    /// Keeps the items that fit beside `fixed` other bytes, and at least one. Gives how many follow.
    pub fn keep<T>(self, items: &mut Vec<T>, fixed: usize, bytes: impl Fn(&T) -> usize) -> usize {
        const NOTE_BYTES: usize = 90;
        items.drain(..self.offset.min(items.len()));
        let mut left = self
            .max_bytes
            .map(|most| most.saturating_sub(fixed + NOTE_BYTES));
        let fits = |item: &&T| {
            left.is_none() || {
                left = left.and_then(|left| left.checked_sub(bytes(item)));
                left.is_some()
            }
        };
        let count = items
            .iter()
            .take(self.limit.unwrap_or(usize::MAX))
            .take_while(fits)
            .count()
            .max(1);
        let rest = items.len().saturating_sub(count);
        items.truncate(count);
        rest
    }

    /// What to say if `rest` items follow the `kept`.
    pub fn note(self, kept: usize, rest: usize, unit: &str) -> Option<String> {
        let next = self.offset + kept;
        (rest > 0).then(|| format!("{rest} more {unit}: repeat the command with `--offset {next}`"))
    }
}
