//! An element of a phone's screen, in the words of macOS.

use crate::backends::contract::Frame;
use crate::backends::engine::Value;

pub const GROUP: &str = "AXGroup";
pub const TEXT: &str = "AXStaticText";
pub const FIELD: &str = "AXTextField";
pub const BUTTON: &str = "AXButton";
pub const CHECKBOX: &str = "AXCheckBox";
pub const ROW: &str = "AXRow";
pub const SCROLL_AREA: &str = "AXScrollArea";
pub const SECURE: &str = "AXSecureTextField";
pub const SWITCH: &str = "AXSwitch";
pub const DIALOG: &str = "AXDialog";

/// Texts that it lacks are empty.
#[derive(Default, Clone)]
pub struct View {
    pub role: &'static str,
    pub subrole: &'static str,
    pub title: String,
    pub description: String,
    pub identifier: String,
    pub placeholder: String,
    /// Never a password.
    pub value: Option<Value>,
    /// Of a field's text in UTF-16 units, secure or not.
    pub length: usize,
    pub frame: Frame,
    pub disabled: bool,
    pub focused: bool,
    pub selected: bool,
    /// A tap on it does something.
    pub presses: bool,
    /// It takes taps only to keep them from what is behind it.
    pub is_backdrop: bool,
    /// The tool says that it has more content, and not on which side.
    pub scrolls: bool,
    /// It is a part of the soft keyboard.
    pub is_key: bool,
    /// `AXDefaultButton` or `AXCancelButton`, if the system declares it to be that of its dialog.
    pub answers: &'static str,
    pub children: Vec<View>,
}

pub fn text_value(text: &str) -> Option<Value> {
    (!text.is_empty()).then(|| Value::Text(text.into()))
}

impl View {
    pub fn text(&self) -> &str {
        self.value
            .as_ref()
            .and_then(|value| value.text(usize::MAX))
            .map_or("", |(text, _)| text)
    }

    pub fn is_named(&self) -> bool {
        !self.title.is_empty() || !self.description.is_empty()
    }

    /// Everything below it, in order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = Vec::from_iter(self.children.iter().rev());
        std::iter::from_fn(move || {
            pending
                .pop()
                .inspect(|next| pending.extend(next.children.iter().rev()))
        })
    }

    /// Gives a field what it holds. An empty one reports its placeholder instead.
    pub fn hold(&mut self, text: &str) {
        if text != self.placeholder {
            self.length = text.encode_utf16().count();
            self.value = text_value(text).filter(|_| self.subrole != SECURE);
        }
    }

    fn is_wrapper(&self) -> bool {
        [GROUP, "AXImage"].contains(&self.role)
            && self.subrole.is_empty()
            && !self.is_named()
            && !self.presses
            && !self.is_backdrop
    }

    /// Phones nest a dozen layouts around each text. Only those stay that group several things, outside
    /// a row or a control. The children must be tidy already.
    pub fn tidy(mut self) -> Vec<Self> {
        let is_whole = ![GROUP, SCROLL_AREA, "AXList", "AXWindow"].contains(&self.role);
        while (is_whole || self.children.len() == 1) && self.children.iter().any(Self::is_wrapper) {
            let unwrap = |child: Self| {
                if child.is_wrapper() {
                    child.children
                } else {
                    vec![child]
                }
            };
            self.children = self.children.into_iter().flat_map(unwrap).collect();
        }
        let is_blank_text = self.role == TEXT && self.value.is_none();
        match (self.is_wrapper() && self.children.len() <= 1) || is_blank_text {
            true => self.children,
            false => vec![self],
        }
    }
}
