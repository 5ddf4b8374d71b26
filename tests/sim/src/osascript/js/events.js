// Quartz events: making them, changing them and posting them.

import { defineConstants, defineFunctions, payload, readFrom } from './functions.js';
import { ask, int64, notModelled, options } from './host.js';
import { Id, defineClass, string } from './objects.js';
import { incompatibleRef, pointerOf } from './ref.js';
import { POINT, fieldsOf } from './structs.js';

const framework = 'CoreGraphics';

const TYPE = {
  kCGEventNull: 0,
  kCGEventLeftMouseDown: 1,
  kCGEventLeftMouseUp: 2,
  kCGEventRightMouseDown: 3,
  kCGEventRightMouseUp: 4,
  kCGEventMouseMoved: 5,
  kCGEventLeftMouseDragged: 6,
  kCGEventRightMouseDragged: 7,
  kCGEventKeyDown: 10,
  kCGEventKeyUp: 11,
  kCGEventFlagsChanged: 12,
  kCGEventScrollWheel: 22,
  kCGEventOtherMouseDown: 25,
  kCGEventOtherMouseUp: 26,
  kCGEventOtherMouseDragged: 27,
};

const FIELD = {
  kCGMouseEventClickState: 1,
  kCGMouseEventButtonNumber: 3,
  kCGKeyboardEventKeycode: 9,
  kCGScrollWheelEventDeltaAxis1: 11,
  kCGScrollWheelEventDeltaAxis2: 12,
};

/** The property of an event that each integer field stands for. */
const PROPERTY_OF_FIELD = { 1: 'clicks', 3: 'button', 9: 'code', 11: 'dy', 12: 'dx' };

const PIXEL_UNIT = 0;
const SHIFT = 1 << 17;
const SESSION_STATE = 0;
const HID_STATE = 1;
const BUTTONS = ['left', 'right', 'middle'];

/** Its value is the `CgEvent` of `osascript/events.rs`. */
const CGEvent = defineClass({ name: 'CGEvent', runtimeName: '__NSCFType', typeId: 259 });
const CGEventSource = defineClass({ name: 'CGEventSource', runtimeName: '__NSCFType', typeId: 260 });

/**
 * A new event starts from where the pointer is. Until flags are set, it carries the modifiers that are held.
 * @param {object} properties
 * @returns {Id}
 */
function createEvent(properties) {
  const { x, y } = ask('input_state');
  return new Id(CGEvent, { x, y, flags: null, clicks: 1, button: 0, code: 0, dx: 0, dy: 0, pixels: false, text: null, ...properties });
}

/** @type {(point: any) => {x: number, y: number}} */
const located = (point) => POINT.make(...fieldsOf(POINT, point));

/** @type {(field: number) => string} */
const propertyOf = (field) => PROPERTY_OF_FIELD[field] ?? notModelled(`the event field ${field}`);

/** @type {(event: Id, changes: object) => void} */
const change = (event, changes) => void Object.assign(payload(event, CGEvent), changes);

/** @type {(event: Id, length: number, units: any) => void} */
function setUnicodeString(event, length, units) {
  // A JavaScript string or array gets past the stock signature, but its characters do not.
  const garbage = options.unbound_unicode_types_garbage ? Array(length).fill(0x6e30) : null;
  change(event, { text: units.target ? [...new Uint16Array(readFrom(units.target, length * 2).buffer)] : garbage });
}

/** @type {(source: Id, unit: number, wheels: number, dy: number, dx: number) => Id} */
const createScroll = (_source, unit, wheels, dy, dx) =>
  createEvent({ type: TYPE.kCGEventScrollWheel, pixels: unit === PIXEL_UNIT, dy, dx: wheels > 1 ? dx : 0 });

/** @type {(state: number, button: number) => boolean} */
function isButtonDown(state, button) {
  const seesPosted = state === SESSION_STATE || (state === HID_STATE && options.hid_state_has_posted_buttons);
  return seesPosted && ask('input_state').buttons.includes(BUTTONS[button]);
}

const EVENT = 'CGEventRef';
const SOURCE = 'CGEventSourceRef';

defineFunctions(framework, {
  CGEventSourceCreate: [SOURCE, ['int'], (state) => new Id(CGEventSource, state)],
  CGEventSourceFlagsState: ['unsigned long', ['int'], () => ask('input_state').flags],
  CGEventSourceButtonState: ['bool', ['int', 'unsigned int'], isButtonDown],
  CGEventCreate: [EVENT, [SOURCE], () => createEvent({ type: TYPE.kCGEventNull })],
  CGEventCreateMouseEvent: [
    EVENT,
    [SOURCE, 'unsigned int', 'CGPoint', 'unsigned int'],
    (_source, type, point, button) => createEvent({ type, button, ...located(point) }),
  ],
  CGEventCreateKeyboardEvent: [
    EVENT,
    [SOURCE, 'unsigned short', 'bool'],
    (_source, code, down) => createEvent({ type: down ? TYPE.kCGEventKeyDown : TYPE.kCGEventKeyUp, code: code & 0xffff }),
  ],
  CGEventCreateScrollWheelEvent2: [EVENT, [SOURCE, 'unsigned int', 'unsigned int', 'int', 'int', 'int'], createScroll],
  // Variadic: the bridge knows the first wheel only.
  CGEventCreateScrollWheelEvent: [
    EVENT,
    [SOURCE, 'unsigned int', 'unsigned int', 'int'],
    (source, unit, wheels, dy) => createScroll(source, unit, wheels, options.variadic_scroll_works ? dy : 0, 0),
  ],
  CGEventGetType: ['unsigned int', [EVENT], (event) => payload(event, CGEvent).type],
  CGEventSetType: ['void', [EVENT, 'unsigned int'], (event, type) => change(event, { type })],
  CGEventGetFlags: ['unsigned long', [EVENT], (event) => payload(event, CGEvent).flags ?? ask('input_state').flags],
  CGEventSetFlags: ['void', [EVENT, 'unsigned long'], (event, flags) => change(event, { flags })],
  CGEventGetLocation: ['CGPoint', [EVENT], (event) => located(payload(event, CGEvent))],
  CGEventSetLocation: ['void', [EVENT, 'CGPoint'], (event, point) => change(event, located(point))],
  CGEventGetIntegerValueField: ['long', [EVENT, 'unsigned int'], (event, field) => payload(event, CGEvent)[propertyOf(field)]],
  CGEventSetIntegerValueField: ['void', [EVENT, 'unsigned int', 'long'], (event, field, value) => change(event, { [propertyOf(field)]: value })],
  CGEventKeyboardSetUnicodeString: ['void', [EVENT, 'unsigned long', 'unsigned short *'], setUnicodeString],
  CGEventPostToPid: ['void', ['int', EVENT], (to, event) => ask('post', { ...payload(event, CGEvent), to })],
  CGEventPost: ['void', ['unsigned int', EVENT], (_tap, event) => ask('post', payload(event, CGEvent))],
});

defineFunctions(framework, { CGPreflightPostEventAccess: ['bool', [], () => ask('grants').accessibility] }, { stock: false });

/** @type {(event: any, mask: number) => Id} what a key event types when only the flags in `mask` count */
function characters({ type, text, code, flags }, mask) {
  if (type !== TYPE.kCGEventKeyDown && type !== TYPE.kCGEventKeyUp) throw new Error('exception raised by object: not a key event');
  if (text) return string(String.fromCharCode(...text));
  const { layout } = ask('input_sources').current;
  return string(ask('translate_key', { layout, code, flags: (flags ?? ask('input_state').flags) & mask }) ?? '');
}

defineClass({
  name: 'NSEvent',
  framework: 'AppKit',
  methods: {
    characters: (self) => characters(self.value, ~0),
    charactersIgnoringModifiers: (self) => characters(self.value, SHIFT),
  },
  statics: {
    eventWithCGEvent(self, ref) {
      const pointer = pointerOf(ref) ?? notModelled('eventWithCGEvent of anything but a Ref');
      if (pointer.type !== EVENT) throw incompatibleRef();
      return new Id(self.value, { ...payload(pointer.target, CGEvent) });
    },
    modifierFlags: (_) => int64(ask('input_state').flags),
    mouseLocation(_) {
      const { x, y } = ask('input_state');
      return { x, y: ask('displays')[0].frame.h - y };
    },
  },
});

defineConstants(framework, {
  ...TYPE,
  ...FIELD,
  kCGHIDEventTap: 0,
  kCGSessionEventTap: 1,
  kCGMouseButtonLeft: 0,
  kCGMouseButtonRight: 1,
  kCGMouseButtonCenter: 2,
  kCGScrollEventUnitPixel: PIXEL_UNIT,
  kCGScrollEventUnitLine: 1,
  kCGEventSourceStatePrivate: -1,
  kCGEventSourceStateCombinedSessionState: SESSION_STATE,
  kCGEventSourceStateHIDSystemState: HID_STATE,
  kCGEventFlagMaskShift: SHIFT,
  kCGEventFlagMaskControl: 1 << 18,
  kCGEventFlagMaskAlternate: 1 << 19,
  kCGEventFlagMaskCommand: 1 << 20,
  kCGEventFlagMaskSecondaryFn: 1 << 23,
});
