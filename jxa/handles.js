// Numbers for elements, which hold for as long as this process does.

const EPOCH = `jxa-${Date.now().toString(16)}-${Math.random().toString(16).slice(2)}`;

/** @type {Known[]} By handle. */
const knownElements = [];
/** @type {Map<string, Known[]>} By app, parent and hash. */
const knownByPlace = new Map();

/**
 * The record of a node's element. Its ancestors get theirs as they are needed.
 * @param {Visit} visit
 * @param {number} pid
 * @returns {Known}
 */
function recordOf(visit, pid) {
  /** @type {Visit[]} */
  const unrecorded = [];
  for (
    let above = /** @type {Visit | undefined} */ (visit);
    above && !above.known;
    above = above.parent
  ) {
    unrecorded.push(above);
  }
  for (const next of unrecorded.reverse()) {
    const { element, hash = elementHash(element) } = next;
    const parent = next.parent?.known;
    const place = `${pid} ${parent?.id} ${hash}`;
    const alike = knownByPlace.get(place) ?? [];
    // A parent may list one element twice, and two nodes must not share a handle.
    next.known = alike.find(
      (known) => known.metBy !== next.walk && sameElement(known.element, element),
    );
    if (!next.known) {
      next.known = { id: knownElements.length, pid, element, parent };
      knownElements.push(next.known);
      alike.push(next.known);
      knownByPlace.set(place, alike);
    }
    next.known.metBy = next.walk;
  }
  return /** @type {Known} */ (visit.known);
}

/**
 * @param {Guard} guard
 * @returns {AxElement[] | undefined} From its root down to the element, if its handle is of this process.
 */
function lineageOf({ handle, pid }) {
  const lineage = [];
  const known = handle?.epoch === EPOCH ? knownElements[handle.id] : undefined;
  for (let above = known; above; above = above.parent) lineage.push(above.element);
  return known?.pid === pid ? lineage.reverse() : undefined;
}
