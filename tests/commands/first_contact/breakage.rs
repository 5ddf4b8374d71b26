//! Breaks each bridge function and each `hs.*` function that the scripts use, one at a time.
//!
//! A function is tried with one of the commands that use it. `EVERY_COMMAND=1` tries it with all of them.

use super::*;
use std::collections::BTreeMap;

/// Functions with no second way in their script. Every command must get by without any other.
const ESSENTIAL: &str = "
    AXUIElementCreateApplication AXUIElementGetTypeID AXUIElementIsAttributeSettable AXUIElementPerformAction
    AXUIElementSetAttributeValue AXValueCreate AXValueGetTypeID CFGetTypeID CGEventCreateKeyboardEvent
    CGEventCreateMouseEvent CGEventKeyboardSetUnicodeString CGEventPost CGEventSetFlags CGEventSetIntegerValueField
    CGPointMake CGWindowListCopyWindowInfo LMGetKbdType NSMakePoint ObjC.bindFunction ObjC.castRefToObject
    ObjC.deepUnwrap ObjC.import TISCopyCurrentKeyboardInputSource TISCopyCurrentKeyboardLayoutInputSource
    TISCreateInputSourceList TISGetInputSourceProperty TISSelectInputSource UCKeyTranslate alloc
    base64EncodedStringWithOptions bytes clearContents count dataForType dataUsingEncoding dataWithLength
    description fileHandleWithStandardInput generalPasteboard getValue hs.accessibilityState
    hs.application.frontmostApplication hs.application.runningApplications hs.application:kill hs.application:name
    hs.application:pid hs.application:setFrontmost hs.axuielement.applicationElement hs.axuielement:actionNames
    hs.axuielement:asHSWindow hs.axuielement:attributeValue hs.axuielement:isAttributeSettable
    hs.axuielement:performAction hs.axuielement:setAttributeValue hs.axuielement:setTimeout
    hs.eventtap.event.newKeyEvent hs.eventtap.event.newMouseEvent hs.eventtap.event:post hs.eventtap.event:setFlags
    hs.eventtap.event:setProperty hs.eventtap.event:setUnicodeString hs.getObjectMetatable hs.keycodes._cachemap
    hs.keycodes.currentSourceID hs.pasteboard.allContentTypes hs.pasteboard.changeCount hs.pasteboard.readDataForUTI
    hs.pasteboard.setContents hs.timer.absoluteTime hs.timer.secondsSinceEpoch hs.timer.usleep hs.window.list
    hs.window:id initWithDataEncoding isKindOfClass length localizedName mutableBytes numberWithBool objectAtIndex
    pasteboardItems processIdentifier availableData fileHandleWithStandardOutput writeData runningApplications sharedWorkspace terminate types
    valueWithPoint
";

struct Job {
    line: &'static str,
    /// Whether the desktop, and the output of a command that succeeded, show what was asked for.
    is_done: fn(&Mac, &str) -> bool,
}

fn has_event(mac: &Mac, wanted: &str) -> bool {
    mac.journal()
        .iter()
        .filter(|line| line.starts_with(wanted))
        .count()
        == 1
}

#[rustfmt::skip]
const JOBS: [Job; 16] = [
    Job { line: "snapshot", is_done: |_, out| out.contains("Wrap") && out.contains("Draft") },
    Job { line: "apps list", is_done: |_, out| out.contains("Editor") && out.contains("Viewer") },
    Job { line: "windows list", is_done: |_, out| out.contains("Draft") && out.contains("Photo") },
    Job { line: "preflight", is_done: |_, out| !out.contains("System Settings") || out.contains("unknown") },
    Job { line: "check Wrap --no-changes", is_done: |mac, _| is_on(mac, "Wrap") },
    Job { line: "fill Name --text Hé --no-changes", is_done: |mac, _| text_of(mac, "Name") == "Hé" },
    Job { line: "input type --text Hé", is_done: |mac, _| text_of(mac, "Name") == "Hé" },
    Job { line: "ax type --role AXTextField --text Hé --paste", is_done: |mac, _| text_of(mac, "Name") == "Hé" },
    Job { line: "press cmd+e --no-changes", is_done: |mac, _| has_event(mac, "key cmd+e") },
    Job { line: "right-click Wrap --no-changes", is_done: |mac, _| has_event(mac, "click right 1 Wrap") },
    Job { line: "drag Wrap --to Name --no-changes", is_done: |mac, _| has_event(mac, "drag") },
    Job { line: "window activate --window-id 21", is_done: |mac, _| mac.front_app() == "Viewer" },
    Job { line: "window move --app Editor --x 7 --y 40", is_done: |mac, _| mac.attribute(labelled("Draft"), "AXPosition")["x"] == 7.0 },
    Job { line: "apps quit Viewer", is_done: |mac, _| has_event(mac, "quit Viewer") },
    Job { line: "input-source switch --id com.apple.keylayout.German", is_done: |mac, _| has_event(mac, "input_source") },
    Job { line: "observe screenshot --app Editor --path a.png", is_done: |mac, _| mac.path("a.png").exists() },
];

/// Runs a job on a new Mac. Gives the Mac and whether the job succeeded, or what was wrong.
fn attempt(route: Route, job: &Job, broken: &[&str]) -> Result<(Mac, bool), String> {
    let mac = with_tools(
        route,
        json!({"broken_functions": broken, "without": ["cliclick", "im-select"]}),
    );
    mac.apply(json!({"clipboard": "mine"}));
    let run = mac.run(&format!("--error-format json {}", job.line));
    let is_untouched = || drain(&mac).iter().all(|line| line.starts_with("activate"));
    let fault = match run.code {
        Some(0) if !(job.is_done)(&mac, &run.stdout) => "it claimed what did not happen",
        Some(0) => "",
        _ if run.stderr.contains("timed out after") => "a call hung",
        _ if ["NOT_FOUND", "PERMISSION_DENIED"]
            .iter()
            .any(|code| run.error()["code"] == *code) =>
        {
            "it blamed the wrong thing"
        }
        _ if run.error()["delivery"] == "not_sent" && !is_untouched() => "it denied what it sent",
        _ => "",
    };
    let told = format!("{}{}", run.stdout, run.stderr);
    let lost_clipboard =
        mac.clipboard().as_deref() != Some("mine") && !told.contains("could not be restored");
    match (fault, lost_clipboard || !mac.held_modifiers().is_empty()) {
        ("", false) => Ok((mac, run.code == Some(0))),
        ("", true) => Err(format!("it left a mess: {told}")),
        _ => Err(format!("{fault}: {told}")),
    }
}

on_routes! { [hammerspoon, jxa]
    fn a_broken_function_costs_only_the_commands_that_need_it(route) {
        let mut users: BTreeMap<String, Vec<&Job>> = BTreeMap::new();
        for job in &JOBS {
            let (mac, succeeded) = attempt(route, job, &[]).unwrap();
            assert!(succeeded, "{}", job.line);
            let mut used = mac.sim.take_functions_used();
            used.retain(|name| name.starts_with("hs.") == (route == Route::Hammerspoon));
            used.into_iter().for_each(|name| users.entry(name).or_default().push(job));
        }
        assert!(users.len() > 40, "{:?}", users.keys());
        let (mut faults, tries_all) = (Vec::new(), std::env::var_os("EVERY_COMMAND").is_some());
        for (number, (name, jobs)) in users.iter().enumerate() {
            let is_essential = ESSENTIAL.split_whitespace().any(|essential| essential == name);
            for job in if tries_all { jobs } else { &jobs[number % jobs.len()..][..1] } {
                match attempt(route, job, &[name]) {
                    Ok((_, succeeded)) if succeeded || is_essential => {}
                    Ok(_) => faults.push(format!("{name}, `{}`: it failed", job.line)),
                    Err(fault) => faults.push(format!("{name}, `{}`: {fault}", job.line)),
                }
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
