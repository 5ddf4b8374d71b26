//! The one rule for what hides a node, which the walk and the core must share: a walk that clips more
//! than the core does leaves out what the core expects to show. `lua/viewport.lua` and
//! `jxa/viewport.js` repeat it.

use super::Frame;

/// These float above the window, so nothing around them clips them.
pub const FLOATING_ROLES: [&str; 3] = ["AXMenu", "AXPopover", "AXSheet"];

pub fn floats(role: &str) -> bool {
    FLOATING_ROLES.contains(&role)
}

/// The part of the screen in which a node's children can be seen. It always has an area.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Clip {
    pub frame: Frame,
    /// The position of the node that set it.
    pub owner: usize,
}

impl Clip {
    /// The clip that a node with this frame would set. An empty frame never clips: apps report one
    /// for containers whose content is in plain view.
    pub fn of(owner: usize, frame: Option<Frame>) -> Option<Self> {
        let frame = frame.filter(|frame| !frame.is_empty())?;
        Some(Self { frame, owner })
    }

    /// The clip for a node's children, from its `own` and the one `around` it.
    pub fn below(
        role: &str,
        is_window: bool,
        own: Option<Self>,
        around: Option<Self>,
    ) -> Option<Self> {
        if is_window || floats(role) {
            return own;
        }
        match (own.filter(|_| role == "AXScrollArea"), around) {
            (Some(own), Some(around)) => Some(Self {
                frame: own.frame.intersect(&around.frame).unwrap_or(own.frame),
                ..own
            }),
            (own, around) => own.or(around),
        }
    }

    /// Whether a node lies outside.
    pub fn hides(&self, role: &str, frame: &Frame) -> bool {
        !floats(role) && !frame.is_empty() && frame.intersect(&self.frame).is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(owner: usize, at: f64, side: f64) -> Option<Clip> {
        let (x, y, width, height) = (at, at, side, side);
        let frame = Frame {
            x,
            y,
            width,
            height,
        };
        Clip::of(owner, Some(frame))
    }

    #[test]
    fn only_a_scroll_area_narrows_the_clip_and_an_empty_frame_never_clips() {
        let window = square(0, 0.0, 100.0);
        for (role, at, side, expected) in [
            ("AXGroup", 50.0, 100.0, window),
            ("AXScrollArea", 50.0, 100.0, square(1, 50.0, 50.0)),
            ("AXScrollArea", 500.0, 100.0, square(1, 500.0, 100.0)),
            ("AXScrollArea", 50.0, 0.0, window),
            ("AXSheet", 50.0, 100.0, square(1, 50.0, 100.0)),
            ("AXSheet", 50.0, 0.0, None),
        ] {
            let below = Clip::below(role, false, square(1, at, side), window);
            assert_eq!(below, expected, "{role} {at} {side}");
        }
    }
}
