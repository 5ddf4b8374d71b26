//! A real headless Chromium as an app of the simulated Mac. `docs/dev/simulator-browser.md` says what is modelled, and how surely.

mod attributes;
mod chromium;
mod devtools;
mod events;
mod layout;
mod mirror;
mod native;
mod node;
mod page;
mod roles;
mod tab;
mod tables;
mod tree;

use std::path::Path;
use std::sync::{Arc, Mutex};

use image::RgbaImage;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::desktop::{Desktop, ElementId, Guest, Input, Point, Rect};
use crate::lock;
use chromium::Chromium;
use devtools::{DevTools, Error};
use native::Native;
use page::Page;
use tab::Tab;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Lets a local page reach the network too.
    pub online: bool,
    pub select_menu: SelectMenu,
}

/// Whose child the open menu of a `<select>` is.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SelectMenu {
    #[default]
    Button,
    Window,
}

#[derive(Debug)]
pub struct Browser {
    page: Page,
    tab: Mutex<Tab>,
    process: Mutex<Option<Chromium>>,
}

/// An address as it stands, or the URL of a file.
fn url_of(page: &str) -> String {
    let has_scheme =
        page.contains("://") || page.starts_with("about:") || page.starts_with("data:");
    match std::path::absolute(Path::new(page)) {
        Ok(path) if !has_scheme => {
            let path = path.to_string_lossy().replace('%', "%25");
            format!("file://{}", path.replace('#', "%23").replace('?', "%3F"))
        }
        _ => page.to_owned(),
    }
}

impl Browser {
    /// Starts Chromium on a file or a URL, and makes it the desktop's front app.
    pub fn open(desktop: &mut Desktop, page: &str, options: &Options) -> Result<Arc<Self>, String> {
        let url = url_of(page);
        let native = Native::open(desktop)
            .map_err(|error| format!("cannot add the browser to the desktop: {error}"))?;
        let (view, frame) = (native.view, native.view_frame(desktop).unwrap_or_default());
        let scale = desktop
            .machine()
            .display_of(frame)
            .map_or(1.0, |display| display.scale);
        let flags = chromium::offline_flags(&url).filter(|_| !options.online);
        let (process, input, output) = Chromium::start(&flags.unwrap_or_default())?;
        let tools = DevTools::attach(input, output).map_err(|error| {
            let said = process.last_words().unwrap_or("nothing".to_owned());
            format!("Chromium did not start ({error}). It said: {said}. Check that `chromium --headless --dump-dom about:blank` works")
        })?;
        let not_loaded = |error| {
            format!(
                "{page} did not load: {error}. Check the path or the address, and that its server runs"
            )
        };
        let browser = Arc::new(Self {
            page: Page::load(tools, &url, frame, scale).map_err(not_loaded)?,
            tab: Mutex::new(Tab::new(native, options.clone())),
            process: Mutex::new(Some(process)),
        });
        desktop.host(view, browser.clone());
        desktop.clear_events();
        Ok(browser)
    }

    /// Brings the desktop's copy of the page up to date. A browser that has crashed leaves the desktop.
    pub(crate) fn catch_up(&self, desktop: &mut Desktop) {
        let mut tab = lock(&self.tab);
        // While a page navigates or hangs, its last tree stands, as it does in Chrome.
        let _ = tab.catch_up(&self.page, desktop);
        if let Some(pid) = self.failure().and(desktop.pid_of(tab.native.window)) {
            drop(tab);
            desktop.kill(pid);
        }
    }

    /// Evaluates JavaScript in the page, and awaits a promise. The next read of the tree shows what it did.
    pub fn evaluate(&self, expression: &str) -> Result<Json, String> {
        let value = self.page.evaluate(expression);
        lock(&self.tab).expire();
        value.map_err(|error: Error| error.to_string())
    }

    /// Why the page is gone, if it is.
    pub fn failure(&self) -> Option<String> {
        self.page.tools.status().ended.clone()
    }

    pub(crate) fn quit(&self) {
        lock(&self.process).take();
    }
}

impl Guest for Browser {
    fn receive(&self, desktop: &mut Desktop, input: Input) {
        // The other triggers are also met while the tab itself changes the desktop.
        if matches!(&input, Input::Trigger(_, name, _) if !matches!(name.as_str(), "AXPress" | "AXConfirm" | "open"))
        {
            return;
        }
        // Chrome accepts an action and passes it on, so a client never hears that it came to nothing.
        let _ = lock(&self.tab).receive(&self.page, desktop, input);
    }

    fn element_at(&self, view: Rect, at: Point) -> Option<ElementId> {
        let node = self.page.node_at(tab::within(view, at));
        lock(&self.tab).mirror.hit(node, at)
    }

    fn picture(&self) -> Option<RgbaImage> {
        self.page.picture()
    }
}
