// Core Foundation's functions on the objects that it shares with Foundation.

import { CFBoolean, NSArray, NSAttributedString, NSData, NSDate, NSDictionary, NSNull, NSNumber, NSString, NSURL, describe } from './foundation.js';
import { defineConstants, defineFunctions, payload } from './functions.js';
import { crash, options } from './host.js';
import { Id, NIL, areEqual, string } from './objects.js';

const framework = 'CoreFoundation';

/** @type {(object: Id) => Id} */
const notNull = (object) => (object === NIL ? crash('Core Foundation was given NULL') : object);

/** @type {(kind: import('./objects.js').Class) => [string, string[], Function]} */
export const typeIdFunction = (kind) => ['unsigned long', [], () => kind.typeId];

defineFunctions(framework, {
  CFEqual: ['bool', ['CFTypeRef', 'CFTypeRef'], (left, right) => areEqual(notNull(left), notNull(right))],
  CFHash: ['unsigned long', ['CFTypeRef'], (object) => notNull(object).kind.methods.hash(object)],
  CFGetTypeID: ['unsigned long', ['CFTypeRef'], (object) => notNull(object).kind.typeId],
  CFCopyDescription: ['CFStringRef', ['CFTypeRef'], (object) => string(describe(notNull(object)))],
  CFRelease: ['void', ['CFTypeRef'], () => options.cf_release_crashes && crash('CFRelease of an object that the bridge owns')],
  CFArrayGetCount: ['long', ['CFArrayRef'], (list) => payload(list, NSArray).length],
  CFArrayGetValueAtIndex: ['void *', ['CFArrayRef', 'long'], (list, at) => payload(list, NSArray)[at] ?? crash('index beyond bounds')],
  CFBooleanGetValue: ['bool', ['CFBooleanRef'], (flag) => payload(flag, CFBoolean)],
  CFDataGetBytePtr: ['unsigned char *', ['CFDataRef'], (bytes) => payload(bytes, NSData)],
  CFDataGetLength: ['long', ['CFDataRef'], (bytes) => payload(bytes, NSData).length],
  CFArrayGetTypeID: typeIdFunction(NSArray),
  CFAttributedStringGetTypeID: typeIdFunction(NSAttributedString),
  CFBooleanGetTypeID: typeIdFunction(CFBoolean),
  CFDataGetTypeID: typeIdFunction(NSData),
  CFDateGetTypeID: typeIdFunction(NSDate),
  CFDictionaryGetTypeID: typeIdFunction(NSDictionary),
  CFNullGetTypeID: typeIdFunction(NSNull),
  CFNumberGetTypeID: typeIdFunction(NSNumber),
  CFStringGetTypeID: typeIdFunction(NSString),
  CFURLGetTypeID: typeIdFunction(NSURL),
});

/**
 * The bridge is reported to deliver these constants as numbers, which apps then ignore.
 * @type {(flag: boolean) => () => Id}
 */
const booleanConstant = (flag) => () =>
  options.cf_boolean_constants_work ? new Id(CFBoolean, flag) : Object.assign(new Id(NSNumber, Number(flag)), { ignoredByApps: true });

defineConstants(framework, { kCFBooleanTrue: booleanConstant(true), kCFBooleanFalse: booleanConstant(false) });
