// What a walk has still to read, in the order that `ReadPlan` describes.

/** What a blocker takes off the rank of its content: more than families can add. */
const BLOCKER = 1 << 20;

class Agenda {
  /** @param {boolean} depthFirst */
  constructor(depthFirst) {
    this.depthFirst = depthFirst;
    /** @type {Cursor[]} Goes before the queues. */
    this.stack = [];
    /** @type {Map<number, { cursors: (Cursor | undefined)[], first: number }>} */
    this.queues = new Map();
    /** The least that has a queue. */
    this.turn = Infinity;
    this.waiting = 0;
  }

  /**
   * @param {Visit} parent
   * @param {number[]} [positions] Of the children to read; all of them if absent.
   * @returns {void}
   */
  add(parent, positions) {
    const end = positions ? positions.length : parent.children.count;
    if (end === 0) return;
    const base = parent.rank - (isBlocker(parent) ? BLOCKER : 0);
    const rankOf = (/** @type {number} */ count) => base + 31 - Math.clz32(count);
    const whole = { parent, positions, next: 0, end, rank: rankOf(end) };
    if (this.depthFirst || this.waiting > shared.most_waiting) {
      this.stack.push(whole);
      return;
    }
    const next = end > shared.large_table ? end - shared.last_children : 0;
    const early = { ...whole, next, rank: rankOf(end - next) };
    this.enqueue(parent.parent ? early.rank : -Infinity, early);
    if (next > 0) this.enqueue(whole.rank, { ...whole, end: next });
  }

  /**
   * @param {number} turn When it is read. Its rank is what it hands on to its children.
   * @param {Cursor} cursor
   * @returns {void}
   */
  enqueue(turn, cursor) {
    const queue = this.queues.get(turn) ?? { cursors: [], first: 0 };
    queue.cursors.push(cursor);
    this.queues.set(turn, queue);
    this.turn = Math.min(this.turn, turn);
    this.waiting += cursor.end - cursor.next;
  }

  /** @returns {{ parent: Visit, index: number, rank: number } | undefined} The next child to read. */
  take() {
    const queue = this.stack.length === 0 ? this.queues.get(this.turn) : undefined;
    const cursor = queue ? queue.cursors[queue.first] : this.stack[this.stack.length - 1];
    if (!cursor) return undefined;
    const { parent, positions, rank } = cursor;
    const at = cursor.next++;
    if (queue) this.waiting--;
    if (cursor.next === cursor.end) {
      if (queue) queue.cursors[queue.first++] = undefined;
      else this.stack.pop();
    }
    if (queue && queue.first === queue.cursors.length) {
      this.queues.delete(this.turn);
      this.turn = Math.min(...this.queues.keys());
    }
    return { parent, index: positions ? positions[at] : at, rank };
  }
}

/**
 * @param {Visit} visit
 * @returns {boolean}
 */
function isBlocker({ node, frame }) {
  return node.modal === true || (floats(node) && (node.role !== "AXMenu" || hasArea(frame)));
}
