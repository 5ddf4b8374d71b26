// Foundation's value classes: strings, numbers, data, collections, dates and URLs.

import { ASCII, LATIN1, UTF16, UTF16BE, UTF16LE, UTF8, base64Of, bytesOfBase64, decode, encode } from './bytes.js';
import { copyInto, defineConstants, readFrom } from './functions.js';
import { ask, int64, notModelled } from './host.js';
import { Id, NIL, areEqual, array, bridged, defineClass, numberOf, string, textOf, toObject, valueOf } from './objects.js';
import { Pointer, VOID_POINTER, memoryOf } from './ref.js';

const framework = 'Foundation';
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

/** @type {(text: string) => number} */
const hashOf = (text) => [...text.slice(0, 96)].reduce((hash, letter) => (hash * 257 + letter.codePointAt(0)) >>> 0, text.length);

/** @type {(bytes: Uint8Array | null) => Id} */
export const data = (bytes) => (bytes ? new Id(NSData, bytes) : NIL);

/** @type {(path: any) => Uint8Array | null} */
function readFile(path) {
  const contents = ask('read_file', { path: textOf(path) });
  return contents === null ? null : bytesOfBase64(contents);
}

/** @type {(bytes: Uint8Array | null, encoding: any) => Id} */
const decoded = (bytes, encoding) => string(bytes && decode(bytes, numberOf(encoding)));

export const NSString = defineClass({
  name: 'NSString',
  framework,
  runtimeName: '__NSCFString',
  typeId: 7,
  unwrap: (text) => text,
  equal: (left, right) => left === right,
  statics: {
    stringWithString: (_, text) => string(textOf(text)),
    stringWithUTF8String: (_, text) => string(textOf(text)),
    stringWithContentsOfFileEncodingError: (_, path, encoding, _error) => decoded(readFile(path), encoding),
  },
  methods: {
    initWithString: (_, text) => string(textOf(text)),
    initWithUTF8String: (_, text) => string(textOf(text)),
    initWithDataEncoding: (_, source, encoding) => decoded(valueOf(source, NSData), encoding),
    initWithBytesLengthEncoding: (_, bytes, length, encoding) => decoded(readFrom(memoryOf(bytes), numberOf(length)), encoding),
    description: (self) => self,
    hash: (self) => int64(hashOf(self.value)),
    length: (self) => int64(self.value.length),
    UTF8String: (self) => self.value,
    isEqualToString: (self, other) => self.value === textOf(other),
    dataUsingEncoding: (self, encoding) => data(encode(self.value, numberOf(encoding))),
    lengthOfBytesUsingEncoding: (self, encoding) => int64(encode(self.value, numberOf(encoding))?.length ?? 0),
    substringFromIndex: (self, start) => string(self.value.slice(checkedIndex(start, self.value.length + 1))),
    substringToIndex: (self, end) => string(self.value.slice(0, checkedIndex(end, self.value.length + 1))),
    lastPathComponent: (self) => string(lastComponent(self.value)),
    stringByDeletingPathExtension: (self) => string(self.value.replace(/(?<=[^/])\.[^./]*\/?$/, '')),
  },
});

/** @type {(path: string) => string} */
const lastComponent = (path) => path.replace(/\/$/, '').split('/').pop();

/** @type {(index: any, count: number) => number} */
function checkedIndex(index, count) {
  const at = numberOf(index);
  if (at >= 0 && at < count) return at;
  throw new Error(`exception raised by object: index ${at} beyond bounds`);
}

export const NSAttributedString = defineClass({
  name: 'NSAttributedString',
  framework,
  runtimeName: 'NSConcreteAttributedString',
  typeId: 62,
  methods: {
    initWithString: (self, text) => new Id(self.kind, textOf(text)),
    string: (self) => string(self.value),
    length: (self) => int64(self.value.length),
    description: (self) => string(`${self.value}{\n}`),
  },
});

/** Its subclass for structs is in `structs.js`. */
export const NSValue = defineClass({ name: 'NSValue', framework });

const makeNumber = (_, number) => new Id(NSNumber, numberOf(number));
const makeInteger = (_, number) => new Id(NSNumber, Math.trunc(numberOf(number)));
const asInt64 = (self) => int64(Math.trunc(self.value));
const asText = (self) => string(String(Number(self.value)));

export const NSNumber = defineClass({
  name: 'NSNumber',
  parent: NSValue,
  framework,
  runtimeName: '__NSCFNumber',
  typeId: 22,
  unwrap: (number) => number,
  equal: (left, right) => Number(left) === Number(right),
  statics: {
    numberWithBool: (_, flag) => new Id(CFBoolean, Boolean(numberOf(flag))),
    numberWithInt: makeInteger,
    numberWithInteger: makeInteger,
    numberWithLongLong: makeInteger,
    numberWithDouble: makeNumber,
    numberWithFloat: makeNumber,
  },
  methods: {
    boolValue: (self) => Boolean(self.value),
    intValue: (self) => Math.trunc(self.value),
    integerValue: asInt64,
    longLongValue: asInt64,
    unsignedIntegerValue: asInt64,
    hash: asInt64,
    doubleValue: (self) => Number(self.value),
    floatValue: (self) => Math.fround(self.value),
    stringValue: asText,
    description: asText,
  },
});

export const CFBoolean = defineClass({ name: '__NSCFBoolean', parent: NSNumber, typeId: 21 });

export const NSNull = defineClass({
  name: 'NSNull',
  framework,
  typeId: 16,
  unwrap: () => null,
  statics: { null: (self) => new Id(self.value, null) },
});

const fromBytes = (_, bytes, length) => data(readFrom(memoryOf(bytes), numberOf(length)));

export const NSData = defineClass({
  name: 'NSData',
  framework,
  runtimeName: 'NSConcreteData',
  typeId: 20,
  equal: (left, right) => base64Of(left) === base64Of(right),
  statics: {
    data: (self) => new Id(self.value, new Uint8Array(0)),
    dataWithData: (self, source) => new Id(self.value, valueOf(source, NSData).slice()),
    dataWithBytesLength: fromBytes,
    dataWithContentsOfFile: (_, path) => data(readFile(path)),
  },
  methods: {
    initWithBytesLength: fromBytes,
    initWithBase64EncodedStringOptions(self, encoded, _options) {
      const text = textOf(encoded);
      return text.length % 4 === 0 && BASE64.test(text) ? new Id(self.kind, bytesOfBase64(text)) : NIL;
    },
    base64EncodedStringWithOptions: (self, options) =>
      numberOf(options) === 0 ? string(base64Of(self.value)) : notModelled('base64 with line breaks'),
    length: (self) => int64(self.value.length),
    bytes: (self) => new Pointer(VOID_POINTER, self.value),
    getBytesLength: (self, bytes, length) => copyInto(memoryOf(bytes), self.value.subarray(0, numberOf(length))),
    isEqualToData: (self, other) => areEqual(self, toObject(other)),
  },
});

defineClass({
  name: 'NSMutableData',
  parent: NSData,
  framework,
  runtimeName: 'NSConcreteMutableData',
  statics: { dataWithLength: (self, length) => new Id(self.value, new Uint8Array(numberOf(length))) },
  methods: {
    initWithLength: (self, length) => new Id(self.kind, new Uint8Array(numberOf(length))),
    mutableBytes: (self) => new Pointer(VOID_POINTER, self.value),
    appendData(self, more) {
      self.value = Uint8Array.from([...self.value, ...valueOf(more, NSData)]);
    },
  },
});

/** @type {(member: any) => Id} */
function nonNil(member) {
  const object = toObject(member);
  if (object === NIL) throw new Error('exception raised by object: object cannot be nil');
  return object;
}

/** `NSNotFound`, which is too large for a JavaScript number. */
const NOT_FOUND = '9223372036854775807';

/** @type {(self: Id, member: any) => number} */
function indexIn(self, member) {
  const wanted = toObject(member);
  return self.value.findIndex((candidate) => areEqual(candidate, wanted));
}

export const NSArray = defineClass({
  name: 'NSArray',
  framework,
  runtimeName: '__NSArrayM',
  typeId: 19,
  unwrap: (members, convert) => members.map((member) => convert(member)),
  equal: (left, right) => left.length === right.length && left.every((member, at) => areEqual(member, right[at])),
  statics: {
    array: (self) => new Id(self.value, []),
    arrayWithObject: (self, member) => new Id(self.value, [nonNil(member)]),
    arrayWithArray: (self, source) => new Id(self.value, [...valueOf(source, NSArray)]),
  },
  methods: {
    init: (self) => new Id(self.kind, []),
    count: (self) => int64(self.value.length),
    objectAtIndex: (self, index) => self.value[checkedIndex(index, self.value.length)],
    firstObject: (self) => self.value[0] ?? NIL,
    lastObject: (self) => self.value.at(-1) ?? NIL,
    containsObject: (self, member) => indexIn(self, member) >= 0,
    indexOfObject(self, member) {
      const at = indexIn(self, member);
      return at < 0 ? NOT_FOUND : int64(at);
    },
    description: (self) => string(`(\n${self.value.map((member) => `    ${describe(member)}`).join(',\n')}\n)`),
  },
});

/** @type {(object: Id) => string} */
export const describe = (object) => object.kind.methods.description(object).value;

defineClass({
  name: 'NSMutableArray',
  parent: NSArray,
  framework,
  runtimeName: '__NSArrayM',
  methods: {
    addObject: (self, member) => void self.value.push(nonNil(member)),
    removeLastObject: (self) => void self.value.pop(),
  },
});

export const NSDictionary = defineClass({
  name: 'NSDictionary',
  framework,
  runtimeName: '__NSDictionaryM',
  typeId: 18,
  unwrap: (entries, convert) => Object.fromEntries([...entries].map(([key, member]) => [key, convert(member)])),
  statics: {
    dictionary: (self) => new Id(self.value, new Map()),
    dictionaryWithObjectForKey: (self, member, key) => new Id(self.value, new Map([[textOf(key), nonNil(member)]])),
  },
  methods: {
    init: (self) => new Id(self.kind, new Map()),
    count: (self) => int64(self.value.size),
    allKeys: (self) => array([...self.value.keys()].map(string)),
    objectForKey: (self, key) => self.value.get(textOf(key)) ?? NIL,
    valueForKey: (self, key) => self.value.get(textOf(key)) ?? NIL,
  },
});

defineClass({
  name: 'NSMutableDictionary',
  parent: NSDictionary,
  framework,
  methods: { setObjectForKey: (self, member, key) => void self.value.set(textOf(key), nonNil(member)) },
});

export const NSDate = defineClass({
  name: 'NSDate',
  framework,
  runtimeName: '__NSTaggedDate',
  typeId: 42,
  unwrap: (milliseconds) => new Date(milliseconds),
  statics: {
    date: (self) => new Id(self.value, Date.now()),
    dateWithTimeIntervalSinceNow: (self, seconds) => new Id(self.value, Date.now() + numberOf(seconds) * 1000),
  },
  methods: {
    timeIntervalSince1970: (self) => self.value / 1000,
    timeIntervalSinceNow: (self) => (self.value - Date.now()) / 1000,
  },
});

/** @type {(path: string | null | undefined) => Id} */
export const fileUrl = (path) => (path ? new Id(NSURL, `file://${encodeURI(path)}`) : NIL);

/** @type {(url: string) => string} */
export const pathOf = (url) => decodeURI(url.replace(/^\w+:(\/\/[^/]*)?/, '').replace(/[?#].*/, '')).replace(/(?<=.)\/$/, '');

export const NSURL = defineClass({
  name: 'NSURL',
  framework,
  typeId: 29,
  equal: (left, right) => left === right,
  statics: {
    URLWithString: (self, text) => new Id(self.value, textOf(text)),
    fileURLWithPath: (_, path) => fileUrl(textOf(path)),
  },
  methods: {
    absoluteString: (self) => string(self.value),
    description: (self) => string(self.value),
    path: (self) => string(pathOf(self.value)),
    lastPathComponent: (self) => string(lastComponent(pathOf(self.value))),
    isFileURL: (self) => self.value.startsWith('file:'),
    URLByDeletingPathExtension: (self) => new Id(self.kind, self.value.replace(/\.[^./]*(\/?)$/, '$1')),
  },
});

Object.assign(bridged, {
  string: NSString,
  number: NSNumber,
  boolean: CFBoolean,
  array: NSArray,
  dictionary: NSDictionary,
  date: NSDate,
  null: NSNull,
});

defineConstants(framework, {
  NSASCIIStringEncoding: ASCII,
  NSUTF8StringEncoding: UTF8,
  NSISOLatin1StringEncoding: LATIN1,
  NSUnicodeStringEncoding: UTF16,
  NSUTF16StringEncoding: UTF16,
  NSUTF16BigEndianStringEncoding: UTF16BE,
  NSUTF16LittleEndianStringEncoding: UTF16LE,
});
