// The state of the request that is being served: its clock and its failures.
//
// The files of this folder are joined into one script and share a scope (see backends/jxa/script.rs).

/** A primitive's failure, as the contract names it. Its message never holds the user's text. */
class Refusal extends Error {
  /**
   * @param {FailureKind} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/** The longest wait for one AX answer, which is also the system's own default. */
const LONGEST_WAIT_MS = 6000;

/** The constants that the scripts share with the core. They arrive with the request. */
const shared = /** @type {Shared} */ ({});

/**
 * @param {number} deadline In Unix milliseconds.
 * @param {number} reserveMs
 * @param {number} number Among the requests of this process, from 1.
 */
function newCall(deadline, reserveMs, number) {
  return {
    number,
    /** When walks and AX calls must end. */
    workEnds: deadline - reserveMs,
    reserveMs,
    /** Whether the running primitive may have reached the desktop. */
    dispatched: false,
    /** Whether an earlier one did. */
    acted: false,
    /** Whether any synthetic event was posted. */
    posted: false,
    avoided: /** @type {Way | undefined} */ (undefined),
    /** What each `locate` so far has found. */
    located: /** @type {Found[]} */ ([]),
    /** How AX calls are made: whether the grant was seen, the timeout and its cap, and the latest call's time. */
    messaging: { trusted: false, capMs: LONGEST_WAIT_MS, timeoutMs: Infinity, calledAt: 0 },
  };
}

// eslint-disable-next-line prefer-const -- main.js replaces it for each request.
let call = newCall(0, 0, 0);

/** @returns {number} The milliseconds left for work. */
function timeLeft() {
  return call.workEnds - Date.now();
}

/** @returns {void} */
function requireTime() {
  if (timeLeft() <= 0) throw new Refusal("timeout", "the deadline passed");
}

/**
 * Sleeps, but not past the end of the work.
 * @param {number} ms
 * @returns {void}
 */
function pause(ms) {
  const bounded = Math.min(ms, timeLeft());
  if (bounded > 0) delay(bounded / 1000);
}

/**
 * @param {unknown} error
 * @param {...FailureKind} causes
 * @returns {error is Refusal}
 */
function isRefusal(error, ...causes) {
  return error instanceof Refusal && causes.includes(error.kind);
}

/**
 * Leaves out a detail that an element fails to give. A silent app or a lost grant still fails.
 * @template T
 * @param {() => T} read
 * @returns {T | undefined}
 */
function ifReadable(read) {
  try {
    return read();
  } catch (error) {
    if (isRefusal(error, "stale", "failed", "not_offered")) return undefined;
    throw error;
  }
}

/**
 * Asks the bridge for something that it may lack on this Mac. That costs only this answer.
 * @template T
 * @param {() => T} ask
 * @returns {T | undefined}
 */
function probe(ask) {
  try {
    return ask();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return undefined;
  }
}
