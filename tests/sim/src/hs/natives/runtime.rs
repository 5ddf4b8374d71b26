//! The message port, the clocks, the console and the life of the app.

use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use mlua::BString;

use super::Natives;
use super::data::to_lua;
use crate::hs::app::{Delivery, Kind};
use crate::hs::scripts;

/// How long the Mac had been up when the simulator started.
const UPTIME: Duration = Duration::from_secs(86_400);

pub fn add(natives: &Natives) -> mlua::Result<()> {
    add_port(natives)?;
    natives.add("options", |context, lua, ()| {
        to_lua(lua, &context.machine.options().hs)
    })?;
    natives.add("source", |_, _, module: String| {
        Ok(scripts::source(&module))
    })?;
    natives.add("uptimeNanos", |context, _, ()| {
        Ok((UPTIME + context.machine.hammerspoon().booted.elapsed()).as_nanos() as i64)
    })?;
    natives.add("epochSeconds", |_, _, ()| {
        Ok(SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_secs_f64())
    })?;
    natives.add("sleepMicros", |context, _, micros: u64| {
        context.app.process.sleep(Duration::from_micros(micros));
        Ok(())
    })?;
    natives.add("notModelled", |context, _, what: BString| {
        context
            .machine
            .log_to_console(format!("simulator: not modelled: {what}"));
        context
            .app
            .tell_all(|| Delivery::NotModelled(what.to_string()));
        Ok(())
    })?;
    natives.add("beginChunk", |context, _, ()| {
        context.app.process.begin_script();
        Ok(())
    })?;
    natives.add("watchesFunctions", |context, _, ()| {
        Ok(context.machine.options().broken_functions.is_some())
    })?;
    natives.add("useFunction", |context, _, name: String| {
        Ok(context.machine.use_function(name))
    })?;
    natives.add("writeSystemLog", |context, _, ()| {
        context
            .machine
            .hammerspoon()
            .log_writes
            .fetch_add(1, SeqCst);
        Ok(())
    })?;
    natives.add("log", |context, _, line: BString| {
        context.machine.log_to_console(line.to_string());
        Ok(())
    })?;
    natives.add("prompt", |context, _, name: String| {
        context.machine.show_prompt(&name);
        Ok(())
    })?;
    natives.add("reload", |context, _, ()| {
        context.app.close();
        Ok(())
    })?;
    natives.add("quit", |context, _, ()| {
        context.machine.quit_hammerspoon();
        Err::<(), _>(mlua::Error::runtime("Hammerspoon has quit"))
    })
}

fn add_port(natives: &Natives) -> mlua::Result<()> {
    natives.add("isClosed", |context, _, ()| Ok(context.app.is_closed()))?;
    natives.add("waitForMessage", |context, _, seconds: f64| {
        context
            .app
            .wait(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        Ok(())
    })?;
    natives.add("takeMessage", |context, lua, ()| {
        let Some(message) = context.app.take_message() else {
            return Ok(None);
        };
        if !message.delay.is_zero() {
            context.app.process.sleep(message.delay);
        }
        if matches!(message.kind, Kind::Command | Kind::Legacy) {
            context.machine.count_script();
            context
                .client
                .replace(context.app.client_process(message.client));
        }
        let table = lua.create_table()?;
        table.raw_set("kind", format!("{:?}", message.kind))?;
        table.raw_set("client", message.client)?;
        table.raw_set("sequence", message.sequence)?;
        table.raw_set("body", BString::from(message.body))?;
        Ok(Some(table))
    })?;
    natives.add(
        "reply",
        |context, _, (client, sequence, body): (u64, u64, BString)| {
            Ok(context.app.tell(
                client,
                Delivery::Reply {
                    sequence,
                    body: body.into(),
                },
            ))
        },
    )?;
    natives.add(
        "write",
        |context, _, (client, text, is_error): (u64, BString, bool)| {
            let stream = if is_error {
                Delivery::Stderr
            } else {
                Delivery::Stdout
            };
            Ok(context.app.tell(client, stream(text.into())))
        },
    )?;
    natives.add("isAlive", |context, _, client: u64| {
        Ok(context.app.client_process(client).is_some())
    })
}
