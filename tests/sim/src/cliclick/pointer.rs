//! cliclick's pointer commands, and its coordinates, where a sign means "relative".

use std::time::Duration;

use super::{Cliclick, missing_argument};
use crate::desktop::Button::{Left, Right};
use crate::desktop::MouseAction::{Down, Drag, Move, Up};
use crate::desktop::{Holder, Modifiers, MouseAction, MouseEvent, Point};
use crate::failure::Failure;
use crate::getopt::leading_integer;

const COORDINATES: &str = "two coordinates (separated by a comma) or “.”";
const CLICK_MS: u64 = 15;
const BETWEEN_CLICKS_MS: u64 = 200;
const EASING_STEP: Duration = Duration::from_micros(220);

impl Cliclick<'_> {
    pub(super) fn use_pointer(&mut self, name: &str, data: &str) -> Result<(), Failure> {
        let at = self.locate(name, data)?;
        let verb = match name {
            "m" => "Move to",
            "c" => "Click at",
            "rc" => "Right-click at",
            "dc" => "Double-click at",
            "tc" => "Triple-click at",
            "dd" => "Drag press down at",
            "dm" => "Drag move to",
            _ => "Drag release at",
        };
        let place = if data == "." {
            "current location"
        } else {
            data
        };
        if !self.announce(&format!("{verb} {place}")) {
            return Ok(());
        }
        self.travel(
            if matches!(name, "dm" | "du") {
                Drag(Left)
            } else {
                Move
            },
            at,
        )?;
        match name {
            "c" | "rc" => {
                let button = if name == "c" { Left } else { Right };
                self.post(&[Down(button)], at, 1)?;
                self.pause(CLICK_MS)?;
                self.post(&[Up(button)], at, 1)
            }
            "dc" | "tc" => {
                self.post(&[Down(Left), Up(Left)], at, 1)?;
                self.pause(BETWEEN_CLICKS_MS)?;
                self.post(
                    &[Down(Left), Up(Left)],
                    at,
                    if name == "dc" { 2 } else { 3 },
                )
            }
            "dd" => self.post(&[Down(Left)], at, 1),
            "du" => self.post(&[Up(Left)], at, 1),
            _ => Ok(()),
        }
    }

    pub(super) fn locate(&self, name: &str, data: &str) -> Result<Point, Failure> {
        let now = self.desktop()?.pointer();
        let (x, y) = match data.split(',').collect::<Vec<_>>()[..] {
            [""] => return Err(missing_argument(name, COORDINATES)),
            ["."] => ("+0", "+0"),
            [x, y] if !x.is_empty() && !y.is_empty() => (x, y),
            _ => {
                return Err(Failure::new(format!(
                    "Invalid argument “{data}” to command “{name}”: Expected {COORDINATES}."
                )));
            }
        };
        Ok(Point {
            x: coordinate('X', x, now.x)?,
            y: coordinate('Y', y, now.y)?,
        })
    }

    /// Of an eased movement, only the time that it takes and its end are imitated.
    fn travel(&self, action: MouseAction, to: Point) -> Result<(), Failure> {
        if self.easing > 0 {
            let from = self.desktop()?.pointer();
            let steps = (to.x - from.x).hypot(to.y - from.y) * self.easing as f64 / 100.0 + 1.0;
            self.invocation.sleep(EASING_STEP * steps as u32);
        }
        self.post(&[action], to, 1)
    }

    fn post(&self, actions: &[MouseAction], at: Point, click_count: u32) -> Result<(), Failure> {
        let flags = (!self.options.modifiers_reach_clicks).then_some(Modifiers::NONE);
        for &action in actions {
            self.desktop()?.post_mouse(
                Holder::Host,
                MouseEvent {
                    action,
                    at,
                    click_count,
                    flags,
                },
            );
        }
        Ok(())
    }
}

fn coordinate(axis: char, text: &str, current: f64) -> Result<f64, Failure> {
    let signed = text.strip_prefix('=').unwrap_or(text);
    let digits = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Failure::new(format!(
            "Invalid {axis} axis coordinate “{text}” given"
        )));
    }
    let origin = if text.starts_with(['+', '-']) {
        current.trunc()
    } else {
        0.0
    };
    Ok(origin + leading_integer(signed) as f64)
}
