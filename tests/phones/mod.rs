//! Phones: synthetic ones by each backend, and screens that others recorded.

mod entrances;
mod failures;
mod jobs;
mod recordings;
mod screens;
mod typing;

use std::ops::Deref;

use macos_agent_sim::phone::Phone;

use crate::harness::{Json, Mac, Route, Run, json};

/// Makes one test for each backend. Those of `adb` need its real client, and run under `scripts/check android`.
macro_rules! on_phones {
    (@test $name:ident adb) => {
        #[test]
        #[ignore = "needs the adb client"]
        fn adb() { super::$name("adb"); }
    };
    (@test $name:ident $backend:ident) => {
        #[test]
        fn $backend() { super::$name(stringify!($backend)); }
    };
    (@module $name:ident [$($backend:ident),+]) => {
        mod $name { $($crate::phones::on_phones!(@test $name $backend);)+ }
    };
    ($backends:tt $(fn $name:ident($backend:ident) $body:block)*) => {$(
        fn $name($backend: &'static str) $body
        $crate::phones::on_phones!(@module $name $backends);
    )*};
}
use on_phones;

/// A synthetic phone with a shop, its settings and a permission prompt.
fn shop() -> Json {
    let text = |label: &str| json!({"kind": "text", "label": label});
    let button = |label: &str, id: &str, opens: &str| json!({"kind": "button", "label": label, "id": id, "opens": opens});
    let row = |n: u32| json!({"kind": "row", "children": [text(&format!("Option {n}")), {"kind": "switch", "id": format!("switch{n}")}]});
    let screen =
        |children: Json| json!({"app": "com.example.shop", "label": "Shop", "children": children});
    json!({"shown": "1-sign-in", "screens": {
        "1-sign-in": screen(json!([
            text("Welcome"),
            {"kind": "field", "id": "email", "hint": "Email", "label": ""},
            {"kind": "secure", "id": "password", "hint": "Password", "opens": "account"},
            {"kind": "field", "id": "code", "hint": "Code", "ignores_taps": true},
            button("Sign in", "go", "account"),
            {"height": 350},
            button("Help", "help", "account"),
        ])),
        "account": screen(json!([text("Signed in"), button("Camera", "camera", "prompt"), button("Options", "options", "options")])),
        "allowed": screen(json!([text("Say cheese")])),
        "bare": screen(json!([text("Loading")])),
        "options": screen(json!([text("Options"), {"kind": "list", "id": "list", "children": Vec::from_iter((1..=45).map(row))}])),
        "prompt": {"kind": "alert", "app": "com.example.system", "children": [
            text("Let Shop use the camera?"),
            button("Allow", "permission_allow_button", "allowed"),
            button("Don’t Allow", "permission_deny_button", "account"),
        ]},
        "home": {"app": "com.example.launcher", "label": "Launcher", "children": [text("Friday"), {"height": 600}, button("Shop", "shop", "account")]},
    }})
}

/// A Mac with a phone plugged in. Its commands go to the phone.
struct Rig {
    mac: Mac,
    flags: String,
}

impl Deref for Rig {
    type Target = Mac;
    fn deref(&self) -> &Mac {
        &self.mac
    }
}

impl Rig {
    fn new(backend: &str, shown: &str) -> Self {
        let mut phone = shop();
        (phone["platform"], phone["shown"]) = (platform(backend).into(), shown.into());
        Self::with(backend, serde_json::from_value(phone).unwrap())
    }

    fn with(backend: &str, phone: Phone) -> Self {
        let mac = Mac::new(Route::Auto, "basic");
        mac.sim.attach(phone).unwrap();
        if backend == "adb" {
            let client = which::which("adb").expect("the adb client is installed");
            std::os::unix::fs::symlink(client, mac.sim.bin_dir().join("adb")).unwrap();
        }
        Self {
            mac,
            flags: format!("--device {} --backend {backend}", platform(backend)),
        }
    }

    fn run(&self, line: &str) -> Run {
        self.mac.run(&format!("{} {line}", self.flags))
    }

    #[track_caller]
    fn text(&self, line: &str) -> String {
        self.run(line).text().into()
    }

    #[track_caller]
    fn result(&self, line: &str) -> Json {
        self.mac.result(&format!("{} {line}", self.flags))
    }

    #[track_caller]
    fn error(&self, line: &str) -> Json {
        self.mac.error(&format!("{} {line}", self.flags))
    }

    /// How many dumps a command takes that must succeed.
    #[track_caller]
    fn dumps(&self, line: &str) -> u64 {
        let before = self.sim.phone().dumps;
        self.text(line);
        self.sim.phone().dumps - before
    }

    /// What has reached the phone or the Mac, such as `click Sign in`.
    fn reached(&self) -> Vec<String> {
        let describe = |event: macos_agent_sim::desktop::Event| {
            format!(
                "{} {}",
                event.kind,
                event.name.or(event.label).unwrap_or_default()
            )
            .trim()
            .to_owned()
        };
        self.sim.events().into_iter().map(describe).collect()
    }

    fn holds(&self, id: &str) -> String {
        self.sim.phone().state_of(id).unwrap().0
    }

    fn shown(&self) -> String {
        self.sim.phone().shown.clone()
    }

    fn spoil_dumps(&self, dumps: Json) {
        self.sim.phone().bad_dumps = serde_json::from_value(dumps).unwrap();
    }
}

fn platform(backend: &str) -> &'static str {
    if backend == "adb" { "android" } else { "ios" }
}

/// The ref on the line of a snapshot that holds these words.
fn ref_of(snapshot: &str, words: &str) -> String {
    let line = snapshot
        .lines()
        .find(|line| line.contains(words))
        .unwrap_or_else(|| panic!("{snapshot}"));
    line.split_whitespace().next().unwrap().into()
}
