//! Roles: their short names, and what an element of each can do.

use super::NodeRef;
use crate::backends::contract::Field;
use serde_json::Value;

#[rustfmt::skip]
pub const EVERYTHING: [Field; 14] = [
    Field::Subrole, Field::Title, Field::Description, Field::Identifier, Field::Value,
    Field::Placeholder, Field::Help, Field::TitleElement, Field::Enabled, Field::Focused,
    Field::Selected, Field::Expanded, Field::Frame, Field::Actions,
];

/// Short names that a role or subrole has in place of its kebab case.
const SHORT_NAMES: [(&str, &str); 6] = [
    ("AXPopUpButton", "popup"),
    ("AXCheckBox", "checkbox"),
    ("AXSwitch", "switch"),
    ("AXSearchField", "search"),
    ("AXSecureTextField", "secure-text-field"),
    ("AXTabButton", "tab"),
];

#[rustfmt::skip]
const TEXT_INPUTS: [&str; 5] = [
    "AXTextField", "AXTextArea", "AXComboBox", "AXSearchField", "AXSecureTextField",
];
#[rustfmt::skip]
const TOGGLES: [&str; 4] = ["AXCheckBox", "AXSwitch", "AXToggle", "AXRadioButton"];
/// Controls that hold a value and so are often named by the text before them.
#[rustfmt::skip]
const OTHER_INPUTS: [&str; 7] = [
    "AXPopUpButton", "AXSlider", "AXIncrementor", "AXStepper", "AXColorWell", "AXDateField",
    "AXTimeField",
];
#[rustfmt::skip]
const PRESSABLES: [&str; 7] = [
    "AXButton", "AXLink", "AXMenuButton", "AXMenuItem", "AXMenuBarItem", "AXDisclosureTriangle",
    "AXDockItem",
];
/// Nearly every element of some apps lists these.
#[rustfmt::skip]
const IDLE_ACTIONS: [&str; 4] = [
    "AXShowMenu", "AXScrollToVisible", "AXShowDefaultUI", "AXShowAlternateUI",
];

pub const RECOGNISED: &str = "RecognisedText";

fn short_name(name: &str) -> Option<&'static str> {
    let entry = SHORT_NAMES.iter().find(|(long, _)| *long == name);
    entry.map(|(_, short)| *short)
}

/// `AXTextField` as `text-field`. Apps can make roles up, so only letters and digits are kept.
pub fn kebab(name: &str) -> String {
    let mut kebab = String::new();
    let mut after_lower = false;
    let bare = name.strip_prefix("AX").unwrap_or(name);
    for c in bare.chars().filter(|c| c.is_alphanumeric()).take(40) {
        if c.is_uppercase() && after_lower {
            kebab.push('-');
        }
        after_lower = !c.is_uppercase();
        kebab.extend(c.to_lowercase());
    }
    if kebab.is_empty() {
        kebab.push_str("unknown");
    }
    kebab
}

/// What a `--role` flag asks for: the `AX` name, its kebab case, or a name that snapshots print.
#[derive(Debug, Clone)]
pub struct RoleFilter {
    /// The `AX` name, in any case.
    name: String,
    /// Named by a short name, which may stand for a subrole.
    or_subrole: bool,
}

impl RoleFilter {
    pub fn new(asked: &str) -> Self {
        let asked = asked.trim();
        let joined = |name: &str| name.replace(['-', '_', ' '], "").to_ascii_lowercase();
        let short = SHORT_NAMES.iter().find(|(_, s)| joined(s) == joined(asked));
        let name = match short {
            Some((long, _)) => (*long).into(),
            None if joined(asked).starts_with("ax") => asked.into(),
            None => format!("AX{}", joined(asked)),
        };
        let or_subrole = short.is_some_and(|(_, short)| !["popup", "checkbox"].contains(short));
        Self { name, or_subrole }
    }

    /// The role that every match has, for a backend's prefilter.
    pub fn sole_role(&self) -> Option<&str> {
        (!self.or_subrole).then_some(&self.name)
    }

    pub fn accepts(&self, el: NodeRef) -> bool {
        let is = |name: &str| name.eq_ignore_ascii_case(&self.name);
        is(&el.role) || (self.or_subrole && el.subrole.as_deref().is_some_and(is))
    }
}

impl NodeRef<'_> {
    pub fn is(self, role: &str) -> bool {
        self.role == role
    }

    pub fn is_any(self, roles: &[&str]) -> bool {
        roles.contains(&self.role.as_str())
    }

    pub fn has_subrole(self, subrole: &str) -> bool {
        self.subrole.as_deref() == Some(subrole)
    }

    /// The role as snapshots print it.
    pub fn role_name(self) -> String {
        let short = self.subrole.as_deref().and_then(short_name);
        let short = short.or_else(|| short_name(&self.role));
        short.map_or_else(|| kebab(&self.role), String::from)
    }

    /// Read from the window's picture. The app knows no such element.
    pub fn is_recognised(self) -> bool {
        self.tree.has_recognised_text && self.has_subrole(RECOGNISED)
    }

    pub fn is_text(self) -> bool {
        self.is("AXStaticText")
    }

    /// A row, or the small group that stands for one in a native list, as in a column of Finder.
    pub fn is_row(self) -> bool {
        let is_item = || {
            self.parent().is_some_and(|up| up.is("AXList"))
                && self.span().len() <= 8
                && self.own_name().is_none()
                && !self.offers("AXPress")
                && !self.in_web()
        };
        self.is("AXRow")
            || (self.is("AXGroup")
                && is_item()
                && self
                    .descendants()
                    .any(|el| el.says().is_some() && !el.offers("AXPress")))
    }

    /// `fill` can give it a value.
    pub fn is_fillable(self) -> bool {
        self.takes_text()
            || self.is_any(&[
                "AXIncrementor",
                "AXStepper",
                "AXSlider",
                "AXDateField",
                "AXTimeField",
            ])
    }

    /// It lists again what the rows of its table hold, as a browser's columns and headers do.
    pub fn is_repeat(self) -> bool {
        let is_headers = || {
            self.is("AXGroup")
                && self.children > 0
                && self.children().all(|el| el.is("AXCell"))
                && self.in_web()
        };
        let has_rows =
            |table: Self| table.is_list() && table.descendants().any(|el| el.is("AXRow"));
        (self.is("AXColumn") || is_headers()) && self.parent().is_some_and(has_rows)
    }

    pub fn is_list(self) -> bool {
        self.is_any(&["AXList", "AXTable", "AXOutline", "AXGrid", "AXBrowser"])
    }

    pub fn takes_text(self) -> bool {
        self.is_any(&TEXT_INPUTS)
    }

    pub fn is_secure(self) -> bool {
        self.is("AXSecureTextField") || self.has_subrole("AXSecureTextField")
    }

    pub fn is_toggle(self) -> bool {
        self.is_any(&TOGGLES)
    }

    /// `None` unless it is a switch that says whether it is on.
    pub fn switch_state(self) -> Option<Toggle> {
        Toggle::of(self.value.as_ref().filter(|_| self.is_toggle())?)
    }

    pub fn is_input(self) -> bool {
        self.takes_text() || self.is_toggle() || self.is_any(&OTHER_INPUTS)
    }

    pub fn is_control(self) -> bool {
        self.is_input() || self.is_any(&PRESSABLES)
    }

    pub fn is_enabled(self) -> bool {
        self.enabled != Some(false)
    }

    pub fn offers(self, action: &str) -> bool {
        self.actions.iter().any(|offered| offered == action)
    }

    pub fn in_web(self) -> bool {
        self.lineage().any(|el| el.is("AXWebArea"))
    }

    /// A control, a row that can be selected, or anything with an action of its own.
    pub fn is_actionable(self) -> bool {
        let telling = |action: &String| !IDLE_ACTIONS.contains(&action.as_str());
        let is_separator = self.is("AXMenuItem") && !self.is_enabled() && self.title.is_none();
        let selectable = self.is_row() && (self.selected || !self.in_web());
        !is_separator
            && (self.is_control()
                || self.is_recognised()
                || selectable
                || self.actions.iter().any(telling))
    }

    /// Holds a question to the user.
    pub fn is_dialog(self) -> bool {
        let subroles = ["AXDialog", "AXSystemDialog", "AXApplicationDialog"];
        self.is("AXSheet") || self.modal || subroles.iter().any(|subrole| self.has_subrole(subrole))
    }

    /// A menu that is part of a page may be there all the time, and blocks nothing.
    pub fn is_page_menu(self) -> bool {
        self.is("AXMenu")
            && self.in_web()
            && !self.parent().is_some_and(|up| up.is("AXPopUpButton"))
    }

    /// A page's menu counts only while it has the focus, or a button of that page says that it is open.
    pub fn is_open_menu(self) -> bool {
        let is_opened = || {
            let page = self.lineage().find(|up| up.is("AXWebArea")).unwrap_or(self);
            let opens = |el: Self| {
                el.expanded == Some(true) && el.is_any(&["AXPopUpButton", "AXMenuButton"])
            };
            self.offers("AXCancel")
                || self.subtree().any(|el| el.focused)
                || page.descendants().any(opens)
        };
        self.is("AXMenu") && !self.is_closed_menu() && (!self.is_page_menu() || is_opened())
    }

    /// A closed menu stays in the tree, with a frame that has no area.
    pub fn is_closed_menu(self) -> bool {
        self.is("AXMenu") && self.area().is_none()
    }

    /// The tick or dash of a menu item.
    pub fn tick(self) -> Option<Toggle> {
        let mark = self
            .mark
            .as_deref()
            .filter(|mark| !mark.trim().is_empty())?;
        Some(if ["-", "–", "−"].contains(&mark) {
            Toggle::Mixed
        } else {
            Toggle::On
        })
    }
}

/// The state of a switch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Toggle {
    Off,
    On,
    Mixed,
}

impl Toggle {
    /// Apps report it as a number, a boolean or a string.
    pub fn of(value: &Value) -> Option<Self> {
        let word = match value {
            Value::String(word) => word.trim().to_lowercase(),
            other => other.to_string(),
        };
        match word.as_str() {
            "0" | "0.0" | "false" | "off" => Some(Self::Off),
            "1" | "1.0" | "true" | "on" => Some(Self::On),
            "2" | "2.0" | "-1" | "mixed" => Some(Self::Mixed),
            _ => None,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::On => "on",
            Self::Mixed => "mixed",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::testing::window;
    use serde_json::json;

    #[test]
    fn a_role_is_accepted_by_its_ax_name_and_by_what_a_snapshot_prints() {
        let tree = window(&json!({"role": "AXWindow", "in": [
            {"role": "AXCheckBox", "subrole": "AXSwitch"},
            {"role": "AXPopUpButton"},
            {"role": "AXTextField"},
        ]}));
        let accepted = |role: &str| -> Vec<usize> {
            let filter = RoleFilter::new(role);
            let accepted = tree.all().filter(|el| filter.accepts(*el));
            accepted.map(|el| el.at).collect()
        };
        for el in tree.all() {
            assert_eq!(accepted(&el.role_name()), [el.at]);
            assert_eq!(accepted(&el.role.to_lowercase()), [el.at]);
            assert_eq!(accepted(&kebab(&el.role)), [el.at]);
        }
    }
}
