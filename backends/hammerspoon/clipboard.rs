//! A saved clipboard travels to and from the Lua in hexadecimal, since `hs.base64` never frees its input.

use crate::backends::contract::{ClipboardItem, Failure, FailureKind, Op, Output, Request};
use base64::prelude::{BASE64_STANDARD, Engine};

pub fn to_hex(request: &Request) -> Result<Request, Failure> {
    let mut request = request.clone();
    for op in &mut request.ops {
        if let Op::ClipboardRestore { items, .. } = op {
            recode(items, |data| {
                BASE64_STANDARD.decode(data).ok().map(hex::encode)
            })?;
        }
    }
    Ok(request)
}

pub fn from_hex(mut results: Vec<Output>) -> Result<Vec<Output>, Failure> {
    for result in &mut results {
        if let Output::Clipboard(items) = result {
            let recoded = recode(items, |data| {
                Some(BASE64_STANDARD.encode(hex::decode(data).ok()?))
            });
            recoded.map_err(Failure::dispatched)?;
        }
    }
    Ok(results)
}

fn recode(items: &mut [ClipboardItem], convert: fn(&str) -> Option<String>) -> Result<(), Failure> {
    for data in items.iter_mut().flat_map(ClipboardItem::values_mut) {
        *data = convert(data).ok_or_else(|| {
            Failure::new(FailureKind::Failed, "the saved clipboard is not Base64")
        })?;
    }
    Ok(())
}
