// The window server: its window list, the displays and the login session.

import { defineConstants, defineFunctions } from './functions.js';
import { ask, options } from './host.js';
import { Id, NIL, array, defineClass, string, toObject } from './objects.js';
import { RECT } from './structs.js';

const framework = 'CoreGraphics';

const ON_SCREEN_ONLY = 1;
const INCLUDING_WINDOW = 8;
const EXCLUDE_DESKTOP = 16;

/** @type {(window: any) => object} */
function windowInfo({ id, pid, owner, title, layer, alpha, frame, on_screen }) {
  return {
    kCGWindowNumber: id,
    kCGWindowOwnerPID: pid,
    kCGWindowOwnerName: owner,
    kCGWindowLayer: layer,
    kCGWindowAlpha: alpha,
    kCGWindowBounds: { X: frame.x, Y: frame.y, Width: frame.w, Height: frame.h },
    // Absent, not false or empty.
    ...(on_screen && { kCGWindowIsOnscreen: true }),
    ...(title !== null && { kCGWindowName: title }),
  };
}

/** @type {(flags: number, id: number) => Id} */
function copyWindowInfo(flags, id) {
  if (options.window_list_null || ask('session').sandboxed) return NIL;
  const wanted = (window) =>
    (!(flags & INCLUDING_WINDOW) || window.id === id) &&
    (!(flags & ON_SCREEN_ONLY) || window.on_screen) &&
    (!(flags & EXCLUDE_DESKTOP) || window.layer >= 0);
  return toObject(ask('windows').filter(wanted).map(windowInfo));
}

/** @returns {Id} */
function copySession() {
  const { locked, secure_input, sandboxed } = ask('session');
  if (sandboxed) return NIL;
  return toObject({
    kCGSSessionOnConsoleKey: true,
    kCGSessionLoginDoneKey: true,
    ...(locked && { CGSSessionScreenIsLocked: true }),
    ...(secure_input && { kCGSSessionSecureInputPID: 88 }),
  });
}

/** Display ids count from 1 in the order of the desktop's displays. */
const MAIN_DISPLAY = 1;

/** @type {(id: number) => object} */
function displayBounds(id) {
  const { x, y, w, h } = ask('displays')[id - MAIN_DISPLAY]?.frame ?? { x: 0, y: 0, w: 0, h: 0 };
  return RECT.make(x, y, w, h);
}

defineFunctions(framework, {
  CGWindowListCopyWindowInfo: ['CFArrayRef', ['unsigned int', 'unsigned int'], copyWindowInfo],
  CGSessionCopyCurrentDictionary: ['CFDictionaryRef', [], copySession],
  CGMainDisplayID: ['unsigned int', [], () => MAIN_DISPLAY],
  CGDisplayBounds: ['CGRect', ['unsigned int'], displayBounds],
  CGDisplayIsAsleep: ['int', ['unsigned int'], () => ask('session').display_asleep],
});

const mayCapture = () => ask('grants').screen_recording && !options.screen_preflight_false;
defineFunctions(framework, { CGPreflightScreenCaptureAccess: ['bool', [], mayCapture] }, { stock: false });

defineConstants(framework, {
  kCGNullWindowID: 0,
  kCGWindowListOptionAll: 0,
  kCGWindowListOptionOnScreenOnly: ON_SCREEN_ONLY,
  kCGWindowListOptionIncludingWindow: INCLUDING_WINDOW,
  kCGWindowListExcludeDesktopElements: EXCLUDE_DESKTOP,
});

const MENU_BAR_HEIGHT = 25;

/** @returns {Id[]} the displays in AppKit's coordinates, which start at the bottom left of the first */
function screens() {
  const displays = ask('displays');
  return displays.map(({ frame: { x, y, w, h }, scale, reported_scale }, at) => {
    return new Id(NSScreen, { id: MAIN_DISPLAY + at, x, y: displays[0].frame.h - (y + h), w, h, scale: reported_scale ?? scale });
  });
}

const NSScreen = defineClass({
  name: 'NSScreen',
  framework: 'AppKit',
  statics: {
    screens: (_) => array(screens()),
    mainScreen: (_) => screens()[0] ?? NIL,
  },
  methods: {
    frame: ({ value: { x, y, w, h } }) => RECT.make(x, y, w, h),
    visibleFrame: ({ value: { x, y, w, h } }) => RECT.make(x, y, w, h - MENU_BAR_HEIGHT),
    backingScaleFactor: (self) => self.value.scale,
    localizedName: (self) => string(`Display ${self.value.id}`),
    deviceDescription: (self) => toObject({ NSScreenNumber: self.value.id }),
  },
});
