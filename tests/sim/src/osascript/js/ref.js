// C pointers, and the opaque `Ref` through which a script holds one.

import { countCrossing, notModelled } from './host.js';

export const VOID_POINTER = 'void *';

export class Pointer {
  /**
   * @param {string | undefined} type the C type; a fresh `Ref()` takes that of its first use
   * @param {any} target a Core Foundation object, a Uint8Array of memory, or null
   */
  constructor(type, target) {
    this.type = type;
    this.target = target;
    /** What a script reads at index 0 of an out-parameter. */
    this.cell = undefined;
  }
}

/** @type {(value: any) => Pointer | undefined} */
export let pointerOf;

/** What a script holds. Only `pointerOf` sees inside. */
class OpaqueRef {
  #pointer;

  /** @param {Pointer} pointer */
  constructor(pointer) {
    this.#pointer = pointer;
  }

  static {
    pointerOf = (value) => (typeof value === 'object' && value && #pointer in value ? value.#pointer : undefined);
  }

  get [Symbol.toStringTag]() {
    return 'Ref';
  }

  get 0() {
    countCrossing();
    const pointer = this.#pointer;
    return pointer.target === undefined ? pointer.cell : notModelled(`indexing a Ref to ${pointer.type}`);
  }

  set 0(value) {
    this.#pointer.cell = value;
  }
}

/** @type {(pointer: Pointer) => object} */
export const refTo = (pointer) => new OpaqueRef(pointer);

/**
 * The global `Ref`: a slot for an out-parameter.
 * @param {string} [type]
 * @returns {object}
 */
export function Ref(type) {
  countCrossing();
  if (type !== undefined && typeof type !== 'string') notModelled('Ref() of anything but a type name');
  return refTo(new Pointer(type && `${type} *`, undefined));
}

Ref.prototype = OpaqueRef.prototype;

/** @returns {Error} */
export const incompatibleRef = () => new Error('Ref has incompatible type');

/**
 * The memory behind an argument of an Objective-C method.
 * @param {any} value
 * @returns {Uint8Array}
 */
export function memoryOf(value) {
  const target = pointerOf(value)?.target;
  return target instanceof Uint8Array ? target : notModelled('a pointer argument that is not to bytes');
}
