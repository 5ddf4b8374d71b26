// Every call into the accessibility API, each bounded by the time left.

const AX_STALE = -25202;
const AX_BUSY = -25204;
const AX_NO_ATTRIBUTE = -25205;
const AX_NO_ACTION = -25206;
const AX_NO_PERMISSION = -25211;
const AX_NO_VALUE = -25212;

/** The wait where one frozen app must not hold up the rest of the work. */
const SHORT_WAIT_MS = 400;
/** A call that the deadline cut off sooner than this is no sign of a frozen app. */
const FROZEN_MS = 1000;

/** @returns {void} */
function requireTrust() {
  const { messaging } = call;
  messaging.trusted = messaging.trusted || isTrusted();
  if (!messaging.trusted) throw axRefusal(AX_NO_PERMISSION, "");
}

/**
 * Readies one AX call. The timeout is renewed only once it could eat into the reply's time.
 * @returns {void}
 */
function beforeAxCall() {
  requireTrust();
  requireTime();
  const { messaging } = call;
  messaging.calledAt = Date.now();
  const left = call.workEnds - messaging.calledAt;
  if (messaging.timeoutMs <= left + call.reserveMs / 4) return;
  messaging.timeoutMs = Math.min(left, messaging.capMs);
  const seconds = messaging.timeoutMs / 1000;
  probe(() => $.AXUIElementSetMessagingTimeout($.AXUIElementCreateSystemWide(), seconds));
}

/** @returns {boolean} Whether the latest AX call had too little time to be answered. */
function wasCutShort() {
  return timeLeft() <= 1 && Date.now() - call.messaging.calledAt < FROZEN_MS;
}

/**
 * @template T
 * @param {() => T} work
 * @returns {T}
 */
function withShortWait(work) {
  Object.assign(call.messaging, { capMs: SHORT_WAIT_MS, timeoutMs: Infinity });
  try {
    return work();
  } finally {
    Object.assign(call.messaging, { capMs: LONGEST_WAIT_MS, timeoutMs: Infinity });
  }
}

/**
 * @param {number} status
 * @param {string} doing Such as "reading AXTitle".
 * @returns {Refusal}
 */
function axRefusal(status, doing) {
  switch (status) {
    case AX_NO_PERMISSION:
      return new Refusal("permission_denied", "Accessibility is not granted");
    case AX_STALE:
      return new Refusal("stale", `the element is gone (${status} ${doing})`);
    case AX_BUSY:
      return new Refusal("not_responding", `the app does not answer (${status} ${doing})`);
    case AX_NO_ATTRIBUTE:
    case AX_NO_ACTION:
      return new Refusal("not_offered", `the element does not offer that (${status} ${doing})`);
    default:
      return new Refusal("failed", `accessibility error ${status} ${doing}`);
  }
}

/**
 * Whether a status only says that there is nothing to give.
 * @param {number} status
 * @returns {boolean}
 */
function meansAbsent(status) {
  return status === AX_NO_ATTRIBUTE || status === AX_NO_VALUE;
}

/**
 * @param {number} pid
 * @returns {AxElement}
 */
function appElement(pid) {
  return ObjC.castRefToObject($.AXUIElementCreateApplication(pid));
}

/**
 * Handles are compared by what they stand for: their addresses say nothing.
 * @param {AxElement} one
 * @param {AxElement} other
 * @returns {boolean}
 */
function sameElement(one, other) {
  return Boolean(probe(() => $.CFEqual(one, other)) ?? /** @type {Bridged} */ (one).isEqual(other));
}

/**
 * Equal for equal elements, so that few pairs need comparing.
 * @param {AxElement} element
 * @returns {string}
 */
function elementHash(element) {
  return String(probe(() => $.CFHash(element)));
}

/**
 * @param {AxElement[]} elements
 * @returns {(element: AxElement) => boolean} A test for being one of them.
 */
function among(elements) {
  /** @type {Map<string, AxElement[]>} */
  const byHash = new Map();
  for (const element of elements) {
    const hash = elementHash(element);
    byHash.set(hash, [...(byHash.get(hash) || []), element]);
  }
  return (element) =>
    (byHash.get(elementHash(element)) || []).some((known) => sameElement(known, element));
}

/**
 * Fails if no other call to this app would fare better.
 * @param {number} status
 * @param {string} doing
 * @returns {void}
 */
function requireAnswer(status, doing) {
  if (status === AX_BUSY || status === AX_NO_PERMISSION) throw axRefusal(status, doing);
}

/**
 * @param {AxElement} element
 * @param {string} name
 * @returns {Bridged | number} The value, or the status.
 */
function readSingly(element, name) {
  beforeAxCall();
  const out = Ref();
  const status = Number($.AXUIElementCopyAttributeValue(element, $(name), out));
  requireAnswer(status, `reading ${name}`);
  return status || (objectOf(out[0]) ?? AX_NO_VALUE);
}

/** Attribute names that are fetched together, in one round trip. */
class Query {
  /** @param {string[]} names */
  constructor(names) {
    const distinct = [...new Set(names)];
    this.slots = new Map(distinct.map((name, slot) => [name, slot]));
    // Wrapped as a whole: names wrapped one by one are reported to blank every slot.
    this.bridged = $(distinct);
  }

  /**
   * @param {AxElement} element
   * @returns {Attributes}
   */
  read(element) {
    const values = call.avoided === "batched_read" ? undefined : probe(() => this.batch(element));
    if (values) {
      // One crossing gives every text and number, where asking each slot for its class takes five.
      const plain = probe(() => ObjC.deepUnwrap(values)) ?? [];
      /** @type {(name: string, slot: number) => Bridged} */
      const fetch = (_, slot) =>
        typeof plain[slot] === "function" ? plain[slot] : values.objectAtIndex(slot);
      return new Attributes(this.slots, fetch, plain);
    }
    if (call.avoided === "single_read") throw new Refusal("failed", "the batched read failed");
    return new Attributes(this.slots, (name) => readSingly(element, name));
  }

  /**
   * @param {AxElement} element
   * @returns {Bridged | undefined} Nothing if the app does not take a batched read.
   */
  batch(element) {
    beforeAxCall();
    const out = Ref();
    const status = Number($.AXUIElementCopyMultipleAttributeValues(element, this.bridged, 0, out));
    requireAnswer(status, "reading attributes");
    if (status === AX_STALE) throw axRefusal(status, "reading attributes");
    return status === 0 ? ObjC.castRefToObject(out[0]) : undefined;
  }
}

/**
 * @param {AxElement} element
 * @param {...string} names
 * @returns {Attributes}
 */
function readAttributes(element, ...names) {
  return new Query(names).read(element);
}

/**
 * Fails if the flag cannot be read.
 * @param {AxElement} element
 * @param {string} name
 * @returns {boolean}
 */
function isOn(element, name) {
  return readAttributes(element, name).require(name).flag(name) === true;
}

/**
 * @param {AxElement} element
 * @returns {string[]}
 */
function actionNames(element) {
  beforeAxCall();
  const out = Ref();
  const status = Number($.AXUIElementCopyActionNames(element, out));
  if (meansAbsent(status) || status === AX_NO_ACTION) return [];
  if (status !== 0) throw axRefusal(status, "listing actions");
  const list = ObjC.castRefToObject(out[0]);
  /** @type {unknown[]} */
  const names = probe(() => ObjC.deepUnwrap(list)) ?? members(list).map((name) => name.js);
  return names.map((name) => firstCharacters(String(name), shared.text_limit));
}

/**
 * @param {AxElement} element
 * @param {string} attribute
 * @returns {boolean}
 */
function isSettable(element, attribute) {
  beforeAxCall();
  const out = Ref();
  const status = Number($.AXUIElementIsAttributeSettable(element, $(attribute), out));
  if (meansAbsent(status)) return false;
  if (status !== 0) throw axRefusal(status, `asking about ${attribute}`);
  return Boolean(Number(out[0]));
}

/**
 * @param {AxElement} element
 * @param {string} attribute
 * @param {Json} value
 * @returns {number} The status.
 */
function writeAttribute(element, attribute, value) {
  const bridged = toAxValue(value);
  beforeAxCall();
  call.dispatched = true;
  return Number($.AXUIElementSetAttributeValue(element, $(attribute), bridged));
}

/**
 * @param {AxElement} element
 * @param {string} action
 * @returns {number} The status. Whatever it is, the action may have happened.
 */
function performAction(element, action) {
  beforeAxCall();
  call.dispatched = true;
  return Number($.AXUIElementPerformAction(element, $(action)));
}

/**
 * @param {AxElement} element
 * @returns {number | undefined}
 */
function pidOf(element) {
  const out = Ref();
  return Number($.AXUIElementGetPid(element, out)) === 0 ? Number(out[0]) : undefined;
}

/**
 * @param {AxElement} window
 * @returns {number | undefined} The window server's id, which Finder's desktop lacks.
 */
function windowIdOf(window) {
  const out = Ref();
  const status = probe(() => {
    bindOnce("_AXUIElementGetWindow", "int", ["id", "unsigned int *"]);
    beforeAxCall();
    return Number($._AXUIElementGetWindow(window, out));
  });
  // That function is private.
  if (status === undefined) return windowIdByFrame(window);
  if (status === AX_BUSY) throw axRefusal(status, "identifying a window");
  return (status === 0 && Number(out[0])) || undefined;
}

/**
 * @param {AxElement} root An app, or the system-wide element.
 * @param {Point} point
 * @returns {{ hit?: AxElement } | undefined} What lies on top there, which can be nothing; undefined
 *   without an answer.
 */
function hitTest(root, point) {
  beforeAxCall();
  const out = Ref();
  const status = Number($.AXUIElementCopyElementAtPosition(root, point.x, point.y, out));
  if (status !== 0) return status === AX_NO_VALUE ? {} : undefined;
  return { hit: ObjC.castRefToObject(out[0]) };
}

/** @returns {number | undefined} The app that has the keyboard focus, if it answers. */
function focusedAppPid() {
  if (timeLeft() <= 0) return undefined;
  beforeAxCall();
  const app = Ref();
  const system = $.AXUIElementCreateSystemWide();
  if (Number($.AXUIElementCopyAttributeValue(system, $("AXFocusedApplication"), app)) !== 0)
    return undefined;
  return pidOf(ObjC.castRefToObject(app[0]));
}
