// Apple Events: their errors, the Automation grant that each one needs, and the probe for that grant.

import { UTF8, decode, encode } from './bytes.js';
import { defineFunctions } from './functions.js';
import { ask, crash, options } from './host.js';
import { Id, defineClass, textOf } from './objects.js';
import { Pointer } from './ref.js';

export const SYSTEM_EVENTS = 'com.apple.systemevents';

export const ERROR = {
  notRunning: -600,
  cancelled: -128,
  wrongType: -1700,
  timedOut: -1712,
  invalidIndex: -1719,
  noSuchObject: -1728,
  notAuthorized: -1743,
  script: -2700,
  keystrokesDenied: 1002,
};

const ENGLISH = {
  [ERROR.notRunning]: "Application isn't running.",
  [ERROR.cancelled]: 'User canceled.',
  [ERROR.wrongType]: "Can't convert types.",
  [ERROR.timedOut]: 'AppleEvent timed out.',
  [ERROR.invalidIndex]: 'Invalid index.',
  [ERROR.noSuchObject]: "Can't get object.",
  [ERROR.notAuthorized]: 'An error occurred.',
  [ERROR.keystrokesDenied]: 'osascript is not allowed to send keystrokes.',
};

/**
 * @param {number} errorNumber
 * @param {string} [english]
 * @returns {Error}
 */
export function eventError(errorNumber, english = ENGLISH[errorNumber]) {
  return Object.assign(new Error(options.localized_errors ? 'Ein Fehler ist aufgetreten.' : english), { errorNumber });
}

/**
 * Counts one Apple Event to another app, and throws unless it may be delivered.
 * @param {string} target a bundle id
 */
export function sendEvent(target) {
  const status = ask('apple_event', { target, exempt: false });
  if (status !== 0) throw eventError(status);
}

defineClass({
  name: 'NSAppleEventDescriptor',
  framework: 'Foundation',
  statics: { descriptorWithBundleIdentifier: (self, id) => new Id(self.value, textOf(id)) },
  methods: { aeDesc: (self) => new Pointer('AEDesc *', encode(self.value, UTF8)) },
});

/** @type {(address: Pointer, eventClass: number, eventId: number, prompt: number) => number} */
function determinePermission(address, _eventClass, _eventId, prompt) {
  if (address.type !== 'AEDesc *') crash('AEDeterminePermissionToAutomateTarget was not given an AEDesc');
  return ask('automation_status', { target: decode(address.target, UTF8), prompt: Boolean(prompt) });
}

defineFunctions(
  'CoreServices',
  { AEDeterminePermissionToAutomateTarget: ['int', ['AEDesc *', 'unsigned int', 'unsigned int', 'bool'], determinePermission] },
  { stock: false },
);
