//! The words by which flags choose among the core's values.

use crate::act::press::Stage;
use crate::act::typing::Via;
use crate::output::{ErrorFormat, Format};
use crate::tree::selector::Strategy;
use crate::tree::surface::Surface;
use crate::view::picture::Encoding;
use clap::ValueEnum;
use clap::builder::PossibleValue;

macro_rules! choices {
    ($($choice:ty { $($variant:ident = $word:literal $(.$method:ident($text:literal))*,)* })*) => {$(
        impl ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($word)$(.$method($text))*,)*
                })
            }
        }
    )*};
}

choices! {
    Format { Text = "text", Json = "json", Tsv = "tsv", }
    ErrorFormat { Text = "text", Json = "json", }
    Encoding { Png = "png", Jpg = "jpg".alias("jpeg"), Webp = "webp", }
    Strategy {
        Contains = "contains", Exact = "exact", Prefix = "prefix", Suffix = "suffix",
        Regex = "regex",
    }
    Surface {
        Window = "window", Sheet = "sheet", Menu = "menu", Menubar = "menubar",
        Popover = "popover", Notifications = "notifications", Dock = "dock",
    }
    Stage {
        AxPress = "ax-press"
            .help("AXPress; for a text field, the focus; for a row without it, selection"),
        AxConfirm = "ax-confirm".help("AXConfirm"),
        FrameCenter = "frame-center"
            .help("A real click, if a hit test finds the element at its middle"),
        Coordinate = "coordinate"
            .help("The same, also where the app's hit test finds only an ancestor or nothing"),
    }
    Via {
        Value = "value".help("Write AXValue, which leaves the focus with the app in front"),
        Keys = "keys".help("Type it; long texts, line breaks and input methods make this a paste"),
        Paste = "paste".help("Paste it, and restore the clipboard"),
    }
}
