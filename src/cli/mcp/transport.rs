//! The server's stdin and stdout. The library's own reader drops a line that is no JSON, repeats a
//! malformed call in its answer, and does not tell the calls that stdin has ended.

use rmcp::model::{CallToolRequestParams, ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use serde_json::Value;
use std::io::{self, BufRead, Read};
use tokio::io::{Stdin, Stdout};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;

/// The rest of a longer line is skipped, which leaves it no JSON.
const LONGEST_LINE_BYTES: u64 = 128 << 20;

pub struct Stdio {
    lines: mpsc::Receiver<Vec<u8>>,
    /// Only writes.
    output: AsyncRwTransport<RoleServer, Stdin, Stdout>,
    /// Kept here, since the library may drop a `receive` half way.
    refusal: Option<JoinHandle<io::Result<()>>>,
}

impl Stdio {
    /// `connected` is dropped when stdin ends.
    pub fn open(connected: watch::Receiver<()>) -> Self {
        let (sender, lines) = mpsc::channel(1);
        std::thread::spawn(move || {
            let _connected = connected;
            std::iter::from_fn(read_line).try_for_each(|line| sender.blocking_send(line))
        });
        let (stdin, stdout) = rmcp::transport::stdio();
        Self {
            lines,
            output: AsyncRwTransport::new(stdin, stdout),
            refusal: None,
        }
    }
}

fn read_line() -> Option<Vec<u8>> {
    let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
    let mut bounded = (&mut stdin).take(LONGEST_LINE_BYTES);
    bounded.read_until(b'\n', &mut line).ok()?;
    if !line.ends_with(b"\n") {
        stdin.skip_until(b'\n').ok()?;
    }
    (!line.is_empty()).then_some(line)
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(refusal) = &mut self.refusal {
                let _ = refusal.await;
                self.refusal = None;
            }
            match understand(&self.lines.recv().await?) {
                Line::Message(message) => return Some(*message),
                Line::Ignored => {}
                Line::Refused(error, id) => {
                    let reply = self.output.send(ServerJsonRpcMessage::error(error, id));
                    self.refusal = Some(tokio::spawn(reply));
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}

enum Line {
    Message(Box<ClientJsonRpcMessage>),
    Ignored,
    /// The error never repeats the line, which may hold a secret.
    Refused(ErrorData, Option<RequestId>),
}

fn understand(line: &[u8]) -> Line {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    if line.trim_ascii().is_empty() {
        return Line::Ignored;
    }
    let Ok(mut message) = serde_json::from_slice::<Value>(line) else {
        return Line::Refused(ErrorData::parse_error("the line is not JSON", None), None);
    };
    let id = RequestId::deserialize(&message["id"]).ok();
    if message["method"] == "tools/call" && id.is_some() {
        if let Some(arguments) = message.pointer_mut("/params/arguments") {
            decode(arguments);
        }
        if CallToolRequestParams::deserialize(&message["params"]).is_err() {
            let problem = "a call takes a `name`, and its `arguments` as an object";
            return Line::Refused(ErrorData::invalid_params(problem, None), id);
        }
    }
    match ClientJsonRpcMessage::deserialize(&message) {
        Ok(message) => Line::Message(Box::new(message)),
        // A notification is never answered.
        Err(_) if message["method"].is_string() && message.get("id").is_none() => Line::Ignored,
        Err(_) => Line::Refused(ErrorData::invalid_request("Invalid request", None), id),
    }
}

/// Some clients pass the arguments on as their model wrote them, in a string.
fn decode(arguments: &mut Value) {
    match arguments.as_str() {
        Some("") => *arguments = Value::Null,
        Some(text) => {
            if let Ok(object) = serde_json::from_str(text) {
                *arguments = Value::Object(object);
            }
        }
        None => {}
    }
}
