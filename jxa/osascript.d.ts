// What osascript adds to JavaScript, as far as these scripts use it.

/** An Objective-C object or a C pointer. Its members are resolved only when the script runs. */
type Bridged = any;

/** An `AXUIElementRef`, cast to an object. */
type AxElement = { readonly brand: "AXUIElement" };

/** Wraps a value, or gives nil; its members are the imported classes, functions and constants. */
declare const $: { (value?: unknown): Bridged; readonly [symbol: string]: Bridged };

declare const ObjC: {
  import(framework: string): void;
  bindFunction(name: string, signature: [result: string, parameters: string[]]): void;
  castRefToObject(reference: Bridged): Bridged;
  deepUnwrap(object: Bridged): any;
};

/** A place for a C function to put a result. */
declare function Ref(): { 0: Bridged };

declare function delay(seconds: number): void;

/** Writes to stderr. */
declare const console: { log(line: string): void };
