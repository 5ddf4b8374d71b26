//! The tree of commands: the one place that names each, says what it is for and gives an example.

use crate::commands::devices;
use crate::commands::run::{Leaf, Run};
use crate::commands::*;
use clap::Subcommand;

/// Declares groups of commands. Flags are built only for the chosen one, which keeps start-up short.
macro_rules! groups {
    ($($group:ident { $($(#[$about:meta])* $name:ident($inner:ty) = $example:literal,)* })*) => {$(
        #[derive(Subcommand)]
        #[command(defer = true)]
        #[allow(clippy::large_enum_variant, reason = "a process holds one at a time")]
        pub enum $group {$(
            $(#[$about])*
            #[command(after_help = concat!("Example:\n  macos-agent ", $example))]
            $name($inner),
        )*}

        impl Leaf for $group {
            fn leaf(&self) -> &dyn Run {
                match self {
                    $(Self::$name(inner) => inner.leaf(),)*
                }
            }
        }
    )*};
}

#[derive(clap::Args)]
#[command(arg_required_else_help = false)]
pub struct Group<T: Subcommand> {
    #[command(subcommand)]
    command: T,
}

impl<T: Subcommand + Leaf> Leaf for Group<T> {
    fn leaf(&self) -> &dyn Run {
        self.command.leaf()
    }
}

#[derive(clap::Args)]
pub struct Waits {
    #[command(subcommand)]
    base: Option<Wait>,
    #[command(flatten)]
    conditions: wait::Wait,
}

impl Leaf for Waits {
    fn leaf(&self) -> &dyn Run {
        match &self.base {
            Some(_) if self.conditions.is_given() => &wait::Mixed,
            Some(base) => base.leaf(),
            None => &self.conditions,
        }
    }
}

#[derive(clap::Args)]
pub struct Logs {
    #[command(subcommand)]
    export: Option<Log>,
    #[command(flatten)]
    show: super::log::Show,
}

impl Leaf for Logs {
    fn leaf(&self) -> &dyn Run {
        match &self.export {
            Some(_) if self.show.is_given() => &super::log::Misplaced,
            Some(export) => export.leaf(),
            None => &self.show,
        }
    }
}

groups! {
    Command {
        /// Show what an app has on screen, with a ref for each element
        Snapshot(snapshot::Snapshot) = "snapshot -i --app Finder",
        /// Show what changed since the last such call
        Diff(Group<Diff>) = "diff snapshot -i",
        /// Search labels, values and identifiers, off screen too
        Find(find::Find) = "find invoice --app Finder",
        /// Press an element, and show what changed
        Click(pointer::Click) = "click Delete --in \"Ann Lee\"",
        /// Open an element's context menu
        RightClick(pointer::RightClick) = "right-click invoice.pdf --app Finder",
        /// Move the pointer onto an element
        Hover(pointer::Hover) = "hover @e5",
        /// Drag one element onto another
        Drag(pointer::Drag) = "drag budget.csv --to Archive --app Finder",
        /// Replace a field's text, and verify it
        Fill(keyboard::Fill) = "fill Search lofi --submit",
        /// Insert text at the caret, or in place of a part
        Type(edit::Type) = "type Note \"on Friday\" --replace \"on Monday\"",
        /// Select a part of a text
        SelectText(edit::SelectText) = "select-text Note \"on Monday\"",
        /// Set a slider, a stepper, or a number, date or time field
        Set(keyboard::Set) = "set Volume 40",
        /// Press keys in an app
        Press(keyboard::Press) = "press cmd+s --app TextEdit",
        /// Turn a switch on, unless it is on
        Check(check::Check<true>) = "check Zoom --app \"System Settings\"",
        /// Turn a switch off, unless it is off
        Uncheck(check::Check<false>) = "uncheck @e7",
        /// Choose an option of a pop-up button, a list or a tab group
        Select(select::Select) = "select \"Require password\" --option Never",
        /// Scroll a list or a page
        Scroll(scroll::Scroll) = "scroll down --until Battery",
        /// Print the full text of an element or a window
        Read(read::Read) = "read Note --app Notes",
        /// Wait until an element is as stated, or fail with what was seen
        Expect(expect::Expect) = "expect Zoom --on",
        /// List or choose menu items
        Menu(Group<Menu>) = "menu click \"File > Export > PDF\"",
        /// Answer a Save or Open panel, or an alert
        Dialog(Group<Dialog>) = "dialog file --path ~/Documents/notes.txt",
        /// List or dismiss notifications
        Notifications(Group<Notifications>) = "notifications list",
        /// Open a URL, a file or a folder
        Open(open::Open) = "open https://example.com",
        /// Read or write the clipboard's text
        Clipboard(Group<Clipboard>) = "clipboard get",
        /// Change system settings that help automation
        Settings(Group<Settings>) = "settings animations off",
        /// List, launch and quit apps
        Apps(Group<Apps>) = "apps list",
        /// List windows
        Windows(Group<Windows>) = "windows list --app Finder",
        /// List the Mac and the phones that --device can name
        Devices(Group<Devices>) = "devices list",
        /// List displays
        Displays(Group<Displays>) = "displays list",
        /// Activate, move, resize, maximise, minimise or close a window
        Window(Group<Window>) = "window activate --app Finder",
        /// Wait for a time, or until something appears, goes or settles
        Wait(Waits) = "wait --text Done --text Error --timeout 10000",
        /// Find and act on elements by exact selectors
        Ax(Group<Ax>) = "ax list --app Finder --role AXButton",
        /// Send raw clicks and keys to whatever is in front
        Input(Group<Input>) = "input hotkey --mods cmd --key s",
        /// Read or switch the keyboard's input source
        InputSource(Group<InputSource>) = "input-source current",
        /// Take a screenshot of a window or an element
        Observe(Group<Observe>) = "observe screenshot --active-window --path window.png",
        /// Check the tools, permissions and state of this Mac, without raising a prompt
        Preflight(preflight::Preflight) = "preflight --include-probes",
        /// Try every backend on a scratch window, and say what works on this Mac
        Selftest(selftest::Selftest) = "selftest --record selftest.json",
        /// Save what is needed to look into a failure
        Debug(Group<Debug>) = "debug bundle --active-window",
        /// Run a file of commands
        Scenario(Group<Scenario>) = "scenario run --file job.json",
        /// Print or export what was done
        Log(Logs) = "log --since 10m",
        /// Remove this tool's old traces, bundles and scenario ledgers
        Clean(crate::commands::clean::Clean) = "clean --older-than 30",
        /// Write or check a profile of screen points
        Profile(Group<Profile>) = "profile init --path profile.json",
        /// Serve these commands to an MCP client over stdin and stdout
        Mcp(super::mcp::Mcp) = "mcp --read-only",
        /// Print a short guide for agents
        Skill(skill::Skill) = "skill > SKILL.md",
        /// Print a shell's completion script, or the man page
        Completion(super::completion::Completion) = "completion zsh > ~/.zfunc/_macos-agent",
        /// Show the backends, or serve the plugin protocol
        Backends(Group<Backends>) = "backends list",
        /// Reset, inspect or record a fixture desktop
        Fixture(Group<Fixture>) = "fixture journal --fixture demo",
    }
    Diff {
        /// Show what changed since the last such call; the first sets the baseline
        Snapshot(snapshot::View) = "diff snapshot -i",
    }
    Menu {
        /// List the items of a menu, of the open context menu or of the menu bar
        List(menu::List) = "menu list \"File > Export\"",
        /// Choose an item of the menu bar, a status item or the open context menu
        Click(menu::Click) = "menu click \"File > Export > PDF\"",
    }
    Dialog {
        /// Save or open a path through the panel that is showing
        File(file_panel::File) = "dialog file --path ~/Documents/notes.txt --replace",
        /// Press the button that accepts the sheet or alert
        Accept(dialog::Answer<true>) = "dialog accept",
        /// Press the button that cancels it
        Dismiss(dialog::Answer<false>) = "dialog dismiss",
    }
    Notifications {
        /// List the notifications on screen
        List(notifications::List) = "notifications list --app Mail",
        /// Close one
        Dismiss(notifications::Dismiss) = "notifications dismiss Stand-up",
    }
    Clipboard {
        /// Print the clipboard's text
        Get(clipboard::Get) = "clipboard get",
        /// Put text on the clipboard
        Set(clipboard::Set) = "clipboard set --text hello",
    }
    Settings {
        /// Turn window animations off, or restore them, for apps started afterwards
        Animations(settings::Animations) = "settings animations off",
    }
    Apps {
        /// Start an app and wait for its window
        Launch(apps::Launch) = "apps launch TextEdit",
        /// Ask an app to quit, and wait until it has
        Quit(apps::Quit) = "apps quit TextEdit",
        /// List the running apps
        List(apps::List) = "apps list --format json",
    }
    Windows {
        /// List windows with their ids, titles and frames
        List(window::list::List) = "windows list --app Finder --on-screen-only",
    }
    Devices {
        /// List devices, with the backend and the state of each
        List(devices::List) = "devices list",
    }
    Displays {
        /// List the displays with their frames and scales, the main one first
        List(displays::List) = "displays list",
    }
    Window {
        /// Bring an app or one of its windows to the front, starting the app if need be
        Activate(window::activate::Activate) = "window activate --app Terminal --wait-ms 1500",
        /// Move a window
        Move(window::arrange::Move) = "window move --app Finder --x 0 --y 25",
        /// Resize a window
        Resize(window::arrange::Resize) = "window resize --app Finder --width 800 --height 600",
        /// Make a window fill its display
        Maximize(window::arrange::Maximize) = "window maximize --app Finder",
        /// Put a window in the Dock
        Minimize(window::arrange::Minimize) = "window minimize --active-window",
        /// Close a window
        Close(window::arrange::Close) = "window close --window-id 101",
    }
    Wait {
        /// Pause for a fixed time
        Sleep(wait::base::Sleep) = "wait sleep --ms 200",
        /// Wait until an app is in front
        AppActive(wait::base::AppActive) = "wait app-active --app Terminal --timeout-ms 3000",
        /// Wait until a window exists
        WindowPresent(wait::base::WindowPresent) = "wait window-present --app Finder",
        /// Wait until a selector matches
        AxPresent(wait::base::AxMatch<false>) = "wait ax-present --role AXButton --title-contains Save",
        /// Wait until a selector matches exactly one element
        AxUnique(wait::base::AxMatch<true>) = "wait ax-unique --role AXTextField",
    }
    Ax {
        /// List the elements that match some filters
        List(ax::list::List) = "ax list --app Finder --role AXButton",
        /// Press an element, focus a field or select a row
        Click(ax::click::Click) = "ax click --app TextEdit --role AXButton --title-contains Save",
        /// Replace the text of a field
        Type(ax::type_text::Type) = "ax type --role AXTextField --text hello --submit",
        /// Read or write one attribute
        Attr(Group<AxAttr>) = "ax attr get --ref @e5 --name AXValue",
        /// Perform one AX action
        Action(Group<AxAction>) = "ax action perform --ref @e5 --name AXShowMenu",
        /// Give a target a name that later commands can use
        Session(Group<AxSession>) = "ax session start --app Finder --session-id files",
        /// Collect an app's AX notifications; needs Hammerspoon
        Watch(Group<AxWatch>) = "ax watch start --session-id files --watch-id titles",
    }
    AxSession {
        /// Name an app, and perhaps some of its windows, for --session-id
        Start(ax::session::Start) = "ax session start --app Finder --session-id files",
        /// List the sessions
        List(ax::session::List) = "ax session list",
        /// End a session and its watches
        Stop(ax::session::Stop) = "ax session stop --session-id files",
    }
    AxWatch {
        /// Start to buffer the notifications of a session's app
        Start(ax::watch::Start) = "ax watch start --session-id files --watch-id titles --events AXTitleChanged",
        /// Print the buffered events
        Poll(ax::watch::Poll) = "ax watch poll --watch-id titles --no-drain",
        /// End a watch and discard its events
        Stop(ax::watch::Stop) = "ax watch stop --watch-id titles",
    }
    AxAttr {
        /// Read an attribute of an element
        Get(ax::attribute::Get) = "ax attr get --role AXTextField --name AXValue",
        /// Write an attribute of an element
        Set(ax::attribute::Set) = "ax attr set --role AXSlider --name AXValue --value 0.5 --value-type number",
    }
    AxAction {
        /// Perform an action that the element lists
        Perform(ax::attribute::Perform) = "ax action perform --ref @e5 --name AXShowMenu",
    }
    Input {
        /// Click at a point on the screen
        Click(input::Click) = "input click --x 200 --y 160",
        /// Type text
        Type(input::Type) = "input type --text hello --submit",
        /// Press a key with modifiers
        Hotkey(input::Hotkey) = "input hotkey --mods cmd,shift --key g",
    }
    InputSource {
        /// Print the id of the current input source
        Current(input_source::Current) = "input-source current",
        /// Select an input source, and wait until it is current
        Switch(input_source::Switch) = "input-source switch --id abc",
    }
    Observe {
        /// Save a picture of a window, or of the element that a selector names
        Screenshot(screenshot::Screenshot) = "observe screenshot --active-window --path window.png",
    }
    Debug {
        /// Save a window's picture, the window list and the main elements into a folder
        Bundle(bundle::Bundle) = "debug bundle --app Finder --output-dir bundle",
    }
    Scenario {
        /// Check every step of a scenario file, then run them in order until one fails
        Run(super::scenario::RunScenario) = "scenario run --file job.json --fixture demo --transcript",
    }
    Log {
        /// Write the log as a scenario, or as a page
        Export(super::log::Export) = "log export --scenario job.json --since 10m",
    }
    Profile {
        /// Write a profile for a 1440p display, to adjust to yours
        Init(profile::Init) = "profile init --name local-1440p --path profile.json",
        /// Check that a profile has every key, and that its points are in range
        Validate(profile::Validate) = "profile validate --file profile.json",
    }
    Backends {
        /// List the backends and plugins, whether each is usable, and which serves what
        List(backends::List) = "backends list",
        /// Answer one plugin-protocol request on stdin with a built-in backend
        Serve(serve::Serve) = "backends serve --fixture demo < request.json",
    }
    Fixture {
        /// Put the fixture desktop back as its source describes it, and forget its refs
        Reset(fixture::Reset) = "fixture reset --fixture demo",
        /// Save a live app's tree as a desktop file for --fixture
        Record(record::Record) = "fixture record --app Finder --path finder.json --redact",
        /// Print the events that have reached the fixture desktop
        Journal(fixture::Journal) = "fixture journal --fixture demo",
    }
}
