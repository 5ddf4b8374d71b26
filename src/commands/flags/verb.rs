//! The flags that the verbs share.

use super::target::TargetFlags;
use super::values;
use crate::act::driver::{ActionRun, Options};
use crate::error::Result;
use crate::find::element::ElementLocator;
use crate::find::refs;
use crate::output::Outcome;
use crate::session::Session;
use crate::tree::matching::{LabelOrRef, Purpose};
use crate::tree::reference::Ref;
use clap::Args;
use serde::Serialize;

#[derive(Debug, Clone, Default, Args)]
pub struct WaitFlags {
    /// How long to wait for the element or app [default: 5000; 15000 for a launch; up to 30000
    /// while scrolling finds new rows]
    #[arg(long, value_name = "MS")]
    pub timeout: Option<u64>,
    /// Do not wait for the app to settle or print what changed
    #[arg(long)]
    pub no_changes: bool,
}

impl WaitFlags {
    pub fn options(&self) -> Options {
        Options {
            timeout_ms: self.timeout,
            shows_changes: !self.no_changes,
        }
    }
}

#[derive(Debug, Clone, Default, Args)]
pub struct VerbFlags {
    #[command(flatten)]
    pub wait: WaitFlags,
    #[command(flatten)]
    pub target: TargetFlags,
}

impl VerbFlags {
    /// Runs a verb on the app that its ref or these flags name.
    pub fn run<Details: Serialize + Send + 'static>(
        &self,
        session: &Session,
        by_ref: Option<Ref>,
        verb: impl FnOnce(&mut ActionRun) -> Result<(String, Details)>,
    ) -> Result<Outcome> {
        let target = refs::target(session, by_ref, self.target.resolve(session)?)?;
        let mut run = ActionRun::new(session, self.wait.options(), target);
        let (summary, details) = verb(&mut run)?;
        run.finish(summary, details)
    }
}

#[derive(Debug, Clone, Default, Args)]
pub struct ScopeFlags {
    /// Only elements of this role, such as button or AXTextField
    #[arg(long, value_parser = values::name)]
    pub role: Option<String>,
    /// Only in the row or group that holds this label, or that has this ref
    #[arg(long = "in", value_name = "LABEL|@REF", value_parser = LabelOrRef::parse)]
    pub within: Option<LabelOrRef>,
}

#[derive(Debug, Clone, Args)]
pub struct WhatFlags {
    /// A ref such as @e5, or a whole label
    #[arg(value_parser = LabelOrRef::parse)]
    pub what: LabelOrRef,
    #[command(flatten)]
    pub scope: ScopeFlags,
}

impl ScopeFlags {
    /// The ref that says which app and window are meant, if one was given.
    pub fn reference(&self, what: Option<&LabelOrRef>) -> Option<Ref> {
        what.into_iter()
            .chain(&self.within)
            .find_map(LabelOrRef::reference)
    }

    pub fn locator<'a>(
        &self,
        session: &'a Session,
        what: &LabelOrRef,
        purpose: Purpose,
    ) -> Result<ElementLocator<'a>> {
        ElementLocator::new(session, what, purpose)?
            .narrowed(self.role.as_deref(), self.within.as_ref())
    }
}

impl WhatFlags {
    pub fn reference(&self) -> Option<Ref> {
        self.scope.reference(Some(&self.what))
    }

    pub fn locator<'a>(
        &self,
        session: &'a Session,
        purpose: Purpose,
    ) -> Result<ElementLocator<'a>> {
        self.scope.locator(session, &self.what, purpose)
    }
}
