// Objective-C objects as the bridge shows them: callable, always truthy, and run on property access.

import { countCrossing, cross, int64, notModelled } from './host.js';
import { Pointer, incompatibleRef, pointerOf, refTo } from './ref.js';

/**
 * A method takes the receiver and then the selector's arguments. One without arguments runs on access.
 * @typedef {Record<string, (self: Id, ...args: any[]) => any>} Methods
 * @typedef {object} Class
 * @property {string} name
 * @property {Class} [parent]
 * @property {string} [framework] what must be imported before `$` has the class
 * @property {string} [runtimeName] what `className` answers
 * @property {number} [typeId] what `CFGetTypeID` answers
 * @property {(value: any, convert: (member: Id) => any) => any} [unwrap]
 * @property {(left: any, right: any) => boolean} [equal]
 * @property {Methods} methods
 * @property {Methods} [statics]
 */

const MODEL = Symbol('model');
const CALLABLE = () => {};
/** Names that JavaScript itself, or a test for a JavaScript type, looks up on any object. */
const LANGUAGE_NAMES = new Set(['then', 'toJSON', 'valueOf', 'constructor', 'prototype']);
/** Every modelled selector. One that another class has is known to be missing; any other is unknown. */
const knownSelectors = new Set();
/** @type {Map<string, Id>} */
export const classObjects = new Map();

let nextAddress = 0x600000010000;

/** An object. It doubles as the proxy handler of its wrappers, which keeps wrapping to one allocation. */
export class Id {
  /**
   * @param {Class} kind
   * @param {any} value
   */
  constructor(kind, value) {
    this.kind = kind;
    this.value = value;
  }

  /** @returns {number} */
  get address() {
    return (this.givenAddress ??= nextAddress += 0x30);
  }

  get(_target, name) {
    if (name === MODEL) return this;
    const method = this.kind.methods[name];
    if (method === undefined) return this.missing(name);
    if (method.length === 1) {
      cross(name);
      return toScript(method(this));
    }
    return (...args) => {
      cross(name);
      if (args.length !== method.length - 1) throw new Error('wrong number of arguments for method');
      return toScript(args.length === 1 ? method(this, args[0]) : method(this, ...args));
    };
  }

  set(_target, name, value) {
    const setter = name === 'recognitionLevel' && this.kind.methods.setRecognitionLevel;
    if (setter) {
      cross(name);
      setter(this, value);
      return true;
    }
    return notModelled(`setting ${String(name)} on ${this.kind.name}`);
  }

  apply() {
    throw new TypeError('Object is not a function');
  }

  /** @param {string | symbol} name a property that is no selector of this class */
  missing(name) {
    if (name === 'js' || name === 'isNil') countCrossing();
    if (name === 'js') return unwrap(this, toScript);
    if (name === 'isNil') return () => this === NIL;
    if (name === 'toString' || name === Symbol.toPrimitive) return () => `[id ${this.kind.runtimeName}]`;
    if (typeof name === 'symbol' || this === NIL || LANGUAGE_NAMES.has(name) || knownSelectors.has(name)) {
      return undefined;
    }
    return notModelled(`the selector ${name} of ${this.kind.name}`);
  }
}

export const NIL = new Id({ name: 'nil', runtimeName: 'nil', methods: Object.create(null), unwrap() {} }, null);

/**
 * What a script receives for a result.
 * @param {any} result
 * @returns {any}
 */
export function toScript(result) {
  if (result instanceof Id) return new Proxy(CALLABLE, result);
  return result instanceof Pointer ? refTo(result) : result;
}

/** @type {(value: any) => Id | undefined} */
export const modelOf = (value) => (typeof value === 'function' ? value[MODEL] : undefined);

/** @type {(object: Id, convert: (member: Id) => any) => any} */
export const unwrap = (object, convert) =>
  object.kind.unwrap ? object.kind.unwrap(object.value, convert) : toScript(object);

/** @type {(object: Id) => any} */
export const deepUnwrap = (object) => unwrap(object, deepUnwrap);

/** @type {(object: Id, kind: Class) => boolean} */
export function isKindOf(object, kind) {
  let ancestor = object.kind;
  while (ancestor && ancestor !== kind) ancestor = ancestor.parent;
  return ancestor !== undefined;
}

/** @type {(left: Id, right: Id) => boolean} */
export const areEqual = (left, right) =>
  left === right || (left.kind.equal !== undefined && left.kind.equal === right.kind.equal && left.kind.equal(left.value, right.value));

/** @type {(own: Methods | undefined, inherited: Methods | undefined) => Methods} */
function methodTable(own, inherited) {
  for (const name in own) knownSelectors.add(name);
  return Object.assign(Object.create(null), inherited, own);
}

/**
 * @param {Partial<Class> & {name: string}} definition
 * @returns {Class}
 */
export function defineClass(definition) {
  const parent = definition.parent ?? classObjects.get('NSObject')?.value;
  const kind = { ...parent, framework: undefined, runtimeName: definition.name, ...definition, parent };
  kind.methods = methodTable(definition.methods, parent?.methods);
  kind.statics = methodTable(definition.statics, parent?.statics);
  classObjects.set(kind.name, new Id({ name: `+${kind.name}`, runtimeName: kind.name, methods: kind.statics }, kind));
  return kind;
}

/** @type {(object: Id) => string} */
export const hexAddress = (object) => `0x${object.address.toString(16)}`;

defineClass({
  name: 'NSObject',
  framework: 'Foundation',
  typeId: 1,
  statics: {
    alloc: (self) => new Id(self.value, undefined),
    class: (self) => self,
  },
  methods: {
    class: (self) => classObjects.get(self.kind.name),
    className: (self) => string(self.kind.runtimeName),
    description: (self) => string(`<${self.kind.runtimeName}: ${hexAddress(self)}>`),
    hash: (self) => int64(self.address),
    isEqual: (self, other) => areEqual(self, toObject(other)),
    isKindOfClass: (self, kind) => isKindOf(self, toObject(kind).value),
    respondsToSelector: (self, selector) =>
      selector.replace(/:(.?)/g, (_, letter) => letter.toUpperCase()) in self.kind.methods ||
      notModelled(`whether ${self.kind.name} responds to ${selector}`),
  },
});

/**
 * The classes that JavaScript values turn into. `foundation.js` fills this in.
 * @type {Record<'string' | 'number' | 'boolean' | 'array' | 'dictionary' | 'date' | 'null', Class>}
 */
export const bridged = {};

/** @type {(text: string | null | undefined) => Id} */
export const string = (text) => (text === null || text === undefined ? NIL : new Id(bridged.string, text));

/** @type {(members: Id[]) => Id} */
export const array = (members) => new Id(bridged.array, members);

/** @type {(member: any) => Id} */
function toMember(member) {
  const object = toObject(member);
  return object === NIL ? new Id(bridged.null, null) : object;
}

/**
 * The object for an argument of type `id`, which is also what `$(value)` makes.
 * @param {any} value
 * @returns {Id}
 */
export function toObject(value) {
  switch (typeof value) {
    case 'function':
      return value[MODEL] ?? notModelled('passing a JavaScript function to Objective-C');
    case 'string':
    case 'number':
    case 'boolean':
      return new Id(bridged[typeof value], value);
    default:
      if (value === undefined || value === null) return NIL;
      if (pointerOf(value)) throw incompatibleRef();
      if (value instanceof Date) return new Id(bridged.date, value.getTime());
      if (Array.isArray(value)) return Object.assign(array(value.map(toMember)), { prewrapped: value.some(modelOf) });
      return new Id(bridged.dictionary, new Map(Object.entries(value).map(([key, member]) => [key, toMember(member)])));
  }
}

/**
 * The value inside an argument that must be of one class.
 * @param {any} argument
 * @param {Class} kind
 * @returns {any}
 */
export function valueOf(argument, kind) {
  const object = argument instanceof Id ? argument : toObject(argument);
  if (isKindOf(object, kind)) return object.value;
  throw new Error(`exception raised by object: ${object.kind.runtimeName} given where ${kind.name} is needed`);
}

/** @type {(argument: any) => string} */
export const textOf = (argument) => valueOf(argument, bridged.string);

/**
 * A numeric argument. Digits in a string count, since 64-bit results arrive that way.
 * @param {any} argument
 * @returns {number}
 */
export function numberOf(argument) {
  if (typeof argument === 'number') return argument;
  if (typeof argument === 'boolean' || (typeof argument === 'string' && /^-?\d+$/.test(argument))) return Number(argument);
  return notModelled(`passing ${String(argument)} as a number`);
}
