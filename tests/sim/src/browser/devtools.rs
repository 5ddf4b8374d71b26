//! The DevTools protocol over Chromium's pipe, for one tab.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{fmt, thread};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::lock;

/// How long a page may take over a request before it counts as hung.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub enum Error {
    /// The page shows a dialog or hangs. The request still reaches it when it goes on.
    Busy,
    Ended(String),
    Refused(String),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Busy => out.write_str("the page does not answer: it shows a dialog, or hangs"),
            Self::Ended(cause) | Self::Refused(cause) => out.write_str(cause),
        }
    }
}

/// What `alert`, `confirm` or `prompt` shows.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    #[serde(default)]
    pub default_prompt: String,
}

/// What the browser has said of its own accord, and the replies that somebody waits for.
#[derive(Debug, Default)]
pub struct Status {
    pub dialog: Option<Dialog>,
    /// Why the page is gone for good.
    pub ended: Option<String>,
    /// Counts the documents that the tab has shown.
    pub document: u64,
    pub loaded: bool,
    last_id: u64,
    replies: HashMap<u64, Option<Result<Json, Error>>>,
    overdue: Option<u64>,
}

#[derive(Debug)]
pub struct DevTools {
    pipe: Mutex<ChildStdin>,
    session: OnceLock<Json>,
    status: Arc<(Mutex<Status>, Condvar)>,
}

impl Status {
    pub fn is_busy(&self) -> bool {
        self.dialog.is_some() || self.overdue.is_some()
    }

    fn hear(&mut self, mut message: Json) {
        let parameters = message["params"].take();
        match message["method"].as_str() {
            Some("Page.javascriptDialogOpening") => {
                self.dialog = Dialog::deserialize(parameters).ok()
            }
            Some("Page.frameNavigated") if parameters["frame"]["parentId"].is_null() => {
                (self.document, self.loaded, self.dialog) = (self.document + 1, false, None);
            }
            Some("Page.loadEventFired") => self.loaded = true,
            Some("Inspector.targetCrashed") => self.ended = Some("the page crashed".to_owned()),
            Some("Target.detachedFromTarget") => {
                self.ended = Some("the page was closed".to_owned())
            }
            _ => {}
        }
        let Some(id) = message["id"].as_u64() else {
            return;
        };
        self.overdue.take_if(|overdue| *overdue == id);
        if let Some(reply) = self.replies.get_mut(&id) {
            *reply = Some(match message["error"]["message"].as_str() {
                Some(cause) => Err(Error::Refused(cause.to_owned())),
                None => Ok(message["result"].take()),
            });
        }
    }
}

/// A page's text can hold half a surrogate pair, which JSON may spell and a Rust string cannot hold.
fn parse(bytes: &[u8]) -> Option<Json> {
    static ESCAPES: OnceLock<Option<regex::bytes::Regex>> = OnceLock::new();
    let pattern = r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..";
    let escapes = ESCAPES.get_or_init(|| regex::bytes::Regex::new(pattern).ok());
    let whole = escapes
        .as_ref()?
        .replace_all(bytes, |found: &regex::bytes::Captures| {
            found
                .get(1)
                .map_or(&br"\ufffd"[..], |sound| sound.as_bytes())
                .to_vec()
        });
    serde_json::from_slice(&whole).ok()
}

impl DevTools {
    /// Attaches to the browser's first tab.
    pub fn attach(input: ChildStdin, output: ChildStdout) -> Result<Self, Error> {
        let status = Arc::<(Mutex<Status>, Condvar)>::default();
        let shared = Arc::clone(&status);
        thread::spawn(move || {
            let (status, changed) = &*shared;
            let messages = BufReader::new(output).split(0).map_while(Result::ok);
            for message in messages.filter_map(|bytes| parse(&bytes)) {
                lock(status).hear(message);
                changed.notify_all();
            }
            lock(status)
                .ended
                .get_or_insert_with(|| "Chromium quit".to_owned());
            changed.notify_all();
        });
        let tools = Self {
            pipe: Mutex::new(input),
            session: OnceLock::new(),
            status,
        };
        // A page's clipboard is reached through the page.
        let permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"];
        tools.call(
            "Browser.grantPermissions",
            json!({"permissions": permissions}),
        )?;
        let targets = tools.call("Target.getTargets", json!({"filter": [{"type": "page"}]}))?;
        let tab = match &targets["targetInfos"][0] {
            Json::Null => tools.call("Target.createTarget", json!({"url": "about:blank"}))?,
            tab => tab.clone(),
        };
        let request = json!({"targetId": tab["targetId"], "flatten": true});
        let mut attached = tools.call("Target.attachToTarget", request)?;
        tools.session.get_or_init(|| attached["sessionId"].take());
        Ok(tools)
    }

    pub fn status(&self) -> MutexGuard<'_, Status> {
        lock(&self.status.0)
    }

    /// Waits until `holds`, or until the page ends, shows a dialog or has had its time.
    pub fn wait(&self, holds: impl Fn(&Status) -> bool) -> MutexGuard<'_, Status> {
        let waits =
            |status: &mut Status| !holds(status) && !status.is_busy() && status.ended.is_none();
        let waited = self
            .status
            .1
            .wait_timeout_while(self.status(), PATIENCE, waits);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    pub fn call(&self, method: &str, parameters: Json) -> Result<Json, Error> {
        let mut status = self.status();
        status.last_id += 1;
        let id = status.last_id;
        status.replies.insert(id, None);
        drop(status);
        let mut request = json!({"id": id, "method": method, "params": parameters});
        if let Some(session) = self.session.get() {
            request["sessionId"] = session.clone();
        }
        // The reader notices a pipe that has closed.
        let _ = lock(&self.pipe).write_all(format!("{request}\0").as_bytes());
        let mut status = self.wait(|status| matches!(status.replies.get(&id), Some(Some(_))));
        match (status.replies.remove(&id).flatten(), status.ended.clone()) {
            (Some(reply), _) => reply,
            (None, Some(cause)) => Err(Error::Ended(cause)),
            (None, None) => {
                if !status.is_busy() {
                    status.overdue = Some(id);
                }
                Err(Error::Busy)
            }
        }
    }

    /// Calls a method of `Runtime` that runs script, and returns the script's value or what it threw.
    pub fn script(&self, method: &str, mut parameters: Json) -> Result<Json, Error> {
        (parameters["returnByValue"], parameters["awaitPromise"]) = (true.into(), true.into());
        let mut reply = self.call(method, parameters)?;
        match &reply["exceptionDetails"]["exception"] {
            Json::Null => Ok(reply["result"]["value"].take()),
            thrown => Err(Error::Refused(match thrown["description"].as_str() {
                Some(description) => description.to_owned(),
                None => thrown["value"].to_string(),
            })),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn half_a_surrogate_pair_is_replaced_and_nothing_else() {
        let text = super::parse(br#""\ud83d\ude00 \ud83d \\ud83d \ude00""#).unwrap();
        assert_eq!(text, "😀 \u{fffd} \\ud83d \u{fffd}");
    }
}
