// Points, sizes, rectangles and ranges: as JavaScript objects, as bytes, and boxed in an `NSValue`.

import { viewOf } from './bytes.js';
import { NSValue } from './foundation.js';
import { copyInto, defineFunctions, readFrom } from './functions.js';
import { int64, notModelled } from './host.js';
import { Id, defineClass, numberOf } from './objects.js';
import { memoryOf } from './ref.js';

/**
 * @typedef {object} Struct a C struct of 8-byte fields
 * @property {string} encoding
 * @property {number} fields
 * @property {boolean} [integers]
 * @property {(...numbers: number[]) => object} make
 * @property {(struct: any) => any[]} split
 */

/** @type {Struct} */
export const POINT = { encoding: '{CGPoint=dd}', fields: 2, make: (x, y) => ({ x, y }), split: ({ x, y }) => [x, y] };

/** @type {Struct} */
export const SIZE = {
  encoding: '{CGSize=dd}',
  fields: 2,
  make: (width, height) => ({ width, height }),
  split: ({ width, height }) => [width, height],
};

/** @type {Struct} */
export const RECT = {
  encoding: '{CGRect={CGPoint=dd}{CGSize=dd}}',
  fields: 4,
  make: (x, y, width, height) => ({ origin: { x, y }, size: { width, height } }),
  split: ({ origin, size }) => [origin.x, origin.y, size.width, size.height],
};

/** @type {Struct} */
export const RANGE = {
  encoding: '{_NSRange=QQ}',
  fields: 2,
  integers: true,
  make: (location, length) => ({ location: int64(location), length: int64(length) }),
  split: ({ location, length }) => [location, length],
};

/** @type {(struct: Struct, value: any) => number[]} */
export const fieldsOf = (struct, value) => struct.split(value).map(numberOf);

/** @type {(struct: Struct, numbers: number[]) => Uint8Array} */
export function pack(struct, numbers) {
  const fields = struct.integers ? BigInt64Array.from(numbers, BigInt) : Float64Array.from(numbers);
  return new Uint8Array(fields.buffer);
}

/** @type {(struct: Struct, memory: Uint8Array) => number[]} */
export function unpack(struct, memory) {
  const view = viewOf(readFrom(memory, struct.fields * 8));
  const field = (_, at) => (struct.integers ? Number(view.getBigInt64(at * 8, true)) : view.getFloat64(at * 8, true));
  return Array.from({ length: struct.fields }, field);
}

/** @type {(struct: Struct) => (self: Id) => object} */
const unboxing = (struct) => (self) => {
  if (self.value.struct !== struct) throw new Error(`exception raised by object: the value is no ${struct.encoding}`);
  return struct.make(...self.value.numbers);
};

const BoxedStruct = defineClass({
  name: 'NSConcreteValue',
  parent: NSValue,
  methods: {
    objCType: (self) => self.value.struct.encoding,
    getValue: (self, bytes) => copyInto(memoryOf(bytes), pack(self.value.struct, self.value.numbers)),
    pointValue: unboxing(POINT),
    sizeValue: unboxing(SIZE),
    rectValue: unboxing(RECT),
    rangeValue: unboxing(RANGE),
  },
});

/** @type {(struct: Struct) => (self: Id, value: any) => Id} */
const boxing = (struct) => (_, value) => new Id(BoxedStruct, { struct, numbers: fieldsOf(struct, value) });

Object.assign(NSValue.statics, {
  valueWithPoint: boxing(POINT),
  valueWithSize: boxing(SIZE),
  valueWithRect: boxing(RECT),
  valueWithRange: boxing(RANGE),
  valueWithBytesObjCType(_, bytes, encoding) {
    const struct =
      [POINT, SIZE, RECT, RANGE].find((candidate) => candidate.encoding === encoding) ?? notModelled(`the type encoding ${encoding}`);
    return new Id(BoxedStruct, { struct, numbers: unpack(struct, memoryOf(bytes)) });
  },
});

const makePoint = ['CGPoint', ['double', 'double'], POINT.make];
const makeSize = ['CGSize', ['double', 'double'], SIZE.make];
const makeRect = ['CGRect', ['double', 'double', 'double', 'double'], RECT.make];

defineFunctions('CoreGraphics', { CGPointMake: makePoint, CGSizeMake: makeSize, CGRectMake: makeRect });
defineFunctions('Foundation', {
  NSMakePoint: makePoint,
  NSMakeSize: makeSize,
  NSMakeRect: makeRect,
  NSMakeRange: ['NSRange', ['unsigned long', 'unsigned long'], RANGE.make],
});
