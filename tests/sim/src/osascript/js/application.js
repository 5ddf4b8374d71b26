// The global `Application`: System Events, other apps, and the script's own process with its dialogs.

import { ERROR, SYSTEM_EVENTS, eventError, sendEvent } from './apple_events.js';
import { ask, notModelled } from './host.js';
import { systemEventsSpecifier } from './specifiers.js';

const FLAG_OF_MODIFIER = { 'shift down': 1 << 17, 'control down': 1 << 18, 'option down': 1 << 19, 'command down': 1 << 20 };
const MESSAGE_NOT_UNDERSTOOD = -1708;
const PARAMETER_ERROR = -50;
const MOST_BUTTONS = 3;

/**
 * Sends the Apple Event of a key command.
 * @param {{using?: string | string[]}} [parameters]
 * @returns {number} the modifier flags
 */
function startKeys({ using = [] } = {}) {
  sendEvent(SYSTEM_EVENTS);
  const flags = [using].flat().map((name) => FLAG_OF_MODIFIER[name]);
  if (flags.includes(undefined)) throw eventError(ERROR.wrongType);
  if (!ask('grants').accessibility) throw eventError(ERROR.keystrokesDenied);
  return flags.reduce((all, flag) => all | flag, 0);
}

/** @returns {any} */
function systemEvents() {
  return systemEventsSpecifier({
    includeStandardAdditions: false,
    running: () => true,
    keystroke: (text, parameters) => void ask('keystroke', { flags: startKeys(parameters), text: String(text) }),
    keyCode(codes, parameters) {
      const flags = startKeys(parameters);
      for (const code of [codes].flat()) ask('key_code', { flags, code });
    },
  });
}

/** @type {(name: string, members: object) => any} */
const strictly = (name, members) =>
  new Proxy(members, {
    get: (target, key) => (typeof key === 'symbol' || key in target ? target[key] : notModelled(`the term ${key} of ${name}`)),
  });

/** @type {(app: any) => any} */
function otherApplication(app) {
  const instance = () => ask('apps').find((candidate) => candidate.path === app.path);
  const target = app.bundle_id ?? app.bundle_name;
  return strictly(app.bundle_name, {
    includeStandardAdditions: false,
    name: () => app.bundle_name,
    id: () => app.bundle_id,
    running: () => instance() !== undefined,
    frontmost: () => instance()?.frontmost ?? false,
    // Activating and quitting are exempt from the Automation grant.
    activate() {
      ask('apple_event', { target, exempt: true });
      ask('launch', { name: app.bundle_name });
    },
    quit() {
      ask('apple_event', { target, exempt: true });
      const pid = instance()?.pid;
      if (pid !== undefined) ask('quit', { pid, force: false });
    },
  });
}

/**
 * @param {string[]} buttons
 * @param {string | number | undefined} choice a title, or a position counted from 1
 * @returns {string | undefined}
 */
function chosenButton(buttons, choice) {
  if (choice === undefined) return undefined;
  const title = typeof choice === 'number' ? buttons[choice - 1] : buttons.find((button) => button === choice);
  if (title === undefined) throw eventError(PARAMETER_ERROR, 'Specified button does not exist.');
  return title;
}

/** @type {(text: any, parameters?: Record<string, any>) => object} */
function displayDialog(text, parameters = {}) {
  const { defaultAnswer, hiddenAnswer, buttons, defaultButton, cancelButton, withTitle, givingUpAfter, ...others } = parameters;
  for (const name in others) notModelled(`the parameter ${name} of displayDialog`);
  const titles = [buttons ?? ['Cancel', 'OK']].flat();
  if (titles.length > MOST_BUTTONS) throw eventError(PARAMETER_ERROR, 'Maximum of 3 buttons allowed.');
  const cancel = chosenButton(titles, cancelButton) ?? 'Cancel';
  const { button, answer } = ask('dialog', {
    text: String(text),
    title: withTitle ?? '',
    answer: defaultAnswer,
    hidden_answer: Boolean(hiddenAnswer),
    buttons: titles,
    default_button: chosenButton(titles, defaultButton ?? (buttons ? undefined : 'OK')),
    cancel_button: titles.find((title) => title === cancel),
    seconds: givingUpAfter > 0 ? givingUpAfter : undefined,
  });
  if (button === cancel) throw eventError(ERROR.cancelled);
  return {
    buttonReturned: button ?? '',
    ...(answer !== null && { textReturned: answer }),
    ...(givingUpAfter !== undefined && { gaveUp: button === null }),
  };
}

/** @type {(items: string[], parameters?: Record<string, any>) => string[] | false} */
function chooseFromList(items, parameters = {}) {
  const { withTitle, withPrompt, okButtonName = 'OK', cancelButtonName = 'Cancel', ...others } = parameters;
  for (const name in others) notModelled(`the parameter ${name} of chooseFromList`);
  const buttons = [cancelButtonName, okButtonName];
  const { button } = ask('dialog', { text: withPrompt ?? '', title: withTitle ?? '', hidden_answer: false, items, buttons, cancel_button: cancelButtonName });
  return button === okButtonName ? notModelled('choosing an item') : false;
}

/** @returns {any} */
function currentApplication() {
  const addition = (command) => (subject, parameters) => {
    if (!members.includeStandardAdditions) throw eventError(MESSAGE_NOT_UNDERSTOOD, 'Message not understood.');
    return command(subject, parameters);
  };
  const members = {
    includeStandardAdditions: false,
    name: () => 'osascript',
    activate: () => void ask('activate_self'),
    displayDialog: addition(displayDialog),
    chooseFromList: addition(chooseFromList),
  };
  return strictly('the current application', members);
}

/**
 * @param {string | number} reference a name, a bundle id, a path or a process id
 * @returns {any}
 */
export function Application(reference) {
  const wanted = String(reference).toLowerCase();
  if (wanted === 'system events' || wanted === SYSTEM_EVENTS) return systemEvents();
  const known = ask(typeof reference === 'number' ? 'apps' : 'installed_apps');
  const app = known.find(({ pid, bundle_name, bundle_id, path }) =>
    [pid, bundle_name, bundle_id, path].some((name) => String(name).toLowerCase() === wanted),
  );
  if (!app) throw eventError(ERROR.script, "Application can't be found.");
  return otherApplication(app);
}

Application.currentApplication = currentApplication;
