// The geometry that decides which subtrees are off screen.

/** These float above their parent, whose clip does not bind them. */
const FLOATING_ROLES = ["AXMenu", "AXPopover", "AXSheet"];

/**
 * @param {Frame | undefined} frame
 * @returns {boolean}
 */
function hasArea(frame) {
  return frame !== undefined && frame.width > 0 && frame.height > 0;
}

/**
 * @param {Frame} one
 * @param {Frame} other
 * @returns {Frame} Their common part. Where they lie apart, its size is minus the gap.
 */
function overlap(one, other) {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)];
  const width = Math.min(one.x + one.width, other.x + other.width) - x;
  const height = Math.min(one.y + one.height, other.y + other.height) - y;
  return { x, y, width, height };
}

/**
 * @param {Visit} visit
 * @returns {number | undefined} How far outside its parent's clip it lies, if it does.
 */
function gapToClip({ node, frame, parent }) {
  if (!parent?.clip || !frame || !hasArea(frame) || FLOATING_ROLES.includes(node.role))
    return undefined;
  const common = overlap(frame, parent.clip);
  const [across, down] = [-common.width, -common.height];
  return across < 0 && down < 0 ? undefined : Math.max(across, 0) + Math.max(down, 0);
}

/**
 * @param {Visit} visit
 * @returns {Frame | undefined} The clip for its children.
 */
function clipBelow({ node, frame, parent, clip: ownClip }) {
  const clip = parent ? parent.clip : ownClip;
  if (FLOATING_ROLES.includes(node.role)) return frame;
  if (node.role !== "AXScrollArea" || !frame) return clip;
  const common = clip ? overlap(frame, clip) : frame;
  return hasArea(common) ? common : { ...frame, width: 0, height: 0 };
}

/**
 * @param {Visit} visit
 * @returns {boolean}
 */
function isClosedMenu({ node, frame }) {
  return node.role === "AXMenu" && frame !== undefined && !hasArea(frame);
}
