// Object specifiers: lazy paths into System Events, always truthy, resolved afresh by each Apple Event.

import { ERROR, SYSTEM_EVENTS, eventError, sendEvent } from './apple_events.js';
import { notModelled } from './host.js';
import { COLLECTIONS, PROPERTIES, refusals, systemEventsRoot } from './ui_elements.js';

/**
 * @typedef {import('./ui_elements.js').Item} Item
 * @typedef {Item | Found[]} Found one object, or nested lists of them after a step through a collection
 * @typedef {object} Path
 * @property {() => Found} resolve
 * @property {Path} [container] for a collection: what holds it
 * @property {string} [collection] for a collection: its name
 */

/** The global of the same name, for `instanceof`. */
export function ObjectSpecifier() {}

/** @type {WeakMap<object, Path>} */
const paths = new WeakMap();

/** @type {(found: Found, convert: (item: Item) => any) => any} */
const mapFound = (found, convert) => (Array.isArray(found) ? found.map((inner) => mapFound(inner, convert)) : convert(found));

/** @type {(errorNumber: number) => never} */
function fail(errorNumber) {
  throw eventError(errorNumber);
}

/** @type {(item: Item, name: string) => any} */
const propertyOf = (item, name) => (item.properties[name] ?? fail(ERROR.noSuchObject))();

/** @type {(path: Path, use: (found: Found) => any) => any} one Apple Event */
function send(path, use) {
  sendEvent(SYSTEM_EVENTS);
  return use(path.resolve());
}

/** @type {(container: Path, collection: string) => Path} */
const collectionIn = (container, collection) => ({
  container,
  collection,
  resolve: () => mapFound(container.resolve(), (item) => item.elements?.(collection) ?? fail(ERROR.noSuchObject)),
});

/** @type {(list: Path, index: number) => Path} */
const byIndex = (list, index) => ({ resolve: () => list.resolve().at(index) ?? fail(ERROR.invalidIndex) });

/** @type {(list: Path, name: string) => Path} */
const byName = (list, name) => ({
  resolve: () => list.resolve().find((item) => propertyOf(item, 'name') === name) ?? fail(ERROR.noSuchObject),
});

/** @type {(list: Path, test: Record<string, any>) => Path} */
function filtered(list, test) {
  const matches = (item) =>
    Object.entries(test).every(([name, wanted]) => {
      if (typeof wanted === 'object' || !PROPERTIES.has(name)) notModelled(`whose(${JSON.stringify(test)})`);
      return propertyOf(item, name) === wanted;
    });
  return { ...list, resolve: () => list.resolve().filter(matches) };
}

/**
 * The specifiers that System Events returns for a list: by name where there is one, so twins collapse.
 * @type {(list: Path, items: Item[]) => object[]}
 */
function returned(list, items) {
  const whole = collectionIn(list.container, list.collection);
  return items.map((item, index) => {
    if (Array.isArray(item)) notModelled('getting the elements of a nested collection');
    const name = propertyOf(item, 'name');
    return specifier(name ? byName(whole, name) : byIndex(list, index));
  });
}

/** @type {(path: Path, item: Item) => object[]} */
function descendants(path, item) {
  const children = collectionIn(path, 'uiElements');
  return item.elements('uiElements').flatMap((child, index) => {
    const childPath = byIndex(children, index);
    return [specifier(childPath), ...descendants(childPath, child)];
  });
}

/** @type {(path: Path) => boolean} */
function exists(path) {
  try {
    return send(path, (found) => !Array.isArray(found) || found.length > 0);
  } catch (error) {
    if (refusals.has(error) || ![ERROR.noSuchObject, ERROR.invalidIndex].includes(error.errorNumber)) throw error;
    return false;
  }
}

/** @type {(item: Item) => object} */
const allProperties = (item) => Object.fromEntries(Object.entries(item.properties).map(([name, read]) => [name, read()]));

/** @type {(path: Path) => void} */
const perform = (path) => send(path, (item) => (item.perform ?? fail(ERROR.wrongType))());

/** @type {(path: Path, name: string) => any} */
function member(path, name) {
  if (COLLECTIONS.has(name)) return specifier(collectionIn(path, name));
  if (PROPERTIES.has(name)) return () => send(path, (found) => mapFound(found, (item) => propertyOf(item, name)));
  switch (name) {
    case 'exists':
      return () => exists(path);
    case 'properties':
      return () => send(path, (found) => mapFound(found, allProperties));
    case 'entireContents':
      return () => send(path, (item) => descendants(path, item));
    case 'perform':
    case 'click':
      return () => perform(path);
    case 'id':
      return () => send(path, () => fail(ERROR.noSuchObject));
    default:
      return path.collection ? listMember(path, name) : notModelled(`the System Events term ${name}`);
  }
}

/** @type {(list: Path, name: string) => any} */
function listMember(list, name) {
  switch (name) {
    case 'length':
      return send(list, (found) => found.length);
    case 'at':
      return (index) => specifier(byIndex(list, index));
    case 'byName':
      return (wanted) => specifier(byName(list, wanted));
    case 'whose':
      return (test) => specifier(filtered(list, test));
    default:
      return specifier(/^\d+$/.test(name) ? byIndex(list, Number(name)) : byName(list, name));
  }
}

/**
 * @param {Path} path
 * @param {Record<string, any>} [commands] further members
 * @returns {any}
 */
function specifier(path, commands = {}) {
  const proxy = new Proxy(() => {}, {
    getPrototypeOf: () => ObjectSpecifier.prototype,
    get(_target, name) {
      if (name === Symbol.toPrimitive) return () => '[object ObjectSpecifier]';
      if (typeof name === 'symbol' || name === 'toJSON') return undefined;
      return Object.hasOwn(commands, name) ? commands[name] : member(path, name);
    },
    set(_target, name, value) {
      if (Object.hasOwn(commands, name)) commands[name] = value;
      else send(path, (found) => mapFound(found, (item) => (item.setters?.[name] ?? fail(ERROR.wrongType))(value)));
      return true;
    },
    apply: () => send(path, (found) => (path.collection ? returned(path, found) : proxy)),
  });
  paths.set(proxy, path);
  return proxy;
}

/**
 * @param {Record<string, any>} commands
 * @returns {any} the application object of System Events
 */
export function systemEventsSpecifier(commands) {
  const click = (target) => perform(paths.get(target) ?? notModelled('click at a point'));
  return specifier({ resolve: () => systemEventsRoot }, { click, ...commands });
}
