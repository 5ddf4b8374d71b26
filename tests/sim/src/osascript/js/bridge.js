// The globals `$` and `ObjC`: which symbols a script can see, and the casts between the two worlds.

import { callable, constants, functions, rebound } from './functions.js';
import { countCrossing, cross, notModelled, options } from './host.js';
import { Id, NIL, classObjects, deepUnwrap, modelOf, toObject, toScript, unwrap } from './objects.js';
import { Pointer, VOID_POINTER, incompatibleRef, pointerOf, refTo } from './ref.js';

/** What each import makes visible beside itself. */
const FRAMEWORKS = {
  Foundation: ['CoreFoundation', 'CoreServices'],
  CoreFoundation: [],
  CoreServices: [],
  CoreGraphics: [],
  AppKit: ['CoreGraphics'],
  Cocoa: ['AppKit'],
  ApplicationServices: ['CoreGraphics'],
  Quartz: ['CoreGraphics'],
  Carbon: ['ApplicationServices'],
  Vision: [],
  stdlib: [],
  unistd: [],
};

const imported = new Set();
/** Symbols already looked up or bound. */
const symbols = Object.create(null);

/** @param {string} framework */
function importFramework(framework) {
  if (!Object.hasOwn(FRAMEWORKS, framework)) notModelled(`the framework ${framework}`);
  imported.add(framework);
  FRAMEWORKS[framework].forEach(importFramework);
}

importFramework('Foundation');

/**
 * @param {string} name
 * @returns {any} undefined for a symbol that exists but is neither imported nor bound
 */
function lookUp(name) {
  const classObject = classObjects.get(name);
  if (classObject) return imported.has(classObject.value.framework) ? toScript(classObject) : undefined;
  const definition = functions.get(name);
  if (definition) {
    return definition.stock && imported.has(definition.framework) ? callable(definition, definition.signature) : undefined;
  }
  const constant = constants.get(name) ?? notModelled(`$.${name}`);
  return imported.has(constant.framework) ? toScript(constant.value()) : undefined;
}

export const $ = new Proxy(() => {}, {
  get: (_target, name) => (typeof name === 'symbol' ? undefined : (symbols[name] ??= lookUp(name))),
  apply(_target, _this, [value]) {
    countCrossing();
    return toScript(toObject(value));
  },
});

/** @type {(convert: (object: Id) => any) => (value: any) => any} */
const unwrapping = (convert) => (value) => {
  const object = modelOf(value);
  if (object) return convert(object);
  if (pointerOf(value)) throw incompatibleRef();
  return value;
};

export const ObjC = {
  import: importFramework,
  wrap: (value) => toScript(toObject(value)),
  unwrap: unwrapping((object) => unwrap(object, toScript)),
  deepUnwrap: unwrapping(deepUnwrap),

  castRefToObject(ref) {
    const pointer = pointerOf(ref);
    if (!pointer) throw new TypeError('castRefToObject takes a Ref');
    if (pointer.target === NIL && options.null_cast_throws) throw incompatibleRef();
    return pointer.target instanceof Id ? toScript(pointer.target) : notModelled('casting a Ref that holds no object');
  },

  castObjectToRef: (value) => refTo(new Pointer(VOID_POINTER, toObject(value))),

  bindFunction(name, signature) {
    const definition = functions.get(name) ?? notModelled(`the C function ${name}`);
    // The C library is always loaded; a framework may not be.
    const loaded = imported.has(definition.framework) || ['stdlib', 'unistd'].includes(definition.framework);
    if (!loaded) throw new Error(`function ${name} was not found`);
    symbols[name] = rebound(name, definition, signature);
  },

  registerSubclass: () => notModelled('ObjC.registerSubclass'),
  block: () => notModelled('ObjC.block'),
};

for (const [name, member] of Object.entries(ObjC)) {
  ObjC[name] = (...args) => {
    cross(`ObjC.${name}`);
    return member(...args);
  };
}
