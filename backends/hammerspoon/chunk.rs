//! The Lua text that `hs` gets on stdin: a stub, the request as a string, and at times the modules.

use crate::backends::contract::shared_constants;
use sha2::{Digest, Sha256};
use std::fmt::Write;
use std::sync::LazyLock;

const STUB: &str = include_str!("../../lua/stub.lua");
const LOADER: &str = include_str!("../../lua/loader.lua");

macro_rules! modules {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../lua/", $name, ".lua")))),*]
    };
}

const MODULES: &[(&str, &str)] = modules![
    "agenda",
    "apps",
    "attributes",
    "ax",
    "call",
    "changes",
    "clipboard",
    "element",
    "guard",
    "handles",
    "input",
    "json",
    "keyboard",
    "layout",
    "main",
    "node",
    "observer",
    "place",
    "pointer",
    "roots",
    "rows",
    "system",
    "text",
    "values",
    "viewport",
    "walk",
    "watch",
    "windows"
];

/// The module `shared`, which holds nothing but data.
static SHARED: LazyLock<String> = LazyLock::new(|| {
    let json = literal(&shared_constants().to_string());
    format!("return require('json').decode({json})")
});

fn modules() -> impl Iterator<Item = (&'static str, &'static str)> {
    MODULES.iter().copied().chain([("shared", SHARED.as_str())])
}

/// Names this build's modules among the versions that are resident in Hammerspoon.
pub static HASH: LazyLock<String> = LazyLock::new(|| {
    let mut digest = Sha256::new_with_prefix(LOADER);
    for (name, source) in modules() {
        digest.update(name);
        digest.update(source);
    }
    let digest = digest.finalize();
    digest.iter().take(8).map(|b| format!("{b:02x}")).collect()
});

/// What precedes the reply to the request of this id on its line.
pub fn mark(id: &str) -> String {
    format!("macos-agent {id:?} ")
}

/// The chunk that serves a JSON request. Its first line, which Lua quotes in errors, holds no data.
pub fn build(mark: &str, request: &str, with_modules: bool) -> String {
    let arguments = [HASH.as_str(), mark, request].map(literal).join(", ");
    let mut chunk = format!("(function(...)\n{STUB}end)({arguments}");
    if with_modules {
        // As text: a function of this chunk would keep all of it in memory as its name, request included.
        let _ = write!(chunk, ", {}, {{", literal(LOADER));
        for (name, source) in modules() {
            let _ = writeln!(chunk, "[{}] = {},", literal(name), literal(source));
        }
        chunk.push('}');
    }
    chunk + ")\n"
}

/// A Lua string literal of printable ASCII, in which nothing of `text` can end the string.
fn literal(text: &str) -> String {
    let mut literal = String::from('\'');
    for byte in text.bytes() {
        if matches!(byte, b' '..=b'~') && !matches!(byte, b'\'' | b'\\') {
            literal.push(byte.into());
        } else {
            let _ = write!(literal, "\\{byte:03}");
        }
    }
    literal + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_escapes_whatever_could_end_it() {
        assert_eq!(literal("a'\\\n1é\0"), r"'a\039\092\0101\195\169\000'");
    }

    #[test]
    fn an_ordinary_call_adds_under_a_kilobyte_to_the_request() {
        let chunk = build(&mark("12345678-1234567812345678"), "", false);
        assert!(chunk.len() < 1000, "{}", chunk.len());
    }
}
