//! `open`: starts apps, and hands them URLs and files.

use crate::desktop::{Installed, OpenError};
use crate::failure::Failure;
use crate::getopt::Arguments;
use crate::{Invocation, Machine};

const USAGE: &str =
    "Usage: open [-g] [-j] [-a <application>] [-b <bundle identifier>] [-u URL] [filenames]";

pub(crate) fn run(invocation: &mut Invocation, machine: &Machine) -> u8 {
    invocation.conclude(open(invocation, machine))
}

fn open(invocation: &Invocation, machine: &Machine) -> Result<(), Failure> {
    let arguments = parse(&invocation.args)?;
    if machine.is_sandboxed() {
        return Err(Failure::new(
            "Error Domain=NSOSStatusErrorDomain Code=-600 \"procNotFound: no eligible process with specified descriptor\"",
        ));
    }
    let by_id = arguments.value('b').map(Installed::BundleId);
    let app = by_id.or(arguments.value('a').map(Installed::Name));
    let activate = arguments.any_of("gj").is_none();
    let mut targets: Vec<String> = arguments.values('u').map(str::to_owned).collect();
    for operand in &arguments.operands {
        targets.push(locate(invocation, operand)?);
    }
    if targets.is_empty() {
        let app = app.ok_or(Failure::new(USAGE))?;
        let mut desktop = machine.desktop();
        let pid = desktop
            .launch(app, activate)
            .map_err(|_| no_such_app(app))?;
        if arguments.has('j') {
            desktop.set_hidden(pid, true);
        }
    }
    for target in &targets {
        let opened = match app {
            None if is_bundle(target) => {
                machine.desktop().launch(Installed::Name(target), activate)
            }
            _ => machine.desktop().open(target, app, activate),
        };
        opened.map_err(|error| match (error, app) {
            (OpenError::NoSuchApp, Some(app)) => no_such_app(app),
            (OpenError::NoSuchApp, None) => no_such_file(target),
            (OpenError::NoHandler, _) => no_handler(target),
        })?;
    }
    Ok(())
}

/// Unlike plain `getopt`, `open` also takes options after an operand.
fn parse(args: &[String]) -> Result<Arguments, Failure> {
    let end = args
        .iter()
        .position(|arg| arg == "--")
        .unwrap_or(args.len());
    if let Some(long) = args[..end].iter().find(|arg| arg.starts_with("--")) {
        return Err(Failure::NotModelled(format!("the option {long}")));
    }
    let mut all = Arguments::default();
    let mut rest = args[..end].to_vec();
    while !rest.is_empty() {
        let part = Arguments::parse(&rest, "a:b:u:gjetfFnRWhs:")
            .map_err(|complaint| Failure::new(format!("open: {complaint}\n{USAGE}")))?;
        all.options.extend(part.options);
        let mut operands = part.operands.into_iter();
        all.operands.extend(operands.next());
        rest = operands.collect();
    }
    all.operands.extend(args.iter().skip(end + 1).cloned());
    match all.any_of("etfFnRWhs") {
        Some(letter) => Err(Failure::NotModelled(format!("the option -{letter}"))),
        None => Ok(all),
    }
}

/// The URL or absolute path that an operand stands for. Files must really exist; app bundles are the desktop's.
fn locate(invocation: &Invocation, operand: &str) -> Result<String, Failure> {
    let path = invocation.cwd.join(operand);
    let absolute = path.to_string_lossy().into_owned();
    if !path.exists() && has_scheme(operand) {
        Ok(operand.to_owned())
    } else if path.exists() || is_bundle(operand) {
        Ok(absolute)
    } else {
        Err(no_such_file(&absolute))
    }
}

fn has_scheme(text: &str) -> bool {
    text.split_once(':').is_some_and(|(scheme, _)| {
        scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            && scheme
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
    })
}

fn is_bundle(target: &str) -> bool {
    !has_scheme(target) && target.trim_end_matches('/').ends_with(".app")
}

fn no_such_file(path: &str) -> Failure {
    Failure::new(format!("The file {path} does not exist."))
}

fn no_such_app(app: Installed) -> Failure {
    Failure::new(match app {
        Installed::Name(name) => format!("Unable to find application named '{name}'"),
        Installed::BundleId(id) => format!(
            "LSCopyApplicationURLsForBundleIdentifier() failed while trying to determine the application with bundle identifier {id}."
        ),
    })
}

fn no_handler(target: &str) -> Failure {
    let scheme = if has_scheme(target) { "" } else { "file://" };
    Failure::new(format!(
        "No application knows how to open URL {scheme}{target} (Error Domain=NSOSStatusErrorDomain Code=-10814)."
    ))
}
