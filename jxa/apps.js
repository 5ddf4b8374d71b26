// Running apps and the state of the machine. Reading them needs no grant.

const REGULAR_APP = 0;
const AUTOMATION_DENIED = -1743;
const ANY_EVENT = 0x2a2a2a2a;

/** @returns {object} */
function describeBackend() {
  return {
    protocol: 1,
    capabilities: [
      "ax",
      "pointer",
      "keys",
      "clipboard",
      "input_source",
      "activate",
      "installed",
      "windows",
      "apps",
    ],
    accessibility: Boolean($.AXIsProcessTrusted()),
    screen_recording: mayRecordScreen(),
    automation: mayAutomate(),
  };
}

/** @returns {boolean} */
function mayRecordScreen() {
  bindOnce("CGPreflightScreenCaptureAccess", "bool", []);
  return Boolean($.CGPreflightScreenCaptureAccess());
}

/** @returns {boolean | undefined} Unknown while undecided, or while System Events does not run. */
function mayAutomate() {
  const parameters = ["void *", "unsigned int", "unsigned int", "bool"];
  bindOnce("AEDeterminePermissionToAutomateTarget", "int", parameters);
  const target = $.NSAppleEventDescriptor.descriptorWithBundleIdentifier("com.apple.systemevents");
  const status = Number(
    $.AEDeterminePermissionToAutomateTarget(target.aeDesc, ANY_EVENT, ANY_EVENT, false),
  );
  return status === 0 || status === AUTOMATION_DENIED ? status === 0 : undefined;
}

/** @returns {boolean} */
function screenIsLocked() {
  const reference = $.CGSessionCopyCurrentDictionary();
  const session = reference && ObjC.deepUnwrap(ObjC.castRefToObject(reference));
  return Boolean(session && Number(session.CGSSessionScreenIsLocked));
}

/** @returns {void} */
function requireUnlocked() {
  if (screenIsLocked()) throw new Refusal("locked", "the screen is locked");
}

/**
 * Without the grant, or on a locked screen, events go astray and nothing reports it.
 * @returns {void}
 */
function requireAccess() {
  requireTrust();
  requireUnlocked();
}

/**
 * NSWorkspace learns of changes only through a run loop, so once the request has acted, AX is asked.
 * @returns {number | undefined}
 */
function frontPid() {
  const live = call.acted && $.AXIsProcessTrusted() ? withShortWait(focusedAppPid) : undefined;
  if (live !== undefined) return live;
  const front = $.NSWorkspace.sharedWorkspace.frontmostApplication;
  return front.isNil() ? undefined : Number(front.processIdentifier);
}

/** @returns {Bridged[]} */
function runningApps() {
  return members($.NSWorkspace.sharedWorkspace.runningApplications);
}

/** @returns {object} */
function listApps() {
  ObjC.import("Carbon");
  bindOnce("IsSecureEventInputEnabled", "bool", []);
  const front = frontPid();
  const apps = runningApps().map((app) => {
    const pid = Number(app.processIdentifier);
    const bundle = app.bundleURL;
    return {
      pid,
      name: optionalString(app.localizedName),
      bundle_id: optionalString(app.bundleIdentifier),
      path: bundle.isNil() ? undefined : optionalString(bundle.path),
      background: Number(app.activationPolicy) !== REGULAR_APP,
      active: pid === front,
    };
  });
  return { apps, locked: screenIsLocked(), secure_input: Boolean($.IsSecureEventInputEnabled()) };
}

/**
 * Asks Launch Services. `Application(name)` could ask the user where the app is. The method is
 * deprecated, but its successors take only a bundle id.
 * @param {string} name
 * @returns {string | null}
 */
function installedPath(name) {
  return optionalString($.NSWorkspace.sharedWorkspace.fullPathForApplication($(name))) ?? null;
}

/**
 * @param {number} pid
 * @returns {Bridged | undefined} Its NSRunningApplication.
 */
function findApp(pid) {
  const app = $.NSRunningApplication.runningApplicationWithProcessIdentifier(pid);
  return app.isNil() ? undefined : app;
}

/**
 * @param {number} pid
 * @returns {Bridged}
 */
function runningApp(pid) {
  const app = findApp(pid);
  if (!app) throw new Refusal("not_found", `no app has the process id ${pid}`);
  return app;
}

/**
 * @param {string} text
 * @returns {string}
 */
function asciiLower(text) {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/**
 * @param {AppGuess} guess
 * @returns {number} The process id.
 */
function guessApp(guess) {
  if (guess === "front") {
    const pid = frontPid();
    if (pid === undefined) throw new Refusal("not_found", "no app is in front");
    return pid;
  }
  if ("pid" in guess) return Number(runningApp(guess.pid).processIdentifier);
  const [property, wanted] =
    "name" in guess ? ["localizedName", guess.name] : ["bundleIdentifier", guess.bundle_id];
  const found = runningApps().find((app) => {
    const actual = optionalString(app[property]);
    return actual !== undefined && asciiLower(actual) === asciiLower(wanted);
  });
  if (!found) throw new Refusal("not_found", "no such app is running");
  return Number(found.processIdentifier);
}

/**
 * @param {number} pid
 * @returns {void}
 */
function quitApp(pid) {
  const app = runningApp(pid);
  call.dispatched = true;
  if (!app.terminate) throw new Refusal("failed", "the app could not be asked to quit");
}
