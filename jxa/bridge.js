// Crossing the Objective-C bridge: imports, strings and arrays.
//
// A bridged nil is truthy, a 64-bit number may arrive as a string, and a method without arguments
// runs on property access. No file crosses it while it loads, so a fault is one primitive's.

const UTF8 = 4;
const LATIN_1 = 5;
const UTF16_LITTLE_ENDIAN = 0x94000100;

/** @type {Set<string>} */
const boundFunctions = new Set();

/**
 * Declares a C function that the bridge lacks, or describes with types that it cannot convert.
 * @param {string} name
 * @param {string} result
 * @param {string[]} parameters
 * @returns {void}
 */
function bindOnce(name, result, parameters) {
  if (boundFunctions.has(name)) return;
  ObjC.bindFunction(name, [result, parameters]);
  boundFunctions.add(name);
}

/**
 * The first `limit` characters, with each lone surrogate replaced.
 * @param {string} text
 * @param {number} limit
 * @returns {string}
 */
function firstCharacters(text, limit) {
  const start = text.slice(0, 2 * limit);
  if (!/[\ud800-\udfff]/.test(start)) return start.slice(0, limit);
  const whole = Array.from(start).slice(0, limit).join("");
  return whole.replace(/[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]/g, (units) =>
    units.length === 2 ? units : "\ufffd",
  );
}

/**
 * The start of an NSString. The rest of a huge one never crosses the bridge.
 * @param {Bridged} string
 * @param {number} limit In characters, each of at most two units.
 * @returns {string}
 */
function stringStart(string, limit) {
  const units = 2 * limit;
  const start = Number(string.length) > units ? string.substringToIndex(units) : string;
  return firstCharacters(start.js, limit);
}

/**
 * The end of an NSString.
 * @param {Bridged} string
 * @param {number} count In characters, each of at most two units.
 * @returns {string}
 */
function stringEnd(string, count) {
  const ending = string.substringFromIndex(Math.max(Number(string.length) - 2 * count, 0)).js;
  return firstCharacters(Array.from(ending).slice(-count).join(""), count);
}

/**
 * @param {Bridged} string An NSString or nil.
 * @param {number} [limit]
 * @returns {string | undefined}
 */
function optionalString(string, limit = shared.text_limit) {
  return string.isNil() ? undefined : stringStart(string, limit);
}

/**
 * @param {Bridged} reference What a C function returned.
 * @returns {Bridged | undefined} Nothing for NULL, whose cast may throw.
 */
function objectOf(reference) {
  const object = reference ? probe(() => ObjC.castRefToObject(reference)) : undefined;
  return object && !object.isNil() ? object : undefined;
}

/**
 * @param {Bridged} array An NSArray or nil.
 * @returns {Bridged[]}
 */
function members(array) {
  const count = array.isNil() ? 0 : Number(array.count);
  return Array.from({ length: count }, (_, index) => array.objectAtIndex(index));
}

/**
 * JSON in plain ASCII, which no locale can garble.
 * @param {unknown} value
 * @returns {string}
 */
function asciiJson(value) {
  return JSON.stringify(value).replace(
    /[\u007f-\uffff]/g,
    (unit) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0"),
  );
}
