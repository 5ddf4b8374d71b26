// Carbon's text input sources, key translation and the secure-input flag.

import { UTF16LE, UTF8, decode, encode } from './bytes.js';
import { NSDictionary, NSString, data } from './foundation.js';
import { copyInto, defineConstants, defineFunctions, payload, store } from './functions.js';
import { ask, crash, notModelled, options } from './host.js';
import { Id, NIL, areEqual, array, defineClass, string, toObject } from './objects.js';
import { Pointer } from './ref.js';

const framework = 'Carbon';

const PARAMETER_ERROR = -50;
const KEYBOARD_CATEGORY = 'TISCategoryKeyboardInputSource';
const LAYOUT_TYPE = 'TISTypeKeyboardLayout';
const INPUT_MODE_TYPE = 'TISTypeKeyboardInputMode';
const ANSI_KEYBOARD = 40;

/** Carbon's modifier bits, shifted right by 8 as `UCKeyTranslate` takes them, and the event flags that they mean. */
const FLAG_OF_MODIFIER = [[1, 1 << 20], [2, 1 << 17], [8, 1 << 19]];

const TISInputSource = defineClass({
  name: 'TISInputSource',
  runtimeName: '__NSCFType',
  typeId: 261,
  equal: (left, right) => left.id === right.id,
});

/** @type {Record<string, (source: any) => Id>} */
const PROPERTIES = {
  TISPropertyInputSourceID: (source) => string(source.id),
  TISPropertyLocalizedName: (source) => string(source.name),
  TISPropertyInputSourceCategory: () => string(KEYBOARD_CATEGORY),
  TISPropertyInputSourceType: (source) => string(source.input_method ? INPUT_MODE_TYPE : LAYOUT_TYPE),
  TISPropertyInputModeID: (source) => (source.input_method ? string(source.id) : NIL),
  TISPropertyInputSourceIsASCIICapable: (source) => toObject(source.ascii_capable),
  TISPropertyInputSourceIsEnabled: () => toObject(true),
  TISPropertyInputSourceIsSelectCapable: () => toObject(true),
  TISPropertyInputSourceIsSelected: (source) => toObject(source.id === ask('input_sources').current.id),
  // The bytes name the layout, which is all that `UCKeyTranslate` needs here.
  TISPropertyUnicodeKeyLayoutData: (source) => (source.input_method ? NIL : data(encode(source.layout, UTF8))),
};

/** @type {(source: any, key: string) => Id} */
const property = (source, key) => (PROPERTIES[key] ?? notModelled(`the input source property ${key}`))(source);

/** @type {(role: 'current' | 'layout' | 'ascii_layout') => [string, string[], Function]} */
const copyCurrent = (role) => ['TISInputSourceRef', [], () => new Id(TISInputSource, ask('input_sources')[role])];

/** @type {(filter: Id, includeDisabled: number) => Id} */
function createList(filter, _includeDisabled) {
  const wanted = filter === NIL ? [] : [...payload(filter, NSDictionary)];
  const matches = ask('input_sources').sources.filter(
    (source) => wanted.every(([key, value]) => areEqual(property(source, key), value)),
  );
  if (matches.length === 0 && !options.empty_source_list) return NIL;
  return array(matches.map((source) => new Id(TISInputSource, source)));
}

/** `UCKeyTranslate`, without dead keys. */
function translateKey(layout, code, _action, modifiers, _keyboard, _options, deadKeyState, capacity, length, units) {
  if (!(layout.target instanceof Uint8Array) || !(units.target instanceof Uint8Array)) crash('UCKeyTranslate was not given bytes');
  const flags = FLAG_OF_MODIFIER.reduce((all, [bit, flag]) => (modifiers & bit ? all | flag : all), 0);
  const text = (ask('translate_key', { layout: decode(layout.target, UTF8), code, flags }) ?? '').slice(0, capacity);
  store(deadKeyState, 0, 4);
  store(length, text.length, 8);
  copyInto(units.target, encode(text, UTF16LE));
  return 0;
}

defineFunctions(framework, {
  TISCopyCurrentKeyboardInputSource: copyCurrent('current'),
  TISCopyCurrentKeyboardLayoutInputSource: copyCurrent('layout'),
  TISCopyCurrentASCIICapableKeyboardInputSource: copyCurrent('ascii_layout'),
  TISCopyCurrentASCIICapableKeyboardLayoutInputSource: copyCurrent('ascii_layout'),
  TISCreateInputSourceList: ['CFArrayRef', ['CFDictionaryRef', 'bool'], createList],
  TISGetInputSourceProperty: [
    'void *',
    ['TISInputSourceRef', 'CFStringRef'],
    (source, key) => (key.kind === NSString ? property(payload(source, TISInputSource), key.value) : NIL),
  ],
  TISSelectInputSource: [
    'int',
    ['TISInputSourceRef'],
    (source) => (ask('select_input_source', { id: payload(source, TISInputSource).id }) ? 0 : PARAMETER_ERROR),
  ],
  LMGetKbdType: ['unsigned char', [], () => ANSI_KEYBOARD],
  UCKeyTranslate: [
    'int',
    ['UCKeyboardLayout *', 'unsigned short', 'unsigned short', 'unsigned int', 'unsigned int', 'unsigned int', 'unsigned int *', 'unsigned long', 'unsigned long *', 'unsigned short *'],
    translateKey,
  ],
});

defineFunctions(framework, { IsSecureEventInputEnabled: ['bool', [], () => ask('session').secure_input] }, { stock: false });

// Each constant is its own name without the `k`, and arrives as a Ref.
const names = [...Object.keys(PROPERTIES), KEYBOARD_CATEGORY, LAYOUT_TYPE, INPUT_MODE_TYPE];
defineConstants(framework, Object.fromEntries(names.map((name) => [`k${name}`, () => new Pointer('CFStringRef', string(name))])));
