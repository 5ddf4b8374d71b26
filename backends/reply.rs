//! JSON to and from a tool: what it printed becomes results, or a failure that names the place.

use crate::backends::contract::{Detail, Failure, FailureKind, Output, Reply, Request};
use crate::backends::system::process::Finished;
use serde::Serialize;

/// Writes a request, or what holds one. serde's message is left out, since it can quote typed text.
pub fn request_json(request: &impl Serialize) -> Result<String, Failure> {
    serde_json::to_string(request)
        .map_err(|_| Failure::new(FailureKind::Failed, "the request cannot be written as JSON"))
}

/// Parses the JSON reply to `request`. The tool ran, so a failure has `dispatched` set.
pub fn parse(program: &str, json: &[u8], request: &Request) -> Result<Vec<Output>, Failure> {
    let json = String::from_utf8_lossy(json);
    // Tracking the path is slow, so it is done only to explain a failure.
    let reply: Reply = serde_json::from_str(&json).map_err(|error| {
        let tracked: Result<Reply, _> =
            serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&json));
        let path = tracked.err().map(|error| error.path().to_string());
        // serde's own message can quote the reply, which can quote typed text.
        let problem = match error.classify() {
            serde_json::error::Category::Eof => "it ends too soon",
            serde_json::error::Category::Data => "a missing or unexpected value",
            _ => "invalid JSON",
        };
        let path = path.as_deref().unwrap_or(".");
        let (line, column) = (error.line(), error.column());
        let problem = format!("{problem} at `{path}` (line {line}, column {column})");
        malformed(program, &problem)
    })?;
    if reply.id != request.id {
        return Err(malformed(program, "its `id` is not the request's"));
    }
    Ok(reply.results)
}

pub fn malformed(program: &str, problem: &str) -> Failure {
    let message = format!("`{program}` sent a malformed reply: {problem}");
    Failure::new(FailureKind::Failed, message).dispatched()
}

/// The failure of a tool that ended badly. Its stderr is quoted only if the request holds nothing
/// of the user's, since tools repeat their input in their errors.
pub fn exit_failure(program: &str, finished: &Finished, request: &Request) -> Failure {
    let ending = match finished.status.code() {
        Some(code) => format!("exit {code}"),
        None => "killed by a signal".into(),
    };
    let mut message = format!("failed via `{program}` ({ending})");
    let stderr = String::from_utf8_lossy(&finished.stderr);
    if !request.carries_text() && !stderr.trim().is_empty() {
        message.push_str(": ");
        message.extend(stderr.trim().chars().take(300));
    }
    Failure::new(FailureKind::Failed, message)
        .detail(Detail::ToolFailed)
        .dispatched()
}
