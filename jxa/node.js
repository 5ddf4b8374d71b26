// Reading one element into a node, in one round trip whatever its role turns out to be.

/** @type {TextField[]} */
const TEXT_FIELDS = ["subrole", "title", "description", "identifier", "placeholder", "help"];

/**
 * Those that few roles have ride in the same round trip, and cross the bridge only for those roles.
 * @type {Record<Field, string[]>}
 */
const FIELD_ATTRIBUTES = {
  subrole: ["AXSubrole", "AXModal"],
  title: ["AXTitle"],
  description: ["AXDescription"],
  identifier: ["AXIdentifier"],
  value: [
    "AXValue",
    "AXValueDescription",
    "AXMinValue",
    "AXMaxValue",
    "AXMenuItemMarkChar",
    ...SECRECY_ATTRIBUTES,
  ],
  placeholder: ["AXPlaceholderValue"],
  help: ["AXHelp"],
  title_element: ["AXTitleUIElement"],
  enabled: ["AXEnabled"],
  focused: ["AXFocused"],
  selected: ["AXSelected"],
  expanded: ["AXExpanded", "AXDisclosing", "AXDisclosureLevel"],
  frame: FRAME_ATTRIBUTES,
  actions: [],
};

class NodeReader {
  /**
   * @param {ReadPlan} plan
   * @param {Field[]} also Fields that the walk itself needs.
   */
  constructor(plan, also) {
    this.plan = plan;
    this.fields = new Set([...plan.fields, ...also]);
    this.role = plan.role === null ? undefined : asciiLower(plan.role);
    const context = plan.context ? ["AXValue", ...SECRECY_ATTRIBUTES] : [];
    const modality = plan.roots === "front" ? ["AXModal"] : [];
    const described = [...this.fields].flatMap((field) => FIELD_ATTRIBUTES[field] || []);
    this.query = new Query([
      "AXRole",
      "AXChildren",
      ...described,
      ...context,
      ...modality,
      ...(plan.urls ? ["AXURL"] : []),
    ]);
  }

  /**
   * @param {string} role
   * @returns {boolean}
   */
  wants(role) {
    if (this.role === undefined) return true;
    return role.length === this.role.length && asciiLower(role) === this.role;
  }

  /**
   * Fills a node in. An element that fails is marked and leaves the walk running.
   * @param {AxElement} element
   * @param {TreeNode} node
   * @returns {{ children: Elements, frame: Frame | undefined, described?: boolean }}
   */
  read(element, node) {
    const read = isElement(element) ? ifReadable(() => this.query.read(element)) : undefined;
    if (!read) {
      node.broken = true;
      return { children: new Elements(), frame: undefined };
    }
    // Healthy elements often fail on a lesser attribute, so only these two count.
    const error = read.error("AXRole") || read.error("AXChildren");
    if (error === AX_BUSY) throw axRefusal(error, "reading an element");
    if (error) node.broken = true;
    node.role = read.text("AXRole") ?? "";
    const children = read.elements("AXChildren");
    if (children.count > 0) node.children = children.count;
    const described = node.parent === undefined || this.wants(node.role);
    const frame = described || this.plan.viewport ? read.frame() : undefined;
    if (described) {
      node.frame = frame;
      this.describe(read, node);
    } else {
      node.bare = true;
      if (this.plan.context && node.role === "AXStaticText") this.addValue(read, node);
    }
    return { children, frame, described };
  }

  /**
   * @param {Attributes} read
   * @param {TreeNode} node
   * @returns {void}
   */
  describe(read, node) {
    if (this.fields.has("value")) this.addValue(read, node);
    for (const field of TEXT_FIELDS) {
      const text = this.fields.has(field) && read.text(FIELD_ATTRIBUTES[field][0]);
      if (text) node[field] = text;
    }
    node.enabled = read.flag("AXEnabled");
    node.expanded = read.flag("AXExpanded");
    if (node.role === "AXRow") {
      node.expanded = node.expanded ?? read.flag("AXDisclosing");
      const level = read.scalar("AXDisclosureLevel", 1);
      if (typeof level === "number" && level === level >>> 0) node.level = level;
    }
    const canBeModal =
      node.role === "AXWindow" || shared.dialog_subroles[node.subrole ?? ""] === true;
    if (canBeModal && read.flag("AXModal")) node.modal = true;
    if (read.flag("AXFocused")) node.focused = true;
    if (read.flag("AXSelected")) node.selected = true;
    const label = read.element("AXTitleUIElement");
    if (label) node.title_element = ifReadable(() => labelText(label));
  }

  /**
   * @param {Attributes} read
   * @param {TreeNode} node
   * @returns {void}
   */
  addValue(read, node) {
    const limit = this.plan.value_limit;
    const value = read.scalar("AXValue", limit + 1);
    if (typeof value !== "string") {
      node.value = value;
    } else if (value !== "") {
      node.value = firstCharacters(value, limit);
      const whole = node.value !== value && stringIn(read.raw("AXValue"));
      if (whole) {
        node.value_cut = true;
        node.value_tail = stringEnd(whole, shared.tail_length);
        node.value_length = Number(whole.length);
      }
    }
    if (shared.range_roles[node.role] === true && !read.maybeSecure()) {
      node.value_description = read.text("AXValueDescription");
      const range = [read.scalar("AXMinValue", 1), read.scalar("AXMaxValue", 1)];
      if (range.every((bound) => typeof bound === "number")) node.range = range;
    } else if (node.role === "AXLink") {
      node.url = read.text("AXURL");
    } else if (node.role === "AXMenuItem" && !read.maybeSecure()) {
      node.mark = read.text("AXMenuItemMarkChar");
    }
  }
}

/**
 * @param {AxElement} label
 * @returns {string | undefined}
 */
function labelText(label) {
  const read = readAttributes(label, "AXValue", "AXTitle", ...SECRECY_ATTRIBUTES);
  return read.text("AXValue") ?? read.text("AXTitle");
}
