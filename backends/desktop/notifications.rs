//! Notification Center, whose structure differs between versions of macOS.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::clock::Task;
use super::file::{AppSpec, parse_part};
use super::script::{Context, Effects};
use super::{Desktop, ElementId, ScriptError};

const BUNDLE_ID: &str = "com.apple.notificationcenterui";
const WIDTH: f64 = 360.0;
const BANNER_MS: u64 = 5000;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Notice {
    app: String,
    title: String,
    subtitle: Option<String>,
    body: String,
    /// An alert stays; a banner goes by itself.
    alert: bool,
    /// It stands for a collapsed stack.
    stacked: bool,
    /// The titles of its own buttons.
    buttons: Vec<String>,
    /// The localized name of the Close action.
    close: Option<String>,
    /// What pressing it does, beyond dismissing it.
    open: Effects,
}

/// The roles from the window down to the notifications' parent, and the role of a notification.
fn structure(version: (u32, u32)) -> (&'static [&'static str], &'static str) {
    match version {
        (..=14, _) => (
            &["AXGroup", "AXScrollArea", "AXOpaqueProviderGroup"],
            "AXGroup",
        ),
        (15, 0) => (
            &[
                "AXGroup",
                "AXGroup",
                "AXScrollArea",
                "AXOpaqueProviderGroup",
            ],
            "AXButton",
        ),
        (15, 1) => (&["AXGroup", "AXGroup", "AXScrollArea"], "AXButton"),
        _ => (&["AXGroup", "AXGroup", "AXScrollArea"], "AXGroup"),
    }
}

/// Removes the notification that reacts, and the window with the last one.
fn dismissal() -> Json {
    let others = json!({"name": "notification"});
    json!([
        {"remove": "self"},
        {"if": {"exists": others, "else": {"remove": "#notification-window"}}},
    ])
}

impl Desktop {
    fn macos_version(&self) -> (u32, u32) {
        let mut parts = self
            .machine
            .macos
            .split('.')
            .map(|part| part.parse().unwrap_or(0));
        (parts.next().unwrap_or(0), parts.next().unwrap_or(0))
    }

    pub(super) fn post_notice(
        &mut self,
        notice: &Notice,
        context: &Context,
    ) -> Result<(), ScriptError> {
        let list = self.notification_list()?;
        let (node, own) = self.notice_node(notice, context);
        self.insert(&parse_part(node)?, list, Some(0), &Context::default())?;
        let Some(id) = self.children(list).next() else {
            return Ok(());
        };
        // The texts go in afterwards, so that braces in them are never taken for placeholders.
        for (name, text) in own {
            let part = self
                .subtree(id)
                .find(|part| self.node(*part).text("AXIdentifier") == Some(name));
            self.put(
                part.unwrap_or(id),
                if part.is_some() {
                    "AXValue"
                } else {
                    "AXDescription"
                },
                text.as_str().into(),
            );
        }
        if !notice.alert {
            let effects = parse_part(json!({"if": {"exists": "self", "then": dismissal()}}))?;
            self.schedule(
                BANNER_MS,
                Task::Run {
                    effects,
                    context: Context::of(id),
                    every_ms: None,
                },
            );
        }
        Ok(())
    }

    /// The node, and the texts of its parts by identifier.
    fn notice_node(
        &mut self,
        notice: &Notice,
        context: &Context,
    ) -> (Json, Vec<(&'static str, String)>) {
        let version = self.macos_version();
        let parts = [
            ("title", Some(&notice.title)),
            ("subtitle", notice.subtitle.as_ref()),
            ("body", Some(&notice.body)),
        ];
        let mut texts: Vec<_> = parts
            .into_iter()
            .filter_map(|(name, text)| Some((name, self.expand(text?, context))))
            .collect();
        let mut children: Vec<_> = texts
            .iter()
            .map(|(name, _)| json!({"role": "AXStaticText", "identifier": name}))
            .collect();
        let close = format!(
            "Name:{}",
            notice
                .close
                .as_deref()
                .unwrap_or(if notice.stacked { "Clear All" } else { "Close" })
        );
        let role = structure(version).1;
        let press_close = json!({"AXPress": {"press": {"up": role, "name": "notification"}}});
        for title in &notice.buttons {
            children.push(json!({
                "role": "AXButton", "identifier": "action_button", "title": title, "on": press_close,
            }));
        }
        let mut on = json!({"AXPress": [notice.open, dismissal()], &close: dismissal()});
        if version.0 == 15 {
            let dismiss_parent =
                json!([{"remove": {"name": "notification", "has": "self"}}, dismissal()[1]]);
            children.push(json!({
                "role": "AXButton", "description": "Close", "name": "close", "hidden": true,
                "at": [0, 0, 20, 20], "on": {"AXPress": dismiss_parent},
            }));
            let button = json!({"name": "close", "in": "self"});
            on["hover"] = json!({"show": button});
            on["leave"] = json!({"if": {"exists": "self", "then": {"hide": button}}});
        }
        let words =
            std::iter::once(notice.app.as_str()).chain(texts.iter().map(|(_, text)| text.as_str()));
        let description = words
            .chain(notice.stacked.then_some("stacked"))
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join(", ");
        texts.push(("description", description));
        let uuid = format!("{:032X}", self.dice().u128(..));
        let style = if notice.alert { "Alert" } else { "Banner" };
        let stack = if notice.stacked { "Stack" } else { "" };
        let node = json!({
            "role": role,
            "subrole": format!("AXNotificationCenter{style}{stack}"),
            "identifier": ([&uuid[..8], &uuid[8..12], &uuid[12..16], &uuid[16..20], &uuid[20..]].join("-")),
            "name": "notification",
            "size": [WIDTH - 40.0, 0],
            "actions": ["AXPress", format!("{close}\nTarget:0x0\nSelector:(null)")],
            "on": on,
            "children": children,
        });
        (node, texts)
    }

    /// The parent of the notifications. The process and its window are made if need be.
    fn notification_list(&mut self) -> Result<ElementId, ScriptError> {
        let running = self
            .apps
            .iter()
            .find(|app| app.running && app.spec.bundle_id.as_deref() == Some(BUNDLE_ID));
        let app = match running {
            Some(app) => app.element,
            None => {
                let spec = AppSpec {
                    name: "NotificationCenter".to_owned(),
                    bundle_id: Some(BUNDLE_ID.to_owned()),
                    background: true,
                    ..AppSpec::default()
                };
                self.add_app(spec, &parse_part(json!({"role": "AXApplication"}))?)?
            }
        };
        let find = |desktop: &Self| {
            desktop
                .subtree(app)
                .find(|id| desktop.node(*id).extra().name.as_deref() == Some("notification-list"))
        };
        if find(self).is_none() {
            let version = self.macos_version();
            let mut inner = json!({"name": "notification-list"});
            for role in structure(version).0.iter().rev() {
                inner["role"] = json!(role);
                if *role == "AXScrollArea" {
                    inner["size"] = json!([0, 640]);
                }
                inner = json!({"children": [inner]});
            }
            if version.0 >= 26 {
                inner["children"][0]["subrole"] = json!("AXHostingView");
            }
            let display = self
                .machine
                .displays
                .first()
                .map(|display| display.frame)
                .unwrap_or_default();
            let window = json!({
                "role": "AXWindow", "subrole": "AXSystemDialog", "title": "Notification Center",
                "name": "notification-window", "quirks": {"layer": 23},
                "frame": [display.right() - WIDTH, display.y + 24.0, WIDTH, 720],
                "children": inner["children"],
            });
            self.insert(&parse_part(window)?, app, Some(0), &Context::default())?;
        }
        find(self).ok_or_else(|| ScriptError("Notification Center has no window".to_owned()))
    }
}
