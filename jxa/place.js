// Where on screen an element lies, and whether the pointer would reach it there.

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
  if (probe(() => isOnADisplay({ x, y })) === false)
    throw new Refusal("covered", "the element is on no display");
  const answer = topmostAt({ x, y }, found.pid);
  const hit = answer?.hit;
  const tolerated = place.lenient && (hit ? among(found.ancestors)(hit) : !answer);
  if (!tolerated && !liesWithin(hit, found)) {
    throw new Refusal("covered", "something else lies at the element's place on screen");
  }
  return { x, y };
}

/**
 * @param {Point} point
 * @param {number} pid Of the app that should be there.
 * @returns {ReturnType<typeof hitTest>}
 */
function topmostAt(point, pid) {
  const asksSystem = call.avoided !== "system_hit_test";
  const answer = asksSystem
    ? probe(() => hitTest($.AXUIElementCreateSystemWide(), point))
    : undefined;
  if (answer || call.avoided === "app_hit_test") return answer;
  // An app knows only its own windows.
  const rows = windowInfo(ON_SCREEN_ONLY | NO_DESKTOP_ITEMS);
  const isOwn = (/** @type {Record<string, any>} */ row) => Number(row.kCGWindowOwnerPID) === pid;
  const top = rows?.find(
    (row) =>
      Number(row.kCGWindowAlpha) > 0 &&
      holdsPoint(boundsOf(row), point) &&
      (isOwn(row) || Number(row.kCGWindowLayer) < shared.dock_layer),
  );
  if (top && !isOwn(top)) return {};
  return rows && probe(() => hitTest(appElement(pid), point));
}

/**
 * @param {Frame} frame
 * @param {Point} point
 * @returns {boolean}
 */
function holdsPoint({ x: left, y: top, width, height }, { x, y }) {
  return x >= Math.floor(left) && x < left + width && y >= Math.floor(top) && y < top + height;
}

/**
 * @param {Place} place
 * @param {Point} point
 * @returns {boolean}
 */
function liesAt(place, point) {
  if (place.kind === "point") return place.x === point.x && place.y === point.y;
  try {
    const frame = readAttributes(located(place.located).element, ...FRAME_ATTRIBUTES).frame();
    return !!frame && holdsPoint(frame, point);
  } catch {
    return false;
  }
}

/**
 * @param {Point} point
 * @returns {boolean}
 */
function isOnADisplay(point) {
  const frames = members($.NSScreen.screens).map((screen) => screen.frame);
  return frames.some(({ origin, size }) => {
    // AppKit counts upwards from the bottom of the first screen.
    const top = frames[0].size.height - (origin.y + size.height);
    return holdsPoint({ x: origin.x, y: top, width: size.width, height: size.height }, point);
  });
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
