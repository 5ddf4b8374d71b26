//! BSD `getopt`, with which the stock tools and cliclick read their options.

/// A command line, split at the first operand or at `--`.
#[derive(Debug, Default, PartialEq)]
pub struct Arguments {
    /// Each option in order, with its value or an empty string.
    pub options: Vec<(char, String)>,
    pub operands: Vec<String>,
}

impl Arguments {
    /// In `spec`, a colon follows each letter that takes a value. The error is `getopt`'s own complaint.
    pub fn parse(args: &[String], spec: &str) -> Result<Self, String> {
        let mut options = Vec::new();
        let mut rest = args.iter().peekable();
        while let Some(word) = rest.next_if(|word| word.len() > 1 && word.starts_with('-')) {
            if word == "--" {
                break;
            }
            let mut letters = word[1..].chars();
            while let Some(letter) = letters.next() {
                let Some((_, after)) = spec.split_once(letter).filter(|_| letter != ':') else {
                    return Err(format!("illegal option -- {letter}"));
                };
                if !after.starts_with(':') {
                    options.push((letter, String::new()));
                    continue;
                }
                let attached = Some(letters.as_str()).filter(|value| !value.is_empty());
                let value = attached.or_else(|| rest.next().map(String::as_str));
                let value = value.ok_or(format!("option requires an argument -- {letter}"))?;
                options.push((letter, value.to_owned()));
                break;
            }
        }
        let operands = rest.cloned().collect();
        Ok(Self { options, operands })
    }

    /// The value of an option's last occurrence.
    pub fn value(&self, letter: char) -> Option<&str> {
        self.values(letter).last()
    }

    pub fn values(&self, letter: char) -> impl Iterator<Item = &str> {
        let matching = self
            .options
            .iter()
            .filter(move |(given, _)| *given == letter);
        matching.map(|(_, value)| value.as_str())
    }

    pub fn has(&self, letter: char) -> bool {
        self.value(letter).is_some()
    }

    /// The first of `letters` that was given.
    pub fn any_of(&self, letters: &str) -> Option<char> {
        letters.chars().find(|letter| self.has(*letter))
    }
}

/// C's `atoi`: the number that the text starts with, or 0.
pub fn leading_integer(text: &str) -> i64 {
    let text = text.trim_start();
    let sign = usize::from(text.starts_with(['+', '-']));
    let digits = text[sign..].bytes().take_while(u8::is_ascii_digit).count();
    text[..sign + digits].parse().unwrap_or(0)
}
