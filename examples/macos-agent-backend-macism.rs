//! An example plugin: reads and switches the input source through the `macism` tool.
//!
//! It uses nothing of `macos-agent` but the protocol in `docs/dev/plugins.md`.

use serde_json::{Value, json};
use std::error::Error;
use std::io;
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};

fn main() -> Result<(), Box<dyn Error>> {
    let request: Value = serde_json::from_reader(io::stdin())?;
    let deadline_ms = request["deadline_ms"].as_u64().ok_or("no deadline")?;
    let mut results = Vec::new();
    for op in request["ops"].as_array().ok_or("no ops")? {
        let late = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis() > deadline_ms.into();
        let outcome = if late {
            Err(failure("timeout", "the deadline passed", false))
        } else {
            carry_out(op)
        };
        match outcome {
            Ok(result) => results.push(result),
            Err(failure) => {
                results.push(json!({"failed": failure}));
                break;
            }
        }
    }
    println!("{}", json!({"id": request["id"], "results": results}));
    Ok(())
}

fn carry_out(op: &Value) -> Result<Value, Value> {
    match (op["op"].as_str(), op["id"].as_str()) {
        (Some("hello"), _) => {
            Ok(json!({"hello": {"protocol": 1, "capabilities": ["input_source"]}}))
        }
        (Some("input_source"), _) => Ok(json!({"value": macism(None)?})),
        (Some("select_input_source"), Some(id)) => macism(Some(id)).map(|_| json!("done")),
        _ => Err(failure("unsupported", "unknown primitive", false)),
    }
}

/// Without an id `macism` prints the current source; with one it selects that source.
fn macism(id: Option<&str>) -> Result<String, Value> {
    let output = Command::new("macism").args(id).output();
    let output = output.map_err(|_| failure("missing", "cannot start `macism`", false))?;
    if !output.status.success() {
        // It ran, so it may have switched before it failed.
        return Err(failure("failed", "`macism` failed", id.is_some()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

fn failure(kind: &str, message: &str, dispatched: bool) -> Value {
    json!({"kind": kind, "message": message, "dispatched": dispatched})
}
