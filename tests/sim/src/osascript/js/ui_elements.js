// What System Events knows: processes, their UI elements, attributes and actions, read through accessibility.

import { TAG } from './accessibility.js';
import { ERROR, eventError } from './apple_events.js';
import { accessibility, ask, options } from './host.js';

/**
 * One scriptable object, found afresh for every Apple Event.
 * @typedef {object} Item
 * @property {Record<string, () => any>} properties
 * @property {Record<string, (value: any) => void>} [setters]
 * @property {(collection: string) => Item[] | undefined} [elements]
 * @property {() => void} [perform]
 */

const API_DISABLED = -25211;
const CANNOT_COMPLETE = -25204;
const SYSTEM_WIDE = 0;

/** Collections of children, by the role that they hold. */
const ROLE_OF_COLLECTION = {
  buttons: 'AXButton',
  checkboxes: 'AXCheckBox',
  groups: 'AXGroup',
  menuBars: 'AXMenuBar',
  menuBarItems: 'AXMenuBarItem',
  menus: 'AXMenu',
  menuItems: 'AXMenuItem',
  popUpButtons: 'AXPopUpButton',
  radioButtons: 'AXRadioButton',
  rows: 'AXRow',
  scrollAreas: 'AXScrollArea',
  sheets: 'AXSheet',
  staticTexts: 'AXStaticText',
  tables: 'AXTable',
  textAreas: 'AXTextArea',
  textFields: 'AXTextField',
  toolbars: 'AXToolbar',
};

export const COLLECTIONS = new Set([
  ...Object.keys(ROLE_OF_COLLECTION),
  ...['processes', 'applicationProcesses', 'windows', 'uiElements', 'attributes', 'actions'],
]);

const ATTRIBUTE_OF_PROPERTY = {
  role: 'AXRole',
  subrole: 'AXSubrole',
  roleDescription: 'AXRoleDescription',
  name: 'AXTitle',
  title: 'AXTitle',
  accessibilityDescription: 'AXDescription',
  help: 'AXHelp',
  enabled: 'AXEnabled',
  value: 'AXValue',
  focused: 'AXFocused',
  selected: 'AXSelected',
  position: 'AXPosition',
  size: 'AXSize',
};

const WRITABLE = ['value', 'focused', 'selected', 'position', 'size'];

export const PROPERTIES = new Set([
  ...Object.keys(ATTRIBUTE_OF_PROPERTY),
  ...['description', 'settable', 'displayedName', 'bundleIdentifier', 'unixId', 'backgroundOnly', 'frontmost', 'visible'],
]);

/** The errors that mean missing Accessibility. Their number can also be that of a bad index. */
export const refusals = new WeakSet();

/** @returns {Error} */
function refusal() {
  const error = eventError(options.assistive_access_error, 'osascript is not allowed assistive access.');
  refusals.add(error);
  return error;
}

/** @type {(call: string, element: number, ...args: any[]) => any} null where the app has no answer */
function query(call, element, ...args) {
  const [status, answer] = accessibility(call, element, 0, ...args);
  if (status === API_DISABLED) throw refusal();
  if (status === CANNOT_COMPLETE) throw eventError(ERROR.timedOut);
  return status === 0 ? answer : null;
}

/** @type {(list: any[] | null) => any[]} */
const members = (list) => list?.slice(1) ?? [];

/** @type {(value: any) => any} */
function plain(value) {
  if (!Array.isArray(value)) return value;
  if (value[0] === TAG.list) return members(value).map(plain);
  if (value[0] === TAG.element) throw eventError(ERROR.wrongType);
  return value[0] > TAG.element ? value[1] : members(value);
}

/** @type {(element: number, name: string) => any} */
const read = (element, name) => plain(query('read', element, name));

/** @type {(element: number, name: string) => (value: any) => void} */
const writer = (element, name) => (value) => {
  const tag = { AXPosition: TAG.point, AXSize: TAG.size }[name];
  query('write', element, name, tag ? [tag, ...value] : value);
};

/** @type {(element: number, name: string) => Item} */
const attribute = (element, name) => ({
  properties: { name: () => name, value: () => read(element, name), settable: () => query('settable', element, name) },
  setters: { value: writer(element, name) },
});

/** @type {(element: number, name: string) => Item} */
const action = (element, name) => ({
  properties: { name: () => name, description: () => query('action_description', element, name) },
  perform: () => void query('perform', element, name),
});

/** @type {(element: number, collection: string) => Item[]} */
function elementsOf(element, collection) {
  if (collection === 'attributes') return members(query('attributes', element)).map((name) => attribute(element, name));
  if (collection === 'actions') return members(query('actions', element)).map((name) => action(element, name));
  const found = members(query('read', element, collection === 'windows' ? 'AXWindows' : 'AXChildren')).map(([, child]) => child);
  const role = collection === 'windows' ? 'AXWindow' : ROLE_OF_COLLECTION[collection];
  return found.filter((child) => !role || read(child, 'AXRole') === role).map(uiElement);
}

/** @type {(element: number) => Item} */
function uiElement(element) {
  const readers = Object.entries(ATTRIBUTE_OF_PROPERTY).map(([property, name]) => [property, () => read(element, name)]);
  return {
    properties: {
      ...Object.fromEntries(readers),
      description: () => read(element, 'AXDescription') || read(element, 'AXRoleDescription'),
    },
    setters: Object.fromEntries(WRITABLE.map((property) => [property, writer(element, ATTRIBUTE_OF_PROPERTY[property])])),
    elements: (collection) => elementsOf(element, collection),
    perform: () => void query('perform', element, 'AXPress'),
  };
}

/** @type {(app: any) => Item} */
function applicationProcess({ pid, ...app }) {
  return {
    properties: {
      // The executable's name, which need not be the one that the user sees.
      name: () => app.bundle_name,
      displayedName: () => app.name,
      bundleIdentifier: () => app.bundle_id,
      unixId: () => pid,
      backgroundOnly: () => app.kind !== 'regular',
      frontmost: () => app.frontmost,
      visible: () => !app.hidden && app.kind === 'regular',
    },
    setters: {
      frontmost: (wanted) => wanted && ask('activate', { pid }),
      visible: (wanted) => ask('hide', { pid, hidden: !wanted }),
    },
    elements: (collection) => elementsOf(accessibility('application', SYSTEM_WIDE, 0, pid)[1][1], collection),
  };
}

/** @type {Item} */
export const systemEventsRoot = {
  properties: { name: () => 'System Events' },
  elements: (collection) => (/^(applicationP|p)rocesses$/.test(collection) ? ask('apps').map(applicationProcess) : undefined),
};
