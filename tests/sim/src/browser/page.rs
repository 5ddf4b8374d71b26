//! The tab: loading it, reading it, and running `js/page.js` in it.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::RgbaImage;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::devtools::{DevTools, Error};
use super::layout::{STYLES, Snapshot};
use super::node::AxNode;
use crate::desktop::{Point, Rect};

const SCRIPT: &str = include_str!("js/page.js");
const WORLD: &str = "simulator";

/// Chromium's id for a DOM node.
pub type DomId = i64;

#[derive(Debug)]
pub struct Page {
    pub tools: DevTools,
    /// The main frame's id.
    pub frame: String,
}

/// A DOM node, with the frame whose script can reach it.
#[derive(Debug, Clone)]
pub struct Target {
    pub frame: String,
    pub node: DomId,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    focus_moves: u64,
    pub selection: Option<Selection>,
    /// `None` on a page that may not read it.
    pub clipboard: Option<String>,
}

/// In the focused field, in UTF-16 units.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Selection {
    pub start: usize,
    pub length: usize,
    pub text: String,
}

pub fn typed<T: DeserializeOwned>(reply: Json) -> Result<T, Error> {
    serde_json::from_value(reply).map_err(|error| Error::Refused(error.to_string()))
}

impl Page {
    /// Shows `url` in a view of this size, and waits until it has loaded.
    pub fn load(tools: DevTools, url: &str, view: Rect, scale: f64) -> Result<Self, Error> {
        let metrics = json!({"width": view.w as u32, "height": view.h as u32, "deviceScaleFactor": scale, "mobile": false});
        let script = json!({"source": SCRIPT, "worldName": WORLD});
        for (method, parameters) in [
            ("Page.enable", json!({})),
            ("Inspector.enable", json!({})),
            ("Accessibility.enable", json!({})),
            ("Emulation.setDeviceMetricsOverride", metrics),
            (
                "Emulation.setFocusEmulationEnabled",
                json!({"enabled": true}),
            ),
            (
                "Page.setInterceptFileChooserDialog",
                json!({"enabled": true}),
            ),
            ("Page.addScriptToEvaluateOnNewDocument", script),
        ] {
            tools.call(method, parameters)?;
        }
        let frame = tools.call("Page.getFrameTree", json!({}))?["frameTree"]["frame"]["id"].take();
        let blank = tools.status().document;
        match tools.call("Page.navigate", json!({"url": url})) {
            Ok(reply) if reply["errorText"].is_string() => {
                return Err(Error::Refused(typed(reply["errorText"].clone())?));
            }
            Ok(_) | Err(Error::Busy) => {}
            Err(error) => return Err(error),
        }
        let status = tools.wait(|status| status.document > blank && status.loaded);
        let (has_loaded, asks) = (
            status.document > blank && status.loaded,
            status.dialog.is_some(),
        );
        let cause = status
            .ended
            .clone()
            .unwrap_or("it was still loading after 30 s".to_owned());
        drop(status);
        if !has_loaded && !asks {
            return Err(Error::Refused(cause));
        }
        let page = Self {
            tools,
            frame: typed(frame)?,
        };
        let answer = page.evaluate("performance.getEntriesByType('navigation')[0]?.responseStatus");
        match answer.ok().and_then(|status| status.as_u64()) {
            Some(status @ 400..) => Err(Error::Refused(format!("its server answered {status}"))),
            _ => Ok(page),
        }
    }

    /// Evaluates an expression among the page's own scripts.
    pub fn evaluate(&self, expression: &str) -> Result<Json, Error> {
        self.tools
            .script("Runtime.evaluate", json!({"expression": expression}))
    }

    fn world(&self, frame: &str) -> Result<Json, Error> {
        let request = json!({"frameId": frame, "worldName": WORLD});
        Ok(self.tools.call("Page.createIsolatedWorld", request)?["executionContextId"].take())
    }

    /// Calls a method of `js/page.js`, on a node or else in the main frame.
    pub fn run(
        &self,
        target: Option<&Target>,
        method: &str,
        arguments: &[Json],
    ) -> Result<Json, Error> {
        let world = self.world(target.map_or(&self.frame, |target| &target.frame))?;
        let arguments: Vec<_> = arguments
            .iter()
            .map(|value| json!({"value": value}))
            .collect();
        let function =
            format!("function (...all) {{ {SCRIPT} return sim.{method}.apply(this, all); }}");
        let mut call = json!({"functionDeclaration": function, "arguments": arguments, "userGesture": target.is_some()});
        match target {
            None => call["executionContextId"] = world,
            Some(target) => {
                let request = json!({"backendNodeId": target.node, "executionContextId": world});
                call["objectId"] =
                    self.tools.call("DOM.resolveNode", request)?["object"]["objectId"].take();
            }
        }
        self.tools.script("Runtime.callFunctionOn", call)
    }

    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        typed(self.tools.call(
            "DOMSnapshot.captureSnapshot",
            json!({"computedStyles": STYLES}),
        )?)
    }

    /// A frame's accessibility nodes by id, and the id of their root.
    pub fn nodes(&self, frame: &str) -> Result<(HashMap<String, AxNode>, String), Error> {
        let mut reply = self
            .tools
            .call("Accessibility.getFullAXTree", json!({"frameId": frame}))?;
        let nodes: Vec<AxNode> = typed(reply["nodes"].take())?;
        let root = nodes
            .first()
            .map(|node| node.node_id.clone())
            .unwrap_or_default();
        Ok((
            nodes
                .into_iter()
                .map(|node| (node.node_id.clone(), node))
                .collect(),
            root,
        ))
    }

    /// A node's `border` or `content` box in the view.
    pub fn box_of(&self, node: DomId, which: &str) -> Option<Rect> {
        let mut reply = self
            .tools
            .call("DOM.getBoxModel", json!({"backendNodeId": node}))
            .ok()?;
        let [left, top, _, _, right, bottom, _, _]: [f64; 8] =
            typed(reply["model"][which].take()).ok()?;
        Some(Rect::new(left, top, right - left, bottom - top))
    }

    /// The node that a click at this point of the view would reach.
    pub fn node_at(&self, at: Point) -> Option<DomId> {
        let metrics = self.tools.call("Page.getLayoutMetrics", json!({})).ok()?;
        let scrolled = |axis: &str| {
            metrics["cssLayoutViewport"][axis]
                .as_f64()
                .unwrap_or_default()
        };
        let (x, y) = (at.x + scrolled("pageX"), at.y + scrolled("pageY"));
        let request = json!({"x": x as i64, "y": y as i64});
        self.tools.call("DOM.getNodeForLocation", request).ok()?["backendNodeId"].as_i64()
    }

    pub fn picture(&self) -> Option<RgbaImage> {
        let reply = self
            .tools
            .call("Page.captureScreenshot", json!({"optimizeForSpeed": true}))
            .ok()?;
        let png = BASE64_STANDARD.decode(reply["data"].as_str()?).ok()?;
        Some(image::load_from_memory(&png).ok()?.into_rgba8())
    }
}
