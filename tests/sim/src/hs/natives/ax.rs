//! Accessibility calls. Each takes an element's id and a messaging timeout, and returns a value and its tag,
//! or nil and an `AXError` code.

use mlua::{BString, FromLua, FromLuaMulti, IntoLua, Lua, Value as LuaValue};

use super::data::to_lua;
use super::{Context, HOLDER, Natives};
use crate::desktop::{
    Answer, AxError, Caller, Desktop, ElementId, ObserverId, Point, Rect, Size, Value,
};

/// A Lua value, and what `lua/sim/ax.lua` must still make of it.
type Tagged = (LuaValue, LuaValue);

pub fn add(natives: &Natives) -> mlua::Result<()> {
    natives.call("attribute", tagged, |desktop, caller, id, name: String| {
        desktop.attribute(caller, id, &name)
    })?;
    natives.call(
        "attributes",
        outcomes,
        |desktop, caller, id, names: Vec<String>| desktop.attributes(caller, id, &names),
    )?;
    natives.call("attributeNames", plain, |desktop, caller, id, ()| {
        desktop.attribute_names(caller, id)
    })?;
    natives.call("valueCount", plain, |desktop, caller, id, name: String| {
        desktop.value_count(caller, id, &name)
    })?;
    natives.call(
        "valueSlice",
        list,
        |desktop, caller, id, (name, count): (String, usize)| {
            desktop.value_slice(caller, id, &name, 0, count)
        },
    )?;
    natives.call("isSettable", plain, |desktop, caller, id, name: String| {
        desktop.is_settable(caller, id, &name)
    })?;
    natives.call(
        "setAttribute",
        done,
        |desktop, caller, id, (name, Written(value)): (String, _)| {
            desktop.set_attribute(caller, id, &name, value)
        },
    )?;
    natives.call("actionNames", plain, |desktop, caller, id, ()| {
        desktop.action_names(caller, id)
    })?;
    natives.call(
        "actionDescription",
        plain,
        |desktop, caller, id, name: String| desktop.action_description(caller, id, &name),
    )?;
    natives.call("perform", done, |desktop, caller, id, name: String| {
        desktop.perform(caller, id, &name)
    })?;
    let element = |lua: &Lua, id| tagged(lua, Value::Element(id));
    natives.call("elementAt", element, |desktop, caller, id, (x, y)| {
        desktop.element_at(caller, id, Point { x, y })
    })?;
    natives.call("windowId", plain, |desktop, caller, id, ()| {
        desktop.window_id(caller, id)
    })?;

    natives
        .table
        .raw_set("systemWideElement", ElementId::SYSTEM_WIDE.0)?;
    natives.add("applicationElement", |context, _, pid: i64| {
        Ok(context.machine.desktop().application_element(pid as i32).0)
    })?;
    natives.add("pidOf", |context, _, id| {
        Ok(context.machine.desktop().pid_of(ElementId(id)))
    })?;
    add_observers(natives)
}

fn add_observers(natives: &Natives) -> mlua::Result<()> {
    natives.add("createObserver", |context, _, pid: i64| {
        let created = context.machine.desktop().create_observer(pid as i32);
        context.observers.borrow_mut().extend(created);
        Ok((
            created.ok().map(|observer| observer.0),
            created.err().map(AxError::code),
        ))
    })?;
    natives.add("dropObserver", |context, _, observer| {
        context
            .observers
            .borrow_mut()
            .retain(|kept| kept.0 != observer);
        context
            .machine
            .desktop()
            .drop_observer(ObserverId(observer));
        Ok(())
    })?;
    natives.add("takeNotifications", |context, lua, observer| {
        let notifications = context
            .machine
            .desktop()
            .take_notifications(ObserverId(observer));
        to_lua(lua, notifications)
    })?;
    natives.call(
        "addNotification",
        done,
        |desktop, caller, id, (observer, name): (u32, String)| {
            desktop.add_notification(caller, ObserverId(observer), id, &name)
        },
    )?;
    natives.call(
        "removeNotification",
        done,
        |desktop, caller, id, (observer, name): (u32, String)| {
            desktop.remove_notification(caller, ObserverId(observer), id, &name)
        },
    )
}

impl Natives<'_> {
    fn call<A: FromLuaMulti, T: 'static>(
        &self,
        name: &str,
        convert: fn(&Lua, T) -> mlua::Result<Tagged>,
        call: impl Fn(&mut Desktop, Caller, ElementId, A) -> Answer<T> + 'static,
    ) -> mlua::Result<()> {
        self.add(
            name,
            move |context: &Context, lua, (id, timeout_ms, rest): (u32, Option<u64>, A)| {
                if let Some(client) = &*context.client.borrow() {
                    client.before_ax_call();
                }
                let timeout_ms = timeout_ms.unwrap_or(Caller::DEFAULT_TIMEOUT_MS);
                let caller = Caller {
                    holder: HOLDER,
                    timeout_ms,
                };
                let result = context
                    .machine
                    .ax(&context.app.process, ElementId(id), |desktop| {
                        call(desktop, caller, ElementId(id), rest)
                    });
                result.map_or_else(|error| Ok(failed(error)), |value| convert(lua, value))
            },
        )
    }
}

fn failed(error: AxError) -> Tagged {
    (LuaValue::Nil, LuaValue::Integer(error.code().into()))
}

fn plain(lua: &Lua, value: impl IntoLua) -> mlua::Result<Tagged> {
    Ok((value.into_lua(lua)?, LuaValue::Nil))
}

fn done(lua: &Lua, (): ()) -> mlua::Result<Tagged> {
    plain(lua, true)
}

fn tag(lua: &Lua, value: impl IntoLua, tag: &str) -> mlua::Result<Tagged> {
    Ok((value.into_lua(lua)?, tag.into_lua(lua)?))
}

fn tagged(lua: &Lua, value: Value) -> mlua::Result<Tagged> {
    let floats =
        |fields: &[(&str, f64)]| plain(lua, lua.create_table_from(fields.iter().copied())?);
    match value {
        Value::Null => Ok(failed(AxError::NoValue)),
        Value::Bool(flag) => plain(lua, flag),
        Value::Int(number) => plain(lua, number),
        Value::Float(number) => plain(lua, number),
        Value::Text(text) => plain(lua, text),
        Value::Bytes(bytes) => plain(lua, BString::from(bytes)),
        Value::Styled(text) => tag(lua, text, "styled"),
        Value::Url(url) => tag(lua, url, "url"),
        Value::Point(at) => floats(&[("x", at.x), ("y", at.y)]),
        Value::Size(size) => floats(&[("w", size.w), ("h", size.h)]),
        Value::Rect(rect) => floats(&[("x", rect.x), ("y", rect.y), ("w", rect.w), ("h", rect.h)]),
        Value::Range { location, length } => plain(
            lua,
            lua.create_table_from([("location", location), ("length", length)])?,
        ),
        Value::Element(id) => tag(lua, id.0, "element"),
        Value::List(items) => list(lua, items),
    }
}

fn list(lua: &Lua, items: Vec<Value>) -> mlua::Result<Tagged> {
    let ids: Option<Vec<u32>> = items
        .iter()
        .map(|item| Some(item.as_element()?.0))
        .collect();
    match ids {
        Some(ids) => tag(lua, ids, "elements"),
        None => tag(
            lua,
            outcomes(lua, items.into_iter().map(Ok).collect())?.0,
            "list",
        ),
    }
}

/// A list of `{value, tag}` pairs.
fn outcomes(lua: &Lua, results: Vec<Result<Value, AxError>>) -> mlua::Result<Tagged> {
    let pairs = lua.create_table()?;
    for result in results {
        let (value, tag) =
            result.map_or_else(|error| Ok(failed(error)), |value| tagged(lua, value))?;
        pairs.raw_push(lua.create_sequence_from([value, tag])?)?;
    }
    plain(lua, pairs)
}

/// An attribute's new value, from the tag and parts that `lua/sim/ax.lua` makes of it.
struct Written(Value);

impl FromLua for Written {
    fn from_lua(value: LuaValue, _: &Lua) -> mlua::Result<Self> {
        let LuaValue::Table(parts) = value else {
            return Ok(Self(Value::Null));
        };
        let number = |index: usize| parts.get::<f64>(index);
        Ok(Self(match parts.get::<String>(1)?.as_str() {
            "boolean" => Value::Bool(parts.get(2)?),
            "integer" => Value::Int(parts.get(2)?),
            "float" => Value::Float(number(2)?),
            "string" => Value::Text(parts.get(2)?),
            "styled" => Value::Styled(parts.get(2)?),
            "url" => Value::Url(parts.get(2)?),
            "element" => Value::Element(ElementId(parts.get(2)?)),
            "point" => Value::Point(Point {
                x: number(2)?,
                y: number(3)?,
            }),
            "size" => Value::Size(Size {
                w: number(2)?,
                h: number(3)?,
            }),
            "rect" => Value::Rect(Rect::new(number(2)?, number(3)?, number(4)?, number(5)?)),
            "range" => Value::Range {
                location: number(2)? as usize,
                length: number(3)? as usize,
            },
            "list" => Value::List(
                parts
                    .get::<Vec<Self>>(2)?
                    .into_iter()
                    .map(|item| item.0)
                    .collect(),
            ),
            _ => Value::Null,
        }))
    }
}
