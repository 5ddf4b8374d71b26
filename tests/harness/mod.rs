//! What every integration test shares: a private Mac on one route, and the product run against it.
//!
//! A test builds a desktop, runs a few commands, and asks the desktop itself what happened.
// Each test binary uses its own part of this.
#![allow(dead_code, unused_imports, unused_macros)]

mod binaries;
mod checks;
mod desktops;
mod files;
mod mac;
mod run;
mod truth;
pub mod wire;

pub use binaries::{PRODUCT, simulator};
pub use checks::{assert_has, assert_holds, assert_says, column, wait_until, with_enough_time};
pub use desktops::{Build, Source, app, desktop, element, labelled, recording, recordings, window};
pub use files::{files_below, read_json};
pub use mac::{Mac, PATIENCE_MS, Route};
pub use macos_agent_sim::{Effect, Tool, When};
pub use run::Run;
pub use serde_json::{Value as Json, json};

/// Makes one test per route of each `fn name(route: Route)`, named `name::fixture` and so on.
///
/// ```ignore
/// on_routes! { [fixture, hammerspoon, jxa, plugin, auto]
///     fn presses(route) { let mac = Mac::new(route, "basic"); }
/// }
/// ```
///
/// Without the list, the routes are the first four. Attributes such as `#[ignore]` go on each test.
macro_rules! on_routes {
    (@test $name:ident [$(#[$attribute:meta])*] $route:ident) => {
        #[test]
        $(#[$attribute])*
        fn $route() {
            super::$name($crate::harness::Route::named(stringify!($route)));
        }
    };
    (@module $name:ident $attributes:tt [$($route:ident),+]) => {
        mod $name {
            $($crate::harness::on_routes!(@test $name $attributes $route);)+
        }
    };
    (@each $routes:tt $($(#[$attribute:meta])* fn $name:ident($route:ident) $body:block)*) => {$(
        fn $name($route: $crate::harness::Route) $body
        $crate::harness::on_routes!(@module $name [$(#[$attribute])*] $routes);
    )*};
    ([$($route:ident),+] $($tests:tt)*) => {
        $crate::harness::on_routes!(@each [$($route),+] $($tests)*);
    };
    ($($tests:tt)*) => {
        $crate::harness::on_routes!(@each [fixture, hammerspoon, jxa, plugin] $($tests)*);
    };
}
pub(crate) use on_routes;
