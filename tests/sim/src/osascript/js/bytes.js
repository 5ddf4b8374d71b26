// Conversions between text and bytes, in Foundation's string encodings.

import { notModelled } from './host.js';

// Kept here because `globals.js` takes them away from scripts.
const { atob, btoa, escape, unescape } = globalThis;
const { fromBase64 } = Uint8Array;
const { toBase64 } = Uint8Array.prototype;

export const ASCII = 1;
export const UTF8 = 4;
export const LATIN1 = 5;
export const UTF16 = 10;
export const UTF16BE = 0x90000100;
export const UTF16LE = 0x94000100;

const BYTE_ORDER_MARK = '\ufeff';
const UNITS_PER_CALL = 8192;

/** @type {(bytes: Uint8Array) => string} */
export const base64Of = (bytes) => toBase64.call(bytes);

/** @type {(text: string) => Uint8Array} */
export const bytesOfBase64 = (text) => fromBase64.call(Uint8Array, text);

/** @type {(bytes: Uint8Array) => DataView} */
export const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

const bytesOfLatin1 = (text) => bytesOfBase64(btoa(text));
const latin1Of = (bytes) => atob(base64Of(bytes));

/** @type {(text: string, littleEndian: boolean) => Uint8Array} */
function utf16Bytes(text, littleEndian) {
  const bytes = new Uint8Array(text.length * 2);
  const view = viewOf(bytes);
  for (let at = 0; at < text.length; at++) view.setUint16(at * 2, text.charCodeAt(at), littleEndian);
  return bytes;
}

/** @type {(bytes: Uint8Array, littleEndian: boolean) => string} */
function utf16Text(bytes, littleEndian) {
  const view = viewOf(bytes);
  const units = Uint16Array.from({ length: bytes.length >> 1 }, (_, at) => view.getUint16(at * 2, littleEndian));
  let text = '';
  for (let at = 0; at < units.length; at += UNITS_PER_CALL) {
    text += String.fromCharCode(...units.subarray(at, at + UNITS_PER_CALL));
  }
  return text;
}

/**
 * @param {string} text
 * @param {number} encoding
 * @returns {Uint8Array | null} null when the encoding cannot hold the text
 */
export function encode(text, encoding) {
  switch (encoding) {
    case ASCII:
      return /[^\0-\x7f]/.test(text) ? null : bytesOfLatin1(text);
    case LATIN1:
      return /[^\0-\xff]/.test(text) ? null : bytesOfLatin1(text);
    case UTF8:
      return text.isWellFormed() ? bytesOfLatin1(unescape(encodeURIComponent(text))) : null;
    case UTF16:
      return utf16Bytes(BYTE_ORDER_MARK + text, true);
    case UTF16BE:
    case UTF16LE:
      return utf16Bytes(text, encoding === UTF16LE);
    default:
      return notModelled(`string encoding ${encoding}`);
  }
}

/**
 * @param {Uint8Array} bytes
 * @param {number} encoding
 * @returns {string | null} null when the bytes are not valid in the encoding
 */
export function decode(bytes, encoding) {
  switch (encoding) {
    case ASCII:
    case LATIN1:
      return latin1Of(bytes);
    case UTF8:
      try {
        return decodeURIComponent(escape(latin1Of(bytes)));
      } catch {
        return null;
      }
    case UTF16:
      // Without a mark, Foundation reads big-endian.
      return utf16Text(bytes, bytes[0] === 0xff && bytes[1] === 0xfe).replace(/^\ufeff/, '');
    case UTF16BE:
    case UTF16LE:
      return utf16Text(bytes, encoding === UTF16LE);
    default:
      return notModelled(`string encoding ${encoding}`);
  }
}
