//! `defaults`: reads, writes and deletes one key of a preference domain.

use serde_json::Value;

use crate::failure::Failure;
use crate::getopt::leading_integer;
use crate::{Invocation, Machine};

const GLOBAL_DOMAIN: &str = "NSGlobalDomain";
const USAGE_STATUS: u8 = 255;

pub(crate) fn run(invocation: &mut Invocation, machine: &Machine) -> u8 {
    let args: Vec<&str> = invocation.args.iter().map(String::as_str).collect();
    let outcome = perform(&args, machine).map(|printed| invocation.stdout(printed));
    invocation.conclude(outcome)
}

/// Returns what goes to stdout.
fn perform(args: &[&str], machine: &Machine) -> Result<String, Failure> {
    let unknown = || Failure::NotModelled(format!("defaults {}", args.join(" ")));
    let [verb, domain, key, rest @ ..] = args else {
        return Err(if args.is_empty() { usage() } else { unknown() });
    };
    let domain = match *domain {
        "-g" | "-globalDomain" | "Apple Global Domain" | ".GlobalPreferences" => GLOBAL_DOMAIN,
        named => named,
    };
    let shown_domain = if domain == GLOBAL_DOMAIN {
        "kCFPreferencesAnyApplication"
    } else {
        domain
    };
    let mut desktop = machine.desktop();
    let stored = desktop.user_default(domain, key).cloned();
    let absent = || {
        logged(&format!(
            "The domain/default pair of ({shown_domain}, {key}) does not exist"
        ))
    };
    match (*verb, rest) {
        ("read", []) => Ok(match stored.ok_or_else(absent)? {
            Value::String(text) => format!("{text}\n"),
            other => format!("{}\n", property_list(&other, "")),
        }),
        ("read-type", []) => Ok(format!(
            "Type is {}\n",
            type_name(&stored.ok_or_else(absent)?)
        )),
        ("write", _) => {
            desktop.set_user_default(domain, key, Some(parse_value(rest)?));
            Ok(String::new())
        }
        ("delete", []) if stored.is_some() => {
            desktop.set_user_default(domain, key, None);
            Ok(String::new())
        }
        ("delete", []) => Err(logged(&format!(
            "Domain ({shown_domain}) not found.\nDefaults have not been changed."
        ))),
        _ => Err(unknown()),
    }
}

fn usage() -> Failure {
    Failure::Exit(
        USAGE_STATUS,
        "Command line interface to a user's defaults.".into(),
    )
}

/// Errors come through `NSLog`, behind a line with the time and the process.
fn logged(message: &str) -> Failure {
    Failure::new(format!(
        "2001-01-01 00:00:00.000 defaults[501:1001] \n{message}"
    ))
}

fn parse_value(words: &[&str]) -> Result<Value, Failure> {
    match words {
        ["-string", text] => Ok((*text).into()),
        ["-int" | "-integer", number] => Ok(leading_integer(number).into()),
        ["-float", number] => Ok(number.parse().unwrap_or(0.0).into()),
        ["-bool" | "-boolean", flag] => match flag.to_lowercase().as_str() {
            "true" | "yes" => Ok(true.into()),
            "false" | "no" => Ok(false.into()),
            _ => Err(usage()),
        },
        ["-array", members @ ..] => Ok(members.iter().copied().collect()),
        // Without a type even `true` and `1` are stored as strings.
        [text] if !text.starts_with(['-', '(', '{', '<']) => Ok((*text).into()),
        [] => Err(logged(
            "Rep argument is not a dictionary\nDefaults have not been changed.",
        )),
        _ => Err(Failure::NotModelled(format!(
            "the value {}",
            words.join(" ")
        ))),
    }
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::Array(_) => "array",
        Value::Object(_) => "dictionary",
        Value::String(_) | Value::Null => "string",
    }
}

/// The old-style property list that `defaults read` prints, in which a boolean looks like a number.
fn property_list(value: &Value, indent: &str) -> String {
    let inner = format!("{indent}    ");
    match value {
        Value::Null => quoted(""),
        Value::Bool(flag) => u8::from(*flag).to_string(),
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        Value::String(text) => quoted(text),
        Value::Array(members) => {
            let line = |member| format!("\n{inner}{}", property_list(member, &inner));
            let lines: Vec<String> = members.iter().map(line).collect();
            format!("({}\n{indent})", lines.join(","))
        }
        Value::Object(entries) => {
            let line = |(key, member): (&String, _)| {
                format!(
                    "\n{inner}{} = {};",
                    quoted(key),
                    property_list(member, &inner)
                )
            };
            format!(
                "{{{}\n{indent}}}",
                entries.iter().map(line).collect::<String>()
            )
        }
    }
}

fn quoted(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|letter| letter.is_ascii_alphanumeric()) {
        text.to_owned()
    } else {
        Value::from(text).to_string()
    }
}
