// Running applications as AppKit reports them: from a picture that is taken once and then goes stale.

import { NSURL, fileUrl, pathOf } from './foundation.js';
import { defineConstants } from './functions.js';
import { ask, int64, options } from './host.js';
import { Id, NIL, array, defineClass, numberOf, string, textOf, toObject, valueOf } from './objects.js';
import { runLoopObservers } from './process.js';

const framework = 'AppKit';

const POLICY = { regular: 0, accessory: 1, background: 2 };

/** @type {any[] | undefined} */
let picture;

/** @returns {any[]} */
const apps = () => (picture ??= ask('apps'));

runLoopObservers.push(() => {
  if (options.run_loop_refreshes_workspace) picture = undefined;
});

/** @type {(app: any) => Id} */
const running = (app) => (app ? new Id(NSRunningApplication, app) : NIL);

/** @type {(self: Id) => any} the app's entry in the current picture */
const current = (self) => apps().find((app) => app.pid === self.value.pid);

const quit = (force) => (self) => ask('quit', { pid: self.value.pid, force });
const setHidden = (hidden) => (self) => ask('hide', { pid: self.value.pid, hidden });

const NSRunningApplication = defineClass({
  name: 'NSRunningApplication',
  framework,
  equal: (left, right) => left.pid === right.pid,
  statics: {
    // These two ask Launch Services afresh, so they find an app that started after the picture was taken.
    runningApplicationWithProcessIdentifier: (_, pid) => running(ask('apps').find((app) => app.pid === numberOf(pid))),
    runningApplicationsWithBundleIdentifier: (_, id) => array(ask('apps').filter((app) => app.bundle_id === textOf(id)).map(running)),
  },
  methods: {
    processIdentifier: (self) => self.value.pid,
    localizedName: (self) => string(self.value.name),
    bundleIdentifier: (self) => string(self.value.bundle_id),
    bundleURL: (self) => fileUrl(self.value.path && `${self.value.path}/`),
    executableURL: (self) => fileUrl(self.value.path && `${self.value.path}/Contents/MacOS/${self.value.bundle_name}`),
    activationPolicy: (self) => int64(POLICY[self.value.kind]),
    ...flag('active', (self) => (current(self) ?? self.value).frontmost),
    ...flag('hidden', (self) => (current(self) ?? self.value).hidden),
    ...flag('terminated', (self) => ![...apps(), ...ask('apps')].some((app) => app.pid === self.value.pid)),
    ...flag('finishedLaunching', (_) => true),
    activateWithOptions(self, flags) {
      numberOf(flags);
      return options.activation_requests_ignored || ask('activate', { pid: self.value.pid });
    },
    hide: setHidden(true),
    unhide: setHidden(false),
    terminate: quit(false),
    forceTerminate: quit(true),
  },
});

/**
 * A boolean property answers to its name and to its getter's.
 * @param {string} name
 * @param {(self: Id) => boolean} read
 * @returns {import('./objects.js').Methods}
 */
function flag(name, read) {
  return { [name]: read, [`is${name[0].toUpperCase()}${name.slice(1)}`]: read };
}

/** @type {(wanted: (app: any) => boolean) => any} */
const installed = (wanted) => ask('installed_apps').find(wanted);

/** @type {(app: any, name: string) => boolean} by its whole name on disk, never its translated one, in any case */
const isFiledAs = (app, name) => [app.bundle_name, `${app.bundle_name}.app`].some((own) => own.toLowerCase() === name.toLowerCase());

const frontmost = (_) => running(apps().find((app) => app.frontmost));

defineClass({
  name: 'NSWorkspace',
  framework,
  statics: { sharedWorkspace: (self) => new Id(self.value, null) },
  methods: {
    runningApplications: (_) => array(apps().map(running)),
    frontmostApplication: frontmost,
    menuBarOwningApplication: frontmost,
    URLForApplicationWithBundleIdentifier: (_, id) => fileUrl(installed((app) => app.bundle_id === textOf(id))?.path),
    fullPathForApplication: (_, name) => string(installed((app) => isFiledAs(app, textOf(name)))?.path),
    launchApplication: (_, name) => ask('launch', { name: textOf(name) }),
  },
});

/** @type {(self: Id, path: string) => Id} */
function bundleAt(self, path) {
  const app = installed((candidate) => candidate.path === path);
  return app ? new Id(self.value, app) : NIL;
}

/** @type {(app: any) => Id} */
const infoOf = (app) =>
  toObject({ CFBundleName: app.bundle_name, CFBundleExecutable: app.bundle_name, ...(app.bundle_id && { CFBundleIdentifier: app.bundle_id }) });

defineClass({
  name: 'NSBundle',
  framework: 'Foundation',
  statics: {
    bundleWithURL: (self, url) => bundleAt(self, pathOf(valueOf(url, NSURL))),
    bundleWithPath: (self, path) => bundleAt(self, textOf(path)),
  },
  methods: {
    bundleIdentifier: (self) => string(self.value.bundle_id),
    bundlePath: (self) => string(self.value.path),
    infoDictionary: (self) => infoOf(self.value),
    objectForInfoDictionaryKey: (self, key) => infoOf(self.value).value.get(textOf(key)) ?? NIL,
  },
});

defineConstants(framework, {
  NSApplicationActivateAllWindows: 1,
  NSApplicationActivateIgnoringOtherApps: 2,
  NSApplicationActivationPolicyRegular: POLICY.regular,
  NSApplicationActivationPolicyAccessory: POLICY.accessory,
  NSApplicationActivationPolicyProhibited: POLICY.background,
});
