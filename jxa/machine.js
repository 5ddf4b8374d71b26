// The state of the machine, and what this process may do on it. Asking needs no grant.

const AUTOMATION_DENIED = -1743;
const ANY_EVENT = 0x2a2a2a2a;

/** @returns {object} */
function describeBackend() {
  const system = probe(() => $.NSProcessInfo.processInfo.operatingSystemVersion);
  return {
    protocol: 1,
    version: system && `${system.majorVersion}.${system.minorVersion}`,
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
      "ocr",
    ],
    accessibility: probe(isTrusted),
    screen_recording: mayRecordScreen(),
  };
}

/**
 * @param {string} name A C function without arguments.
 * @returns {boolean}
 */
function askSystem(name) {
  bindOnce(name, "bool", []);
  return Boolean($[name]());
}

/** @returns {boolean} */
function isTrusted() {
  return probe(() => Boolean($.AXIsProcessTrusted())) ?? askSystem("CGPreflightPostEventAccess");
}

/** @returns {boolean | undefined} */
function mayRecordScreen() {
  const claimed = probe(() => askSystem("CGPreflightScreenCaptureAccess"));
  // It can say no while captures work, and other apps' titles are withheld without the grant.
  return claimed || serverWindows(null)?.some(({ title }) => title) || claimed;
}

/** @returns {boolean | null} Unknown while undecided, or while System Events does not run. */
function mayAutomate() {
  const parameters = ["void *", "unsigned int", "unsigned int", "bool"];
  bindOnce("AEDeterminePermissionToAutomateTarget", "int", parameters);
  const target = $.NSAppleEventDescriptor.descriptorWithBundleIdentifier("com.apple.systemevents");
  const status = Number(
    $.AEDeterminePermissionToAutomateTarget(target.aeDesc, ANY_EVENT, ANY_EVENT, false),
  );
  return status === 0 || status === AUTOMATION_DENIED ? status === 0 : null;
}

/** @returns {Record<string, unknown> | undefined} */
function loginSession() {
  return probe(() => {
    const session = objectOf($.CGSessionCopyCurrentDictionary());
    return session && ObjC.deepUnwrap(session);
  });
}

/**
 * Goes before a request's first primitive, since in a sandbox every answer would mislead.
 * @returns {void}
 */
function requireSession() {
  ObjC.import("AppKit");
  ObjC.import("ApplicationServices");
  if (!loginSession() && probe(listedApps)?.length === 0) {
    throw new Refusal("sandboxed", "there is no GUI session");
  }
  catchUp();
}

/** @returns {boolean} */
function screenIsLocked() {
  const session = loginSession();
  if (session) return Boolean(Number(session.CGSSessionScreenIsLocked));
  const front = findApp(frontPid() ?? 0);
  return front !== undefined && optionalString(front.bundleIdentifier) === "com.apple.loginwindow";
}

/** @returns {boolean} */
function hasSecureInput() {
  const enabled = probe(() => {
    ObjC.import("Carbon");
    return askSystem("IsSecureEventInputEnabled");
  });
  return enabled ?? Boolean(Number(loginSession()?.kCGSSessionSecureInputPID));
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
