// The way out of the engine: the Rust side of this osascript process. Scripts never see it.

const native = globalThis.simulatorHost;
delete globalThis.simulatorHost;

/** Rust strings cannot hold half a surrogate pair. */
const wellFormed = (_key, value) => (typeof value === 'string' ? value.toWellFormed() : value);

/**
 * Sends one request of `osascript/host.rs` and returns its answer.
 * @param {string} name
 * @param {object} [fields]
 * @returns {any}
 */
export function ask(name, fields = {}) {
  return JSON.parse(native.ask(JSON.stringify({ [name]: fields }, wellFormed)));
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

/** @type {{pid: number, options: Record<string, any>, macos: string}} */
export const process = ask('process');

/** The chosen outcomes of unconfirmed facts: `osascript/options.rs`. */
export const options = process.options;

/**
 * A 64-bit integer as a script receives it.
 * @param {number} number
 * @returns {string | number}
 */
export const int64 = (number) => (options.integers_as_strings ? String(number) : number);
