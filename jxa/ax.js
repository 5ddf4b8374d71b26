// Every call into the accessibility API, each bounded by the time left.

const AX_STALE = -25202;
const AX_BUSY = -25204;
const AX_NO_ATTRIBUTE = -25205;
const AX_NO_ACTION = -25206;
const AX_NO_PERMISSION = -25211;
const AX_NO_VALUE = -25212;

/** The longest wait for one answer, which is also the system's own default. */
const LONGEST_WAIT_MS = 6000;
/** The wait where one frozen app must not hold up the rest of the work. */
const SHORT_WAIT_MS = 400;
/** A call that the deadline cut off sooner than this is no sign of a frozen app. */
const FROZEN_MS = 1000;

const messaging = { trusted: false, capMs: LONGEST_WAIT_MS, timeoutMs: Infinity, calledAt: 0 };

/** @returns {void} */
function requireTrust() {
  messaging.trusted = messaging.trusted || Boolean($.AXIsProcessTrusted());
  if (!messaging.trusted) throw axRefusal(AX_NO_PERMISSION, "");
}

/**
 * Readies one AX call. The timeout is renewed only once it could eat into the reply's time.
 * @returns {void}
 */
function beforeAxCall() {
  requireTrust();
  requireTime();
  messaging.calledAt = Date.now();
  const left = call.workEnds - messaging.calledAt;
  if (messaging.timeoutMs <= left + call.reserveMs / 4) return;
  messaging.timeoutMs = Math.min(left, messaging.capMs);
  $.AXUIElementSetMessagingTimeout($.AXUIElementCreateSystemWide(), messaging.timeoutMs / 1000);
}

/** @returns {boolean} Whether the latest AX call had too little time to be answered. */
function wasCutShort() {
  return timeLeft() <= 1 && Date.now() - messaging.calledAt < FROZEN_MS;
}

/**
 * @template T
 * @param {() => T} work
 * @returns {T}
 */
function withShortWait(work) {
  Object.assign(messaging, { capMs: SHORT_WAIT_MS, timeoutMs: Infinity });
  try {
    return work();
  } finally {
    Object.assign(messaging, { capMs: LONGEST_WAIT_MS, timeoutMs: Infinity });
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
  return Boolean($.CFEqual(one, other));
}

/**
 * Equal for equal elements, so that few pairs need comparing.
 * @param {AxElement} element
 * @returns {string}
 */
function elementHash(element) {
  return String($.CFHash(element));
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
    beforeAxCall();
    const out = Ref();
    const status = Number($.AXUIElementCopyMultipleAttributeValues(element, this.bridged, 0, out));
    if (status !== 0) throw axRefusal(status, "reading attributes");
    return new Attributes(this.slots, ObjC.castRefToObject(out[0]));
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
  return members(ObjC.castRefToObject(out[0])).map((name) => stringStart(name, shared.text_limit));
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
 * @param {AxElement} window
 * @returns {number | undefined} The window server's id, which Finder's desktop lacks.
 */
function windowIdOf(window) {
  bindOnce("_AXUIElementGetWindow", "int", ["id", "unsigned int *"]);
  beforeAxCall();
  const out = Ref();
  const status = Number($._AXUIElementGetWindow(window, out));
  if (status === AX_BUSY) throw axRefusal(status, "identifying a window");
  return (status === 0 && Number(out[0])) || undefined;
}

/**
 * @param {Point} point
 * @returns {{ hit: AxElement | undefined, answered: boolean }} What lies on top there. The answer
 *   can be that nothing does, as beyond the displays.
 */
function hitTest(point) {
  beforeAxCall();
  const out = Ref();
  const system = $.AXUIElementCreateSystemWide();
  const status = Number($.AXUIElementCopyElementAtPosition(system, point.x, point.y, out));
  if (status !== 0) return { hit: undefined, answered: status === AX_NO_VALUE };
  return { hit: ObjC.castRefToObject(out[0]), answered: true };
}

/** @returns {number | undefined} The app that has the keyboard focus, if it answers. */
function focusedAppPid() {
  if (timeLeft() <= 0) return undefined;
  beforeAxCall();
  const [app, pid] = [Ref(), Ref()];
  const system = $.AXUIElementCreateSystemWide();
  if (Number($.AXUIElementCopyAttributeValue(system, $("AXFocusedApplication"), app)) !== 0)
    return undefined;
  return Number($.AXUIElementGetPid(ObjC.castRefToObject(app[0]), pid)) === 0
    ? Number(pid[0])
    : undefined;
}
