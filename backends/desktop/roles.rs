//! What an element's role implies.

use super::tree::Node;

const SECURE: &str = "AXSecureTextField";

impl Node {
    pub(super) fn is_any(&self, roles: &[&str]) -> bool {
        roles.contains(&self.role.as_str())
    }

    pub fn usual_actions(&self) -> &'static [&'static str] {
        match self.role.as_str() {
            "AXButton"
            | "AXCheckBox"
            | "AXRadioButton"
            | "AXSwitch"
            | "AXDisclosureTriangle"
            | "AXLink"
            | "AXColorWell" => &["AXPress"],
            "AXPopUpButton" | "AXMenuButton" | "AXDockItem" => &["AXShowMenu", "AXPress"],
            "AXMenuItem" | "AXMenuBarItem" => &["AXCancel", "AXPress", "AXPick"],
            "AXMenu" | "AXMenuBar" => &["AXCancel"],
            "AXTextField" | "AXComboBox" | "AXSearchField" | SECURE => &["AXShowMenu", "AXConfirm"],
            "AXTextArea" => &["AXShowMenu"],
            "AXSlider" | "AXIncrementor" => &["AXIncrement", "AXDecrement"],
            "AXWindow" => &["AXRaise"],
            _ => &[],
        }
    }

    pub fn action_names(&self) -> Vec<String> {
        let usual = || {
            self.usual_actions()
                .iter()
                .map(|name| (*name).to_owned())
                .collect()
        };
        self.actions.clone().unwrap_or_else(usual)
    }

    pub fn offers(&self, action: &str) -> bool {
        match &self.actions {
            Some(actions) => actions.iter().any(|offered| offered == action),
            None => self.usual_actions().contains(&action),
        }
    }

    pub fn is_field(&self) -> bool {
        self.is_any(&[
            "AXTextField",
            "AXTextArea",
            "AXComboBox",
            "AXSearchField",
            SECURE,
        ])
    }

    pub fn is_secure(&self) -> bool {
        self.is(SECURE) || self.text("AXSubrole") == Some(SECURE)
    }

    pub fn is_switch(&self) -> bool {
        self.is_any(&[
            "AXCheckBox",
            "AXSwitch",
            "AXDisclosureTriangle",
            "AXRadioButton",
        ])
    }

    /// A click on it is a press, whatever actions it lists.
    pub fn is_pressable(&self) -> bool {
        self.offers("AXPress") || self.usual_actions().contains(&"AXPress")
    }

    pub fn is_table(&self) -> bool {
        self.is_any(&["AXTable", "AXOutline"])
    }

    pub fn is_collection(&self) -> bool {
        self.is_table() || self.is("AXList")
    }

    pub fn is_focusable(&self) -> bool {
        let declared = self.attributes.get("AXFocused").is_some() && !self.is_window_like();
        self.is_field() || self.is_collection() || declared
    }

    pub fn is_selectable(&self) -> bool {
        self.is("AXRow")
            || (self.attributes.get("AXSelected").is_some()
                && !self.is_pressable()
                && !self.is("AXCell"))
    }

    pub fn is_window_like(&self) -> bool {
        self.is_any(&["AXWindow", "AXSheet"])
    }

    /// It is drawn above its surroundings and escapes their clipping.
    pub fn is_overlay(&self) -> bool {
        self.is_any(&["AXMenu", "AXPopover", "AXSheet"])
    }

    pub fn has_number(&self) -> bool {
        self.is_any(&["AXSlider", "AXIncrementor", "AXScrollBar"])
    }

    /// It holds its children edge to edge.
    pub fn is_tight(&self) -> bool {
        self.is_collection()
            || self.is_any(&[
                "AXScrollArea",
                "AXRow",
                "AXCell",
                "AXMenuBar",
                "AXSplitGroup",
                "AXLink",
                "AXButton",
            ])
    }

    pub fn holds_a_line(&self) -> bool {
        self.is_any(&[
            "AXRow",
            "AXCell",
            "AXToolbar",
            "AXMenuBar",
            "AXTabGroup",
            "AXRadioGroup",
        ])
    }
}
