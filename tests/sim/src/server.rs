//! Accepts the stand-ins' connections and runs each tool on a thread of its own.

use std::io;
use std::os::unix::net::{UnixListener, UnixStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;

use crate::wire::{COUNTERS_COMMAND, Frame, Start};
use crate::{Invocation, Machine, NOT_MODELLED, Process, STACK_BYTES, faults};

/// Serves until the machine is shut down and one more connection wakes it.
pub fn serve(listener: &UnixListener, machine: &Machine) {
    for client in listener.incoming().flatten() {
        if machine.is_shut_down() {
            return;
        }
        let machine = machine.clone();
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        // Without a thread the client sees its connection close, and says so.
        let _ = builder.spawn(move || attend(client, &machine));
    }
}

/// Answers `sim-counters` and `sim-page`.
fn inspect(start: &Start, machine: &Machine) -> Result<serde_json::Value, String> {
    match (machine.browser(), start.argv.as_slice()) {
        _ if start.name == COUNTERS_COMMAND => Ok(serde_json::json!(machine.counters())),
        (Some(browser), [_, expression]) => browser.evaluate(&String::from_utf8_lossy(expression)),
        (Some(_), _) => Err("give one JavaScript expression, such as `document.title`".to_owned()),
        (None, _) => Err("there is no page; start scripts/sim with --browser".to_owned()),
    }
}

fn attend(client: UnixStream, machine: &Machine) -> io::Result<()> {
    let Frame::Start(start) = Frame::read(&client)? else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let Ok(tool) = start.name.parse() else {
        let (output, status) = match inspect(&start, machine) {
            Ok(value) => (Frame::Stdout(format!("{value}\n").into()), 0),
            Err(cause) => (
                Frame::Stderr(format!("{}: {cause}\n", start.name).into()),
                1,
            ),
        };
        output.write(&client)?;
        return Frame::Exit(status).write(&client);
    };
    let process = Arc::new(Process::connected(client.try_clone()?));
    let mut invocation = Invocation::new(tool, start, process.clone());
    let spawn = machine.note_start(&invocation);
    thread::scope(|scope| {
        scope.spawn(|| {
            while let Ok(Frame::Stdin(bytes)) = Frame::read(&client) {
                process.receive_stdin(bytes);
            }
            process.mark_ended();
        });
        let run = AssertUnwindSafe(|| faults::run(&mut invocation, machine, spawn));
        let status = catch_unwind(run).unwrap_or_else(|_| {
            process.send(&Frame::Stderr(b"simulator: the stand-in panicked\n".into()));
            NOT_MODELLED
        });
        // Before the exit, so that whoever waits for the process never finds it still counted.
        machine.note_end(&process);
        if process.is_killed() {
            process.kill();
        } else {
            process.send(&Frame::Exit(status));
        }
    });
    Ok(())
}
