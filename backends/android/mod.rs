//! The `adb` backend: an Android phone or emulator, with nothing installed on it.

pub mod adb;
mod animations;
pub mod dump;

use std::io::Cursor;
use std::path::PathBuf;

use image::ImageFormat;

use super::contract::{App, Failure, FailureKind, Frame};
use super::phone::screen::{self, Screen, WINDOW};
use super::phone::view::View;
use super::phone::{Driver, Focus, Point, unread};
use super::tools::Tool;
use adb::Adb;

/// Some apps drop characters from a longer burst.
const LONGEST_BURST: usize = 8;
/// An old device takes no command of 5,000 characters.
const MOST_KEYS: usize = 500;
const LAUNCHER: &str = "android.intent.category.LAUNCHER";
const DUMP: &str = "uiautomator dump /dev/tty";
/// For a device that gives `exec-out` no terminal. An older file must not pass for a new dump.
const DUMP_BY_FILE: &str = r#"f=${TMPDIR:-/data/local/tmp}/macos-agent-$$.xml; rm -f "$f"; uiautomator dump "$f"; cat "$f"; rm -f "$f""#;

/// In the order of [`Android::KEYS`].
#[rustfmt::skip]
const KEY_CODES: [&str; 15] = [
    "4", "3", "66", "61", "62", "67", "112", "111", "123", "19", "20", "21", "22", "92", "93",
];

pub struct Android {
    adb: Adb,
    /// Where the user's animation scales are kept.
    saved_scales: PathBuf,
}

impl Android {
    pub fn new(serial: Option<String>, saved_scales: PathBuf) -> Self {
        Self {
            adb: Adb::new(serial),
            saved_scales,
        }
    }

    fn keys(&self, tool: Tool, keys: &[&str]) -> Result<(), Failure> {
        let code = |key: &&str| {
            Self::KEYS
                .iter()
                .position(|known| known == key)
                .map(|at| KEY_CODES[at])
        };
        let codes = Vec::from_iter(keys.iter().filter_map(code));
        codes
            .chunks(MOST_KEYS)
            .try_for_each(|codes| self.act(tool, &[&["input", "keyevent"], codes].concat()))
    }

    /// The device's commands report most failures in their output alone.
    fn act(&self, tool: Tool, words: &[&str]) -> Result<(), Failure> {
        complaint(&self.adb.run(tool, words)?).map_or(Ok(()), |line| {
            let cause = if tool.request.carries_text() {
                "it was refused"
            } else {
                line
            };
            let cause = String::from_iter(cause.chars().take(200));
            Err(Failure::new(
                FailureKind::Failed,
                format!("`{}` failed on the device: {cause}", words[0]),
            )
            .dispatched())
        })
    }

    fn png(&self, tool: Tool) -> Result<image::DynamicImage, Failure> {
        // With several displays, a warning comes first.
        let printed = self.adb.bytes(tool, "screencap -p")?;
        let start = printed
            .windows(4)
            .position(|bytes| bytes == b"\x89PNG")
            .unwrap_or_default();
        image::load_from_memory_with_format(&printed[start..], ImageFormat::Png)
            .map_err(|_| Failure::new(FailureKind::Failed, "`screencap` gave no readable PNG"))
    }
}

fn complaint(printed: &str) -> Option<&str> {
    printed.lines().map(str::trim).find(|line| {
        line.starts_with("Error") || line.starts_with("Exception") || line.starts_with("java.lang.")
    })
}

/// A line for each call of `input text`. That reads `%s` as a space, so a call ends between the two.
fn bursts(text: &str) -> String {
    let (mut lines, mut length) = (String::new(), 0);
    for c in text.chars() {
        if length == LONGEST_BURST || (c == 's' && lines.ends_with('%')) {
            lines.push('\n');
            length = 0;
        }
        lines.push(c);
        length += 1;
    }
    lines + "\n"
}

impl Driver for Android {
    const NAME: &str = "adb";
    const PROGRAM: &str = "adb";
    const INSTALL: &str = "Install it with `brew install --cask android-platform-tools`.";
    #[rustfmt::skip]
    const KEYS: &[&str] = &[
        "back", "home", "return", "tab", "space", "delete", "forwarddelete", "escape", "end", "up", "down",
        "left", "right", "pageup", "pagedown",
    ];

    fn hello(&self, tool: Tool) -> Result<Option<String>, Failure> {
        if self
            .adb
            .run(tool, &["getprop", "sys.boot_completed"])?
            .trim()
            != "1"
        {
            return Err(
                Failure::new(FailureKind::Unavailable, "the device is still starting")
                    .hint("Wait for its home screen."),
            );
        }
        Ok(Some(
            self.adb
                .run(tool, &["getprop", "ro.build.version.release"])?
                .trim()
                .into(),
        ))
    }

    fn dump(&self, tool: Tool) -> Result<Screen, Failure> {
        let run = |script| {
            self.adb
                .bytes(tool, script)
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        let mut printed = run(DUMP)?;
        if !printed.contains("<hierarchy") && !printed.contains("idle state") {
            // Between two windows there is no root, which a second try mends as well.
            printed = run(DUMP_BY_FILE)?;
        }
        dump::screen(&printed).map_err(|cause| match () {
            () if printed.contains("<hierarchy") => unread(format!("Android's dump is of no use: {cause}")),
            () if printed.contains("idle state") => {
                unread("the screen never came to rest, so Android gave no tree").hint(
                    "Run `macos-agent settings animations off`. If it still moves, use `macos-agent screenshot` and \
                     `macos-agent input click --x X --y Y`.",
                )
            }
            () if printed.contains("Killed") => unread("`uiautomator` was killed")
                .hint("Stop any other tool that reads this device, such as Appium: Android serves one at a time."),
            () => unread("Android found no window to read"),
        })
    }

    fn front(&self, tool: Tool) -> Result<App, Failure> {
        let printed = self.adb.run(tool, &["dumpsys", "window"])?;
        let package = |key: &&str| {
            let line = printed
                .lines()
                .rfind(|line| line.trim_start().starts_with(key))?;
            Some(line.split(' ').find_map(|word| word.split_once('/'))?.0)
        };
        match ["mCurrentFocus=", "mFocusedApp="].iter().find_map(package) {
            Some(package) => Ok(screen::app("", package, None)),
            None => Ok(self.dump(tool)?.app),
        }
    }

    fn bounds(&self, tool: Tool) -> Result<Frame, Failure> {
        let image = self.png(tool)?;
        Ok(Frame {
            width: image.width().into(),
            height: image.height().into(),
            ..Frame::default()
        })
    }

    /// A window leaves out the system's bars, or is a dialog.
    fn picture(&self, tool: Tool, window: Option<Frame>) -> Result<Vec<u8>, Failure> {
        let (mut image, mut png) = (self.png(tool)?, Cursor::new(Vec::new()));
        if let Some(Frame {
            x,
            y,
            width,
            height,
        }) = window
        {
            image = image.crop_imm(x as u32, y as u32, width as u32, height as u32);
        }
        let written = image.write_to(&mut png, ImageFormat::Png);
        written
            .map(|()| png.into_inner())
            .map_err(|error| Failure::new(FailureKind::Failed, error.to_string()))
    }

    /// A dump never shows it. Where its place cannot be had, it is taken to be as tall as any.
    fn keyboard_top(&self, tool: Tool, screen: &Screen) -> Option<f64> {
        let is_up = match self.adb.run(tool, &["dumpsys", "input_method"]) {
            Ok(printed) => printed.contains("mInputShown=true"),
            Err(_) => screen.all().any(|(_, view)| view.focused),
        };
        let printed = is_up.then(|| {
            self.adb
                .run(tool, &["dumpsys", "window"])
                .unwrap_or_default()
        })?;
        let is_ime = |line: &&str| {
            (line.contains("type=ime ") || line.contains("ITYPE_IME "))
                && line.contains("visible=true")
        };
        let mut frames = printed
            .lines()
            .filter(is_ime)
            .filter_map(|line| dump::frame(line.split_once(" frame=")?.1));
        let frame = frames.find(|frame| !frame.is_empty());
        Some(frame.map_or(screen.view(WINDOW).frame.bottom() * 0.45, |frame| frame.y))
    }

    /// Back would leave the screen if the keyboard had gone meanwhile.
    fn hide_keyboard(&self, tool: Tool) -> Result<(), Failure> {
        self.keys(tool, &["escape"])
    }

    /// The input method names the view that it serves, with its id if it has one.
    fn focus(&self, tool: Tool, screen: &Screen, field: &View) -> Focus {
        let namesakes = screen
            .all()
            .filter(|(_, view)| view.identifier == field.identifier)
            .count();
        let is_served = |printed: String| {
            let line = printed
                .lines()
                .find(|line| line.trim_start().starts_with("mServedView="));
            line.is_some_and(|line| {
                line.split([' ', '}'])
                    .any(|word| word.ends_with(&format!(":id/{}", field.identifier)))
            })
        };
        match namesakes == 1
            && self
                .adb
                .run(tool, &["dumpsys", "input_method"])
                .is_ok_and(is_served)
        {
            true => Focus::Held,
            false => Focus::Unproven,
        }
    }

    fn tap(&self, tool: Tool, (x, y): Point, _: bool) -> Result<(), Failure> {
        self.act(tool, &["input", "tap", &x.to_string(), &y.to_string()])
    }

    fn swipe(&self, tool: Tool, from: Point, to: Point) -> Result<(), Failure> {
        let [x1, y1, x2, y2] = [from.0, from.1, to.0, to.1].map(|at| format!("{at:.0}"));
        self.act(tool, &["input", "swipe", &x1, &y1, &x2, &y2, "1000"])
    }

    fn press(&self, tool: Tool, key: &str) -> Result<(), Failure> {
        self.keys(tool, &[key])
    }

    fn type_text(&self, tool: Tool, text: &str) -> Result<(), Failure> {
        match complaint(&self.adb.type_lines(tool, bursts(text))?) {
            Some(_) => Err(
                Failure::new(FailureKind::Failed, "`input text` failed on the device").dispatched(),
            ),
            None => Ok(()),
        }
    }

    /// End may reach only the end of a line, so a text of several is deleted in both directions.
    fn clear(&self, tool: Tool, field: &View) -> Result<(), Failure> {
        let forwards = if field.text().contains('\n') || field.length > 30 {
            field.length
        } else {
            0
        };
        self.keys(
            tool,
            &[
                vec!["end"],
                vec!["delete"; field.length],
                vec!["forwarddelete"; forwards],
            ]
            .concat(),
        )
    }

    fn move_to_end(&self, tool: Tool) -> Result<bool, Failure> {
        self.keys(tool, &["end"]).map(|()| true)
    }

    /// Only a package's name is known, so "Settings" means the one package that ends in `.settings`.
    fn installed(&self, tool: Tool, name: &str) -> Result<Option<String>, Failure> {
        let ending = format!(".{}", name.to_lowercase().replace(' ', ""));
        let query = [
            "cmd",
            "package",
            "query-activities",
            "--brief",
            "-a",
            "android.intent.action.MAIN",
            "-c",
            LAUNCHER,
        ];
        let printed = self.adb.run(tool, &query)?;
        let packages = printed
            .lines()
            .filter_map(|line| Some(line.trim().split_once('/')?.0));
        let mut fitting =
            Vec::from_iter(packages.filter(|package| package.to_lowercase().ends_with(&ending)));
        fitting.dedup();
        Ok(fitting
            .pop()
            .filter(|_| fitting.is_empty())
            .map(String::from))
    }

    fn launch(&self, tool: Tool, app: &str) -> Result<(), Failure> {
        let query = [
            "cmd",
            "package",
            "resolve-activity",
            "--brief",
            "-c",
            LAUNCHER,
            app,
        ];
        let printed = self.adb.run(tool, &query).map_err(Failure::undispatched)?;
        let is_its = |line: &&str| {
            line.split_once('/')
                .is_some_and(|(package, _)| package == app)
        };
        let activity = printed.lines().map(str::trim).find(is_its).ok_or_else(|| {
            Failure::new(
                FailureKind::NotFound,
                format!("no app {app:?} that can be launched is installed"),
            )
            .hint("`adb shell pm list packages` lists the packages.")
        })?;
        self.act(tool, &["am", "start", "-W", "-n", activity])
    }

    fn open_url(&self, tool: Tool, url: &str, app: Option<&str>) -> Result<(), Failure> {
        let only = Vec::from_iter(app.into_iter().flat_map(|app| ["-p", app]));
        self.act(
            tool,
            &[
                &[
                    "am",
                    "start",
                    "-W",
                    "-a",
                    "android.intent.action.VIEW",
                    "-d",
                    url,
                ],
                &only[..],
            ]
            .concat(),
        )
    }

    fn quit(&self, tool: Tool, app: &str) -> Result<(), Failure> {
        self.act(tool, &["am", "force-stop", app])
    }

    fn are_animations_off(&self, tool: Tool) -> Result<bool, Failure> {
        animations::are_off(&self.adb, tool)
    }

    fn set_animations(&self, tool: Tool, on: bool) -> Result<(), Failure> {
        animations::set(&self.adb, tool, &self.saved_scales, on)
    }
}
