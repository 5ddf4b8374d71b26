//! Posted events, where the user's config can play what the desktop does not model.

use super::requests::*;
use crate::harness::wire::{click, key, point};
use crate::harness::*;

fn mac_with_config(config: &str) -> Mac {
    let mac = mac_with_button();
    mac.sim
        .set_options(|options| options.hs.config = config.into());
    mac
}

#[test]
fn under_an_input_method_a_chord_follows_the_layout_beneath() {
    let mac =
        mac_with_config("require('hs.keycodes').currentMethod = function() return 'Kana' end");
    mac.use_source("com.apple.keylayout.French");
    mac.answer(json!([key("a", &["cmd"]), key("z", &["ctrl"])]));
    assert_eq!(mac.journal(), ["key cmd+a", "key ctrl+z"]);
}

#[test]
fn the_events_of_a_click_are_apart() {
    let mac = mac_with_config("require('hs.timer').usleep = function(us) print('slept', us) end");
    mac.answer(click(point(50, 50)));
    assert_eq!(mac.sim.hammerspoon_console(), ["slept\t15000"; 2]);
    assert_eq!(mac.journal(), ["click left 1 Save"]);
}
