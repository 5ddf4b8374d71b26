//! HTTP to a WebDriverAgent that the user has started. No request is ever sent twice.

use std::io::ErrorKind;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value as Json;

use crate::backends::contract::{Failure, FailureKind};
use crate::backends::tools::Tool;

pub const VARIABLE: &str = "AGENTS_MACOS_AGENT_WDA_URL";
pub const START: &str = "Start it with `xcodebuild test`, and forward port 8100 from a real iPhone. \
    AGENTS_MACOS_AGENT_WDA_URL gives another address. On a simulator, `--backend ax` needs none.";
const LONGEST_REPLY: u64 = 96 << 20;

pub fn address() -> String {
    let given = std::env::var(VARIABLE)
        .ok()
        .filter(|url| !url.trim().is_empty());
    given
        .as_deref()
        .unwrap_or("http://127.0.0.1:8100")
        .trim()
        .trim_end_matches('/')
        .into()
}

/// A GET, or with a body a POST. Gives the whole envelope.
pub fn request(tool: Tool, path: &str, body: Option<Json>) -> Result<Json, Failure> {
    let (url, timeout) = (address() + path, tool.request.time_left());
    if timeout.is_zero() || tool.cancel.is_raised() {
        return Err(if timeout.is_zero() {
            Failure::timed_out(tool.program).undispatched()
        } else {
            Failure::interrupted()
        });
    }
    // On a thread of its own, so that an interruption need not wait for it.
    let (sender, answer) = mpsc::channel();
    std::thread::Builder::new()
        .spawn(move || sender.send(exchange(&url, body, timeout)))
        .map_err(|error| Failure::new(FailureKind::Failed, error.to_string()))?;
    let exchanged = loop {
        match answer.recv_timeout(Duration::from_millis(10)) {
            Ok(exchanged) => break exchanged,
            Err(mpsc::RecvTimeoutError::Timeout) if !tool.cancel.is_raised() => {}
            Err(_) => return Err(Failure::interrupted().dispatched()),
        }
    };
    let bytes = exchanged.map_err(|error| failure(tool, error))?;
    let envelope = serde_json::from_slice::<Json>(&bytes)
        .ok()
        .filter(|envelope| envelope.get("value").is_some());
    let envelope = envelope.ok_or_else(|| {
        Failure::new(
            FailureKind::Unavailable,
            format!("what answers at {} is no WebDriverAgent", address()),
        )
        .hint(START)
        .dispatched()
    })?;
    let Some(error) = envelope["value"]["error"].as_str() else {
        return Ok(envelope);
    };
    // Its message can repeat what was typed.
    let detail = envelope["value"]["message"]
        .as_str()
        .filter(|_| !tool.request.carries_text());
    let cause = [Some(error), detail]
        .into_iter()
        .flatten()
        .map(|text| String::from_iter(text.chars().take(200)));
    let failure = Failure::new(
        FailureKind::Failed,
        format!(
            "WebDriverAgent failed: {}",
            Vec::from_iter(cause).join(": ")
        ),
    );
    Err(Failure {
        dispatched: !["invalid session id", "unknown command"].contains(&error),
        ..failure
    })
}

fn exchange(url: &str, body: Option<Json>, timeout: Duration) -> Result<Vec<u8>, ureq::Error> {
    let config = ureq::Agent::config_builder()
        .timeout_global(Some(timeout))
        .http_status_as_error(false);
    // Typed text goes to this address and to no other.
    let agent = config.proxy(None).max_redirects(0).build().new_agent();
    let mut response = match body {
        Some(body) => agent
            .post(url)
            .content_type("application/json")
            .send(body.to_string()),
        None => agent.get(url).call(),
    }?;
    response
        .body_mut()
        .with_config()
        .limit(LONGEST_REPLY)
        .read_to_vec()
}

fn failure(tool: Tool, error: ureq::Error) -> Failure {
    use ureq::Error::{BadUri, ConnectionFailed, HostNotFound, Http, Io, Timeout, TlsRequired};
    let unreached = Failure::new(
        FailureKind::Unavailable,
        format!("WebDriverAgent does not answer at {}: {error}", address()),
    );
    match error {
        Timeout(_) => Failure::timed_out(tool.program),
        BadUri(_) | Http(_) | TlsRequired => unreached.hint(format!(
            "{VARIABLE} takes an address such as http://127.0.0.1:8100."
        )),
        ConnectionFailed | HostNotFound => unreached.hint(START),
        Io(error) if error.kind() == ErrorKind::ConnectionRefused => unreached.hint(START),
        _ => unreached.hint(START).dispatched(),
    }
}
