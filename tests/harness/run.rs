//! How one run of the product ended.

use super::Json;
use std::process::{Child, Command, Output};

#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub fn wait_for(child: Child) -> Self {
        child.wait_with_output().unwrap().into()
    }

    /// The stdout of a run that must have succeeded.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert_eq!(self.code, Some(0), "{self:#?}");
        &self.stdout
    }

    /// The same, parsed.
    #[track_caller]
    pub fn json(&self) -> Json {
        self.parse(self.text())
    }

    /// The stderr of a run that must have ended with `code` and printed nothing else.
    #[track_caller]
    pub fn failure(&self, code: i32) -> &str {
        assert_eq!((self.code, &*self.stdout), (Some(code), ""), "{self:#?}");
        &self.stderr
    }

    /// The `error` of the JSON envelope of a run that must have failed.
    #[track_caller]
    pub fn error(&self) -> Json {
        assert!(self.code != Some(0) && self.stdout.is_empty(), "{self:#?}");
        self.parse(&self.stderr)["error"].take()
    }

    #[track_caller]
    fn parse(&self, text: &str) -> Json {
        match serde_json::from_str(text) {
            Ok(json) => json,
            Err(error) => panic!("{error}: {self:#?}"),
        }
    }
}
