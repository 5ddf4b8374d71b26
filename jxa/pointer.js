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
 * @param {Button} name
 * @param {Point} at
 * @param {number} clickState
 * @param {number} flags
 * @returns {void}
 */
function click(name, at, clickState, flags) {
  const { number, down, up } = BUTTONS[name];
  pause(MOUSE_GAP_MS);
  postMouse(down, at, flags, number, clickState);
  try {
    pause(MOUSE_GAP_MS);
  } finally {
    postMouse(up, at, flags, number, clickState);
  }
}

/**
 * Moves as `drag_path` in backends/contract/input.rs does.
 * @param {Point} from
 * @param {Point} to
 * @param {number} flags
 * @returns {void}
 */
function travel(from, to, flags) {
  const [dx, dy, steps] = [to.x - from.x, to.y - from.y, shared.drag_steps];
  for (let step = 0; step <= steps; step++) {
    const part = step / steps || Math.min(shared.drag_nudge / Math.hypot(dx, dy), 1 / steps);
    const at = { x: Math.round(from.x + dx * part), y: Math.round(from.y + dy * part) };
    postMouse(LEFT_DRAGGED, at, flags, BUTTONS.left.number, 1);
    pause(MOUSE_GAP_MS);
  }
}

/**
 * @param {Place} place
 * @returns {Proof[]}
 */
function proofsAt(place) {
  return place.kind === "element" ? located(place.located).proofs : [];
}

/**
 * A list can give its rows other content at any time, so the guards are checked at each end.
 * @param {Pointer} pointer
 * @param {Place} to
 * @param {Point} start
 * @returns {void}
 */
function drag({ at: from, modifiers, receiver }, to, start) {
  const { number, down, up } = BUTTONS.left;
  const goal = resolvePlace(to);
  requireReceiver(receiver);
  postMouse(MOUSE_MOVED, start, 0);
  // A move only prepares the drag, so it may be tried again.
  call.dispatched = false;
  pause(MOUSE_GAP_MS);
  for (const proof of [...proofsAt(to), ...proofsAt(from)]) prove(proof);
  if (!liesAt(to, goal) || !liesAt(from, start)) {
    throw new Refusal("stale", "an end of the drag has moved");
  }
  requireReceiver(receiver);
  holding(modifiers, (flags) => {
    let end = start;
    postMouse(down, start, flags, number, 1);
    try {
      pause(shared.drag_hold_ms);
      travel(start, goal, flags);
      pause(shared.drag_rest_ms);
      // A list that sorts as it is dragged over puts the dragged element in the destination's place.
      if (!stillHold(proofsAt(to)) || !(liesAt(to, goal) || liesAt(from, goal))) {
        travel(goal, start, flags);
        const message = "the destination changed during the drag, which ended back at its start";
        throw new Refusal("stale", message);
      }
      end = goal;
    } finally {
      postMouse(up, end, flags, number, 1);
    }
  });
}

/**
 * @param {Pointer} pointer
 * @returns {Point} Where the gesture began.
 */
function usePointer(pointer) {
  const { gesture, at: place, modifiers, receiver } = pointer;
  requireAccess();
  // An element of an app that is behind is covered too, but that is the lesser news.
  if (place.kind === "element") requireReceiver({ ...receiver, focused: false });
  const at = resolvePlace(place);
  if (gesture.kind === "drag") {
    drag(pointer, gesture.to, at);
    return at;
  }
  requireReceiver(receiver);
  holding(modifiers, (flags) => {
    postMouse(MOUSE_MOVED, at, flags);
    if (gesture.kind === "click") {
      for (let state = 1; state <= gesture.count; state++) click(gesture.button, at, state, flags);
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
