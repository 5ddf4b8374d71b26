//! WebDriverAgent: JSON over HTTP, one request at a time.

use base64::prelude::*;
use serde_json::{Value as Json, json};
use tiny_http::{Method, Response, Server};

use super::view::{self, Dialect, Kind, SCREEN, View};
use super::{KEYBOARD_TOP, Phone, Platform};
use crate::Machine;
use crate::desktop::Rect;

/// The HTTP status and the name of an error.
type Refusal = (u16, &'static str);
const INVALID: Refusal = (400, "invalid argument");

pub fn serve(server: &Server, machine: &Machine) {
    for mut request in server.incoming_requests() {
        let body = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let phone = &mut *machine.phone();
        let events = phone.events.len();
        let answer = answer(phone, request.method(), request.url(), &body);
        if phone.platform != Platform::Ios
            || (phone.events.len() > events && std::mem::take(&mut phone.drops_answer))
        {
            // As a port forwarder answers that has lost its phone.
            let _ = request.respond(Response::empty(502));
            continue;
        }
        let (status, value) = answer.map_or_else(
            |(status, error)| {
                (
                    status,
                    json!({"error": error, "message": "", "traceback": ""}),
                )
            },
            |value| (200, value),
        );
        let envelope = json!({"sessionId": phone.session, "value": value});
        let _ =
            request.respond(Response::from_string(envelope.to_string()).with_status_code(status));
    }
}

fn answer(phone: &mut Phone, method: &Method, url: &str, body: &Json) -> Result<Json, Refusal> {
    let (session, path) = match url
        .strip_prefix("/session/")
        .and_then(|rest| rest.split_once('/'))
    {
        _ if phone.platform != Platform::Ios => return Err(INVALID),
        Some((session, _)) if Some(session) != phone.session.as_deref() => {
            return Err((404, "invalid session id"));
        }
        Some((_, path)) => (true, path),
        None => (false, url.trim_start_matches('/')),
    };
    let number = |key: &str| body[key].as_f64().ok_or(INVALID);
    let text = |key: &str| body[key].as_str().ok_or(INVALID);
    let no_element = (404, "no such element");
    match (method, session, path) {
        (Method::Get, false, "status") => {
            return Ok(
                json!({"ready": true, "os": {"name": "iOS", "version": "18.0"}, "ios": {"simulatorVersion": "18.0"}}),
            );
        }
        (Method::Get, _, "source" | "source?format=xml") => return Ok(source(phone).into()),
        (Method::Get, _, "screenshot") => return Ok(BASE64_STANDARD.encode(phone.png()).into()),
        (Method::Get, _, "wda/activeAppInfo") => {
            return Ok(json!({"pid": phone.pid(), "bundleId": phone.app(), "name": ""}));
        }
        (Method::Get, _, "wda/screen") => {
            let rect = whole(phone.screen());
            return Ok(json!({"screenSize": {"width": rect.w, "height": rect.h}, "scale": 2}));
        }
        (Method::Get, true, "element/active") => {
            return phone
                .field()
                .map(|_| json!({"ELEMENT": "F"}))
                .ok_or(no_element);
        }
        (Method::Get, true, "element/F/rect") => {
            let Rect { x, y, w, h } = phone.field().ok_or(no_element)?.rect;
            return Ok(
                json!({"x": x.round(), "y": y.round(), "width": w.round(), "height": h.round()}),
            );
        }
        (Method::Post, false, "session") => {
            body["capabilities"]
                .as_object()
                .ok_or((500, "session not created"))?;
            phone.sessions_made += 1;
            phone.session = Some(format!("S{}", phone.sessions_made));
        }
        (Method::Post, true, "appium/settings") => {
            body["settings"].as_object().map(|_| ()).ok_or(INVALID)?
        }
        (Method::Post, true, "element/F/clear") => phone.edit(String::clear),
        (Method::Post, true, "wda/tap") => phone.tap((number("x")?, number("y")?), true),
        (Method::Post, true, "wda/dragfromtoforduration") => {
            number("duration")?;
            phone.swipe(
                (number("fromX")?, number("fromY")?),
                (number("toX")?, number("toY")?),
                0.8,
            );
        }
        (Method::Post, true, "wda/keys") => {
            let pieces = body["value"]
                .as_array()
                .ok_or(INVALID)?
                .iter()
                .filter_map(Json::as_str);
            for c in pieces.flat_map(str::chars) {
                match c {
                    '\n' => phone.press("return"),
                    '\t' => phone.press("tab"),
                    '\u{8}' => phone.press("delete"),
                    _ => phone.type_text(&c.to_string()),
                }
            }
        }
        // An iPhone's keyboard has no key that only hides it.
        (Method::Post, true, "wda/keyboard/dismiss") if phone.is_keyboard_up => {
            return Err((400, "invalid element state"));
        }
        (Method::Post, true, "wda/keyboard/dismiss") => {}
        (Method::Post, false, "wda/homescreen") => phone.press("home"),
        (Method::Post, true, "wda/apps/activate" | "wda/apps/launch") => {
            phone
                .launch(text("bundleId")?)
                .then_some(())
                .ok_or((500, "unknown error"))?;
        }
        (Method::Post, true, "wda/apps/terminate") => {
            return Ok(phone.quit(text("bundleId")?).into());
        }
        (Method::Post, true, "url") => phone.open(text("url")?),
        _ => return Err((404, "unknown command")),
    }
    Ok(Json::Null)
}

pub(super) fn whole(screen: &View) -> Rect {
    if screen.recorded.is_some() {
        screen.rect
    } else {
        SCREEN
    }
}

fn tag(kind: &str, label: &str, Rect { x, y, w, h }: Rect, children: &str) -> String {
    let (kind, label) = (
        format!("XCUIElementType{kind}"),
        Some(label).filter(|label| !label.is_empty()),
    );
    let attributes = json!({"type": kind, "name": label, "label": label, "enabled": true, "visible": true, "x": x, "y": y, "width": w, "height": h});
    view::xml(&kind, &view::object(attributes), children)
}

fn source(phone: &mut Phone) -> String {
    let keys = Rect::new(
        0.0,
        KEYBOARD_TOP + 44.0,
        SCREEN.w,
        SCREEN.h - KEYBOARD_TOP - 44.0,
    );
    let root = match phone.dump() {
        Err(_) => tag("Any", "", Rect::new(-1.0, -1.0, 0.0, 0.0), ""),
        Ok(screen) if screen.recorded_by(Dialect::Wda).is_some() => element(&screen, SCREEN, true),
        Ok(screen) => {
            let (rect, label) = (whole(&screen), screen.label.clone());
            let mut windows = tag(
                "Window",
                "",
                rect,
                &element(
                    &View {
                        label: String::new(),
                        ..screen
                    },
                    rect,
                    true,
                ),
            );
            let keyboard = tag(
                "Keyboard",
                "",
                keys,
                &tag(
                    "Key",
                    "q",
                    Rect {
                        w: 40.0,
                        h: 50.0,
                        ..keys
                    },
                    "",
                ),
            );
            windows.extend(
                phone
                    .is_keyboard_up
                    .then(|| tag("Window", "", rect, &keyboard)),
            );
            tag("Application", &label, rect, &windows)
        }
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{root}")
}

/// The children of a cell that is off screen have false frames, on screen.
fn element(view: &View, clip: Rect, is_placed: bool) -> String {
    let is_visible = is_placed && view::shows(clip, view.rect);
    let recorded = view.recorded_by(Dialect::Wda);
    let is_recorded = recorded.is_some();
    let mut attributes = recorded.unwrap_or_else(|| {
        let kind = match view.kind {
            Kind::Group => "Other",
            Kind::Text => "StaticText",
            Kind::Button => "Button",
            Kind::Field => "TextField",
            Kind::Secure => "SecureTextField",
            Kind::Switch => "Switch",
            Kind::Row => "Cell",
            Kind::List => "Table",
            Kind::Alert => "Alert",
        };
        let Rect { x, y, w, h } = if is_placed { view.rect } else { Rect { x: 0.0, y: 91.0, ..view.rect } };
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        view::object(json!({
            "type": format!("XCUIElementType{kind}"), "name": given(&view.id).or(given(&view.label)), "label": given(&view.label),
            "placeholderValue": given(&view.hint), "enabled": true, "visible": is_visible,
            "x": x.round(), "y": y.round(), "width": w.round(), "height": h.round(),
        }))
    });
    if view.is_changed || !is_recorded {
        attributes.insert(
            "value".into(),
            match view.kind {
                Kind::Field | Kind::Secure => view.shown_text().into(),
                Kind::Switch => u8::from(view.on).into(),
                Kind::Text => view.label.clone().into(),
                _ => Json::Null,
            },
        );
    }
    let clip = if view.kind == Kind::List {
        view.rect
    } else {
        clip
    };
    let is_placed = is_placed && (is_visible || view.kind != Kind::Row);
    let children = String::from_iter(
        view.children
            .iter()
            .map(|child| element(child, clip, is_placed)),
    );
    view::xml(
        attributes
            .get("type")
            .and_then(Json::as_str)
            .unwrap_or("XCUIElementTypeAny"),
        &attributes,
        &children,
    )
}
