//! Accessibility calls. They are the bridge's hot path, so values cross as engine values, not as JSON.
//!
//! Text, numbers and booleans are themselves. Anything else is an array that starts with one of the tags of
//! `js/accessibility.js`. A call answers `[status, value]`.

use base64::prelude::{BASE64_STANDARD, Engine};
use rquickjs::function::Opt;
use rquickjs::{Array, Ctx, Exception, FromJs, IntoJs, Result, Value as Js};

use super::host::Host;
use crate::desktop::{
    Answer, AxError, Caller, Desktop, ElementId, Holder, Point, Rect, Size, Value,
};

const LIST: i32 = 0;
const POINT: i32 = 1;
const SIZE: i32 = 2;
const RECT: i32 = 3;
const RANGE: i32 = 4;
const ERROR: i32 = 5;
const ELEMENT: i32 = 6;
const URL: i32 = 7;
const ATTRIBUTED: i32 = 8;
const DATA: i32 = 9;

type Outcome<T> = std::result::Result<T, AxError>;

/// `timeout` is in seconds, and 0 means the default.
pub fn call<'js>(
    ctx: &Ctx<'js>,
    host: &Host,
    call: &str,
    element: u32,
    timeout: f64,
    (Opt(first), Opt(second)): (Opt<Js<'js>>, Opt<Js<'js>>),
) -> Result<Js<'js>> {
    let timeout_ms = if timeout > 0.0 {
        (timeout * 1000.0).ceil() as u64
    } else {
        host.options.default_messaging_timeout_ms
    };
    let (caller, id) = (
        Caller {
            holder: Holder::Host,
            timeout_ms,
        },
        ElementId(element),
    );
    let [first, second] =
        [first, second].map(|given| given.unwrap_or_else(|| Js::new_undefined(ctx.clone())));
    let texts = |names: Vec<String>| Value::List(names.into_iter().map(Value::Text).collect());
    let done = |()| Value::Bool(true);
    let outcome = match call {
        "read_many" => {
            let names: Vec<String> = first.get()?;
            let slots = send(host, id, |desktop| desktop.attributes(caller, id, &names));
            return batch(ctx, slots, second.get()?);
        }
        "application" => Ok(Value::Element(
            host.machine.desktop().application_element(first.get()?),
        )),
        "pid" => host
            .machine
            .desktop()
            .pid_of(id)
            .map(integer)
            .ok_or(AxError::InvalidElement),
        "attributes" => send(host, id, |desktop| desktop.attribute_names(caller, id)).map(texts),
        "actions" => send(host, id, |desktop| desktop.action_names(caller, id)).map(texts),
        "window_id" => send(host, id, |desktop| desktop.window_id(caller, id)).map(integer),
        "element_at" => {
            let at = Point {
                x: first.get()?,
                y: second.get()?,
            };
            send(host, id, |desktop| desktop.element_at(caller, id, at)).map(Value::Element)
        }
        _ => {
            let name = &first.get::<String>()?;
            match call {
                "read" => send(host, id, |desktop| desktop.attribute(caller, id, name)),
                "count" => send(host, id, |desktop| desktop.value_count(caller, id, name))
                    .map(|count| Value::Int(count as i64)),
                "settable" => {
                    send(host, id, |desktop| desktop.is_settable(caller, id, name)).map(Value::Bool)
                }
                "action_description" => send(host, id, |desktop| {
                    desktop.action_description(caller, id, name)
                })
                .map(Value::Text),
                "perform" => send(host, id, |desktop| desktop.perform(caller, id, name)).map(done),
                "write" => {
                    let value = from_js(ctx, second)?;
                    send(host, id, |desktop| {
                        desktop.set_attribute(caller, id, name, value)
                    })
                    .map(done)
                }
                "read_slice" => match second.get::<Vec<f64>>()?[..] {
                    [start, count] if start >= 0.0 && count >= 0.0 => send(host, id, |desktop| {
                        desktop.value_slice(caller, id, name, start as usize, count as usize)
                    })
                    .map(Value::List),
                    _ => Err(AxError::IllegalArgument),
                },
                _ => return Err(Exception::throw_message(ctx, "unknown accessibility call")),
            }
        }
    };
    match outcome {
        Ok(value) => tagged(ctx, 0, [to_js(ctx, value)?]),
        Err(error) => failed(ctx, error),
    }
}

fn send<T>(host: &Host, id: ElementId, call: impl FnOnce(&mut Desktop) -> Answer<T>) -> Outcome<T> {
    host.machine.ax(&host.process, id, call)
}

fn integer(number: impl Into<i64>) -> Value {
    Value::Int(number.into())
}

fn failed<'js>(ctx: &Ctx<'js>, error: AxError) -> Result<Js<'js>> {
    tagged(ctx, error.code(), [(); 0])
}

/// A batched read, in which each attribute that failed has an error placeholder.
fn batch<'js>(
    ctx: &Ctx<'js>,
    slots: Outcome<Vec<Outcome<Value>>>,
    stop_on_error: bool,
) -> Result<Js<'js>> {
    let slots = match slots {
        Ok(slots) => slots,
        Err(error) => return failed(ctx, error),
    };
    let mut values = Vec::with_capacity(slots.len());
    for slot in slots {
        values.push(match slot {
            Ok(value) => to_js(ctx, value)?,
            Err(error) if stop_on_error => return failed(ctx, error),
            Err(error) => tagged(ctx, ERROR, [error.code()])?,
        });
    }
    tagged(ctx, 0, [tagged(ctx, LIST, values)?])
}

fn tagged<'js>(
    ctx: &Ctx<'js>,
    tag: i32,
    fields: impl IntoIterator<Item: IntoJs<'js>>,
) -> Result<Js<'js>> {
    let array = Array::new(ctx.clone())?;
    array.set(0, tag)?;
    for (index, field) in fields.into_iter().enumerate() {
        array.set(index + 1, field)?;
    }
    Ok(array.into_value())
}

fn to_js<'js>(ctx: &Ctx<'js>, value: Value) -> Result<Js<'js>> {
    match value {
        Value::Null => tagged(ctx, ERROR, [AxError::NoValue.code()]),
        Value::Bool(flag) => flag.into_js(ctx),
        Value::Int(number) => (number as f64).into_js(ctx),
        Value::Float(number) => number.into_js(ctx),
        Value::Text(text) => text.into_js(ctx),
        Value::Styled(text) => tagged(ctx, ATTRIBUTED, [text]),
        Value::Url(url) => tagged(ctx, URL, [url]),
        Value::Bytes(bytes) => tagged(ctx, DATA, [BASE64_STANDARD.encode(bytes)]),
        Value::Point(Point { x, y }) => tagged(ctx, POINT, [x, y]),
        Value::Size(Size { w, h }) => tagged(ctx, SIZE, [w, h]),
        Value::Rect(Rect { x, y, w, h }) => tagged(ctx, RECT, [x, y, w, h]),
        Value::Range { location, length } => tagged(ctx, RANGE, [location as f64, length as f64]),
        Value::Element(id) => tagged(ctx, ELEMENT, [f64::from(id.0)]),
        Value::List(items) => {
            let items: Result<Vec<_>> = items.into_iter().map(|item| to_js(ctx, item)).collect();
            tagged(ctx, LIST, items?)
        }
    }
}

fn from_js<'js>(ctx: &Ctx<'js>, value: Js<'js>) -> Result<Value> {
    if let Some(flag) = value.as_bool() {
        return Ok(Value::Bool(flag));
    }
    if let Some(number) = value.as_number() {
        return Ok(if number.fract() == 0.0 {
            Value::Int(number as i64)
        } else {
            Value::Float(number)
        });
    }
    if value.is_string() {
        return value.get().map(Value::Text);
    }
    let array = Array::from_js(ctx, value)?;
    let field = |index| array.get::<f64>(index);
    Ok(match array.get(0)? {
        POINT => Value::Point(Point {
            x: field(1)?,
            y: field(2)?,
        }),
        SIZE => Value::Size(Size {
            w: field(1)?,
            h: field(2)?,
        }),
        RECT => Value::Rect(Rect::new(field(1)?, field(2)?, field(3)?, field(4)?)),
        RANGE => Value::Range {
            location: field(1)? as usize,
            length: field(2)? as usize,
        },
        ELEMENT => Value::Element(ElementId(field(1)? as u32)),
        URL => Value::Url(array.get(1)?),
        _ => Value::List(
            array
                .iter()
                .skip(1)
                .map(|item| from_js(ctx, item?))
                .collect::<Result<_>>()?,
        ),
    })
}
