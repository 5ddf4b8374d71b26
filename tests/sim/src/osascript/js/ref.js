// C pointers, and the opaque `Ref` through which a script holds one.

import { notModelled } from './host.js';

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

/** @type {WeakMap<object, Pointer>} */
const pointers = new WeakMap();

/**
 * The global `Ref`: a slot for an out-parameter.
 * @param {string} [type]
 * @returns {object}
 */
export function Ref(type) {
  if (type !== undefined && typeof type !== 'string') notModelled('Ref() of anything but a type name');
  return refTo(new Pointer(type && `${type} *`, undefined));
}

Object.defineProperties(Ref.prototype, {
  [Symbol.toStringTag]: { value: 'Ref' },
  0: {
    get() {
      const pointer = pointers.get(this);
      return pointer.target === undefined ? pointer.cell : notModelled(`indexing a Ref to ${pointer.type}`);
    },
    set(value) {
      pointers.get(this).cell = value;
    },
  },
});

/** @type {(pointer: Pointer) => object} */
export function refTo(pointer) {
  const ref = Object.create(Ref.prototype);
  pointers.set(ref, pointer);
  return ref;
}

/** @type {(value: any) => Pointer | undefined} */
export const pointerOf = (value) => pointers.get(value);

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
