//! `${name}` in the arguments of a scenario of version 2.

use std::collections::BTreeMap;

use crate::error::{Error, Result};

/// A `--var`. The complaint leaves the text out, since it may be a password.
pub fn assignments(given: &[String]) -> Result<BTreeMap<String, String>> {
    let split = |one: &String| {
        one.split_once('=')
            .map(|(name, value)| (name.into(), value.into()))
    };
    given
        .iter()
        .map(split)
        .collect::<Option<_>>()
        .ok_or_else(|| Error::usage("--var takes NAME=VALUE"))
}

/// Fills the variables in. `$${` stands for `${`, and a value is never looked into.
pub fn expand(word: &str, value_of: impl Fn(&str) -> Option<String>) -> Result<String, String> {
    let (mut filled, mut rest) = (String::new(), word);
    while let Some((before, after)) = rest.split_once("${") {
        if let Some(before) = before.strip_suffix('$') {
            filled.extend([before, "${"]);
            rest = after;
            continue;
        }
        let is_name = |(name, _): &(&str, &str)| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let (name, after) = after
            .split_once('}')
            .filter(is_name)
            .ok_or("`${` starts no variable; write `$${` for the characters")?;
        let value = value_of(name)
            .ok_or_else(|| format!("the variable `{name}` is not set; give --var {name}=VALUE"))?;
        filled.extend([before, &value]);
        rest = after;
    }
    Ok(filled + rest)
}
