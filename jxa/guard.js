// Finding an element by its handle or its path, and proving that it is still the one that was read.

/**
 * @param {string} what
 * @returns {Refusal}
 */
function staleElement(what) {
  return new Refusal("stale", `the element has changed since it was read: ${what}`);
}

/**
 * What cannot be read proves nothing, so it makes the element stale, unless the app is to blame.
 * @param {AxElement} element
 * @param {string[]} needed
 * @param {string[]} [also] Further attributes to fetch in the same round trip.
 * @returns {Attributes}
 */
function readForGuard(element, needed, also = []) {
  const read = ifReadable(() =>
    needed.reduce((all, name) => all.require(name), readAttributes(element, ...needed, ...also)),
  );
  if (!read) throw staleElement("it is gone or cannot be read");
  return read;
}

/**
 * An element on the way to the target. Its children are read once, so that the path and the
 * witnesses see the same list.
 */
class Relative {
  /** @param {AxElement} element */
  constructor(element) {
    this.element = element;
    /** @type {Elements | undefined} */
    this.children = undefined;
    /** @type {Map<number, Relative>} */
    this.visited = new Map();
  }

  /**
   * @param {number} index
   * @param {number | null} [of] How many children there must be.
   * @returns {Relative}
   */
  child(index, of = null) {
    requirePosition({ index, of }, this.list().count);
    const child = this.visited.get(index) || new Relative(this.list().at(index));
    this.visited.set(index, child);
    return child;
  }

  /**
   * @param {AxElement} element
   * @param {number} likely The position to try first.
   * @returns {Relative} The child that is this element, wherever it now stands.
   */
  holding(element, likely) {
    const children = this.list();
    for (let step = 0; step < children.count; step++) {
      const index = (likely + step) % children.count;
      if (sameElement(children.at(index), element)) return this.child(index);
    }
    throw staleElement("it has left its parent");
  }

  /** @returns {Elements} */
  list() {
    this.children =
      this.children || readForGuard(this.element, ["AXChildren"]).elements("AXChildren");
    return this.children;
  }
}

/**
 * @param {Step} step
 * @param {number} count
 * @returns {void}
 */
function requirePosition({ index, of }, count) {
  if (index >= count || (of !== null && of !== count))
    throw staleElement("its path leads elsewhere");
}

/**
 * @param {Guard} guard
 * @returns {Relative[]} The app, then each element down to the target.
 */
function followPath(guard) {
  const { pid, path, window_id: windowId } = guard;
  const chain = [new Relative(appElement(pid))];
  if (path.length === 0) return chain;
  const roots = new RootList(pid);
  const lineage = lineageOf(guard);
  if (lineage) {
    if (!among(roots.all)(lineage[0])) throw staleElement("its window is gone");
    chain.push(new Relative(lineage[0]));
    for (let depth = 1; depth < lineage.length; depth++) {
      chain.push(chain[depth].holding(lineage[depth], path[depth]?.index ?? 0));
    }
    return chain;
  }
  const [first, ...steps] = path;
  if (windowId === null) requirePosition(first, roots.all.length);
  const root =
    windowId === null ? roots.all[first.index] : roots.windowWithId(windowId, first.index);
  if (!root) throw staleElement("its window is gone");
  chain.push(new Relative(root));
  for (const { index, of } of steps) chain.push(chain[chain.length - 1].child(index, of));
  return chain;
}

/**
 * @param {Relative[]} chain
 * @param {Witness[]} witnesses
 * @returns {Proof[]} One for each element, however many checks it has.
 */
function findWitnesses(chain, witnesses) {
  /** @type {Map<Relative, Check[]>} */
  const checks = new Map();
  for (const { up, down, check } of witnesses) {
    if (up >= chain.length) throw staleElement("a relative is gone");
    const witness = down.reduce((above, index) => above.child(index), chain[chain.length - 1 - up]);
    checks.set(witness, [...(checks.get(witness) || []), check]);
  }
  return Array.from(checks, ([{ element }, own]) => ({ element, checks: own }));
}

/**
 * Fails unless all of an element's checks hold, in one round trip.
 * @param {Proof} proof
 * @returns {void}
 */
function prove({ element, checks }) {
  const names = checks.map(({ attribute }) => attribute);
  const read = readForGuard(element, names, SECRECY_ATTRIBUTES);
  for (const { attribute, text } of checks) {
    const actual = read.text(attribute, shared.check_length) ?? "";
    if (actual !== text) throw staleElement(`${attribute} differs`);
  }
}

/**
 * @param {AxElement} element
 * @param {Json} expected
 * @returns {void}
 */
function requireValue(element, expected) {
  const read = readForGuard(element, ["AXValue"], SECRECY_ATTRIBUTES);
  const now = read.scalar("AXValue", String(expected).length + 1) ?? "";
  if (now !== expected) throw staleElement("AXValue differs");
}

/**
 * @param {AxElement} element
 * @param {Needs} needs
 * @returns {Refusal | undefined} What it lacks.
 */
function unmetNeed(element, { enabled, action, settable }) {
  if (enabled && readForGuard(element, ["AXEnabled"]).flag("AXEnabled") === false) {
    return new Refusal("disabled", "the element is disabled");
  }
  if (action !== null && !actionNames(element).includes(action)) {
    return new Refusal("not_offered", `the element does not offer ${action}`);
  }
  if (settable !== null && !isSettable(element, settable)) {
    return new Refusal("not_offered", `${settable} cannot be written`);
  }
  return undefined;
}

/**
 * @param {Guard} guard
 * @param {Needs} needs
 * @returns {{ frame: Frame | undefined }}
 */
function locateElement(guard, needs) {
  requireAccess();
  if (!findApp(guard.pid)) throw staleElement("its app has quit");
  const chain = followPath(guard);
  const { element } = chain[chain.length - 1];
  const unmet = unmetNeed(element, needs);
  const frame = needs.frame ? readForGuard(element, [], FRAME_ATTRIBUTES).frame() : undefined;
  const early = guard.witnesses.filter(({ last }) => !last);
  const late = guard.witnesses.filter(({ last }) => last);
  const own = { element, checks: guard.checks };
  const proofs = [...findWitnesses(chain, early), own, ...findWitnesses(chain, late)];
  // Before the names, whose check must be the last thing before the action.
  if (needs.value !== undefined && needs.value !== null) requireValue(element, needs.value);
  for (const proof of proofs) prove(proof);
  // What another element lacks is beside the point, so staleness is reported first.
  if (unmet) throw unmet;
  const ancestors = chain.slice(0, -1).map((relative) => relative.element);
  call.located.push({ pid: guard.pid, element, ancestors, proofs });
  return { frame };
}

/**
 * @param {number} [position] Which `locate` of the request; the latest if absent.
 * @returns {Found}
 */
function located(position = call.located.length - 1) {
  const found = call.located[position];
  if (!found) throw new Refusal("failed", "no element was located");
  return found;
}

/**
 * @param {Proof[]} proofs
 * @returns {boolean}
 */
function stillHold(proofs) {
  try {
    for (const proof of proofs) prove(proof);
    return true;
  } catch (error) {
    // What cannot be shown to hold does not, and the action before it keeps its own result.
    if (error instanceof Refusal) return false;
    throw error;
  }
}
