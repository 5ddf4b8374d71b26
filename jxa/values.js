// Attribute values, from the bridge to plain data and back.

/** @type {Kinds | undefined} */
let knownKinds;

const FRAME_ATTRIBUTES = ["AXPosition", "AXSize"];
/** A value may be read only along with these, which say whether it is a secret. */
const SECRECY_ATTRIBUTES = ["AXRole", "AXSubrole"];
/** @type {Record<string, string | undefined>} */
const LONG_NAMES = { w: "width", h: "height" };

/** @returns {Kinds} Looked up once: a walk asks for them several times a node. */
function kinds() {
  if (!knownKinds) {
    const { NSArray, NSAttributedString, NSNumber, NSString, NSURL } = $;
    const [value, element] = [$.AXValueGetTypeID(), $.AXUIElementGetTypeID()].map(Number);
    knownKinds = { value, element, NSArray, NSAttributedString, NSNumber, NSString, NSURL };
  }
  return knownKinds;
}

/**
 * @param {Bridged} value
 * @returns {boolean}
 */
function isStruct(value) {
  return Number($.CFGetTypeID(value)) === kinds().value;
}

/**
 * The bridge cannot fill a C struct, so an AXValue is read from its description, which is like
 * `{value = x:1.0 y:2.0 type = kAXValueCGPointType}`.
 * @param {Bridged} value
 * @returns {string | undefined} Nothing for any other object.
 */
function describeStruct(value) {
  return isStruct(value) ? String(value.description.js) : undefined;
}

/**
 * @param {Bridged} value A slot of a batched read.
 * @returns {number | undefined} The status, if it holds an error in place of a value.
 */
function placeholderStatus(value) {
  const description = describeStruct(value);
  if (!description?.includes("kAXValueAXErrorType")) return undefined;
  return Number(/-25\d{3}/.exec(description) ?? AX_NO_VALUE);
}

/**
 * @param {Bridged} value
 * @returns {Numbers | undefined} Those of a point, size, rectangle or range.
 */
function numbersIn(value) {
  const description = describeStruct(value);
  if (description === undefined) return undefined;
  /** @type {Numbers} */
  const numbers = {};
  for (const [, name, digits] of description.matchAll(/(\w+):(\S+)/g)) {
    numbers[LONG_NAMES[name] || name] = Number(digits);
  }
  return numbers;
}

/**
 * @param {Bridged} value
 * @returns {boolean}
 */
function isElement(value) {
  return Number($.CFGetTypeID(value)) === kinds().element;
}

/**
 * @param {Bridged} value
 * @returns {Bridged | undefined} The NSString of a string, of styled text or of a URL.
 */
function stringIn(value) {
  if (value.isKindOfClass(kinds().NSString)) return value;
  if (value.isKindOfClass(kinds().NSAttributedString)) return value.string;
  const address = value.isKindOfClass(kinds().NSURL) ? value.absoluteString : undefined;
  return address && !address.isNil() ? address : undefined;
}

/**
 * @param {Bridged} value
 * @param {number} limit
 * @returns {string | undefined} The start of its text.
 */
function textIn(value, limit) {
  const string = stringIn(value);
  return string && stringStart(string, limit);
}

/**
 * @param {Bridged} value
 * @param {number} limit
 * @returns {Scalar | undefined}
 */
function scalarIn(value, limit) {
  if (!value.isKindOfClass(kinds().NSNumber)) return textIn(value, limit);
  const plain = value.js;
  if (typeof plain === "boolean") return plain;
  return Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}

/** An element's children, left on the far side of the bridge until each is wanted. */
class Elements {
  /**
   * @param {Bridged} [array]
   * @param {number} [count] If it is known.
   */
  constructor(array, count = array ? Number(array.count) : 0) {
    this.array = array;
    this.count = count;
  }

  /**
   * @param {number} index Below `count`.
   * @returns {AxElement}
   */
  at(index) {
    return this.array.objectAtIndex(index);
  }

  /** @returns {AxElement[]} */
  all() {
    return this.array ? members(this.array).filter(isElement) : [];
  }
}

/** The answer to one `Query`. A slot is converted only when it is asked for. */
class Attributes {
  /**
   * @param {Map<string, number>} slots
   * @param {(name: string, slot: number) => Bridged | number} fetch
   * @param {unknown[]} [plain] The slots as the bridge unwrapped them, if it did.
   */
  constructor(slots, fetch, plain = []) {
    this.plain = plain;
    this.slots = slots;
    this.fetch = fetch;
    /** @type {(Bridged | number)[]} Each slot's value, or the status of a single read. */
    this.converted = [];
  }

  /**
   * @param {string} name
   * @returns {unknown} Its value if the bridge unwrapped it: a text, a number, a flag or a list.
   */
  unwrapped(name) {
    const value = this.plain[this.slots.get(name) ?? -1];
    // Digits may be a 64-bit number.
    const isPlain =
      typeof value === "string" ? !/^-?\d+$/.test(value) : typeof value !== "function";
    return isPlain ? (value ?? undefined) : undefined;
  }

  /**
   * @param {string} name
   * @returns {Bridged | number}
   */
  slot(name) {
    const slot = this.slots.get(name);
    if (slot === undefined) return AX_NO_VALUE;
    if (this.converted[slot] === undefined) this.converted[slot] = this.fetch(name, slot);
    return this.converted[slot];
  }

  /**
   * @param {string} name
   * @returns {Bridged | undefined} Its value, which may be an error placeholder.
   */
  raw(name) {
    const value = this.slot(name);
    return typeof value === "number" ? undefined : value;
  }

  /**
   * @param {string} name
   * @returns {Bridged | undefined} Nothing for a struct, which is what an error placeholder is.
   */
  object(name) {
    const value = this.raw(name);
    return value && !isStruct(value) ? value : undefined;
  }

  /**
   * @param {string} name
   * @returns {number} The status of an attribute that could not be read; 0 if it is merely absent.
   */
  error(name) {
    if (this.unwrapped(name) !== undefined) return 0;
    const value = this.slot(name);
    const status = typeof value === "number" ? value : placeholderStatus(value);
    return status && !meansAbsent(status) ? status : 0;
  }

  /**
   * Fails if an attribute could not be read.
   * @param {string} name
   * @returns {this}
   */
  require(name) {
    if (this.error(name)) throw axRefusal(this.error(name), `reading ${name}`);
    return this;
  }

  /**
   * @param {string} name
   * @returns {boolean} Whether it is the contents of a secure field, or of what may be one.
   */
  isSecret(name) {
    return (name === "AXValue" || name === "AXSelectedText") && this.maybeSecure();
  }

  /** @returns {boolean} */
  maybeSecure() {
    const [role, subrole] = SECRECY_ATTRIBUTES.map((kind) => this.text(kind));
    const unsure = this.error("AXRole") || (role === "AXTextField" && this.error("AXSubrole"));
    return role === "AXSecureTextField" || subrole === "AXSecureTextField" || Boolean(unsure);
  }

  /**
   * @param {string} name
   * @param {number} [limit]
   * @returns {string | undefined} Nothing for an empty text.
   */
  text(name, limit = shared.text_limit) {
    const value = this.scalar(name, limit);
    return typeof value === "string" && value !== "" ? value : undefined;
  }

  /**
   * @param {string} name
   * @param {number} limit
   * @returns {Scalar | undefined}
   */
  scalar(name, limit) {
    const plain = this.unwrapped(name);
    const object = plain === undefined ? this.object(name) : undefined;
    const value = object ? scalarIn(object, limit) : plain;
    if (value === undefined || this.isSecret(name)) return undefined;
    if (typeof value === "string") return firstCharacters(value, limit);
    return typeof value === "boolean" || (typeof value === "number" && Number.isFinite(value))
      ? value
      : undefined;
  }

  /**
   * @param {string} name
   * @returns {boolean | undefined}
   */
  flag(name) {
    const value = this.scalar(name, 1);
    return value === undefined || typeof value === "string" ? undefined : Boolean(value);
  }

  /**
   * @param {string} name
   * @returns {AxElement | undefined}
   */
  element(name) {
    const value = this.raw(name);
    return value && isElement(value) ? value : undefined;
  }

  /**
   * @param {string} name
   * @returns {Elements}
   */
  elements(name) {
    const value = this.raw(name);
    const plain = this.unwrapped(name);
    if (Array.isArray(plain)) return new Elements(value, plain.length);
    return new Elements(value && value.isKindOfClass(kinds().NSArray) ? value : undefined);
  }

  /** @returns {Frame | undefined} */
  frame() {
    const numbers = (/** @type {string} */ name) => {
      const value = this.raw(name);
      return value && numbersIn(value);
    };
    const { x, y, width, height } = { ...numbers("AXPosition"), ...numbers("AXSize") };
    return [x, y, width, height].every(Number.isFinite) ? { x, y, width, height } : undefined;
  }
}

/**
 * Any attribute value, in the shapes of the `get` primitive.
 * @param {Bridged} value
 * @param {number} limit
 * @returns {Json}
 */
function toJson(value, limit) {
  if (value.isKindOfClass(kinds().NSArray))
    return members(value).map((item) => toJson(item, limit));
  if (!isElement(value)) return numbersIn(value) ?? scalarIn(value, limit) ?? null;
  const named = ifReadable(() => readAttributes(value, "AXRole", "AXTitle"));
  return { role: named?.text("AXRole"), title: named?.text("AXTitle") };
}

/**
 * @param {Json} value
 * @returns {Bridged}
 */
function toAxValue(value) {
  if (typeof value === "string") return $(value);
  // Writing kCFBooleanTrue is reported to succeed and do nothing.
  if (typeof value === "boolean") return $.NSNumber.numberWithBool(value);
  if (typeof value === "number") return $(value);
  if (Array.isArray(value)) return $(value.map(toAxValue));
  const { x, y, w, h, width = w, height = h, location, length } = value ?? {};
  const given = (/** @type {unknown[]} */ ...parts) =>
    parts.every((part) => typeof part === "number");
  if (given(x, y, width, height)) {
    return boxed(3, $.NSValue.valueWithRect($.NSMakeRect(x, y, width, height)));
  }
  if (given(x, y)) return boxed(1, $.NSValue.valueWithPoint($.NSMakePoint(x, y)));
  if (given(width, height)) return boxed(2, $.NSValue.valueWithSize($.NSMakeSize(width, height)));
  if (given(location, length)) {
    return boxed(4, $.NSValue.valueWithRange($.NSMakeRange(location, length)));
  }
  throw new Refusal("failed", "the value is no text, number, boolean, point, size, frame or range");
}

/**
 * The bridge cannot point to a C struct, so it goes through an NSValue's bytes.
 * @param {number} axType
 * @param {Bridged} nsValue
 * @returns {Bridged}
 */
function boxed(axType, nsValue) {
  bindOnce("AXValueCreate", "id", ["int", "void *"]);
  const struct = $.NSMutableData.dataWithLength(32);
  nsValue.getValue(struct.mutableBytes);
  return $.AXValueCreate(axType, struct.bytes);
}
