// The accessibility C API: `AXUIElement` and `AXValue`.

import { bytesOfBase64 } from './bytes.js';
import { typeIdFunction } from './core_foundation.js';
import { NSArray, NSAttributedString, NSNumber, NSString, NSURL, data } from './foundation.js';
import { copyInto, defineConstants, defineFunctions, store } from './functions.js';
import { accessibility, ask, crash, int64, notModelled, options } from './host.js';
import { Id, NIL, array, bridged, defineClass, hexAddress, isKindOf, string } from './objects.js';
import { Pointer } from './ref.js';
import { POINT, RANGE, RECT, SIZE, pack, unpack } from './structs.js';

const framework = 'ApplicationServices';

const SUCCESS = 0;
const ILLEGAL_ARGUMENT = -25201;
const ATTRIBUTE_UNSUPPORTED = -25205;
const STOP_ON_ERROR = 1;

/** The first member of a value from the host, when that is an array. 1 to 5 are `AXValueType`s. */
export const TAG = { list: 0, point: 1, size: 2, rect: 3, range: 4, error: 5, element: 6, url: 7, attributed: 8, data: 9 };

const SYSTEM_WIDE = 0;
const STRUCT_OF_TAG = [undefined, POINT, SIZE, RECT, RANGE];

/** Seconds; 0 leaves the system's default. */
let processTimeout = 0;

/** Its value is the host's number for the element. Equal elements are still separate objects. */
const AXUIElement = defineClass({
  name: 'AXUIElement',
  runtimeName: '__NSCFType',
  typeId: 257,
  equal: (left, right) => left === right,
  methods: {
    // Hashes are not unique on a Mac either; `element_hash_values` makes collisions common.
    hash: (self) => int64(1668000000 + (self.value % options.element_hash_values)),
    description(self) {
      if (self.value === SYSTEM_WIDE) return string(`<AXUIElement System Wide ${hexAddress(self)}>`);
      return string(`<AXUIElement ${hexAddress(self)}> {pid=${accessibility('pid', self.value, 0)[1]}}`);
    },
  },
});

/** @type {(value: number[]) => string} */
function describeValue({ 0: tag, 1: a, 2: b, 3: c, 4: d }) {
  switch (tag) {
    case TAG.point:
      return `x:${a.toFixed(6)} y:${b.toFixed(6)} type = kAXValueCGPointType`;
    case TAG.size:
      return `w:${a.toFixed(6)} h:${b.toFixed(6)} type = kAXValueCGSizeType`;
    case TAG.rect:
      return `x:${a.toFixed(6)} y:${b.toFixed(6)} w:${c.toFixed(6)} h:${d.toFixed(6)} type = kAXValueCGRectType`;
    case TAG.range:
      return `location:${a} length:${b} type = kAXValueCFRangeType`;
    default:
      return `error:${a} type = kAXValueAXErrorType`;
  }
}

/** Its value is the host's array: the tag, then the fields. */
const AXValue = defineClass({
  name: 'AXValue',
  runtimeName: '__NSCFType',
  typeId: 258,
  equal: (left, right) => left.join() === right.join(),
  methods: { description: (self) => string(`<AXValue ${hexAddress(self)}> {value = ${describeValue(self.value)}}`) },
});

/** @type {(value: any) => Id} */
function fromHost(value) {
  if (typeof value !== 'object') return new Id(bridged[typeof value], value);
  switch (value[0]) {
    case TAG.list:
      value.shift();
      for (let at = 0; at < value.length; at++) value[at] = fromHost(value[at]);
      return array(value);
    case TAG.element:
      return new Id(AXUIElement, value[1]);
    case TAG.url:
      return new Id(NSURL, value[1]);
    case TAG.attributed:
      return new Id(NSAttributedString, value[1]);
    case TAG.data:
      return data(bytesOfBase64(value[1]));
    default:
      return new Id(AXValue, value);
  }
}

/** @type {(object: Id) => any} */
function toHost(object) {
  if (object.kind === NSString) return object.value.toWellFormed();
  if (object.kind === AXValue || isKindOf(object, NSNumber)) return object.value;
  if (object.kind === AXUIElement) return [TAG.element, object.value];
  if (object.kind === NSURL) return [TAG.url, object.value];
  if (isKindOf(object, NSArray)) return [TAG.list, ...object.value.map(toHost)];
  return notModelled(`writing a ${object.kind.name} to an attribute`);
}

/** @type {(name: Id) => string | undefined} undefined for a bare JavaScript string */
const nameOf = (name) => (name.kind === NSString ? name.value.toWellFormed() : undefined);

/**
 * Makes a call on an element, and on success writes its answer to `out`.
 * @param {string} call
 * @param {Id} element
 * @param {any[]} args undefined among them is an illegal argument
 * @param {Pointer} [out]
 * @param {1 | 4 | 8} [size] the width of an integer answer; other answers are objects
 * @returns {number} the status
 */
function send(call, element, args, out, size) {
  if (element.kind !== AXUIElement || args.includes(undefined) || out === NIL) return ILLEGAL_ARGUMENT;
  // An array pattern or a spread would cost an iterator on every call of a walk.
  const { 0: status, 1: answer } = accessibility(call, element.value, element.timeout || processTimeout, args[0], args[1]);
  if (status === SUCCESS && out) store(out, size ? answer : fromHost(answer), size);
  return status;
}

/** @type {(element: Id, names: Id, flags: number, out: Pointer) => number} */
function copyMultiple(element, names, flags, out) {
  if (!isKindOf(names, NSArray)) return ILLEGAL_ARGUMENT;
  if (names.prewrapped && options.prewrapped_names_blank) {
    const status = send('read_many', element, [[], false]);
    if (status === SUCCESS) store(out, array(names.value.map(() => fromHost([TAG.error, ATTRIBUTE_UNSUPPORTED]))));
    return status;
  }
  const list = names.value.map(nameOf);
  return list.includes(undefined) ? ILLEGAL_ARGUMENT : send('read_many', element, [list, flags === STOP_ON_ERROR], out);
}

/** @type {(element: Id, name: Id, value: Id) => number} */
function setAttribute(element, name, value) {
  if (value === NIL) return ILLEGAL_ARGUMENT;
  return value.ignoredByApps ? send('read_many', element, [[], false]) : send('write', element, [nameOf(name), toHost(value)]);
}

/** @type {(element: Id, seconds: number) => number} */
function setTimeout(element, seconds) {
  if (element.kind !== AXUIElement || seconds < 0) return ILLEGAL_ARGUMENT;
  if (element.value === SYSTEM_WIDE) processTimeout = seconds;
  else element.timeout = seconds;
  return SUCCESS;
}

/** @type {(value: Id, tag: number, out: Pointer | Id) => boolean} */
function getValue(value, tag, out) {
  if (value.kind !== AXValue || value.value[0] !== tag) return false;
  if (!(out instanceof Pointer)) crash('AXValueGetValue wrote through a JavaScript object');
  const numbers = value.value.slice(1);
  if (tag === TAG.error && out.target) store(out, numbers[0], 4);
  else if (out.target) copyInto(out.target, pack(STRUCT_OF_TAG[tag], numbers));
  else out.cell = 0;
  return true;
}

/** @type {(tag: number, source: Pointer | Id) => Id} */
function createValue(tag, source) {
  if (!(source.target instanceof Uint8Array)) crash('AXValueCreate read through something other than bytes');
  return STRUCT_OF_TAG[tag] ? new Id(AXValue, [tag, ...unpack(STRUCT_OF_TAG[tag], source.target)]) : NIL;
}

/** @type {(prompt: Id) => boolean} */
function isTrusted(prompt) {
  if (prompt.value?.get('AXTrustedCheckOptionPrompt')?.value) notModelled('the Accessibility prompt');
  return ask('grants').accessibility;
}

const ELEMENT = 'AXUIElementRef';
const NAME = 'CFStringRef';

defineFunctions(framework, {
  AXIsProcessTrusted: ['bool', [], () => isTrusted(NIL)],
  AXIsProcessTrustedWithOptions: ['bool', ['CFDictionaryRef'], isTrusted],
  AXUIElementGetTypeID: typeIdFunction(AXUIElement),
  AXUIElementCreateSystemWide: [ELEMENT, [], () => new Id(AXUIElement, SYSTEM_WIDE)],
  AXUIElementCreateApplication: [ELEMENT, ['int'], (pid) => fromHost(accessibility('application', SYSTEM_WIDE, 0, pid)[1])],
  AXUIElementGetPid: ['int', [ELEMENT, 'int *'], (element, out) => send('pid', element, [], out, 4)],
  AXUIElementSetMessagingTimeout: ['int', [ELEMENT, 'float'], setTimeout],
  AXUIElementCopyAttributeNames: ['int', [ELEMENT, 'CFArrayRef *'], (element, out) => send('attributes', element, [], out)],
  AXUIElementCopyAttributeValue: ['int', [ELEMENT, NAME, 'CFTypeRef *'], (element, name, out) => send('read', element, [nameOf(name)], out)],
  AXUIElementCopyMultipleAttributeValues: ['int', [ELEMENT, 'CFArrayRef', 'unsigned int', 'CFArrayRef *'], copyMultiple],
  AXUIElementCopyAttributeValues: [
    'int',
    [ELEMENT, NAME, 'long', 'long', 'CFArrayRef *'],
    (element, name, start, count, out) => send('read_slice', element, [nameOf(name), [start, count]], out),
  ],
  AXUIElementGetAttributeValueCount: ['int', [ELEMENT, NAME, 'long *'], (element, name, out) => send('count', element, [nameOf(name)], out, 8)],
  AXUIElementIsAttributeSettable: ['int', [ELEMENT, NAME, 'bool *'], (element, name, out) => send('settable', element, [nameOf(name)], out, 1)],
  AXUIElementSetAttributeValue: ['int', [ELEMENT, NAME, 'CFTypeRef'], setAttribute],
  AXUIElementCopyActionNames: ['int', [ELEMENT, 'CFArrayRef *'], (element, out) => send('actions', element, [], out)],
  AXUIElementCopyActionDescription: [
    'int',
    [ELEMENT, NAME, 'CFStringRef *'],
    (element, name, out) => send('action_description', element, [nameOf(name)], out),
  ],
  AXUIElementPerformAction: ['int', [ELEMENT, NAME], (element, name) => send('perform', element, [nameOf(name)])],
  AXUIElementCopyElementAtPosition: [
    'int',
    [ELEMENT, 'float', 'float', 'AXUIElementRef *'],
    (element, x, y, out) => send('element_at', element, [x, y], out),
  ],
  AXValueGetTypeID: typeIdFunction(AXValue),
  AXValueGetType: ['int', ['AXValueRef'], (value) => (value.kind === AXValue ? value.value[0] : 0)],
  AXValueGetValue: ['bool', ['AXValueRef', 'int', 'void *'], getValue],
  AXValueCreate: ['AXValueRef', ['int', 'void *'], createValue],
});

defineFunctions(
  framework,
  { _AXUIElementGetWindow: ['int', [ELEMENT, 'unsigned int *'], (element, out) => send('window_id', element, [], out, 4)] },
  { stock: false },
);

defineConstants(framework, {
  kAXErrorSuccess: SUCCESS,
  kAXValueCGPointType: TAG.point,
  kAXValueCGSizeType: TAG.size,
  kAXValueCGRectType: TAG.rect,
  kAXValueCFRangeType: TAG.range,
  kAXValueAXErrorType: TAG.error,
});
