//! The `hs` command: it finds the app, registers, sends its chunks and relays what comes back.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::LaunchDialog;
use super::app::{App, Delivery, Kind, Message};
use super::arguments::{Arguments, DEFAULT_PORT, IfNotRunning};
use crate::{Effect, Invocation, Machine};

const USAGE: u8 = 64;
const LUA_ERROR: u8 = 65;
const NO_INPUT: u8 = 66;
const UNAVAILABLE: u8 = 69;
const NOT_RUNNING: u8 = 75;

const RECEIVE_TIMEOUT: &str = "receive timeout";
const INVALIDATED: &str = "message port was invalidated";
/// How soon a waiting client notices that it was killed.
const KILL_CHECK: Duration = Duration::from_millis(5);

/// Carries the status to exit with.
type Step<T = ()> = Result<T, u8>;

pub fn run(invocation: &mut Invocation, machine: &Machine) -> u8 {
    let arguments = match Arguments::parse(invocation) {
        Ok(arguments) => arguments,
        Err(cause) => {
            invocation.stderr(format!("{}: {cause}\n", invocation.program));
            return USAGE;
        }
    };
    if arguments.help {
        invocation.stdout(format!(
            "\nusage: {} [arguments] [file]\n\n",
            invocation.program
        ));
        return 0;
    }
    if arguments.interactive {
        return invocation.not_modelled("the interactive prompt");
    }
    let outcome = find_app(invocation, machine, &arguments).and_then(|app| {
        let (id, deliveries) = app.connect(invocation.process.clone());
        let arguments = &arguments;
        Client {
            invocation,
            machine,
            arguments,
            app,
            id,
            deliveries,
            sequence: 0,
            refusal: None,
        }
        .converse()
    });
    outcome.err().unwrap_or(0)
}

fn find_app(invocation: &Invocation, machine: &Machine, arguments: &Arguments) -> Step<Arc<App>> {
    let options = &machine.options().hs;
    // A sandboxed client sees no running app.
    if machine.is_sandboxed() {
        return Err(NOT_RUNNING);
    }
    let has_port = options.ipc && arguments.port == DEFAULT_PORT;
    if !options.running {
        match arguments.if_not_running {
            IfNotRunning::Exit => return Err(NOT_RUNNING),
            IfNotRunning::Launch => {}
            IfNotRunning::Ask => {
                machine.show_prompt("Hammerspoon is not running");
                if options.launch_dialog == LaunchDialog::Unanswered {
                    invocation.process.hang();
                }
                if options.launch_dialog != LaunchDialog::Launch {
                    return Err(UNAVAILABLE);
                }
            }
        }
        machine.launch_hammerspoon();
        // It sleeps a second after each probe of the port, and probes ten times at most.
        invocation.sleep(Duration::from_secs(if has_port { 1 } else { 10 }));
    }
    has_port.then(|| machine.hammerspoon_app()).flatten().ok_or_else(|| {
        invocation.stderr(format!(
            "error: can't access Hammerspoon message port {}; is it running with the ipc module loaded?\n",
            arguments.port
        ));
        UNAVAILABLE
    })
}

struct Client<'a> {
    invocation: &'a mut Invocation,
    machine: &'a Machine,
    arguments: &'a Arguments,
    app: Arc<App>,
    id: u64,
    deliveries: Receiver<Delivery>,
    sequence: u64,
    /// The status to exit with, once a chunk has used something that is not modelled.
    refusal: Option<u8>,
}

impl Client<'_> {
    fn converse(mut self) -> Step {
        if !self.shake_hands() {
            self.invocation.stderr("-- Legacy mode enabled --\n");
            return self.send_chunks(Kind::Legacy);
        }
        let argv = [
            std::slice::from_ref(&self.invocation.program),
            &self.invocation.args,
        ]
        .concat();
        let argv = serde_json::Value::from(argv).to_string();
        self.request(Kind::Register, argv.into())
            .map_err(|reason| self.fail("registering CLI instance with Hammerspoon", reason))?;
        let outcome = self.send_chunks(Kind::Command);
        if self.machine.options().hs.unregister_fails
            || self.post(Kind::Unregister, Vec::new()).is_err()
        {
            self.fail(
                "unregistering CLI instance with Hammerspoon",
                "error during transport",
            );
        }
        outcome
    }

    fn shake_hands(&mut self) -> bool {
        let answer = match self.machine.options().hs.lose_handshake {
            true => Err(RECEIVE_TIMEOUT),
            false => self.request(Kind::Handshake, Vec::new()),
        };
        answer
            .map_err(|reason| self.fail("sending to remote", reason))
            .is_ok_and(|answer| answer.starts_with(b"version:"))
    }

    fn send_chunks(&mut self, kind: Kind) -> Step {
        for command in &self.arguments.commands {
            self.execute(kind, command.clone().into())?;
        }
        if self.arguments.read_stdin {
            let code = self.invocation.read_stdin().ok_or(NO_INPUT)?;
            self.execute(kind, code)?;
        }
        if let Some(path) = &self.arguments.file {
            let mut code = std::fs::read(path).map_err(|error| {
                self.invocation
                    .stderr(format!("error reading from file: {error}\n"));
                NO_INPUT
            })?;
            if code.starts_with(b"#!") {
                let line = code
                    .iter()
                    .position(|byte| *byte == b'\n')
                    .map_or(code.len(), |end| end + 1);
                code.drain(..line);
            }
            self.execute(kind, code)?;
        }
        Ok(())
    }

    fn execute(&mut self, kind: Kind, code: Vec<u8>) -> Step {
        let (started, printed) = (Instant::now(), self.invocation.stdout.len());
        let reply = self.request(kind, code).and_then(|reply| {
            let delay = self.invocation.take_delay_after(self.machine);
            if self.invocation.suffers(&Effect::ReloadAfter) {
                self.machine.reload_hammerspoon();
                self.invocation.stdout.truncate(printed);
                return Err(INVALIDATED);
            }
            let patience = self.arguments.timeout.saturating_sub(started.elapsed());
            self.invocation.sleep(delay.min(patience));
            if delay > patience {
                self.invocation.stdout.truncate(printed);
                return Err(RECEIVE_TIMEOUT);
            }
            Ok(reply)
        });
        let reply = reply.map_err(|reason| self.fail("communicating with Hammerspoon", reason))?;
        self.refusal.map_or(Ok(()), Err)?;
        if kind == Kind::Legacy {
            self.invocation
                .stdout([self.coloured(36, reply), b"\n".into()].concat());
        } else if reply != b"ok" {
            return Err(LUA_ERROR);
        }
        Ok(())
    }

    fn post(&mut self, kind: Kind, body: Vec<u8>) -> Result<(), &'static str> {
        self.sequence += 1;
        let delay = match kind {
            Kind::Command | Kind::Legacy => self.invocation.take_delay_before(),
            _ => Duration::ZERO,
        };
        let message = Message {
            kind,
            client: self.id,
            sequence: self.sequence,
            body,
            delay,
        };
        let sent = !self.invocation.is_killed() && self.app.post(message);
        sent.then_some(()).ok_or("message port invalid")
    }

    /// One round trip, with a timeout of its own. Giving up does not take the message back.
    fn request(&mut self, kind: Kind, body: Vec<u8>) -> Result<Vec<u8>, &'static str> {
        self.post(kind, body)?;
        let deadline = Instant::now() + self.arguments.timeout;
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() || self.invocation.is_killed() {
                return Err(RECEIVE_TIMEOUT);
            }
            match self.deliveries.recv_timeout(left.min(KILL_CHECK)) {
                Ok(Delivery::Reply { sequence, body }) if sequence == self.sequence => {
                    return Ok(body);
                }
                Ok(Delivery::Stdout(bytes)) => self.invocation.stdout(self.coloured(36, bytes)),
                Ok(Delivery::Stderr(bytes)) => self.invocation.stderr(self.coloured(31, bytes)),
                Ok(Delivery::NotModelled(what)) => {
                    self.refusal = Some(self.invocation.not_modelled(&what))
                }
                Ok(Delivery::Invalidated) => return Err(INVALIDATED),
                Ok(Delivery::Reply { .. }) | Err(_) => {}
            }
        }
    }

    fn coloured(&self, colour: u8, bytes: Vec<u8>) -> Vec<u8> {
        match self.arguments.colour {
            true => [format!("\x1b[{colour}m").as_bytes(), &bytes, b"\x1b[0m"].concat(),
            false => bytes,
        }
    }

    fn fail(&self, doing: &str, reason: &str) -> u8 {
        if !self.invocation.is_killed() {
            self.invocation.stderr(format!("error {doing}: {reason}\n"));
        }
        UNAVAILABLE
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        self.app.disconnect(self.id);
    }
}
