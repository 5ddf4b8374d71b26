//! Posted events, the keyboard layout and the clipboard.

use mlua::{BString, Error, Table};
use serde_json::json;

use super::data::to_lua;
use super::{HOLDER, Natives};
use crate::desktop::{
    InputSource, KeyEvent, Layout, Modifiers, MouseEvent, Point, ScrollEvent, named_key_code,
};
use crate::quartz::mouse_action;

pub fn add(natives: &Natives) -> mlua::Result<()> {
    add_events(natives)?;
    add_keyboard(natives)?;
    add_clipboard(natives)
}

fn add_events(natives: &Natives) -> mlua::Result<()> {
    natives.add("postKey", |context, _, (event, to): (Table, _)| {
        let event = KeyEvent {
            code: event.get::<i64>("code")? as u16,
            down: event.get("down")?,
            flags: flags(event.get("flags")?),
            text: event.get("units")?,
            to,
        };
        context
            .machine
            .post_key(&context.app.process, HOLDER, event);
        Ok(())
    })?;
    natives.add(
        "postMouse",
        |context, _, (kind, x, y, clicks, mask): (_, _, _, i64, _)| {
            let action = mouse_action(kind).ok_or_else(|| Error::runtime("no mouse event"))?;
            let event = MouseEvent {
                action,
                at: Point { x, y },
                click_count: clicks as u32,
                flags: flags(mask),
            };
            context.machine.desktop().post_mouse(HOLDER, event);
            Ok(())
        },
    )?;
    natives.add("postScroll", |context, _, (dx, dy, in_lines)| {
        context
            .machine
            .desktop()
            .post_scroll(HOLDER, ScrollEvent { dx, dy, in_lines });
        Ok(())
    })?;
    natives.add("pointer", |context, lua, ()| {
        let pointer = context.machine.desktop().pointer();
        to_lua(lua, pointer)
    })?;
    natives.add("heldButtons", |context, lua, ()| {
        let buttons = context.machine.desktop().held_buttons();
        to_lua(lua, buttons)
    })?;
    natives.add("heldModifiers", |context, _, ()| {
        Ok(context.machine.desktop().held_modifiers().0)
    })
}

fn flags(mask: Option<i64>) -> Option<Modifiers> {
    mask.map(|mask| Modifiers(mask as u64))
}

fn add_keyboard(natives: &Natives) -> mlua::Result<()> {
    natives.add("namedKeyCode", |_, _, name: String| {
        Ok(named_key_code(&name))
    })?;
    natives.add("character", |context, _, (code, flags): (i64, i64)| {
        let layout = context.machine.desktop().current_input_source().layout;
        Ok(String::from_iter(
            layout.character(code as u16, Modifiers(flags as u64)),
        ))
    })?;
    natives.add("fromUtf16", |_, _, units: Vec<u16>| {
        Ok(String::from_utf16_lossy(&units))
    })?;
    natives.add("layoutCharacters", |context, lua, us: bool| {
        let layout = if us {
            Layout::Us
        } else {
            context.machine.desktop().current_input_source().layout
        };
        let character = |code| Some((code, layout.character(code, Modifiers::NONE)?));
        // The keys that a layout can move are those up to 50.
        lua.create_table_from(
            (0..=50)
                .filter_map(character)
                .filter(|(_, typed)| *typed > ' '),
        )
    })?;
    natives.add("inputSource", |context, lua, ()| {
        let current = source(&context.machine.desktop().current_input_source());
        to_lua(lua, current)
    })?;
    natives.add("inputSources", |context, lua, ()| {
        let sources: Vec<_> = (context.machine.desktop().input_sources().iter())
            .map(source)
            .collect();
        to_lua(lua, sources)
    })?;
    natives.add("selectInputSource", |context, _, id: String| {
        Ok(context.machine.desktop().select_input_source(&id))
    })
}

fn source(source: &InputSource) -> serde_json::Value {
    json!({"id": source.id, "name": source.name, "isMethod": source.is_input_method})
}

fn add_clipboard(natives: &Natives) -> mlua::Result<()> {
    natives.add("changeCount", |context, _, ()| {
        Ok(context.machine.desktop().clipboard().change_count)
    })?;
    natives.add("clipboardTypes", |context, _, ()| {
        let desktop = context.machine.desktop();
        let types = |item: &Vec<(String, _)>| {
            item.iter()
                .map(|(kind, _)| kind.clone())
                .collect::<Vec<_>>()
        };
        Ok(desktop
            .clipboard()
            .items
            .iter()
            .map(types)
            .collect::<Vec<_>>())
    })?;
    natives.add("readClipboard", |context, _, wanted: String| {
        if context
            .machine
            .options()
            .clipboard_types_without_data
            .contains(&wanted)
        {
            return Ok(None);
        }
        let desktop = context.machine.desktop();
        let found = desktop
            .clipboard()
            .items
            .iter()
            .flatten()
            .find(|(kind, _)| *kind == wanted);
        Ok(found.map(|(_, data)| BString::from(data.as_slice())))
    })?;
    natives.add("clearClipboard", |context, _, ()| {
        context
            .machine
            .desktop()
            .clipboard_mut()
            .replace(Vec::new());
        Ok(())
    })?;
    natives.add(
        "addToClipboard",
        |context, _, (kind, data): (String, BString)| {
            let mut desktop = context.machine.desktop();
            let items = &mut desktop.clipboard_mut().items;
            match items.first_mut() {
                Some(item) => {
                    item.retain(|(held, _)| *held != kind);
                    item.push((kind, data.into()));
                }
                None => items.push(vec![(kind, data.into())]),
            }
            Ok(())
        },
    )
}
