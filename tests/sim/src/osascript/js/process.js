// The process itself: its streams, sleeps and run loop, and the C library.

import { base64Of, bytesOfBase64 } from './bytes.js';
import { NSData, NSDate, data } from './foundation.js';
import { defineConstants, defineFunctions } from './functions.js';
import { ask, crash, int64, notModelled, process } from './host.js';
import { Id, defineClass, numberOf, string, valueOf } from './objects.js';

const framework = 'Foundation';

/** @type {(seconds: any) => void} */
export const sleep = (seconds) => void ask('sleep', { seconds: Math.max(0, numberOf(seconds)) || 0 });

/**
 * What happens whenever the run loop turns.
 * @type {Array<() => void>}
 */
export const runLoopObservers = [];

/** @type {(date: any) => void} */
function runUntil(date) {
  sleep((valueOf(date, NSDate) - Date.now()) / 1000);
  for (const observer of runLoopObservers) observer();
}

const readInput = (request) => (self) =>
  self.value === 'stdin' ? data(bytesOfBase64(ask(request))) : notModelled(`reading ${self.value}`);

defineClass({
  name: 'NSFileHandle',
  framework,
  statics: {
    fileHandleWithStandardInput: (self) => new Id(self.value, 'stdin'),
    fileHandleWithStandardOutput: (self) => new Id(self.value, 'stdout'),
    fileHandleWithStandardError: (self) => new Id(self.value, 'stderr'),
  },
  methods: {
    readDataToEndOfFile: readInput('read_stdin'),
    availableData: readInput('read_available'),
    writeData: (self, bytes) => void ask('write', { stream: self.value, base64: base64Of(valueOf(bytes, NSData)) }),
  },
});

const [majorVersion, minorVersion, patchVersion] = [...process.macos.split('.'), 0, 0].map((part) => int64(Number(part)));

defineClass({
  name: 'NSProcessInfo',
  framework,
  statics: { processInfo: (self) => new Id(self.value, null) },
  methods: {
    processIdentifier: (_) => process.pid,
    processName: (_) => string('osascript'),
    systemUptime: (_) => ask('uptime'),
    operatingSystemVersion: (_) => ({ majorVersion, minorVersion, patchVersion }),
    operatingSystemVersionString: (_) => string(`Version ${process.macos} (Build 0A000)`),
  },
});

defineClass({ name: 'NSThread', framework, statics: { sleepForTimeInterval: (_, seconds) => sleep(seconds) } });

defineClass({
  name: 'NSRunLoop',
  framework,
  statics: {
    currentRunLoop: (self) => new Id(self.value, null),
    mainRunLoop: (self) => new Id(self.value, null),
  },
  methods: {
    runUntilDate: (_, date) => runUntil(date),
    runModeBeforeDate(_, _mode, date) {
      runUntil(date);
      return true;
    },
  },
});

defineConstants(framework, { NSDefaultRunLoopMode: () => string('kCFRunLoopDefaultMode') });

/** @type {(buffer: any, size: number) => number} how many it wrote or, without a buffer, about how many there are */
function listProcessIds(buffer, size) {
  const pids = ask('process_ids');
  if (!buffer?.target) return pids.length + 20;
  if (size > buffer.target.length) crash('proc_listallpids was given too small a buffer');
  const written = new Int32Array(pids.slice(0, size >> 2));
  buffer.target.set(new Uint8Array(written.buffer));
  return written.length;
}

defineFunctions('stdlib', { exit: ['void', ['int'], (status) => ask('exit', { status: status & 0xff })] });
defineFunctions(
  'stdlib',
  {
    malloc: ['void *', ['unsigned long'], (size) => new Uint8Array(size).fill(0xaa)],
    calloc: ['void *', ['unsigned long', 'unsigned long'], (count, size) => new Uint8Array(count * size)],
    free: ['void', ['void *'], (pointer) => pointer.target?.fill(0x55)],
    proc_listallpids: ['int', ['void *', 'int'], listProcessIds],
  },
  { stock: false },
);
defineFunctions('unistd', {
  getpid: ['int', [], () => process.pid],
  usleep: ['int', ['unsigned int'], (microseconds) => sleep(microseconds / 1e6) ?? 0],
});
