// The way out of the engine: the Rust side of this osascript process. Scripts never see it.

const native = globalThis.simulatorHost;
delete globalThis.simulatorHost;

/** Since the latest request, which carries the count out. */
let crossings = 0;

/** Counts a crossing of the bridge. Those that cannot fail, such as `.js` and `$()`, call this alone. */
export const countCrossing = () => void crossings++;

/** Rust strings cannot hold half a surrogate pair. */
const wellFormed = (_key, value) => (typeof value === 'string' ? value.toWellFormed() : value);

/**
 * Sends one request of `osascript/host.rs` and returns its answer.
 * @param {string} name
 * @param {object} [fields]
 * @returns {any}
 */
export function ask(name, fields = {}) {
  const uncounted = crossings;
  crossings = 0;
  return JSON.parse(native.ask(JSON.stringify({ [name]: fields }, wellFormed), uncounted));
}

/**
 * One call of the accessibility API, in the compact form of `osascript/ax.rs`.
 * @type {(call: string, element: number, timeout: number, first?: any, second?: any) => [number, any]}
 */
export const accessibility = native.accessibility;

/**
 * Ends the process, past any `catch`, because the simulator does not know what a Mac would do.
 * @param {string} what
 * @returns {never}
 */
export function notModelled(what) {
  return ask('not_modelled', { what });
}

/**
 * Ends the process as a segmentation fault does.
 * @param {string} reason
 * @returns {never}
 */
export function crash(reason) {
  return ask('crash', { reason });
}

/** @type {{pid: number, options: Record<string, any>, macos: string, watches_functions: boolean}} */
export const process = ask('process');

/** The chosen outcomes of unconfirmed facts: `osascript/options.rs`. */
export const options = process.options;

/**
 * A 64-bit integer as a script receives it.
 * @param {number} number
 * @returns {string | number}
 */
export const int64 = (number) => (options.integers_as_strings ? String(number) : number);

/** @type {Map<string, boolean>} */
const isBroken = new Map();

/**
 * Goes before each call or property read that crosses the bridge.
 * @param {string} name the function or the selector
 */
export function cross(name) {
  countCrossing();
  if (!process.watches_functions) return;
  if (!isBroken.has(name)) isBroken.set(name, ask('use_function', { name }));
  if (isBroken.get(name)) throw new Error(`${name} is broken`);
}
