//! The outcomes of unconfirmed facts about osascript and its bridge. Where it can, a default is the harsher one.

use serde::{Deserialize, Serialize};

use crate::desktop::Caller;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Counts, lengths and other 64-bit integers arrive as strings.
    pub integers_as_strings: bool,
    /// Writing `$.kCFBooleanTrue` to an attribute has an effect.
    pub cf_boolean_constants_work: bool,
    pub cf_release_crashes: bool,
    /// A batched read whose names were wrapped one by one answers only with errors.
    pub prewrapped_names_blank: bool,
    /// How many different hashes elements have.
    pub element_hash_values: std::num::NonZeroU32,
    pub default_messaging_timeout_ms: u64,
    /// A turn of the run loop brings `NSWorkspace` up to date.
    pub run_loop_refreshes_workspace: bool,
    /// `activateWithOptions` answers true and does nothing.
    pub activation_requests_ignored: bool,
    /// Without the rebind, `CGEventKeyboardSetUnicodeString` types rubbish in place of the key's own letter.
    pub unbound_unicode_types_garbage: bool,
    /// The variadic `CGEventCreateScrollWheelEvent` delivers its first wheel.
    pub variadic_scroll_works: bool,
    /// `CGEventSourceButtonState` for the hardware's state also counts buttons that were posted.
    pub hid_state_has_posted_buttons: bool,
    /// `TISCreateInputSourceList` answers with an empty list, not NULL, when nothing matches.
    pub empty_source_list: bool,
    /// What System Events throws without Accessibility: -25211 or -1719.
    pub assistive_access_error: i32,
    /// Whether System Events runs before the first Apple Event starts it.
    pub system_events_running: bool,
    /// How long an Apple Event waits on the consent prompt before it fails with -1712.
    pub apple_event_timeout_ms: u64,
    /// The texts of Apple Event errors are not English.
    pub localized_errors: bool,
    /// How often `Error: ` precedes the text of an uncaught error.
    pub error_prefixes: u8,
    /// A framework writes a warning to stderr on every run.
    pub stderr_noise: bool,
    pub illegal_option_status: u8,
    /// `AEDeterminePermissionToAutomateTarget` never returns.
    pub automation_probe_hangs: bool,
    /// `CGPreflightScreenCaptureAccess` is false although captures work.
    pub screen_preflight_false: bool,
    /// `CGWindowListCopyWindowInfo` gives NULL.
    pub window_list_null: bool,
    /// `castRefToObject` throws for NULL in place of giving nil.
    pub null_cast_throws: bool,
    /// A script's dialog comes forward only if the script itself asks.
    pub dialog_ignores_activation: bool,
    /// What a process's first text recognition takes beyond the others.
    pub vision_first_call_ms: u64,
    /// Text recognition fails in its accurate mode, or in both.
    pub vision_accurate_fails: bool,
    pub vision_fails: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            integers_as_strings: true,
            cf_boolean_constants_work: false,
            cf_release_crashes: true,
            prewrapped_names_blank: true,
            element_hash_values: std::num::NonZeroU32::MAX,
            default_messaging_timeout_ms: Caller::DEFAULT_TIMEOUT_MS,
            run_loop_refreshes_workspace: false,
            activation_requests_ignored: false,
            unbound_unicode_types_garbage: false,
            variadic_scroll_works: false,
            hid_state_has_posted_buttons: false,
            empty_source_list: false,
            assistive_access_error: -25211,
            system_events_running: true,
            apple_event_timeout_ms: 120_000,
            localized_errors: false,
            error_prefixes: 1,
            stderr_noise: false,
            illegal_option_status: 2,
            automation_probe_hangs: false,
            screen_preflight_false: false,
            window_list_null: false,
            null_cast_throws: true,
            dialog_ignores_activation: false,
            vision_first_call_ms: 300,
            vision_accurate_fails: false,
            vision_fails: false,
        }
    }
}
