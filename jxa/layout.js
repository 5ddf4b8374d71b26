// Input sources, and which key gives a character in the active layout.

const COMMAND_STATE = 1;
/** @type {Plane[]} Simplest first. */
const PLANES = [
  [0, []],
  [2, ["shift"]],
  [8, ["alt"]],
  [10, ["shift", "alt"]],
];
/** The main block of the keyboard, and the two further keys of a Japanese one. */
const CHARACTER_KEYS = [...Array(51).keys(), 93, 94];

/**
 * @param {Bridged} source
 * @param {Bridged} key
 * @returns {Bridged | undefined}
 */
function sourceProperty(source, key) {
  return objectOf($.TISGetInputSourceProperty(source, key));
}

/** @returns {string} */
function currentSourceId() {
  ObjC.import("Carbon");
  const id = sourceProperty($.TISCopyCurrentKeyboardInputSource(), $.kTISPropertyInputSourceID);
  if (!id) throw new Refusal("failed", "the system names no input source");
  return stringStart(id, shared.text_limit);
}

/** @returns {void} */
function requireNoInputMethod() {
  ObjC.import("Carbon");
  const type = sourceProperty($.TISCopyCurrentKeyboardInputSource(), $.kTISPropertyInputSourceType);
  if (type && type.js !== "TISTypeKeyboardLayout") {
    throw new Refusal(
      "input_method",
      `the input method ${currentSourceId()} would swallow typed text`,
    );
  }
}

/**
 * @param {string} id
 * @returns {void}
 */
function selectSource(id) {
  ObjC.import("Carbon");
  const list = objectOf($.TISCreateInputSourceList($({ TISPropertyInputSourceID: id }), false));
  const [source] = list ? members(list) : [];
  if (!source) throw new Refusal("not_found", `no enabled input source has the id ${id}`);
  call.dispatched = true;
  const status = Number($.TISSelectInputSource(source));
  if (status !== 0) throw new Refusal("failed", `the input source was refused (${status})`);
}

/** A keyboard layout. Key codes are positions, so the system is asked what each key bears. */
class Layout {
  /**
   * @param {Bridged} source
   * @param {boolean} [withDeadKeys] Whether a dead key counts as giving its accent.
   */
  constructor(source, withDeadKeys = true) {
    this.options = Number(withDeadKeys);
    const [short, int, pointer] = ["unsigned short", "unsigned int", "void *"];
    const parameters = [
      pointer,
      short,
      short,
      int,
      int,
      int,
      pointer,
      "unsigned long",
      pointer,
      pointer,
    ];
    bindOnce("UCKeyTranslate", "int", parameters);
    this.data = sourceProperty(source, $.kTISPropertyUnicodeKeyLayoutData);
    this.keyboard = Number($.LMGetKbdType());
    /** @type {Map<number, string[]>} What `CHARACTER_KEYS` give, by modifier state. */
    this.planes = new Map();
  }

  /**
   * @param {string} character
   * @param {Plane[]} planes
   * @returns {Keystroke | undefined}
   */
  keyFor(character, planes) {
    if (!this.data || character === "") return undefined;
    for (const [state, modifiers] of planes) {
      const plane =
        this.planes.get(state) || CHARACTER_KEYS.map((code) => this.translate(code, state));
      this.planes.set(state, plane);
      if (plane.includes(character))
        return { code: CHARACTER_KEYS[plane.indexOf(character)], modifiers };
    }
    return undefined;
  }

  /**
   * @param {number} code
   * @param {number} state
   * @returns {string} What the key gives when it goes down.
   */
  translate(code, state) {
    const buffers = [4, 8, 8].map((bytes) => $.NSMutableData.dataWithLength(bytes));
    const [dead, length, units] = buffers.map((buffer) => buffer.mutableBytes);
    const status = $.UCKeyTranslate(
      this.data.bytes,
      code,
      0,
      state,
      this.keyboard,
      this.options,
      dead,
      4,
      length,
      units,
    );
    if (Number(status) !== 0) return "";
    const text = optionalString(
      $.NSString.alloc.initWithDataEncoding(buffers[2], UTF16_LITTLE_ENDIAN),
    );
    return (text ?? "").split("\0")[0];
  }
}

/** @type {{ id: string, layout: Layout } | undefined} */
let knownLayout;

/** @returns {Layout} */
function activeLayout() {
  // An input method can keep its id while the layout under it is changed.
  const id = `${call.number} ${currentSourceId()}`;
  if (knownLayout?.id !== id) {
    knownLayout = { id, layout: new Layout($.TISCopyCurrentKeyboardLayoutInputSource()) };
  }
  return knownLayout.layout;
}

/**
 * @param {string} character
 * @param {Modifier[]} held
 * @returns {Keystroke}
 */
function keyForCharacter(character, held) {
  const active = activeLayout();
  const isShortcut = held.includes("cmd") || held.includes("ctrl");
  // Some layouts move their keys under Command, and shortcuts under a non-Latin one are matched
  // through the Latin layout that goes with it.
  const key =
    (held.includes("cmd") && active.keyFor(character, [[COMMAND_STATE, []]])) ||
    (isShortcut &&
      new Layout($.TISCopyCurrentASCIICapableKeyboardLayoutInputSource()).keyFor(
        character,
        PLANES,
      )) ||
    active.keyFor(character, PLANES);
  if (!key) throw new Refusal("no_such_key", `no key of ${currentSourceId()} gives that character`);
  return key;
}

/** @returns {(character: string) => Keystroke | undefined} Finds the key that types a character. */
function keysForText() {
  // Terminals take Option for Meta, and a dead key would begin to compose.
  const layout = probe(() => new Layout($.TISCopyCurrentKeyboardLayoutInputSource(), false));
  return (character) => probe(() => layout?.keyFor(character, PLANES.slice(0, 2)));
}
