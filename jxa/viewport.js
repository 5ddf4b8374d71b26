// The geometry that decides which subtrees are off screen.

/**
 * @param {Frame | undefined} frame
 * @returns {boolean}
 */
function hasArea(frame) {
  return frame !== undefined && frame.width > 0 && frame.height > 0;
}

/**
 * @param {TreeNode} node
 * @returns {boolean} Whether it floats above its parent, whose clip does not bind it.
 */
function floats({ role }) {
  return shared.floating_roles[role] === true;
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
  if (!parent?.clip || !frame || !hasArea(frame) || floats(node)) return undefined;
  const common = overlap(frame, parent.clip);
  const [across, down] = [-common.width, -common.height];
  return across < 0 && down < 0 ? undefined : Math.max(across, 0) + Math.max(down, 0);
}

/**
 * @param {Visit} visit
 * @returns {Frame | undefined} The clip for its children (see backends/contract/clip.rs).
 */
function clipBelow({ node, frame, parent, isWindow }) {
  const own = hasArea(frame) ? frame : undefined;
  if (isWindow || floats(node)) return own;
  const clip = parent?.clip;
  if (node.role !== "AXScrollArea" || !own) return clip;
  const common = clip && overlap(own, clip);
  return hasArea(common) ? common : own;
}

/**
 * @param {Visit} visit
 * @returns {boolean}
 */
function isClosedMenu({ node, frame }) {
  return node.role === "AXMenu" && frame !== undefined && !hasArea(frame);
}
