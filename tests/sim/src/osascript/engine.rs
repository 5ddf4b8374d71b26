//! Runs one script in a new engine, behind the bridge.

use std::rc::Rc;

use rquickjs::context::EvalOptions;
use rquickjs::{CatchResultExt, Context, Ctx, Exception, Function, Module, Object, Runtime, Value};

use super::ax;
use super::host::{Ending, Host};
use crate::{Invocation, Machine};

/// The most that the engine accepts, and well within the thread's stack.
const STACK_LIMIT: usize = 16 << 20;

macro_rules! modules {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("js/", $name)))),*] };
}

/// Each module follows those that it imports.
const MODULES: [(&str, &str); 21] = modules![
    "host.js" "bytes.js" "ref.js" "objects.js" "functions.js" "bridge.js" "foundation.js" "structs.js"
    "core_foundation.js" "process.js" "accessibility.js" "events.js" "window_server.js" "workspace.js"
    "pasteboard.js" "text_input.js" "apple_events.js" "ui_elements.js" "specifiers.js" "application.js" "vision.js"
];

pub struct Script {
    pub source: String,
    /// As given, for a script that came from a file.
    pub path: Option<String>,
    pub argv: Vec<String>,
}

/// Returns the exit status.
pub fn run(script: &Script, invocation: &mut Invocation, machine: &Machine) -> u8 {
    machine.count_script();
    let host = Rc::new(Host::new(invocation.lend(), machine));
    let outcome = evaluate(script, &host);
    *invocation = host.invocation.borrow_mut().lend();
    match (host.ending.take(), outcome) {
        (Some(Ending::Exit(status)), _) | (None, Ok(status)) => status,
        (Some(Ending::NotModelled(what)), _) => invocation.not_modelled(&what),
        (Some(Ending::Crash(reason)), _) => {
            invocation.stderr(format!("osascript: simulator: crashed: {reason}\n"));
            invocation.process.kill();
            1
        }
        (None, Err(_)) if invocation.is_killed() => 1,
        (None, Err(error)) => invocation.not_modelled(&format!("the bridge failed: {error}")),
    }
}

fn evaluate(script: &Script, host: &Rc<Host>) -> Result<u8, String> {
    let runtime = Runtime::new().map_err(|error| error.to_string())?;
    runtime.set_max_stack_size(STACK_LIMIT);
    let watched = host.clone();
    runtime.set_interrupt_handler(Some(Box::new(move || watched.has_ended())));
    let context = Context::full(&runtime).map_err(|error| error.to_string())?;
    context.with(|ctx| {
        let status = install(&ctx, host).and_then(|globals| execute(&ctx, &globals, script));
        status.catch(&ctx).map_err(|error| error.to_string())
    })
}

/// Sets the bridge up, and returns the exports of `globals.js`.
fn install<'js>(ctx: &Ctx<'js>, host: &Rc<Host>) -> rquickjs::Result<Object<'js>> {
    let native = Object::new(ctx.clone())?;
    let asked = host.clone();
    let ask = move |ctx: Ctx<'js>, request: String, crossings: u32| {
        asked.machine.count_bridge_calls(crossings.into());
        asked.answer(&request).ok_or_else(|| ended(&ctx))
    };
    native.set("ask", Function::new(ctx.clone(), ask)?)?;
    let called = host.clone();
    let accessibility = move |ctx: Ctx<'js>, call: String, element, timeout, first, second| {
        if called.has_ended() {
            return Err(ended(&ctx));
        }
        ax::call(&ctx, &called, &call, element, timeout, (first, second))
    };
    native.set("accessibility", Function::new(ctx.clone(), accessibility)?)?;
    ctx.globals().set("simulatorHost", native)?;

    for (name, source) in MODULES {
        Module::declare(ctx.clone(), name, source)?;
    }
    let (globals, evaluation) =
        Module::declare(ctx.clone(), "globals.js", include_str!("js/globals.js"))?.eval()?;
    evaluation.finish::<()>()?;
    globals.namespace()
}

/// A script may catch this, but can reach nothing any more, and the interrupt handler soon stops it.
fn ended(ctx: &Ctx) -> rquickjs::Error {
    Exception::throw_message(ctx, "the process has ended")
}

fn execute<'js>(ctx: &Ctx<'js>, globals: &Object<'js>, script: &Script) -> rquickjs::Result<u8> {
    let mut options = EvalOptions::default();
    options.strict = false;
    let finished = ctx
        .eval_with_options(script.source.as_str(), options)
        .and_then(|last: Value| {
            // A promise job that throws is dropped in silence, as an unhandled rejection is.
            while ctx.drain_jobs().is_err() {}
            globals
                .get::<_, Function>("finish")?
                .call::<_, ()>((last, script.argv.clone()))
        });
    match finished {
        Err(rquickjs::Error::Exception) => {
            let thrown = ctx.catch();
            let prefix = script.path.as_ref().map(|path| format!("{path}: "));
            let report: Function = globals.get("report")?;
            report
                .call((thrown, prefix.unwrap_or_default()))
                .map(|()| 1)
        }
        other => other.map(|()| 0),
    }
}
