// What osascript puts around a script: its globals, and how a result or an error is printed.

import { ERROR } from './apple_events.js';
import { Application } from './application.js';
import { $, ObjC } from './bridge.js';
import { UTF8, base64Of, encode } from './bytes.js';
import { ask, notModelled, options } from './host.js';
import { sleep } from './process.js';
import { Ref } from './ref.js';
import { ObjectSpecifier } from './specifiers.js';
// Imported for the classes and functions that they define.
import './events.js';
import './pasteboard.js';
import './text_input.js';
import './vision.js';
import './window_server.js';
import './workspace.js';

/** @type {(stream: 'stdout' | 'stderr', line: string) => void} */
const printLine = (stream, line) => ask('write', { stream, base64: base64Of(encode(`${line}\n`.toWellFormed(), UTF8)) });

/** @type {(path: string) => object} */
const Path = (path) => ({ toString: () => path });

Object.assign(globalThis, {
  $,
  Application,
  ObjC,
  ObjectSpecifier,
  Path,
  Ref,
  Progress: {},
  Automation: { getDisplayString: () => notModelled('Automation.getDisplayString') },
  Library: () => notModelled('Library()'),
  delay: sleep,
  console: { log: (...values) => void printLine('stderr', values.map(String).join(' ')) },
});

// The engine has these; the JavaScriptCore of a supported macOS need not.
const ENGINE_EXTRAS = [
  [globalThis, 'atob btoa performance queueMicrotask DOMException InternalError Iterator Float16Array'],
  [globalThis, 'DisposableStack AsyncDisposableStack SuppressedError'],
  [Uint8Array, 'fromBase64 fromHex'],
  [Uint8Array.prototype, 'toBase64 toHex setFromBase64 setFromHex'],
];
for (const [owner, names] of ENGINE_EXTRAS) for (const name of names.split(' ')) delete owner[name];

Object.defineProperty(globalThis, 'Intl', { get: () => notModelled('Intl') });

/**
 * osascript's human-readable form, which loses quotes and nesting.
 * @param {any} value
 * @returns {string}
 */
function flatten(value) {
  if (Array.isArray(value)) return value.map(flatten).join(', ');
  if (value === null || typeof value !== 'object' || value.toString !== Object.prototype.toString || value instanceof Ref) {
    return String(value);
  }
  return Object.entries(value).map(([key, member]) => `${key}:${flatten(member)}`).join(', ');
}

/**
 * Calls `run`, if the script defined it, and prints the result.
 * @param {any} lastValue the value of the script's last expression
 * @param {string[]} argv
 */
export function finish(lastValue, argv) {
  const result = typeof globalThis.run === 'function' ? globalThis.run(argv) : lastValue;
  if (result !== undefined) printLine('stdout', flatten(result));
}

/**
 * @param {any} error what the script threw
 * @param {string} prefix the script file's path and a colon, or nothing
 */
export function report(error, prefix) {
  const message = `${'Error: '.repeat(options.error_prefixes)}${String(error)}`;
  printLine('stderr', `${prefix}execution error: ${message} (${error?.errorNumber ?? ERROR.script})`);
}
