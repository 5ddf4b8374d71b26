//! JSON, Base64, digests and bare userdata.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use mlua::{BString, IntoLua, Lua, Table, Value};
use regex::Regex;
use serde::Serialize;
use serde_json::Value as Json;
use sha2::Digest;

use super::Natives;
use crate::hs::interpreter;

pub fn add(natives: &Natives) -> mlua::Result<()> {
    natives.table.raw_set(
        "newUserdata",
        interpreter::userdata_constructor(natives.lua)?,
    )?;
    natives.add("digest", |_, _, (algorithm, bytes): (String, BString)| {
        Ok(BString::from(match algorithm.as_str() {
            "MD5" => md5::Md5::digest(bytes).to_vec(),
            "SHA1" => sha1::Sha1::digest(bytes).to_vec(),
            "SHA256" => sha2::Sha256::digest(bytes).to_vec(),
            _ => sha2::Sha512::digest(bytes).to_vec(),
        }))
    })?;
    natives.add("matchesRegex", |_, _, (text, pattern): (String, String)| {
        Ok(Regex::new(&format!("^(?:{pattern})$")).is_ok_and(|regex| regex.is_match(&text)))
    })?;
    natives.add("decodeJson", |_, lua, text: BString| {
        Ok(match serde_json::from_slice(&text) {
            Ok(json) => (convert(lua, &json, &mut HashMap::new())?, None),
            Err(error) => (Value::Nil, Some(error.to_string())),
        })
    })?;
    natives.add("encodeBase64", |_, _, bytes: BString| {
        Ok(BASE64_STANDARD.encode(bytes))
    })?;
    natives.add("decodeBase64", |_, _, text: BString| {
        Ok(BASE64_STANDARD.decode(text).ok().map(BString::from))
    })
}

/// Hands a Rust value to Lua as plain tables.
pub fn to_lua(lua: &Lua, value: impl Serialize) -> mlua::Result<Value> {
    let json = serde_json::to_value(value).map_err(mlua::Error::external)?;
    convert(lua, &json, &mut HashMap::new())
}

/// As LuaSkin does it: nulls vanish, from arrays too, and equal containers become one table.
fn convert<'a>(
    lua: &Lua,
    json: &'a Json,
    seen: &mut HashMap<&'a Json, Table>,
) -> mlua::Result<Value> {
    if let Some(table) = seen.get(json) {
        return table.into_lua(lua);
    }
    let table = match json {
        Json::Null => return Ok(Value::Nil),
        Json::Bool(flag) => return flag.into_lua(lua),
        Json::String(text) => return text.as_str().into_lua(lua),
        Json::Number(number) if number.is_i64() => return number.as_i64().into_lua(lua),
        Json::Number(number) => return number.as_f64().into_lua(lua),
        Json::Array(items) => {
            let table = lua.create_table()?;
            for item in items.iter().filter(|item| !item.is_null()) {
                table.raw_push(convert(lua, item, seen)?)?;
            }
            table
        }
        Json::Object(fields) => {
            let table = lua.create_table()?;
            for (key, item) in fields {
                table.raw_set(key.as_str(), convert(lua, item, seen)?)?;
            }
            table
        }
    };
    seen.insert(json, table.clone());
    table.into_lua(lua)
}
