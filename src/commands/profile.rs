//! `profile init` and `profile validate`: the screen points that the real-app checks click.

use super::flags::values;
use super::run::{Kind, Run};
use crate::artifact;
use crate::backends::system::json_file::{self, Limits};
use crate::environment;
use crate::error::{Error, Result};
use crate::output::{self, Outcome, Pairs, Report};
use crate::session::Session;
use clap::Args;
use serde::Serialize;
use serde_json::Value;
use std::path::PathBuf;

const TEMPLATE: &str = include_str!("../../fixtures/profiles/default-1440p.json");
const LIMITS: Limits = Limits {
    max_bytes: 1 << 20,
    max_depth: 64,
};
const LARGEST_COORDINATE: u64 = 10_000;
const PROBLEMS_SHOWN: usize = 50;

enum Rule {
    Text,
    Coordinate,
    Keys(&'static [(&'static str, Rule)]),
    /// At least this many.
    Points(usize),
}

const POINT: Rule = Rule::Keys(&[("x", Rule::Coordinate), ("y", Rule::Coordinate)]);
const ARC: Rule = Rule::Keys(&[
    ("youtube_home_url", Rule::Text),
    ("video_tiles", Rule::Points(3)),
    ("player_focus", POINT),
    ("comment_checkpoint", POINT),
]);
const SPOTIFY: Rule = Rule::Keys(&[
    ("search_box", POINT),
    ("track_rows", Rule::Points(1)),
    ("play_toggle", POINT),
]);
const PROFILE: Rule = Rule::Keys(&[
    ("profile_name", Rule::Text),
    ("arc", ARC),
    ("spotify", SPOTIFY),
    ("finder", Rule::Keys(&[("window_focus", POINT)])),
]);

impl Rule {
    /// Adds what is wrong with the value at a key path. Null stands for a missing value.
    fn check(&self, value: &Value, path: &str, problems: &mut Vec<String>) {
        let wanted = match (self, value) {
            (Self::Text, Value::String(text)) if !text.trim().is_empty() => return,
            (Self::Text, _) => "a string that is not blank".into(),
            (Self::Coordinate, _) => match value.as_u64() {
                Some(0..=LARGEST_COORDINATE) => return,
                _ => format!("an integer from 0 to {LARGEST_COORDINATE}"),
            },
            // Each key of a missing object is named, so that one pass can mend the file.
            (Self::Keys(keys), Value::Object(_) | Value::Null) => {
                for (key, rule) in *keys {
                    let path = format!("{path}.{key}");
                    rule.check(&value[key], path.trim_start_matches('.'), problems);
                }
                return;
            }
            (Self::Keys(_), _) => "an object".into(),
            (Self::Points(fewest), _) => {
                let points = value.as_array().map_or(&[][..], Vec::as_slice);
                for (index, point) in points.iter().enumerate() {
                    POINT.check(point, &format!("{path}[{index}]"), problems);
                }
                if points.len() >= *fewest {
                    return;
                }
                format!("a list of {fewest} or more points")
            }
        };
        let found = match value {
            Value::Null => "missing".into(),
            Value::Array(items) => format!("a list of {}", items.len()),
            _ => crate::text::cut(&output::json_line(value), 40),
        };
        let path = if path.is_empty() { "the file" } else { path };
        problems.push(format!("{path} must be {wanted}, and is {found}"));
    }
}

#[derive(Args)]
pub struct Validate {
    /// The profile to check
    #[arg(long)]
    file: PathBuf,
}

#[derive(Serialize)]
struct Valid {
    file: String,
    valid: bool,
}

impl Run for Validate {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let (file, command) = (self.file.display().to_string(), session.gate.command());
        let profile = json_file::read(&self.file, LIMITS);
        let profile = profile.map_err(|error| Error::from(error).operation(command))?;
        let mut problems = Vec::new();
        PROFILE.check(&profile, "", &mut problems);
        if problems.is_empty() {
            return Valid { file, valid: true }.outcome();
        }
        if problems.len() > PROBLEMS_SHOWN {
            let rest = problems.split_off(PROBLEMS_SHOWN);
            problems.push(format!("and {} more", rest.len()));
        }
        Err(Error::usage(format!("{file}: {}", problems.join("; ")))
            .operation(command)
            .hint("`macos-agent profile init` writes a valid profile to start from."))
    }
}

impl Report for Valid {
    fn text(&self) -> String {
        let line = Pairs::new("profile.validate").add("file", &self.file);
        line.add("valid", self.valid).end()
    }
}

#[derive(Args)]
pub struct Init {
    /// The profile's name
    #[arg(long, default_value = "default-1440p", value_parser = values::not_blank)]
    name: String,
    /// The file to write or replace [default: a new one in $AGENT_HOME/out]
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
}

#[derive(Serialize)]
struct Written {
    path: String,
    profile_name: String,
    written: bool,
}

impl Run for Init {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, _: &Session) -> Result<Outcome> {
        self.make(true)
    }

    fn dry_run(&self, _: &Session) -> Result<Outcome> {
        self.make(false)
    }
}

impl Init {
    fn make(&self, written: bool) -> Result<Outcome> {
        let name = format!("macos-agent-profile-{}.json", environment::stamp());
        let path = self.path.clone();
        let path = path.unwrap_or_else(|| environment::out_dir().join(name));
        let mut profile: Value = json_file::parse("the template", TEMPLATE.as_bytes(), LIMITS)?;
        profile["profile_name"] = self.name.as_str().into();
        if written {
            artifact::write_json(&path, &profile)?;
        }
        Written {
            path: path.display().to_string(),
            profile_name: self.name.clone(),
            written,
        }
        .outcome()
    }
}

impl Report for Written {
    fn text(&self) -> String {
        output::cell(&self.path)
    }
}
