// Which apps run and which is in front, in a process that has lived for a while.
//
// NSWorkspace learns of changes only through the run loop, and that a short turn of it is enough is
// unconfirmed. So from the second request on, what it says is checked.

const RUN_LOOP_SECONDS = 0.005;

/** @type {{ pids?: Set<number>, front?: number, top?: number } | undefined} As NSWorkspace first saw things. */
let atStart;

/**
 * Goes before each request.
 * @returns {void}
 */
function catchUp() {
  if (!atStart) {
    atStart = { pids: processIds(), top: topWindowOwner(), front: probe(listedFrontPid) };
    return;
  }
  probe(() =>
    $.NSRunLoop.currentRunLoop.runUntilDate(
      $.NSDate.dateWithTimeIntervalSinceNow(RUN_LOOP_SECONDS),
    ),
  );
}

/** @returns {Set<number> | undefined} Those of all processes, apps or not. */
function processIds() {
  return probe(() => {
    bindOnce("proc_listallpids", "int", ["void *", "int"]);
    const size = 4 * (Number($.proc_listallpids(null, 0)) + 64);
    const buffer = $.NSMutableData.dataWithLength(size);
    const count = Number($.proc_listallpids(buffer.mutableBytes, size));
    /** @type {string} One character for each byte. */
    const bytes = $.NSString.alloc.initWithDataEncoding(buffer, LATIN_1).js;
    const pidAt = (/** @type {number} */ at) =>
      [0, 1, 2].reduce((pid, byte) => pid | (bytes.charCodeAt(at + byte) << (8 * byte)), 0);
    return count > 0
      ? new Set(Array.from({ length: count }, (_, index) => pidAt(4 * index)))
      : undefined;
  });
}

/** @returns {number | undefined} */
function topWindowOwner() {
  const rows = windowInfo(NO_DESKTOP_ITEMS | ON_SCREEN_ONLY);
  return (
    Number(rows?.find((row) => Number(row.kCGWindowLayer) === 0)?.kCGWindowOwnerPID) || undefined
  );
}

/** @returns {number | undefined} */
function listedFrontPid() {
  const front = $.NSWorkspace.sharedWorkspace.frontmostApplication;
  return front.isNil() ? undefined : Number(front.processIdentifier);
}

/** @returns {number | undefined} */
function frontPid() {
  const listed = probe(listedFrontPid);
  if (listed !== undefined && call.number === 1 && !call.acted) return listed;
  /** @type {<T>(ask: () => T) => T | undefined} */
  const askAx = (ask) => {
    try {
      return isTrusted() ? withShortWait(ask) : undefined;
    } catch {
      return undefined;
    }
  };
  const confirmed = listed === undefined || call.acted ? undefined : askAx(() => isInFront(listed));
  if (confirmed) return listed;
  const focused = askAx(focusedAppPid);
  if (focused !== undefined) return focused;
  const top = topWindowOwner();
  const isOutdated = confirmed === false || (listed === atStart?.front && top !== atStart?.top);
  return isOutdated ? top : listed;
}

/** @returns {Bridged[]} */
function listedApps() {
  return members($.NSWorkspace.sharedWorkspace.runningApplications);
}

/** @returns {Bridged[]} */
function runningApps() {
  const listed = listedApps();
  if (call.number === 1) return listed;
  const [before, now] = [atStart?.pids, processIds()];
  const pids = listed.map((app) => Number(app.processIdentifier));
  const alive = listed.filter((_, index) => (now ? now.has(pids[index]) : findApp(pids[index])));
  const started = before && now ? [...now].filter((pid) => !before.has(pid)) : [];
  const shown = (serverWindows(null) ?? []).map(({ pid }) => pid);
  const unlisted = [...new Set([...started, ...shown])].filter((pid) => !pids.includes(pid));
  return [...alive, ...unlisted.flatMap((pid) => findApp(pid) ?? [])];
}
