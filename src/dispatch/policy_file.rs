//! Finds and reads the policy files in force.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::act::keys::Chord;
use crate::backends::system::json_file::{self, JsonFileError, Limits};
use crate::environment;
use crate::error::{Error, Result};
use crate::read::plan::{self, NEAR_THE_SCREEN};
use crate::session::policy::{Policy, Rules};
use crate::text;

const LIMITS: Limits = Limits {
    max_bytes: 1 << 20,
    max_depth: 8,
};
const SHAPE: &str = r#"A policy looks like {"apps": {"allow": [], "deny": []}, "labels": {"deny": []}, "keys": {"deny": []}, "read_only": false}."#;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    apps: AppLists,
    labels: Denied,
    keys: Denied,
    read_only: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct AppLists {
    allow: Vec<String>,
    deny: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Denied {
    deny: Vec<String>,
}

fn read(path: &Path) -> Result<Rules, JsonFileError> {
    let (file, content) = (
        path.display().to_string(),
        json_file::read_text(path, LIMITS)?,
    );
    // serde would take a list for the fields in their order.
    let shape: serde_json::Map<String, serde_json::Value> =
        json_file::parse(&file, content.as_bytes(), LIMITS)?;
    if let Some((key, _)) = shape.iter().find(|(_, value)| value.is_array()) {
        return Err(JsonFileError::new(
            &file,
            Some(key.clone()),
            "found a list, expected an object",
        ));
    }
    let Written {
        apps,
        labels,
        keys,
        read_only,
    } = json_file::parse(&file, content.as_bytes(), LIMITS)?;
    for (place, names) in [
        ("apps.allow", &apps.allow),
        ("apps.deny", &apps.deny),
        ("labels.deny", &labels.deny),
    ] {
        if let Some(at) = names
            .iter()
            .position(|name| text::name_key(name).is_empty())
        {
            return Err(JsonFileError::new(
                &file,
                Some(format!("{place}[{at}]")),
                "it cannot be empty",
            ));
        }
    }
    let chord = |(at, written): (usize, String)| match Chord::parse(&written) {
        Ok(chord) => Ok((written, chord.modifiers.0, chord.key)),
        Err(error) => Err(JsonFileError::new(
            &file,
            Some(format!("keys.deny[{at}]")),
            error,
        )),
    };
    let denied_keys = keys
        .deny
        .into_iter()
        .enumerate()
        .map(chord)
        .collect::<Result<_, _>>()?;
    let trimmed = |names: Vec<String>| names.iter().map(|name| name.trim().into()).collect();
    Ok(Rules {
        allowed_apps: trimmed(apps.allow),
        denied_apps: trimmed(apps.deny),
        denied_labels: labels.deny,
        denied_keys,
        read_only,
        file,
    })
}

/// Those of the flag, the environment and the home folder together.
pub fn load(given: &[PathBuf]) -> Result<Option<Policy>> {
    let at_home = environment::agent_home().join("macos-agent-policy.json");
    // A link that leads nowhere is a policy that cannot be read.
    let at_home = at_home.symlink_metadata().is_ok().then_some(at_home);
    let paths = given
        .iter()
        .cloned()
        .chain(environment::variable("POLICY").map(PathBuf::from))
        .chain(at_home);
    let files = paths.map(|path| read(&path)).collect::<Result<Vec<_>, _>>();
    let files = files.map_err(|error| {
        Error::from(error)
            .hint(SHAPE)
            .hint("No command runs until the policy can be read.")
    })?;
    Ok((!files.is_empty()).then(|| Policy {
        files,
        plan: plan::front(Some(NEAR_THE_SCREEN)),
    }))
}
