//! The simulated Mac that all tools share: its desktop, options, processes and counters.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::Serialize;

use crate::browser::Browser;
use crate::desktop::{Answer, AxError, Desktop, ElementId, Event, Holder, KeyEvent, Modifiers};
use crate::hs::Hammerspoon;
use crate::phone::Phone;
use crate::{Effect, Fault, Invocation, Options, Process, Tool, When, lock};

type Hook = Box<dyn FnMut(&Machine, u64) + Send>;

/// A handle to one simulated Mac. Clones share it.
#[derive(Clone)]
pub struct Machine(Arc<Shared>);

struct Shared {
    desktop: Mutex<Desktop>,
    options: Mutex<Arc<Options>>,
    hook: Mutex<Option<Hook>>,
    spawns: Mutex<Vec<Spawn>>,
    live: Mutex<Vec<(Tool, Arc<Process>)>>,
    /// Each prompt, and how many desktop events came before it.
    prompts: Mutex<Vec<(usize, String)>>,
    functions_used: Mutex<BTreeSet<String>>,
    apple_events: AtomicU64,
    bridge_calls: AtomicU64,
    scripts: AtomicU64,
    shut_down: AtomicBool,
    hammerspoon: Hammerspoon,
    browser: OnceLock<Arc<Browser>>,
    phone: Mutex<Phone>,
}

/// One start of a tool, as `ps` would show it.
#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub tool: Tool,
    pub args: Vec<String>,
}

/// What the tools have cost so far.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Counters {
    /// Starts by tool name; every tool is listed.
    pub spawns: BTreeMap<&'static str, u64>,
    pub ax_calls: u64,
    pub apple_events: u64,
    /// How often `osascript` scripts crossed the bridge to Objective-C.
    pub bridge_calls: u64,
    /// How often a phone's screen was dumped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dumps: Option<u64>,
}

impl Machine {
    pub(crate) fn new(desktop: Desktop, options: Options) -> Self {
        Self(Arc::new(Shared {
            desktop: Mutex::new(desktop),
            options: Mutex::new(Arc::new(options)),
            hook: Mutex::default(),
            spawns: Mutex::default(),
            live: Mutex::default(),
            prompts: Mutex::default(),
            functions_used: Mutex::default(),
            apple_events: AtomicU64::default(),
            bridge_calls: AtomicU64::default(),
            scripts: AtomicU64::default(),
            shut_down: AtomicBool::default(),
            hammerspoon: Hammerspoon::new(),
            browser: OnceLock::new(),
            phone: Mutex::default(),
        }))
    }

    /// Locks the desktop, with its clock brought up to date. Tools use this for all that is no AX call.
    pub fn desktop(&self) -> MutexGuard<'_, Desktop> {
        let mut desktop = lock(&self.0.desktop);
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        desktop.advance(now.unwrap_or_default().as_millis() as u64);
        if let Some(browser) = self.browser() {
            browser.catch_up(&mut desktop);
        }
        desktop
    }

    /// Starts a headless Chromium on a file or a URL, as the front app. A machine has one at most.
    pub fn open_browser(&self, page: &str) -> Result<(), String> {
        let browser = Browser::open(&mut self.desktop(), page, &self.options().browser)?;
        self.0.browser.get_or_init(|| browser);
        Ok(())
    }

    pub fn browser(&self) -> Option<&Browser> {
        self.0.browser.get().map(Arc::as_ref)
    }

    /// Locks the phone. It has no screens until one is attached.
    pub fn phone(&self) -> MutexGuard<'_, Phone> {
        lock(&self.0.phone)
    }

    /// The options as they are now.
    pub fn options(&self) -> Arc<Options> {
        lock(&self.0.options).clone()
    }

    /// Changes options while the simulator runs.
    pub fn set_options(&self, change: impl FnOnce(&mut Options)) {
        change(Arc::make_mut(&mut lock(&self.0.options)));
    }

    /// Adds a fault.
    pub fn inject(&self, tool: Tool, when: When, effect: Effect) {
        self.set_options(|options| options.faults.push(Fault { tool, when, effect }));
    }

    /// Has `hook` called before every AX call, with that call's number in [`Counters::ax_calls`].
    ///
    /// The desktop is not locked meanwhile. The hook may use the machine freely, but not replace itself.
    pub fn before_ax_call(&self, hook: impl FnMut(&Machine, u64) + Send + 'static) {
        *lock(&self.0.hook) = Some(Box::new(hook));
    }

    /// Makes one AX call for `process`: runs the hook, makes the call, and sleeps while it blocks.
    ///
    /// The messaging timeout is that of the `Caller` which `call` passes on. A killed process reaches nothing.
    pub fn ax<T>(
        &self,
        process: &Process,
        element: ElementId,
        call: impl FnOnce(&mut Desktop) -> Answer<T>,
    ) -> Result<T, AxError> {
        process.before_ax_call();
        if let Some(hook) = lock(&self.0.hook).as_mut() {
            let number = lock(&self.0.desktop).ax_calls() + 1;
            hook(self, number);
        }
        let mut desktop = self.desktop();
        if process.is_killed()
            || (element == ElementId::SYSTEM_WIDE && self.options().system_wide_fails)
        {
            return Err(AxError::CannotComplete);
        }
        let answer = call(&mut desktop);
        drop(desktop);
        if answer.blocks_ms > 0 {
            process.sleep(Duration::from_millis(answer.blocks_ms));
        }
        answer.result
    }

    /// Posts a key for a script. A Mac runs one so quickly that only its pauses count as time.
    pub(crate) fn post_key(&self, process: &Process, holder: Holder, event: KeyEvent) {
        let is_stroke = event.down && Modifiers::of_key(event.code).is_none();
        if !is_stroke
            || process.take_time_slept() >= Duration::from_millis(self.options().key_gap_ms)
        {
            self.desktop().post_key(holder, event);
        }
    }

    /// Records that a script uses a function, and says whether that is broken.
    pub(crate) fn use_function(&self, name: String) -> bool {
        let is_broken = self
            .options()
            .broken_functions
            .iter()
            .flatten()
            .any(|broken| *broken == name);
        lock(&self.0.functions_used).insert(name);
        is_broken
    }

    /// The functions that scripts have used since the last call. Needs [`Options::broken_functions`].
    pub fn take_functions_used(&self) -> BTreeSet<String> {
        std::mem::take(&mut lock(&self.0.functions_used))
    }

    pub(crate) fn is_sandboxed(&self) -> bool {
        self.desktop().machine().sandboxed
    }

    /// Journals a dialog or permission prompt. A tool that would wait for it then calls [`Process::hang`].
    pub fn show_prompt(&self, name: &str) {
        let position = self.event_count();
        lock(&self.0.prompts).push((position, name.to_owned()));
    }

    /// The dialogs and permission prompts that tools have caused.
    pub fn prompts(&self) -> Vec<String> {
        lock(&self.0.prompts)
            .iter()
            .map(|(_, name)| name.clone())
            .collect()
    }

    /// The desktop's events, with the prompts among them as kind `prompt`, and then the phone's.
    pub fn events(&self) -> Vec<Event> {
        let mut events = self.desktop().events().to_vec();
        for (position, name) in lock(&self.0.prompts).iter().rev() {
            let prompt = Event {
                kind: "prompt".into(),
                name: Some(name.clone()),
                ..Event::default()
            };
            events.insert(events.len().min(*position), prompt);
        }
        events.extend(self.phone().events.iter().cloned());
        events
    }

    pub fn count_apple_event(&self) {
        self.0.apple_events.fetch_add(1, SeqCst);
    }

    pub(crate) fn count_bridge_calls(&self, calls: u64) {
        self.0.bridge_calls.fetch_add(calls, SeqCst);
    }

    pub(crate) fn count_script(&self) {
        self.0.scripts.fetch_add(1, SeqCst);
    }

    /// How many Lua chunks and requests to `osascript` have begun to run. A chunk can outlive its `hs`.
    pub fn scripts_begun(&self) -> u64 {
        self.0.scripts.load(SeqCst)
    }

    pub fn counters(&self) -> Counters {
        let ax_calls = self.desktop().ax_calls();
        let dumps = Some(self.phone())
            .filter(|phone| !phone.screens.is_empty())
            .map(|phone| phone.dumps);
        let log = lock(&self.0.spawns);
        Counters {
            spawns: Tool::ALL
                .map(|tool| (tool.name(), starts(&log, tool)))
                .into(),
            ax_calls,
            apple_events: self.0.apple_events.load(SeqCst),
            bridge_calls: self.0.bridge_calls.load(SeqCst),
            dumps,
        }
    }

    /// Every start of a tool so far, in order.
    pub fn spawns(&self) -> Vec<Spawn> {
        lock(&self.0.spawns).clone()
    }

    /// How many tool processes exist now. One that was killed is counted until the server has noticed.
    pub fn live_processes(&self) -> usize {
        lock(&self.0.live).len()
    }

    /// Kills every running process of `tool`.
    pub fn kill(&self, tool: Tool) {
        let live = lock(&self.0.live).clone();
        for (_, process) in live.iter().filter(|(running, _)| *running == tool) {
            process.kill();
        }
    }

    pub(crate) fn hammerspoon(&self) -> &Hammerspoon {
        &self.0.hammerspoon
    }

    pub(crate) fn event_count(&self) -> usize {
        self.desktop().events().len()
    }

    /// Logs a start and returns its number among those of its tool.
    pub(crate) fn note_start(&self, invocation: &Invocation) -> u64 {
        let tool = invocation.tool;
        lock(&self.0.live).push((tool, invocation.process.clone()));
        let mut log = lock(&self.0.spawns);
        let args = invocation.args.clone();
        log.push(Spawn { tool, args });
        starts(&log, tool)
    }

    pub(crate) fn note_end(&self, process: &Arc<Process>) {
        lock(&self.0.live).retain(|(_, live)| !Arc::ptr_eq(live, process));
    }

    pub(crate) fn shut_down(&self) {
        self.0.shut_down.store(true, SeqCst);
        self.quit_hammerspoon();
        self.browser().inspect(|browser| browser.quit());
        for tool in Tool::ALL {
            self.kill(tool);
        }
    }

    pub(crate) fn is_shut_down(&self) -> bool {
        self.0.shut_down.load(SeqCst)
    }
}

fn starts(log: &[Spawn], tool: Tool) -> u64 {
    log.iter().filter(|spawn| spawn.tool == tool).count() as u64
}
