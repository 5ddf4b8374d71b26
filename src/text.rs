//! Text from the screen: how it is compared as a person would, and made safe to print.

use std::fmt::Write;
use unicode_normalization::UnicodeNormalization;

/// Direction marks, zero-width spaces and the like. Joiners stay, since emoji need them.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffc}')
        || is_hidden(c)
}

/// Lower case and normalised, without invisible marks, and with every kind of space as a space.
pub fn fold(text: &str) -> String {
    let plain_space = |c: char| if c.is_whitespace() { ' ' } else { c };
    if text.is_ascii() {
        let lower = text.chars().map(|c| c.to_ascii_lowercase());
        return lower.map(plain_space).collect();
    }
    let visible = text.chars().filter(|c| !is_invisible(*c));
    let lower = visible.nfkc().flat_map(char::to_lowercase);
    let plain = |c: char| match c {
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{201c}' | '\u{201d}' => '"',
        '\u{2010}' => '-',
        'ς' => 'σ',
        _ => plain_space(c),
    };
    lower.map(plain).collect()
}

/// What two names must share to be the same: case, spacing and a final colon or ellipsis aside.
pub fn name_key(text: &str) -> String {
    let folded = fold(text);
    let whole = folded.trim();
    let bare = whole.trim_end_matches(':').trim_end_matches("...");
    let bare = if bare.is_empty() { whole } else { bare };
    bare.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `part` occurs in `text`, once both are [`fold`]ed.
pub fn holds(text: &str, part: &str) -> bool {
    fold(text).contains(&fold(part))
}

/// Whether `words` occur in `text` with a space or an end on each side.
pub fn has_words(text: &str, words: &str) -> bool {
    format!(" {text} ").contains(&format!(" {words} "))
}

pub fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || is_invisible(c))
}

/// How much `name` resembles what was asked for, from 0 to 1. Both are [`name_key`]s.
pub fn likeness(wanted: &str, name: &str) -> f64 {
    let (wanted, name) = (prefix(wanted, 100), prefix(name, 200));
    let typo = strsim::normalized_damerau_levenshtein(wanted, name);
    let holds = |outer: &str, inner: &str| inner.len() > 1 && outer.contains(inner);
    if holds(name, wanted) || (name.len() > 2 && holds(wanted, name)) {
        0.7 + 0.3 * typo
    } else {
        typo
    }
}

/// Up to five of the candidates whose names resemble `wanted`, the closest first.
pub fn nearest<T>(wanted: &str, candidates: impl Iterator<Item = (String, T)>) -> Vec<T> {
    let wanted = name_key(wanted);
    let mut near: Vec<_> = candidates
        .map(|(name, candidate)| (likeness(&wanted, &name_key(&name)), candidate))
        .filter(|(score, _)| *score >= 0.55)
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    near.into_iter().take(5).map(|(_, near)| near).collect()
}

/// The first `limit` characters.
pub fn prefix(text: &str, limit: usize) -> &str {
    let end = text.char_indices().nth(limit);
    end.map_or(text, |(at, _)| &text[..at])
}

/// The first `limit` characters, and an ellipsis if there are more.
pub fn cut(text: &str, limit: usize) -> String {
    let head = prefix(text, limit);
    let mark = if head.len() < text.len() { "…" } else { "" };
    format!("{head}{mark}")
}

/// Whether a character could start a line, move the cursor or reorder what a reader sees.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Tags, fillers and their kin, which a person does not see and a model reads.
fn is_hidden(c: char) -> bool {
    matches!(c, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180e}' | '\u{200b}'
        | '\u{2060}'..='\u{2065}' | '\u{206a}'..='\u{206f}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}'
        | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
        | '\u{e0000}'..='\u{e0fff}')
}

/// Joiners, selectors and direction marks. Emoji and scripts need up to two in a row, and a longer
/// run can spell a message.
fn is_shaping(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{180b}'..='\u{180f}' | '\u{200c}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}')
}

/// On one line, with what is unprintable or hidden spelled as in JSON.
pub fn escape(text: &str) -> String {
    let (mut line, mut shaping) = (String::with_capacity(text.len()), 0_usize);
    for c in text.chars() {
        shaping = if is_shaping(c) { shaping + 1 } else { 0 };
        match c {
            '\n' => line.push_str("\\n"),
            '\r' => line.push_str("\\r"),
            '\t' => line.push_str("\\t"),
            c if is_unprintable(c) || is_hidden(c) || shaping > 2 => {
                for unit in c.encode_utf16(&mut [0; 2]) {
                    let _ = write!(line, "\\u{unit:04x}");
                }
            }
            c => line.push(c),
        }
    }
    line
}

/// A JSON string on one line, so that screen text cannot pass for output of ours.
pub fn quote(text: &str) -> String {
    let inner = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escape(&inner))
}

/// A name, quoted and cut to what a message needs.
pub fn brief(name: &str) -> String {
    quote(&cut(name, 60))
}

/// Up to `limit` [`brief`] names, with a count of the rest.
pub fn list<S: AsRef<str>>(names: impl IntoIterator<Item = S>, limit: usize) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(limit);
    let shown: Vec<_> = shown.map(|name| brief(name.as_ref())).collect();
    match (shown.is_empty(), names.count()) {
        (true, _) => "none".into(),
        (_, 0) => shown.join(", "),
        (_, more) => format!("{} and {more} more", shown.join(", ")),
    }
}

/// As one word of a shell.
pub fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "@%+=:,./-_".contains(c);
    match !text.is_empty() && text.chars().all(is_plain) {
        true => text.into(),
        false => format!(
            "'{}'",
            text.replace(is_unprintable, " ").replace('\'', r"'\''")
        ),
    }
}

/// Its letters and digits in lower case, which is what recognition gets right most often.
pub fn letters(text: &str) -> String {
    fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// As text in HTML or XML, on one line.
pub fn markup(text: &str) -> String {
    let visible = text.replace(
        |c| is_unprintable(c) || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    );
    visible
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// What is written down in place of a text that may be a secret.
pub fn mask(text: &str) -> String {
    format!("<{} characters>", text.chars().count())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn names_match_as_a_person_would_type_them() {
        let same = [
            ("\u{200e}WhatsApp", "whatsapp"),
            ("Logic\u{a0}Pro", "logic  pro "),
            ("Cafe\u{301}", "CAFÉ"),
            ("Save As…", "save as..."),
            ("Where:", "where"),
            ("Don’t Save", "don't save"),
        ];
        for (shown, typed) in same {
            assert_eq!(name_key(shown), name_key(typed));
        }
        assert_ne!(name_key("Delete All"), name_key("Delete"));
        assert_ne!(name_key("…"), name_key(""));
    }

    #[test]
    fn near_names_come_closest_first() {
        let names = ["Finder", "Terminal", "Terminal Helper"].map(|name| (name.into(), name));
        assert_eq!(nearest("termnial", names.clone().into_iter()), ["Terminal"]);
        assert_eq!(
            nearest("term", names.into_iter()),
            ["Terminal", "Terminal Helper"]
        );
    }

    #[test]
    fn hidden_characters_are_spelled_out_and_emoji_stay_whole() {
        assert_eq!(escape("a\u{e0041}\u{200b}"), r"a\udb40\udc41\u200b");
        let run = escape("a\u{200c}\u{200d}\u{fe01}");
        assert_eq!(run, "a\u{200c}\u{200d}\\ufe01");
        for text in ["🏳\u{fe0f}\u{200d}🌈", "می\u{200c}روم", "\u{200e}WhatsApp"] {
            assert_eq!(escape(text), text);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_quoted_text_is_one_line_and_reads_back(chars: Vec<char>) {
            let text: String = chars.into_iter().collect();
            let quoted = quote(&text);
            prop_assert!(!quoted.chars().any(is_unprintable));
            prop_assert_eq!(serde_json::from_str::<String>(&quoted).unwrap(), text);
        }
    }
}
