// The `read` primitive: a walk with an agenda of its own, which no depth can overflow.

/** Ends a walk that has read as much as its plan allows. */
class WalkEnd extends Error {
  /** @param {"enough" | "nodes"} reason */
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

let walksBegun = 0;

class Walk {
  /**
   * @param {ReadPlan} plan
   * @param {RootList} roots
   */
  constructor(plan, roots) {
    this.plan = plan;
    this.roots = roots;
    /** @type {Field[]} */
    const steering = plan.viewport ? ["frame"] : [];
    this.reader = new NodeReader(plan, steering);
    this.rootReader =
      plan.title_hint === null ? this.reader : new NodeReader(plan, [...steering, "title"]);
    this.appHash = elementHash(roots.app);
    this.number = ++walksBegun;
    /** @type {TreeNode[]} */
    this.nodes = [];
    this.matches = 0;
    this.agenda = new Agenda(plan.stop_after !== null);
    /** A sample puts nothing off. */
    this.sampling = false;
    /** @type {HiddenRows[]} */
    this.tables = [];
    /** @type {{ visit: Visit, gap: number }[]} */
    this.outside = [];
  }

  /** @returns {string | undefined} Why it ended early. */
  run() {
    try {
      this.readRoots();
      if (this.plan.viewport) this.sample(this.plan.viewport);
      // Hidden rows can hold tables of their own, which join the list.
      else for (const { table, hidden } of this.tables) this.readInOrder(table, hidden);
      return undefined;
    } catch (error) {
      if (error instanceof WalkEnd) return error.reason;
      if (isRefusal(error, "timeout")) return "time";
      if (isRefusal(error, "not_responding")) return wasCutShort() ? "time" : "not_responding";
      throw error;
    }
  }

  /**
   * All roots are described first, so that a walk which ends early still names every window.
   * @returns {void}
   */
  readRoots() {
    const { plan, roots } = this;
    const windows = roots.windows.map((_, index) => this.visitRoot(index));
    const [only] = plan.only;
    const withOthers = plan.roots !== "windows" || windows.length === 0;
    const others = [...roots.all.keys()]
      .slice(windows.length)
      .filter((index) => (only === undefined ? withOthers : index === only))
      .map((index) => this.visitRoot(index));
    const entered =
      only === undefined ? this.windowsToEnter(windows) : windows.slice(only, only + 1);
    for (const root of [...entered, ...others]) {
      this.count(root);
      this.open(root);
      if (plan.stop_after !== null) this.descend();
    }
    this.descend();
  }

  /**
   * @param {Visit[]} windows
   * @returns {Visit[]}
   */
  windowsToEnter(windows) {
    const chosen = new Set(this.chosenWindows(windows));
    const comesAlong = (/** @type {TreeNode} */ { modal, role }) =>
      this.plan.roots === "front" && (modal || role === "AXPopover");
    return windows.filter((window) => chosen.has(window) || comesAlong(window.node));
  }

  /**
   * @param {Visit[]} windows
   * @returns {Visit[]}
   */
  chosenWindows(windows) {
    const { window_ids: ids, roots, title_hint: hint } = this.plan;
    if (ids.length > 0) return windows.filter(({ node }) => ids.includes(node.window_id ?? -1));
    if (roots === "others") return [];
    const wanted = asciiLower(hint ?? "");
    const titled = windows.filter(({ node }) => asciiLower(node.title ?? "").includes(wanted));
    if (roots !== "front") return titled;
    const front = titled.find(({ node }) => node.index === this.roots.front);
    return front ? [front] : titled.slice(0, 1);
  }

  /**
   * @param {number} index
   * @returns {Visit}
   */
  visitRoot(index) {
    const root = this.visit(this.roots.all[index], index, undefined);
    if (index < this.roots.windows.length && !root.node.loops) {
      root.node.window_id = windowIdOf(root.element);
      root.isWindow = true;
    }
    return root;
  }

  /**
   * Reads one element and adds its node.
   * @param {AxElement} element
   * @param {number} index
   * @param {Visit | undefined} parent
   * @param {number} [rank]
   * @returns {Visit}
   */
  visit(element, index, parent, rank = 0) {
    if (this.nodes.length >= this.plan.max_nodes) throw new WalkEnd("nodes");
    /** @type {TreeNode} */
    const node = { parent: parent?.position, index, role: "" };
    const { children, frame, described } = (parent ? this.reader : this.rootReader).read(
      element,
      node,
    );
    const position = this.nodes.push(node) - 1;
    const depth = parent ? parent.depth + 1 : 0;
    // Only what has children can be an ancestor.
    const hash = children.count > 0 ? elementHash(element) : undefined;
    /** @type {Visit} */
    const visit = {
      element,
      node,
      position,
      parent,
      depth,
      children,
      frame,
      hash,
      rank,
      walk: this.number,
    };
    if (hash !== undefined && this.loops(visit)) node.loops = true;
    if (described) this.identify(visit);
    return visit;
  }

  /**
   * Gives a node its handle and its actions, which cost a round trip unless they are known.
   * @param {Visit} visit
   * @returns {void}
   */
  identify(visit) {
    const { plan } = this;
    const { node, element } = visit;
    const known = plan.handles ? recordOf(visit, this.roots.pid) : undefined;
    node.handle = known?.id;
    if (!plan.fields.includes("actions")) return;
    const state = JSON.stringify(shared.state_fields.map((field) => node[field]));
    let listed = known?.listed;
    if (listed?.state !== state || listed.at < (plan.actions_since ?? Infinity)) {
      const actions = probe(() => ifReadable(() => actionNames(element)));
      listed = actions && { actions, state, at: Date.now() };
      if (known) known.listed = listed;
    }
    if (listed?.actions.length) node.actions = listed.actions;
  }

  /**
   * @param {Visit} visit
   * @returns {boolean}
   */
  loops({ element, hash, parent }) {
    for (let above = parent; above; above = above.parent) {
      if (above.hash === hash && sameElement(above.element, element)) return true;
    }
    return hash === this.appHash && sameElement(this.roots.app, element);
  }

  /**
   * @param {Visit} visit
   * @returns {void}
   */
  count({ node }) {
    const enough = this.plan.stop_after;
    if (enough === null || node.loops || !this.reader.wants(node.role)) return;
    if (++this.matches >= enough) throw new WalkEnd("enough");
  }

  /**
   * Lines a node's children up, or puts them off.
   * @param {Visit} visit
   * @returns {void}
   */
  open(visit) {
    const { plan, agenda } = this;
    const { node, depth, children } = visit;
    if (children.count === 0 || node.loops || depth >= plan.max_depth) return;
    if (plan.viewport) visit.clip = clipBelow(visit);
    if (depth + 1 < plan.only.length) {
      const next = plan.only[depth + 1];
      return agenda.add(visit, next < children.count ? [next] : []);
    }
    if (plan.viewport && isClosedMenu(visit)) return;
    if (this.sampling || plan.stop_after !== null) return agenda.add(visit);
    const gap = plan.viewport ? gapToClip(visit) : undefined;
    if (gap !== undefined) {
      this.outside.push({ visit, gap });
      return;
    }
    const isTable = node.role === "AXTable" || node.role === "AXOutline";
    const rows = isTable && children.count > shared.large_table ? splitRows(visit) : undefined;
    if (rows) this.tables.push(rows);
    agenda.add(visit, rows?.shown);
  }

  /**
   * Works the agenda off.
   * @param {number} [most] How many nodes to read.
   * @returns {void}
   */
  descend(most = Infinity) {
    for (let count = 0; count < most; count++) {
      const next = this.agenda.take();
      if (!next) return;
      const { parent, index, rank } = next;
      const child = this.visit(parent.children.at(index), index, parent, rank);
      this.count(child);
      this.open(child);
    }
  }

  /**
   * @param {Visit} parent
   * @param {number[] | undefined} positions Of the children to read; all of them if absent.
   * @param {number} [most] How many nodes to read.
   * @returns {void}
   */
  readInOrder(parent, positions, most) {
    this.agenda = new Agenda(true);
    this.agenda.add(parent, positions);
    this.descend(most);
  }

  /**
   * @param {Viewport} viewport
   * @returns {void}
   */
  sample({ rows, rows_after: after = rows, each, total }) {
    this.sampling = true;
    const end = this.nodes.length + total;
    const most = () => Math.min(each, end - this.nodes.length);
    this.tables.sort((one, other) => treeOrder(one.table, other.table));
    for (const split of this.tables) {
      for (const index of nearestRows(split, rows, after))
        this.readInOrder(split.table, [index], most());
    }
    this.outside.sort((one, other) => one.gap - other.gap || treeOrder(one.visit, other.visit));
    for (const { visit } of this.outside) this.readInOrder(visit, undefined, most());
  }
}

/**
 * @param {Visit} one
 * @param {Visit} other
 * @returns {number} Below 0 if the first comes first in the tree.
 */
function treeOrder(one, other) {
  let [a, b] = [one, other];
  while (a.parent !== b.parent) {
    if (a.depth >= b.depth) a = a.parent ?? a;
    else b = b.parent ?? b;
  }
  return a.node.index - b.node.index || one.depth - other.depth;
}

/**
 * Sorts a table's children without touching one, since a hidden row is built when it is read.
 * @param {Visit} table
 * @returns {HiddenRows | undefined} Nothing if the table does not say which rows are visible.
 */
function splitRows(table) {
  const read = ifReadable(() =>
    readAttributes(table.element, "AXVisibleRows", "AXSelectedRows", "AXHeader"),
  );
  const visibleRows = read?.elements("AXVisibleRows");
  if (!read || !visibleRows?.array) return undefined;
  const header = read.element("AXHeader");
  const isVisible = among(visibleRows.all());
  const isKept = among([...read.elements("AXSelectedRows").all(), ...(header ? [header] : [])]);
  /** @type {HiddenRows} */
  const split = { table, visible: [], shown: [], hidden: [] };
  for (let index = 0; index < table.children.count; index++) {
    requireTime();
    const child = table.children.at(index);
    const visible = isVisible(child);
    if (visible) split.visible.push(index);
    (visible || isKept(child) ? split.shown : split.hidden).push(index);
  }
  return split;
}

/**
 * @param {HiddenRows} split
 * @param {number} count
 * @param {number} countAfter
 * @returns {number[]} The hidden rows next to the visible ones: before them, then after.
 */
function nearestRows({ visible, hidden }, count, countAfter) {
  const first = visible[0] ?? -1;
  const before = hidden.filter((index) => index < first).reverse();
  const after = hidden.filter((index) => index > first);
  return [...before.slice(0, count), ...after.slice(0, countAfter)];
}

/**
 * @param {ReadPlan} plan
 * @returns {object}
 */
function readTree(plan) {
  requireTrust();
  const pid = guessApp(plan.app);
  const windows = serverWindows(pid);
  const roots = new RootList(pid);
  const walk = new Walk(plan, roots);
  const stopped = walk.run();
  return {
    pid,
    nodes: walk.nodes,
    window_count: roots.windows.length,
    front: roots.front,
    server_windows: windows ?? [],
    epoch: plan.handles ? EPOCH : undefined,
    stopped,
  };
}
