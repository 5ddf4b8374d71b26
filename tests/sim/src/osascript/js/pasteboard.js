// The general pasteboard and its items.

import { UTF8, base64Of, bytesOfBase64, decode, encode } from './bytes.js';
import { NSArray, NSData, NSString, data } from './foundation.js';
import { defineConstants } from './functions.js';
import { ask, int64, notModelled } from './host.js';
import { Id, array, defineClass, string, textOf, valueOf } from './objects.js';

const framework = 'AppKit';
const PLAIN_TEXT = 'public.utf8-plain-text';

/** @typedef {Map<string, Uint8Array | null>} Flavors data by type; null is a promise, which cannot be read */

/** @returns {{changeCount: number, items: Flavors[]}} */
function read() {
  const { change_count, items } = ask('clipboard');
  const flavorsOf = (item) => new Map(item.map(([type, base64]) => [type, base64 === null || type.includes('promise') ? null : bytesOfBase64(base64)]));
  return { changeCount: change_count, items: items.map(flavorsOf) };
}

/** The change count of this process's last `clearContents`: only the owner may write. */
let ownedChange;

/** @returns {string | number} */
function clear() {
  ownedChange = ask('clear_clipboard');
  return int64(ownedChange);
}

/**
 * @param {(items: Flavors[]) => Flavors[]} edit
 * @returns {boolean} false when the pasteboard belongs to somebody else
 */
function write(edit) {
  const { changeCount, items } = read();
  if (changeCount !== ownedChange) return false;
  ask('fill_clipboard', { items: edit(items).map((item) => [...item].map(([type, bytes]) => [type, base64Of(bytes)])) });
  return true;
}

/**
 * The typed accessors that the pasteboard and an item share.
 * @param {(self: Id) => Flavors} flavors
 * @param {(self: Id, type: string, bytes: Uint8Array) => boolean} put
 * @returns {import('./objects.js').Methods}
 */
function accessors(flavors, put) {
  return {
    types: (self) => array([...flavors(self).keys()].map(string)),
    dataForType: (self, type) => data(flavors(self).get(textOf(type))),
    stringForType(self, type) {
      const bytes = flavors(self).get(textOf(type));
      return string(bytes && decode(bytes, UTF8));
    },
    setDataForType: (self, bytes, type) => put(self, textOf(type), valueOf(bytes, NSData)),
    setStringForType(self, text, type) {
      const bytes = encode(textOf(text), UTF8);
      return bytes !== null && put(self, textOf(type), bytes);
    },
  };
}

/** Its value is `{flavors, change}`; `change` ties an item to the contents it came from or went into. */
const NSPasteboardItem = defineClass({
  name: 'NSPasteboardItem',
  framework,
  methods: {
    init: (self) => new Id(self.kind, { flavors: new Map(), change: undefined }),
    ...accessors(
      ({ value }) => (value.change === undefined || value.change === ask('clipboard_change_count') ? value.flavors : new Map()),
      ({ value }, type, bytes) => value.change === undefined && Boolean(value.flavors.set(type, bytes)),
    ),
  },
});

/** @type {(object: Id) => Flavors} */
function adopt(object) {
  if (object.kind === NSString) return new Map([[PLAIN_TEXT, encode(object.value.toWellFormed(), UTF8)]]);
  if (object.kind !== NSPasteboardItem) notModelled(`writing a ${object.kind.name} to the pasteboard`);
  if (object.value.change !== undefined) {
    throw new Error('exception raised by object: Cannot write pasteboard item. It is already associated with another pasteboard.');
  }
  object.value.change = ownedChange;
  return object.value.flavors;
}

defineClass({
  name: 'NSPasteboard',
  framework,
  statics: { generalPasteboard: (self) => new Id(self.value, null) },
  methods: {
    changeCount: (_) => int64(ask('clipboard_change_count')),
    clearContents: (_) => clear(),
    declareTypesOwner: (_, _types, _owner) => clear(),
    pasteboardItems(_) {
      const { changeCount, items } = read();
      return array(items.map((flavors) => new Id(NSPasteboardItem, { flavors, change: changeCount })));
    },
    writeObjects: (_, objects) => write((items) => [...items, ...valueOf(objects, NSArray).map(adopt)]),
    ...accessors(
      () => new Map(read().items.toReversed().flatMap((item) => [...item])),
      (_, type, bytes) => write(([first = new Map(), ...rest]) => [first.set(type, bytes), ...rest]),
    ),
  },
});

defineConstants(framework, {
  NSPasteboardTypeString: () => string(PLAIN_TEXT),
  NSPasteboardTypePNG: () => string('public.png'),
  NSPasteboardTypeTIFF: () => string('public.tiff'),
  NSPasteboardTypeHTML: () => string('public.html'),
  NSPasteboardTypeRTF: () => string('public.rtf'),
});
