//! The checks of what belongs to no window. Each puts back what it changes, however it ends.

use super::bench::Bench;
use super::checks::{SAMPLE, Verdict, passed, require};
use crate::backends::contract::{ClipboardItem, FailureKind, Op};
use crate::error::{Error, Result};
use serde_json::Value;

/// One of these is enabled on most Macs. No primitive lists the enabled sources.
const COMMON_LAYOUTS: [&str; 2] = ["com.apple.keylayout.ABC", "com.apple.keylayout.US"];
/// No app reads it.
const OWN_DEFAULT: &str = "MacosAgentSelftest";
const NO_SUCH_APP: &str = "invalid.macos-agent.selftest";

pub fn clipboard(bench: &Bench) -> Result<Verdict> {
    let items: Vec<ClipboardItem> = match bench.ask(Op::ClipboardSave) {
        Err(error) if error.refused(FailureKind::Unsupported) => {
            return Ok(Verdict::Skipped(
                "what it holds could not be put back whole".into(),
            ));
        }
        items => items?,
    };
    let restore = Op::ClipboardRestore {
        items: items.clone(),
        text: SAMPLE.into(),
        change_count: None,
    };
    let round_trip = || {
        bench.call(&[Op::ClipboardSet {
            text: SAMPLE.into(),
        }])?;
        let read: Value = bench.ask(Op::ClipboardGet)?;
        require(
            read == SAMPLE,
            "the clipboard does not hold the text that was set",
        )?;
        require(
            bench.ask(restore.clone())?,
            "the clipboard was not restored",
        )?;
        let now: Vec<ClipboardItem> = bench.ask(Op::ClipboardSave)?;
        // The system may add types that it derives.
        let keeps = |(old, new): (&ClipboardItem, &ClipboardItem)| {
            old.iter().all(|(kind, data)| new.get(kind) == Some(data))
        };
        let same = now.len() == items.len() && items.iter().zip(&now).all(keeps);
        require(same, "the restored clipboard differs from the saved one")
    };
    // It restores only over the sample, so a second try cannot do harm.
    round_trip().inspect_err(|_| bench.tidy("the clipboard", std::slice::from_ref(&restore)))?;
    passed("wrote, read and restored it")
}

pub fn input_source(bench: &Bench) -> Result<Verdict> {
    let Value::String(original) = bench.ask(Op::InputSource)? else {
        return Err(Error::failed("the backend named no input source"));
    };
    let select = |id: &str| Op::SelectInputSource { id: id.into() };
    let switch = |id: &str| {
        bench.call(&[select(id)])?;
        let is_current = || Ok((bench.ask::<Value>(Op::InputSource)? == id).then_some(()));
        bench.until("the input source to change", is_current)
    };
    for other in COMMON_LAYOUTS.into_iter().filter(|id| *id != original) {
        let there = switch(other);
        if there
            .as_ref()
            .is_err_and(|error| error.refused(FailureKind::NotFound))
        {
            continue;
        }
        let and_back = there.and_then(|()| switch(&original));
        and_back.inspect_err(|_| bench.tidy("the input source", &[select(&original)]))?;
        return passed("switched to another and back");
    }
    switch(&original)?;
    passed("read and selected the current one; no other common one is enabled")
}

/// Anything that it could open would be the user's.
pub fn open(bench: &Bench) -> Result<Verdict> {
    let op = Op::Open {
        target: None,
        app: None,
        bundle_id: Some(NO_SUCH_APP.into()),
    };
    match bench.call(&[op]) {
        Err(error) if error.refused(FailureKind::NotFound) => {
            passed("reported a missing app; nothing was opened")
        }
        Err(error) => Err(error),
        Ok(_) => Err(Error::failed(
            "it claims to have opened an app that does not exist",
        )),
    }
}

pub fn defaults(bench: &Bench) -> Result<Verdict> {
    let set = |value| Op::DefaultSet {
        key: OWN_DEFAULT.into(),
        value,
    };
    let round_trip = |value: Option<bool>| {
        let get = Op::DefaultGet {
            key: OWN_DEFAULT.into(),
        };
        let read: Value = bench.call(&[set(value), get])?.take()?;
        require(
            read.as_bool() == value,
            "the default is not as it was written",
        )
    };
    let both = round_trip(Some(true)).and_then(|()| round_trip(None));
    both.inspect_err(|_| bench.tidy(OWN_DEFAULT, &[set(None)]))?;
    passed("wrote, read and deleted a key of its own")
}
