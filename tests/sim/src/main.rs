//! The simulator's executable: a stand-in when started under a tool's name.

use std::process::ExitCode;

fn main() -> ExitCode {
    macos_agent_sim::stand_in::run().unwrap_or(ExitCode::FAILURE)
}
