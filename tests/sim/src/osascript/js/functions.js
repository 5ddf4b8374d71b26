// C functions: their stock signatures, `ObjC.bindFunction`, and what each signature lets through.

import { viewOf } from './bytes.js';
import { crash, cross, int64, notModelled } from './host.js';
import { Id, NIL, modelOf, numberOf, toObject, toScript } from './objects.js';
import { Pointer, VOID_POINTER, incompatibleRef, pointerOf, refTo } from './ref.js';

/**
 * @typedef {[string, string[]]} Signature the result type and the argument types
 * @typedef {object} CFunction
 * @property {string} name
 * @property {string} framework
 * @property {Signature} signature
 * @property {Function} body receives numbers, objects, pointers and structs
 * @property {boolean} stock whether `$` has it without `ObjC.bindFunction`
 */

/** @type {Map<string, CFunction>} */
export const functions = new Map();
/** @type {Map<string, {framework: string, value: () => any}>} */
export const constants = new Map();

/** What a function receives when a JavaScript value is passed for a typed pointer. */
const GARBAGE = new Id({ name: 'garbage', runtimeName: 'garbage', methods: {} }, undefined);

const INTEGERS = /^(bool|BOOL|(unsigned )?(char|short|int)|unsigned|u?int(8|16|32)_t)$/;
const LONGS = /^((unsigned )?long( long)?|u?int64_t|size_t)$/;
const STRUCTS = /^(CGPoint|CGSize|CGRect|NSRange)$/;

/** `CFTypeRef` travels as an object, but comes back as an untyped pointer. */
const ANY_CF_OBJECT = 'CFTypeRef';

/** @type {(type: string) => string} */
const normalised = (type) => (type === 'pointer' ? VOID_POINTER : type.replace(/\s*\*/g, ' *').replace('* *', '**'));

/**
 * How a type is passed. A rebinding that changes this hands the function rubbish.
 * @param {string} type
 * @returns {string}
 */
function register(type) {
  if (INTEGERS.test(type) || LONGS.test(type)) return 'integer';
  if (type === 'id' || type.endsWith('*') || type.endsWith('Ref')) return 'pointer';
  if (['void', 'float', 'double'].includes(type) || STRUCTS.test(type)) return type;
  return notModelled(`the C type ${type}`);
}

/** @type {(type: string) => (value: any) => any} */
function pointerArgument(type) {
  const takesObjects = type.endsWith('Ref');
  return (value) => {
    if (value === null || value === undefined) return NIL;
    const object = modelOf(value);
    if (object) return takesObjects || object === NIL ? object : notModelled(`passing an object as ${type}`);
    const pointer = pointerOf(value);
    if (!pointer) return GARBAGE;
    pointer.type ??= type;
    if (pointer.type !== type && type !== VOID_POINTER) throw incompatibleRef();
    return pointer.target instanceof Id ? pointer.target : pointer;
  };
}

/** @type {(type: string) => (value: any) => any} */
function argumentConverter(type) {
  if (type === 'id' || type === ANY_CF_OBJECT) return toObject;
  if (STRUCTS.test(type)) return (value) => (typeof value === 'object' && value ? value : notModelled(`passing ${value} as ${type}`));
  switch (register(type)) {
    case 'pointer':
      return pointerArgument(type);
    case 'integer':
      return (value) => Math.trunc(numberOf(value));
    default:
      return numberOf;
  }
}

/** @type {(type: string) => (result: any) => any} */
function resultConverter(type) {
  if (type === 'void') return () => undefined;
  if (type === 'id') return toScript;
  if (type === 'bool' || type === 'BOOL') return Boolean;
  if (LONGS.test(type)) return (result) => int64(Number(result));
  if (INTEGERS.test(type)) return Number;
  if (register(type) !== 'pointer') return (result) => result;
  const pointerType = type === ANY_CF_OBJECT ? VOID_POINTER : type;
  return (result) => refTo(new Pointer(pointerType, result));
}

/** @type {Map<string, (result: any) => any>} */
const cellConverters = new Map();

/**
 * Writes an out-parameter.
 * @param {Pointer | Id} pointer
 * @param {any} value
 * @param {1 | 4 | 8} [size] the width of an integer, for a pointer to raw memory
 */
export function store(pointer, value, size) {
  if (!(pointer instanceof Pointer)) crash('an out-parameter is not a Ref');
  if (pointer.target instanceof Uint8Array) {
    if (size === undefined) notModelled('an object written to raw memory');
    const bytes = new Uint8Array(8);
    viewOf(bytes).setBigInt64(0, BigInt(value), true);
    copyInto(pointer.target, bytes.subarray(0, size));
    return;
  }
  if (!cellConverters.has(pointer.type)) cellConverters.set(pointer.type, resultConverter(pointer.type.replace(/ ?\*$/, '')));
  pointer.cell = cellConverters.get(pointer.type)(value);
}

/** @type {(memory: Uint8Array, bytes: Uint8Array) => void} */
export function copyInto(memory, bytes) {
  if (bytes.length > memory.length) crash(`${bytes.length} bytes written to a buffer of ${memory.length}`);
  memory.set(bytes);
}

/** @type {(memory: Uint8Array, length: number) => Uint8Array} */
export const readFrom = (memory, length) =>
  length > memory.length ? crash(`${length} bytes read from a buffer of ${memory.length}`) : memory.slice(0, length);

/**
 * The value of a Core Foundation argument. C checks no types, so a wrong one is fatal.
 * @param {any} object
 * @param {import('./objects.js').Class} kind
 * @returns {any}
 */
export const payload = (object, kind) =>
  object instanceof Id && object.kind.typeId === kind.typeId ? object.value : crash(`an argument is not a ${kind.name}`);

/**
 * The function that a script calls.
 * @param {CFunction} definition
 * @param {Signature} signature
 * @returns {Function}
 */
export function callable({ name, body }, [result, types]) {
  const converters = types.map(argumentConverter);
  const convertResult = resultConverter(result);
  return (...args) => {
    cross(name);
    if (args.length !== converters.length) throw new Error('incorrect number of arguments');
    for (let at = 0; at < args.length; at++) args[at] = converters[at](args[at]);
    return convertResult(body.apply(undefined, args));
  };
}

/**
 * @param {string} name
 * @param {CFunction} definition
 * @param {Signature} wanted
 * @returns {Function}
 */
export function rebound(name, definition, wanted) {
  const [result, types] = [normalised(wanted[0]), wanted[1].map(normalised)];
  const [realResult, realTypes] = definition.signature;
  const fits =
    (result === 'void' || register(result) === register(realResult)) &&
    types.length === realTypes.length &&
    types.every((type, at) => register(type) === register(realTypes[at]));
  if (fits) return callable(definition, [result, types]);
  return () => crash(`${name} was bound as ${JSON.stringify(wanted)}, but is ${JSON.stringify(definition.signature)}`);
}

/**
 * @param {string} framework
 * @param {Record<string, [string, string[], Function]>} table result type, argument types and body by name
 * @param {{stock: boolean}} [availability]
 */
export function defineFunctions(framework, table, { stock } = { stock: true }) {
  for (const [name, [result, types, body]] of Object.entries(table)) {
    functions.set(name, { name, framework, signature: [result, types], body, stock });
  }
}

/**
 * @param {string} framework
 * @param {Record<string, number | (() => any)>} table enum values, or makers of other constants
 */
export function defineConstants(framework, table) {
  for (const [name, value] of Object.entries(table)) {
    constants.set(name, { framework, value: typeof value === 'number' ? () => int64(value) : value });
  }
}
