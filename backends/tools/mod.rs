//! What the backends for command-line tools share: starting the tool, and serving a request one
//! primitive at a time.

pub mod cliclick;
pub mod defaults;
pub mod im_select;
pub mod open;
pub mod screencapture;
pub mod tesseract;

use crate::backends::contract::{
    Capability, Failure, FailureKind, Hello, Op, Output, PROTOCOL, Request,
};
use crate::backends::reply;
use crate::backends::system::process::{self, Cancel, Finished, Launch};
use std::ffi::OsStr;

/// One tool at work on one request.
#[derive(Clone, Copy)]
pub struct Tool<'a> {
    pub program: &'static str,
    /// How to get it, if it is missing.
    pub install: &'static str,
    pub request: &'a Request,
    pub cancel: &'a Cancel,
}

/// The `install` of a tool that comes with the system.
pub const PART_OF_MACOS: &str = "It is part of macOS: check that PATH has /usr/bin and /usr/sbin.";

impl Tool<'_> {
    /// Runs the tool by the request's deadline.
    pub fn run(&self, args: &[impl AsRef<OsStr>], stdin: Vec<u8>) -> Result<Finished, Failure> {
        self.launch(args, stdin, process::run)
    }

    /// Has `run` start the tool, unless the request is late.
    pub fn launch<T>(
        &self,
        args: &[impl AsRef<OsStr>],
        stdin: Vec<u8>,
        run: impl FnOnce(Launch, &Cancel) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let timeout = self.request.time_left();
        if timeout.is_zero() {
            let message = format!("the time was up before `{}` could start", self.program);
            return Err(Failure::new(FailureKind::Timeout, message));
        }
        let launch = Launch {
            program: self.program.into(),
            args: args.iter().map(|arg| arg.as_ref().into()).collect(),
            stdin,
            timeout,
            // With more threads it takes several times as long on a busy machine.
            flag: (self.program == tesseract::PROGRAM).then_some("OMP_THREAD_LIMIT"),
        };
        run(launch, self.cancel).map_err(|failure| match failure.kind {
            FailureKind::Missing => failure.hint(self.install),
            _ => failure,
        })
    }

    /// Fails unless the tool is on `PATH`. Starts nothing.
    pub fn require_installed(&self) -> Result<(), Failure> {
        let found = which::which(self.program).map(drop);
        found.map_err(|_| Failure::missing(self.program).hint(self.install))
    }

    /// The hello of a tool that cannot be asked about itself.
    pub fn hello(&self, capabilities: &[Capability]) -> Result<Hello, Failure> {
        self.require_installed()?;
        Ok(Hello {
            protocol: PROTOCOL,
            capabilities: capabilities.into(),
            ..Hello::default()
        })
    }

    /// The failure of a run that ended badly for no known reason.
    pub fn failed(&self, finished: &Finished) -> Failure {
        reply::exit_failure(self.program, finished, self.request)
    }

    pub fn unsupported(&self, work: &str) -> Failure {
        let message = format!("`{}` cannot {work}", self.program);
        Failure::new(FailureKind::Unsupported, message)
    }

    /// Turns every primitive into a job, so that none runs if one is beyond the tool.
    pub fn plan<'r, Job>(
        &'r self,
        job_for: impl Fn(&'r Op) -> Option<Job>,
    ) -> Result<Vec<Job>, Failure> {
        let jobs: Option<_> = self.request.ops.iter().map(job_for).collect();
        jobs.ok_or_else(|| self.unsupported("serve this request"))
    }

    /// Does the planned jobs in order, up to the first that fails.
    pub fn serve<Job>(
        &self,
        jobs: Vec<Job>,
        perform: impl Fn(Job) -> Result<Output, Failure>,
    ) -> Result<Vec<Output>, Failure> {
        let mut results = Vec::new();
        for (job, op) in jobs.into_iter().zip(&self.request.ops) {
            match perform(job) {
                Ok(output) => results.push(output),
                Err(failure) if results.is_empty() && is_out_of_reach(&failure) => {
                    return Err(failure);
                }
                Err(mut failure) => {
                    failure.dispatched &= op.mutates();
                    results.push(Output::Failed(failure));
                    break;
                }
            }
        }
        Ok(results)
    }
}

fn is_out_of_reach(failure: &Failure) -> bool {
    matches!(
        failure.kind,
        FailureKind::Missing | FailureKind::Unavailable
    )
}

/// Whether the tool's stderr holds one of these phrases. For tools that have no error numbers.
pub fn complains(finished: &Finished, phrases: &[&str]) -> bool {
    let stderr = String::from_utf8_lossy(&finished.stderr);
    phrases.iter().any(|phrase| stderr.contains(phrase))
}
