// Windows, as the window server and as their apps know them, and bringing one to the front.

const ALL_WINDOWS = 0;
const ON_SCREEN_ONLY = 1;
const NO_DESKTOP_ITEMS = 16;
const IGNORING_OTHER_APPS = 2;

/** An app's windows, then its other children and its status items. */
class RootList {
  /** @param {number} pid */
  constructor(pid) {
    this.pid = pid;
    this.app = appElement(pid);
    const lists = ["AXRole", "AXWindows", "AXChildren", "AXExtrasMenuBar"];
    const read = readAttributes(this.app, ...lists, "AXFocusedWindow", "AXMainWindow");
    // A browser builds its page once the app has been asked for its role.
    read.slot("AXRole");
    /** @type {AxElement[]} */
    this.windows = read.require("AXWindows").elements("AXWindows").all();
    const children = read.elements("AXChildren").all();
    const isWindow = among(this.windows);
    this.all = [...this.windows, ...children.filter((child) => !isWindow(child))];
    const extras = read.element("AXExtrasMenuBar");
    if (extras && !among(this.all)(extras)) this.all.push(extras);
    /** The position of the focused window or, failing that, of the main one. */
    this.front = [read.element("AXFocusedWindow"), read.element("AXMainWindow")]
      .map((window) => (window ? this.windows.findIndex((own) => sameElement(own, window)) : -1))
      .find((index) => index >= 0);
  }

  /**
   * @param {number} id
   * @param {number} [likely] The position to try first.
   * @returns {AxElement | undefined}
   */
  windowWithId(id, likely = 0) {
    const ordered = [...this.windows.slice(likely), ...this.windows.slice(0, likely)];
    return ordered.find((window) => windowIdOf(window) === id);
  }
}

/**
 * @param {number} options
 * @returns {Record<string, any>[] | undefined} The window server's own rows, if it gives any list.
 */
function windowInfo(options) {
  return probe(() => {
    const list = objectOf($.CGWindowListCopyWindowInfo(options, 0));
    return list && ObjC.deepUnwrap(list);
  });
}

/**
 * @param {Record<string, any>} row
 * @returns {Frame}
 */
function boundsOf({ kCGWindowBounds: { X, Y, Width, Height } }) {
  const [x, y, width, height] = [X, Y, Width, Height].map((part) => Number(part) || 0);
  return { x, y, width, height };
}

/**
 * @param {AxElement} window
 * @returns {number | undefined} The id of the only window of its app that has its frame.
 */
function windowIdByFrame(window) {
  const own = JSON.stringify(readAttributes(window, ...FRAME_ATTRIBUTES).frame());
  const alike = serverWindows(pidOf(window) ?? 0)?.filter(
    ({ frame }) => JSON.stringify(frame) === own,
  );
  return alike?.length === 1 ? alike[0].id : undefined;
}

/**
 * The ordinary windows, front to back, then those that are minimised or on another Space.
 * @param {number | null} pid
 * @returns {WindowRow[] | undefined}
 */
function serverWindows(pid) {
  /** @type {Map<number, WindowRow>} */
  const windows = new Map();
  // Only the list of what is on screen is in order.
  for (const options of [NO_DESKTOP_ITEMS | ON_SCREEN_ONLY, NO_DESKTOP_ITEMS]) {
    const rows = windowInfo(options);
    if (!rows) return undefined;
    for (const row of rows) {
      const [id, owner] = [Number(row.kCGWindowNumber), Number(row.kCGWindowOwnerPID)];
      const wanted = Number(row.kCGWindowLayer) === 0 && (pid === null || owner === pid);
      if (!wanted || windows.has(id)) continue;

      const title = row.kCGWindowName;
      windows.set(id, {
        id,
        pid: owner,
        title: title ? firstCharacters(title, shared.text_limit) : undefined,
        frame: boundsOf(row),
        on_screen: Boolean(row.kCGWindowIsOnscreen),
      });
    }
  }
  return [...windows.values()];
}

/**
 * @param {number | null} pid
 * @returns {object}
 */
function listWindows(pid) {
  const windows = serverWindows(pid);
  if (!windows) throw new Refusal("unavailable", "the window server gave no list of windows");
  /** @type {number[]} */
  const unresponsive = [];
  const owners = isTrusted() ? new Set(windows.map((window) => window.pid)) : [];
  for (const owner of owners) {
    try {
      withShortWait(() => joinAxWindows(owner, windows));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (isRefusal(error, "not_responding", "timeout")) unresponsive.push(owner);
    }
  }
  return { windows, unresponsive };
}

/** @returns {{ frame: Frame, usable: Frame, scale: number }[]} */
function listDisplays() {
  const screens = members($.NSScreen.screens);
  // AppKit counts upwards from the bottom of the main display.
  const top = Number(screens[0]?.frame.size.height);
  /** @type {(rect: Bridged) => Frame} */
  const flipped = ({ origin, size: { width, height } }) => ({
    x: origin.x,
    y: top - origin.y - height,
    width,
    height,
  });
  return screens.map((screen) => ({
    frame: flipped(screen.frame),
    usable: flipped(screen.visibleFrame),
    scale: Number(screen.backingScaleFactor),
  }));
}

/**
 * Adds what an app says of its windows to the window server's rows.
 * @param {number} pid
 * @param {WindowRow[]} rows
 * @returns {void}
 */
function joinAxWindows(pid, rows) {
  const roots = new RootList(pid);
  roots.windows.forEach((window, index) => {
    const id = windowIdOf(window);
    const row = rows.find((candidate) => candidate.id === id);
    if (!row) return;
    row.ax_title = readAttributes(window, "AXTitle").text("AXTitle") ?? "";
    row.focused = index === roots.front;
  });
}

/**
 * @param {number} pid
 * @param {number | null} windowId
 * @returns {void}
 */
function activateApp(pid, windowId) {
  const app = runningApp(pid);
  const window = windowId === null ? undefined : new RootList(pid).windowWithId(windowId);
  // A window on another Space is absent from AX until its app has come forward.
  if (windowId !== null && !window && serverWindows(pid)?.every(({ id }) => id !== windowId)) {
    throw new Refusal("not_found", `the app has no window with the id ${windowId}`);
  }
  const minimised = window && readAttributes(window, "AXMinimized").flag("AXMinimized");
  call.dispatched = true;
  probe(() => app.isHidden && app.unhide);
  if (window) {
    if (minimised) writeAttribute(window, "AXMinimized", false);
    writeAttribute(window, "AXMain", true);
    performAction(window, "AXRaise");
  }
  probe(() => app.activateWithOptions(IGNORING_OTHER_APPS));
  if (isTrusted()) withShortWait(() => insistOnFront(pid));
}

/**
 * From macOS 14 the system may ignore a request to activate; the app itself does not.
 * @param {number} pid
 * @returns {void}
 */
function insistOnFront(pid) {
  try {
    if (!isInFront(pid)) writeAttribute(appElement(pid), "AXFrontmost", true);
  } catch (error) {
    // The request stands, and the caller watches for its effect.
    if (!(error instanceof Refusal)) throw error;
  }
}

/**
 * Asks the app, since what NSWorkspace knows may be old.
 * @param {number} pid
 * @returns {boolean}
 */
function isInFront(pid) {
  return isOn(appElement(pid), "AXFrontmost");
}

/**
 * @param {number | undefined} pid
 * @param {number} id
 * @returns {boolean} Whether the app's keys are known to go to a window other than this one or a
 *   sheet on it.
 */
function focusesAnotherWindow(pid, id) {
  if (pid === undefined || !findApp(pid)) return false;
  const app = ifReadable(() => readAttributes(appElement(pid), "AXFocusedWindow"));
  let next = app?.element("AXFocusedWindow");
  for (let climbed = 0; next && climbed < shared.most_sheets; climbed++) {
    const window = next;
    const own = windowIdOf(window);
    if (own === id) return false;
    const read = ifReadable(() => readAttributes(window, "AXRole", "AXParent"));
    const role = read?.text("AXRole");
    // Finder's desktop.
    if (role === "AXScrollArea") return true;
    if (role !== "AXSheet") return role === "AXWindow" && own !== undefined;
    next = read?.element("AXParent");
  }
  return false;
}
