// The state of the one request that this process serves: its clock and its failures.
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

/** The constants that the scripts share with the core. They arrive with the request. */
const shared = /** @type {Shared} */ ({});

const call = {
  /** When walks and AX calls must end, in Unix milliseconds. */
  workEnds: 0,
  reserveMs: 0,
  /** Whether the running primitive may have reached the desktop. */
  dispatched: false,
  /** Whether an earlier one did. */
  acted: false,
  /** Whether any synthetic event was posted. */
  posted: false,
  /** @type {Found[]} What each `locate` so far has found. */
  located: [],
};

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
 * @param {...FailureKind} kinds
 * @returns {error is Refusal}
 */
function isRefusal(error, ...kinds) {
  return error instanceof Refusal && kinds.includes(error.kind);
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
