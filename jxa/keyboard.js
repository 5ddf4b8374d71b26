// Posting keys and text, and what all synthetic input shares: the receiver and the modifiers.

/** @type {Record<Modifier, { code: number, mask: number }>} */
const MODIFIERS = {
  cmd: { code: 55, mask: 1 << 20 },
  ctrl: { code: 59, mask: 1 << 18 },
  alt: { code: 58, mask: 1 << 19 },
  shift: { code: 56, mask: 1 << 17 },
  fn: { code: 63, mask: 1 << 23 },
};
/** @type {Record<string, string | undefined>} */
const KEYS_IN_TEXT = { "\n": "return", "\t": "tab" };
const HID_TAP = 0;
const SESSION_STATE = 0;

/**
 * @param {Receiver} receiver
 * @returns {void}
 */
function requireReceiver({ pid, focused, window_id: windowId }) {
  const unfocused = focused && !elementHasFocus();
  if (windowId !== undefined && focusesAnotherWindow(pid ?? frontPid(), windowId)) {
    throw new Refusal("not_in_front", "another window of the app has the keyboard focus");
  }
  // Keys go to whichever app is in front, so this is the last look before an event.
  if (pid !== null && !(findApp(pid) && isInFront(pid))) {
    throw new Refusal("not_in_front", "another app is in front");
  }
  if (unfocused) throw new Refusal("not_focused", "the element does not have the keyboard focus");
  requireTime();
}

/**
 * @param {Bridged} event
 * @param {number} flags Set even when 0, or the event inherits whatever is held.
 * @returns {void}
 */
function postEvent(event, flags) {
  $.CGEventSetFlags(event, flags);
  call.dispatched = call.posted = true;
  $.CGEventPost(HID_TAP, event);
}

/**
 * @param {number} code
 * @param {boolean} down
 * @returns {Bridged}
 */
function keyEvent(code, down) {
  return $.CGEventCreateKeyboardEvent($(), code, down);
}

/**
 * @param {Keystroke} stroke
 * @param {{ character?: string, withFn?: boolean }} extras The character replaces the key's own.
 * @returns {void}
 */
function tapKey({ code, modifiers }, { character, withFn }) {
  // Both exist before either is posted, so that no error can leave the key down.
  const [down, up] = [keyEvent(code, true), keyEvent(code, false)];
  if (character !== undefined) {
    bindOnce("CGEventKeyboardSetUnicodeString", "void", ["void *", "unsigned long", "void *"]);
    const units = $(character).dataUsingEncoding(UTF16_LITTLE_ENDIAN);
    for (const event of [down, up])
      $.CGEventKeyboardSetUnicodeString(event, character.length, units.bytes);
  }
  holding(modifiers, (flags) => {
    postEvent(down, withFn ? flags | MODIFIERS.fn.mask : flags);
    // With the flag here too, it would stay on for whatever the user does next.
    postEvent(up, flags);
  });
}

/**
 * Holds modifiers down during some work, and lets them go however it ends.
 * @param {Modifier[]} names
 * @param {(flags: number) => void} work
 * @returns {void}
 */
function holding(names, work) {
  let flags = 0;
  try {
    for (const name of new Set(names)) {
      flags |= MODIFIERS[name].mask;
      postEvent(keyEvent(MODIFIERS[name].code, true), flags);
    }
    work(flags);
  } finally {
    releaseModifiers(flags);
  }
}

/**
 * @param {number} held Their flags.
 * @returns {void}
 */
function releaseModifiers(held) {
  const down = Object.values(MODIFIERS).filter(({ mask }) => held & mask);
  let flags = down.reduce((all, { mask }) => all | mask, 0);
  for (const { code, mask } of down) {
    // A key-up that still carried its flag would leave the modifier held.
    flags &= ~mask;
    postEvent(keyEvent(code, false), flags);
  }
}

/**
 * @param {KeyPress} press
 * @param {KeyCodes} namedKeys
 * @returns {void}
 */
function pressKey({ key, modifiers, receiver }, namedKeys) {
  requireAccess();
  const code = namedKeys.get(key === " " ? "space" : key);
  const stroke = code === undefined ? keyForCharacter(key, modifiers) : { code, modifiers: [] };
  if (call.posted) pause(shared.key_gap_ms);
  requireReceiver(receiver);
  const held = [...modifiers, ...stroke.modifiers];
  tapKey({ code: stroke.code, modifiers: held }, { withFn: shared.fn_keys[key] === true });
}

/**
 * @param {Typing} typing
 * @param {KeyCodes} namedKeys
 * @returns {void}
 */
function typeText({ text, delay_ms: gapMs, receiver }, namedKeys) {
  requireAccess();
  requireNoInputMethod();
  const keyFor = keysForText();
  for (const character of text) {
    const code = namedKeys.get(KEYS_IN_TEXT[character] ?? "");
    // Virtual machines read the key and not the character.
    const stroke = (code === undefined && keyFor(character)) || { code: code ?? 0, modifiers: [] };
    if (call.posted) {
      pause(Math.max(call.dispatched ? gapMs : 0, shared.key_gap_ms));
      requireAccess();
    }
    requireReceiver(receiver);
    tapKey(stroke, code === undefined ? { character } : {});
  }
}
