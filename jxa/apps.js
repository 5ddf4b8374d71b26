// Running apps. Listing them needs no grant.

const REGULAR_APP = 0;

/**
 * @param {Bridged} app
 * @returns {string | undefined}
 */
function bundlePath({ bundleURL }) {
  return bundleURL.isNil() ? undefined : optionalString(bundleURL.path);
}

/** @returns {object} */
function listApps() {
  const front = frontPid();
  const apps = runningApps().map((app) => {
    const pid = Number(app.processIdentifier);

    return {
      pid,
      name: optionalString(app.localizedName),
      bundle_id: probe(() => optionalString(app.bundleIdentifier)),
      path: probe(() => bundlePath(app)),
      background: probe(() => Number(app.activationPolicy) !== REGULAR_APP),
      active: pid === front,
    };
  });
  return { apps, locked: screenIsLocked(), secure_input: hasSecureInput() };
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
  const app = probe(() => $.NSRunningApplication.runningApplicationWithProcessIdentifier(pid));
  if (!app) return listedApps().find((listed) => Number(listed.processIdentifier) === pid);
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
