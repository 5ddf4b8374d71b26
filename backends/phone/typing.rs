//! Keys and text on a phone: what can be typed, and that it goes to the field that was meant.

use super::call::{Call, Target};
use super::touch::{MIDDLE, SLIDING};
use super::view::{FIELD, SECURE};
use super::{Driver, Focus, cannot};
use crate::backends::contract::{Failure, FailureKind, KeyPress, is_key};

/// The message names a place and never a character, since the text may be a secret.
pub fn vet_text<D: Driver>(text: &str) -> Result<(), Failure> {
    let refused = text
        .chars()
        .enumerate()
        .find(|(_, c)| is_key(*c) || !(D::TYPES_UNICODE || c.is_ascii()));
    let Some((at, refused)) = refused else {
        return Ok(());
    };
    let (cause, hint) = match is_key(refused) {
        true => (
            "is a line break or another key",
            "Type each line by itself, with `macos-agent press return` between.",
        ),
        false => (
            "is not ASCII",
            "Leave it out. Of the backends for phones, only `xctest` types other characters.",
        ),
    };
    let message = format!(
        "`{}` cannot type this text, so none of it was sent: character {} {cause}",
        D::NAME,
        at + 1
    );
    Err(Failure::new(FailureKind::NotOffered, message).hint(hint))
}

pub fn vet_key<D: Driver>(KeyPress { key, modifiers, .. }: &KeyPress) -> Result<(), Failure> {
    match key.as_str() {
        _ if !modifiers.is_empty() => Err(cannot("a phone has no modifier keys")),
        key if D::KEYS.contains(&key) => Ok(()),
        "back" => Err(cannot("an iPhone has no back button")
            .hint("Click the button at the top left of the app.")),
        key if key.chars().count() == 1 => vet_text::<D>(key),
        key => Err(cannot(format!("`{}` cannot press {key}", D::NAME))
            .hint(format!("It has {}.", D::KEYS.join(", ")))),
    }
}

impl<D: Driver> Call<'_, D> {
    pub fn press(&mut self, key: &str) -> Result<(), Failure> {
        let (driver, tool) = (self.driver, self.tool);
        self.send(|| match D::KEYS.contains(&key) {
            true => driver.press(tool, key),
            false => driver.type_text(tool, key),
        })
    }

    fn focus_of(
        &self,
        Target {
            screen, element, ..
        }: &Target,
    ) -> Focus {
        match screen.view(*element) {
            field if field.focused => Focus::Held,
            field => self.driver.focus(self.tool, screen, field),
        }
    }

    /// Taps the located field unless it has the focus, and fails unless it then has. Gives the field.
    pub fn focus(&mut self) -> Result<Target, Failure> {
        let target = self.target()?;
        let view = target.screen.view(target.element);
        if view.role != FIELD {
            return Err(Failure::new(
                FailureKind::NotOffered,
                "the element is no text field",
            ));
        }
        let was_tapped = self
            .memory
            .field
            .as_ref()
            .is_some_and(|field| field.guard.path == target.guard.path);
        let has_focus = match self.focus_of(&target) {
            Focus::Unknowable => was_tapped,
            focus => focus == Focus::Held,
        };
        if !has_focus {
            self.tap(target.clone(), MIDDLE)?;
            self.tool.cancel.sleep(SLIDING);
        }
        self.memory.field = Some(target.clone());
        if has_focus {
            return Ok(target);
        }
        match self.focus_of(&target) {
            Focus::Held => {}
            Focus::Unknowable => {
                self.memory.caveat =
                    Some("this backend cannot tell whether the tap gave the field the focus")
            }
            Focus::Unproven => {
                let now = self.again().map(|(now, _)| now);
                if !now.is_ok_and(|now| self.focus_of(&now) == Focus::Held) {
                    let message =
                        "the field was tapped and not seen to take the focus, so nothing was typed";
                    return Err(Failure::new(FailureKind::NotFocused, message));
                }
            }
        }
        Ok(target)
    }

    /// Types in place of the located field's text, or after it.
    pub fn enter(&mut self, text: &str, replaces: bool) -> Result<(), Failure> {
        let (driver, tool, target) = (self.driver, self.tool, self.focus()?);
        let field = target.screen.view(target.element);
        let mut text = text.to_owned();
        if field.length > 0 && replaces {
            self.send(|| driver.clear(tool, field))?;
        } else if field.length > 0 && !self.send(|| driver.move_to_end(tool))? {
            // The tap has put the caret anywhere, so the old text is typed again, if it is known not to be the placeholder.
            let is_known = field.subrole != SECURE && !field.placeholder.is_empty();
            if is_known && !field.focused && vet_text::<D>(field.text()).is_ok() {
                self.send(|| driver.clear(tool, field))?;
                text.insert_str(0, field.text());
            }
        }
        match text.is_empty() {
            true => Ok(()),
            false => self.send(|| driver.type_text(tool, &text)),
        }
    }
}
