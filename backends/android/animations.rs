//! Android's three animation scales.

use std::path::Path;

use super::adb::Adb;
use crate::backends::contract::{Failure, FailureKind};
use crate::backends::system::storage::StateFile;
use crate::backends::tools::Tool;

const SCALES: [&str; 3] = [
    "window_animation_scale",
    "transition_animation_scale",
    "animator_duration_scale",
];
/// What an unset one reads.
const UNSET: &str = "null";

fn read(adb: &Adb, tool: Tool) -> Result<Vec<String>, Failure> {
    let get = |key: &&str| {
        Ok(adb
            .run(tool, &["settings", "get", "global", key])?
            .trim()
            .into())
    };
    SCALES.iter().map(get).collect()
}

pub fn are_off(adb: &Adb, tool: Tool) -> Result<bool, Failure> {
    Ok(read(adb, tool)?
        .iter()
        .all(|scale| scale.parse() == Ok(0.0)))
}

/// `file` keeps the user's own scales from the first `off` until they are restored.
pub fn set(adb: &Adb, tool: Tool, file: &Path, on: bool) -> Result<(), Failure> {
    let file = StateFile::open(file, 1, tool.request.time_left(), tool.cancel)?;
    let saved = file
        .read::<Vec<String>>()?
        .filter(|saved| saved.len() == SCALES.len());
    if !on && saved.is_none() {
        file.write(&read(adb, tool).map_err(Failure::undispatched)?)?;
    }
    let wanted = saved
        .filter(|_| on)
        .unwrap_or_else(|| vec![u8::from(on).to_string(); SCALES.len()]);
    for (key, scale) in SCALES.iter().zip(&wanted) {
        match scale.as_str() {
            UNSET => adb.run(tool, &["settings", "delete", "global", key]),
            scale => adb.run(tool, &["settings", "put", "global", key, scale]),
        }?;
    }
    let numbers =
        |scales: &[String]| Vec::from_iter(scales.iter().map(|scale| scale.parse::<f64>().ok()));
    if numbers(&read(adb, tool)?) != numbers(&wanted) {
        return Err(Failure::new(
            FailureKind::Failed,
            "the device did not take the animation scales",
        )
        .hint("Some phones need their security settings for USB debugging turned on.")
        .dispatched());
    }
    match on {
        true => file.write(&[(); 0]).map_err(Failure::dispatched),
        false => Ok(()),
    }
}
