//! `mcp`, spoken to over its stdin and stdout, and `skill`.

use crate::commands::scene::*;
use crate::harness::*;
use base64::prelude::{BASE64_STANDARD, Engine};
use rustix::process::{Pid, Signal, kill_process};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    last_id: u64,
}

impl Client {
    pub fn start(mac: &Mac, flags: &[&str]) -> Self {
        let mut server = mac
            .command(&[&["mcp"], flags].concat())
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self {
            server,
            replies,
            last_id: 0,
        };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(
            client.request("initialize", hello)["result"]["serverInfo"]["name"],
            "macos-agent"
        );
        client.notify("notifications/initialized", json!({}));
        client
    }

    fn write(&mut self, line: impl std::fmt::Display) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn notify(&mut self, method: &str, params: Json) {
        self.write(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    fn send(&mut self, method: &str, params: Json) -> u64 {
        self.last_id += 1;
        self.write(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
        self.last_id
    }

    fn reply(&mut self, id: impl Into<Json>) -> Json {
        let id = id.into();
        let lines = (&mut self.replies).lines();
        let mut replies = lines.map(|line| serde_json::from_str::<Json>(&line.unwrap()).unwrap());
        replies
            .find(|reply| reply["id"] == id)
            .expect("the server lives")
    }

    pub fn request(&mut self, method: &str, params: Json) -> Json {
        let id = self.send(method, params);
        self.reply(id)
    }

    fn begin(&mut self, tool: &str, arguments: Json) -> u64 {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    fn content(&mut self, tool: &str, arguments: Json, is_error: bool) -> Json {
        let id = self.begin(tool, arguments);
        let mut reply = self.reply(id);
        assert_eq!(reply["result"]["isError"], is_error, "{reply}");
        reply["result"]["content"].take()
    }

    #[track_caller]
    pub fn text(&mut self, tool: &str, arguments: Json) -> String {
        self.content(tool, arguments, false)[0]["text"]
            .as_str()
            .unwrap()
            .into()
    }

    #[track_caller]
    pub fn error(&mut self, tool: &str, arguments: Json) -> String {
        self.content(tool, arguments, true)[0]["text"]
            .as_str()
            .unwrap()
            .into()
    }

    fn tools(&mut self) -> Json {
        self.request("tools/list", json!({}))["result"]["tools"].take()
    }

    pub fn hang_up(self) -> Run {
        Run::wait_for(self.server)
    }
}

fn form(route: Route) -> Mac {
    Mac::new(
        route,
        editor(json!([field("Name"), checkbox("Bold"), checkbox("--help")])),
    )
}

pub fn reference(snapshot: &str, label: &str) -> String {
    let line = snapshot.lines().find(|line| line.contains(label)).unwrap();
    line.split_whitespace().next().unwrap().into()
}

on_routes! { [fixture, hammerspoon, jxa]
    fn it_looks_acts_and_survives_a_failure(route) {
        let mac = form(route);
        let mut client = Client::start(&mac, &[]);
        let snapshot = client.request("tools/call", json!({"name": "snapshot"}))["result"]["content"][0]["text"].as_str().unwrap().to_owned();
        assert_eq!(snapshot, mac.run("snapshot").text().trim_end());

        let failure = client.error("click", json!({"what": "Bolt", "timeout": 0}));
        assert!(failure.contains("code: NOT_FOUND") && failure.contains("hint: "), "{failure}");
        let changes = client.text("click", json!({"what": reference(&snapshot, "Bold")}));
        assert!(changes.contains("= on") && is_on(&mac, "Bold"), "{changes}");
        client.text("click", json!({"command": "uncheck", "what": "Bold"}));
        assert!(!is_on(&mac, "Bold"));
        assert_eq!(client.hang_up().text(), "");
    }
}

#[test]
fn the_tool_list_is_typed_and_says_what_acts() {
    let mac = form(Route::Fixture);
    let tools = Client::start(&mac, &[]).tools();
    let tools = tools.as_array().unwrap();
    assert!(tools.len() <= 16);
    let tool = |name: &str| tools.iter().find(|tool| tool["name"] == name).unwrap();
    assert_has(
        tool("snapshot"),
        json!({
            "annotations": {"readOnlyHint": true, "destructiveHint": false},
            "inputSchema": {"required": null, "properties": {"depth": {"type": "integer"}, "diff": {"type": "boolean"}}},
        }),
    );
    assert_has(
        tool("press"),
        json!({
            "annotations": {"readOnlyHint": false, "destructiveHint": true},
            "inputSchema": {"required": ["chords"], "properties": {"chords": {"type": "array"}}},
        }),
    );
    assert_eq!(tool("type")["inputSchema"]["required"], json!(["text"]));
    assert_eq!(
        tool("scroll")["inputSchema"]["properties"]["direction"]["enum"],
        json!(["up", "down", "left", "right"])
    );
}

#[test]
fn no_text_is_read_as_a_flag() {
    let mac = form(Route::Fixture);
    let mut client = Client::start(&mac, &[]);
    for text in ["--dry-run", "--", "-h", "=x --submit", ""] {
        client.text("fill", json!({"what": "Name", "text": text}));
        assert_eq!(text_of(&mac, "Name"), text);
    }
    client.text("click", json!({"what": "--help"}));
    assert!(is_on(&mac, "--help"));
    assert!(
        client
            .error("snapshot", json!({"app": "--version"}))
            .contains("NOT_FOUND")
    );
    assert!(
        client
            .error("wait", json!({"ms": "sleep"}))
            .contains("INVALID_ARGS")
    );
}

#[test]
fn bad_arguments_are_explained_and_do_nothing() {
    let mac = form(Route::Fixture);
    let mut client = Client::start(&mac, &[]);
    for (tool, arguments, fragment) in [
        ("click", json!({}), "<WHAT>"),
        (
            "click",
            json!({"what": ["Bold"]}),
            "`what` must be a string",
        ),
        (
            "click",
            json!({"what": "Bold", "pointer": "no"}),
            "true or false",
        ),
        ("click", json!({"what": "Bold", "count": 0}), "at least 1"),
        (
            "click",
            json!({"what": "Bold", "option": "x"}),
            "takes no argument",
        ),
        (
            "click",
            json!({"what": "Bold", "fixture": "basic"}),
            "takes no argument",
        ),
        ("dialog", json!({}), "dialog accept"),
        ("fill", json!({"text": "hunter2"}), "<WHAT>"),
    ] {
        let error = client.error(tool, arguments);
        assert!(
            error.contains(fragment) && error.ends_with("code: INVALID_ARGS"),
            "{error}"
        );
        assert!(!error.contains("hunter2"));
    }
    let unknown = client.begin("shell", json!({}));
    assert_eq!(client.reply(unknown)["error"]["code"], -32602);
    assert!(
        client
            .text("list", json!({"command": "apps list"}))
            .contains("Viewer")
    );
    assert_untouched(&mac);
}

#[test]
fn arguments_are_read_as_clients_mean_them() {
    let mac = form(Route::Fixture);
    let mut client = Client::start(&mac, &[]);
    let controls = client.text("snapshot", json!({"interactive": true}));
    for spelled in ["true", "True"] {
        let loose = json!({"interactive": spelled, "diff": "false", "scope": "", "depth": 9.0});
        assert_eq!(client.text("snapshot", loose), controls);
    }
    client.text("wait", json!({"ms": 200.0, "text": "", "element": []}));
    let every = json!({
        "command": "", "what": "Bold", "role": "", "in": "", "app": "", "mods": "", "to": "",
        "option": "", "pointer": "false", "x": 0, "y": 0.0, "count": 1.0, "timeout": "200.0",
    });
    client.text("click", every);
    assert_eq!(drain(&mac), ["action AXPress Bold"]);
    client.text("press", json!({"chords": r#"["f5", "f6"]"#}));
    assert_eq!(drain(&mac), ["key f5", "key f6"]);

    for (text, held) in [(json!(2.0), "2.0"), (json!(""), "")] {
        client.text("fill", json!({"what": "Name", "text": text, "via": ""}));
        assert_eq!(text_of(&mac, "Name"), held);
    }
    let fraction = client.error("wait", json!({"ms": 0.5}));
    assert!(fraction.ends_with("INVALID_ARGS"), "{fraction}");
}

#[test]
fn arguments_in_a_string_are_read_and_never_repeated() {
    let mac = form(Route::Fixture);
    let mut client = Client::start(&mac, &["--trace-dir", "traces"]);
    let arguments = json!({"what": "Name", "text": "hunter2"}).to_string();
    client.text("fill", json!(arguments));
    assert_eq!(text_of(&mac, "Name"), "hunter2");
    for params in [
        json!({"name": "fill", "arguments": arguments.trim_end_matches('}')}),
        json!({"name": "fill", "arguments": [arguments]}),
        json!({"arguments": arguments}),
        json!(arguments),
    ] {
        let reply = client.request("tools/call", params);
        assert_eq!(reply["error"]["code"], -32602);
        assert!(!reply.to_string().contains("hunter2"), "{reply}");
    }
    assert_eq!(client.hang_up().stderr, "");
    let traces = files_below(&mac.path("traces"));
    assert!(!traces.is_empty());
    for trace in traces {
        assert!(!read_json(trace).to_string().contains("hunter2"));
    }
}

#[test]
fn a_line_that_is_no_message_is_answered_and_the_server_lives() {
    let mac = form(Route::Fixture);
    let mut client = Client::start(&mac, &[]);
    for (line, code) in [
        ("hunter2", -32700),
        (r#"{"id": 7, "params": {"text": "hunter2"#, -32700),
        (r#"["hunter2"]"#, -32600),
    ] {
        client.write(format!("\n{line}"));
        let reply = client.reply(Json::Null);
        assert_eq!(reply["error"]["code"], code);
        assert!(!reply.to_string().contains("hunter2"), "{reply}");
    }
    assert!(client.text("snapshot", json!({})).contains("Bold"));

    let alone = mac.run_with_stdin(&["mcp"], b"\xff").json();
    assert_eq!(alone["error"]["code"], -32700);
}

#[test]
fn the_end_of_stdin_cancels_the_actions_that_wait() {
    let mac = form(Route::Fixture).in_real_time();
    let mut client = Client::start(&mac, &[]);
    let stuck = client.begin("click", json!({"what": "Later", "timeout": 3_600_000}));
    let queued = client.begin("click", json!({"what": "Bold"}));
    client.text("snapshot", json!({}));
    drop(client.server.stdin.take());
    let lines = (&mut client.replies).lines();
    let replies = lines.map(|line| serde_json::from_str::<Json>(&line.unwrap()).unwrap());
    let mut replies: Vec<_> = replies.collect();
    replies.sort_by_key(|reply| reply["id"].as_u64());
    assert_eq!(column(&json!(replies), "id"), json!([stuck, queued]));
    for reply in &replies {
        assert_says(reply, "code: INTERRUPTED");
    }
    client.hang_up().text();
    assert_untouched(&mac);
}

#[test]
fn a_screenshot_is_an_image_of_bounded_size_with_its_scale() {
    let mac = Mac::new(Route::Auto, "demo");
    let mut client = Client::start(&mac, &[]);
    let mut size = |arguments| {
        let content = client.content("screenshot", arguments, false);
        assert_eq!(content[1]["mimeType"], "image/png");
        let png = BASE64_STANDARD
            .decode(content[1]["data"].as_str().unwrap())
            .unwrap();
        (
            image::load_from_memory(&png).unwrap().width(),
            content[0]["text"].clone(),
        )
    };
    assert_says(&size(json!({})).1, "Inbox");
    assert_says(&size(json!({"annotate": true})).1, "Play Macro");
    let (width, caption) = size(json!({"app": "Arc"}));
    assert_eq!(width, 1568);
    assert_says(&caption, "(0, 24) + pixel / 0.817");
}

#[test]
fn read_only_cannot_be_got_around() {
    let mac = Mac::new(Route::Fixture, "demo");
    let mut client = Client::start(&mac, &["--read-only"]);
    assert_eq!(
        column(&client.tools(), "name"),
        json!([
            "snapshot",
            "find",
            "read",
            "expect",
            "wait",
            "screenshot",
            "list"
        ])
    );
    assert!(
        client
            .error("click", json!({"what": "Clear"}))
            .contains("PERMISSION_DENIED")
    );
    client.error("list", json!({"command": "clipboard set", "text": "x"}));
    client.error("snapshot", json!({"command": "click", "what": "Clear"}));
    client.error("screenshot", json!({"path": "mine.png"}));
    client.error("snapshot", json!({"trace_dir": "traces"}));
    assert!(!mac.path("mine.png").exists() && !mac.path("traces").exists());
    // Neither opens a menu or scrolls to look.
    let menu = json!({"command": "menu list", "app": "Preview", "path": "File > Export"});
    assert!(client.text("list", menu).contains("PDF"));
    client.error("read", json!({"what": "Zoom", "app": "System Settings"}));
    assert_untouched(&mac);
}

#[test]
fn the_servers_flags_reach_every_call() {
    let mac = form(Route::Auto);
    let bold = json!({"what": "Bold"});
    Client::start(&mac, &["--dry-run"]).text("click", bold.clone());
    assert!(
        Client::start(&mac, &["--fixture", "demo"])
            .text("snapshot", json!({}))
            .starts_with("Terminal")
    );
    assert_eq!(mac.spawns(), 0);

    mac.sim.inject(Tool::Hs, When::Always, Effect::Fail(1));
    Client::start(&mac, &["--backend", "jxa"]).text("click", bold);
    assert!(is_on(&mac, "Bold"));
    assert_eq!(
        mac.error("mcp --fixture missing.json")["code"],
        "INVALID_ARGS"
    );
    assert_eq!(
        mac.error("mcp --idempotency-key one")["code"],
        "INVALID_ARGS"
    );
}

#[test]
fn a_cancelled_call_ends_alone_and_actions_keep_their_order() {
    let mac = form(Route::Fixture).in_real_time();
    let mut client = Client::start(&mac, &[]);
    let stuck = client.begin("click", json!({"what": "Later", "timeout": 3_600_000}));
    let queued = client.begin("click", json!({"what": "Bold"}));
    client.begin("fill", json!({"what": "Name", "text": "first"}));
    let last = client.begin("fill", json!({"what": "Name", "text": "second"}));
    // A look does not queue behind the actions.
    client.text("snapshot", json!({}));
    for id in [queued, stuck] {
        client.notify("notifications/cancelled", json!({"requestId": id}));
    }
    assert_eq!(client.reply(last)["result"]["isError"], false);
    assert_eq!(
        (&*text_of(&mac, "Name"), is_on(&mac, "Bold")),
        ("second", false)
    );
}

#[test]
fn a_signal_or_the_end_of_stdin_ends_it_with_its_tools() {
    for signal in [Some(Signal::TERM), None] {
        let mac = form(Route::Hammerspoon);
        mac.install(
            "hs",
            "echo $$ > starting; mv starting hs.pid; exec sleep 600",
        );
        let mut client = Client::start(&mac, &["--timeout-ms", "3600000"]);
        client.begin("snapshot", json!({}));
        wait_until(|| mac.path("hs.pid").exists());
        if let Some(signal) = signal {
            kill_process(Pid::from_child(&client.server), signal).unwrap();
            wait_until(|| client.server.try_wait().unwrap().is_some());
        }
        client.hang_up().text();
        let tool = std::fs::read_to_string(mac.path("hs.pid")).unwrap();
        let tool = Pid::from_raw(tool.trim().parse().unwrap()).unwrap();
        assert!(rustix::process::test_kill_process(tool).is_err());
    }
}

#[test]
fn skill_prints_the_guide_and_starts_no_tool() {
    let mac = form(Route::Auto);
    assert_eq!(mac.run("skill").text(), include_str!("../../docs/skill.md"));
    assert_eq!(mac.spawns(), 0);
}
