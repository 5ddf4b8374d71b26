// Moving, clicking, dragging and scrolling.

/** @type {Record<Button, { number: number, down: number, up: number }>} */
const BUTTONS = {
  left: { number: 0, down: 1, up: 2 },
  right: { number: 1, down: 3, up: 4 },
  middle: { number: 2, down: 25, up: 26 },
};
const MOUSE_MOVED = 5;
const LEFT_DRAGGED = 6;
const CLICK_STATE_FIELD = 1;
const PIXEL_UNITS = 0;
/** Apps miss mouse events that come without a gap. */
const MOUSE_GAP_MS = 15;
const DRAG_STEPS = 8;
/** Ends the climb from a hit whose parents form a loop. */
const LONGEST_CLIMB = 1000;

/**
 * @param {Place} place
 * @returns {Point}
 */
function resolvePlace(place) {
  if (place.kind === "point") return { x: place.x, y: place.y };
  const found = located(place.located);
  const frame = readAttributes(found.element, ...FRAME_ATTRIBUTES).frame();
  if (!frame || !hasArea(frame)) throw new Refusal("covered", "the element has no place on screen");
  const x = Math.floor(frame.x + frame.width * place.x);
  const y = Math.floor(frame.y + frame.height * place.y);
  const { hit, answered } = hitTest({ x, y });
  const tolerated = place.lenient && (hit ? among(found.ancestors)(hit) : !answered);
  if (!tolerated && !liesWithin(hit, found)) {
    throw new Refusal("covered", "something else lies at the element's place on screen");
  }
  return { x, y };
}

/**
 * @param {AxElement | undefined} hit
 * @param {Found} found
 * @returns {boolean} Whether the hit is the found element or a descendant.
 */
function liesWithin(hit, { element, ancestors }) {
  const isAbove = among(ancestors);
  let current = hit;
  for (let climbed = 0; current && climbed < LONGEST_CLIMB && !isAbove(current); climbed++) {
    if (sameElement(current, element)) return true;
    current = parentOf(current);
  }
  return false;
}

/**
 * @param {AxElement} element
 * @returns {AxElement | undefined}
 */
function parentOf(element) {
  return ifReadable(() => readAttributes(element, "AXParent").element("AXParent"));
}

/**
 * @param {number} type
 * @param {Point} at
 * @param {number} flags
 * @param {number} [button]
 * @param {number} [clickState]
 * @returns {void}
 */
function postMouse(type, at, flags, button = 0, clickState = 0) {
  const event = $.CGEventCreateMouseEvent($(), type, $.CGPointMake(at.x, at.y), button);
  if (clickState > 0) $.CGEventSetIntegerValueField(event, CLICK_STATE_FIELD, clickState);
  postEvent(event, flags);
}

/**
 * Presses a button at the first point, drags through the others, and lets go however that ends.
 * @param {Button} name
 * @param {Point[]} points
 * @param {number} clickState
 * @param {number} flags
 * @returns {void}
 */
function pressAlong(name, [start, ...rest], clickState, flags) {
  const { number, down, up } = BUTTONS[name];
  let at = start;
  pause(MOUSE_GAP_MS);
  postMouse(down, at, flags, number, clickState);
  try {
    for (at of rest) {
      pause(MOUSE_GAP_MS);
      postMouse(LEFT_DRAGGED, at, flags, number, clickState);
    }
    pause(MOUSE_GAP_MS);
  } finally {
    postMouse(up, at, flags, number, clickState);
  }
}

/**
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]} Apps begin a drag only after several moves.
 */
function dragPath(from, to) {
  return Array.from({ length: DRAG_STEPS + 1 }, (_, step) => ({
    x: Math.round(from.x + ((to.x - from.x) * step) / DRAG_STEPS),
    y: Math.round(from.y + ((to.y - from.y) * step) / DRAG_STEPS),
  }));
}

/**
 * @param {Pointer} pointer
 * @returns {Point} Where the gesture began.
 */
function usePointer({ gesture, at: place, modifiers, receiver }) {
  requireAccess();
  // An element of an app that is behind is covered too, but that is the lesser news.
  if (place.kind === "element") requireReceiver({ ...receiver, focused: false });
  const at = resolvePlace(place);
  const to = gesture.kind === "drag" ? resolvePlace(gesture.to) : at;
  requireReceiver(receiver);
  holding(modifiers, (flags) => {
    postMouse(MOUSE_MOVED, at, flags);
    if (gesture.kind === "click") {
      for (let state = 1; state <= gesture.count; state++)
        pressAlong(gesture.button, [at], state, flags);
    } else if (gesture.kind === "drag") {
      pressAlong("left", dragPath(at, to), 1, flags);
    } else if (gesture.kind === "scroll") {
      pause(MOUSE_GAP_MS);
      // The wheel counts towards the top left.
      postEvent(
        $.CGEventCreateScrollWheelEvent2($(), PIXEL_UNITS, 2, -gesture.dy, -gesture.dx, 0),
        flags,
      );
    }
  });
  return at;
}

/** @returns {void} */
function releaseEverything() {
  // Even on a locked screen: a modifier left down would spoil the password.
  requireTrust();
  const held = Number($.CGEventSourceFlagsState(SESSION_STATE));
  for (const { number, up } of Object.values(BUTTONS)) {
    if (!$.CGEventSourceButtonState(SESSION_STATE, number)) continue;
    postMouse(up, $.CGEventGetLocation($.CGEventCreate($())), held, number, 1);
  }
  releaseModifiers(held);
}
