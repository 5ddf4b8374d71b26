// What Blink does for an accessibility client, in a world of its own that the page cannot see.
// A method that concerns a node is called with that node as `this`.
globalThis.sim ??= (() => {
  const FIELDS =
    "textarea, input:not([type=button], [type=checkbox], [type=color], [type=file], [type=image], [type=radio], [type=range], [type=reset], [type=submit])";
  const BUBBLING = { bubbles: true, cancelable: true, composed: true, view: window };
  let focusMoves = 0;
  let contextMenu = null;
  addEventListener("focusin", () => focusMoves++, true);
  addEventListener("focusout", () => focusMoves++, true);
  addEventListener("contextmenu", (event) => (contextMenu = event), true);

  /** @param {Node} node @returns {HTMLElement} */
  const elementOf = (node) =>
    node instanceof Element ? node : (node.parentElement ?? document.documentElement);

  /** @param {Element} element @param {string[]} types @param {number} button */
  function point(element, types, button) {
    const box = element.getBoundingClientRect();
    const at = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
    for (const type of types) {
      const Kind = type.startsWith("mouse") ? MouseEvent : PointerEvent;
      const init = { ...BUBBLING, ...at, button, detail: 1, pointerType: "mouse", isPrimary: true };
      element.dispatchEvent(new Kind(type, init));
    }
  }

  /** @param {Element} element */
  function changed(element) {
    for (const type of ["input", "change"]) {
      element.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
    }
  }

  /** The DOM position of a text offset. @param {Node} root @param {number} offset @returns {[Node, number]} */
  function position(root, offset) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      if (offset <= texts.currentNode.length) return [texts.currentNode, offset];
      offset -= texts.currentNode.length;
    }
    return [root, root.childNodes.length];
  }

  /** @returns {{start: number, text: string, length: number} | null} */
  function selection() {
    const field = document.activeElement;
    if (typeof field?.selectionStart === "number") {
      const { selectionStart: start, selectionEnd: end } = field;
      const text =
        field.type === "password" ? "•".repeat(end - start) : field.value.slice(start, end);
      return { start, length: end - start, text };
    }
    if (!field?.isContentEditable || !getSelection().rangeCount) return null;
    const range = getSelection().getRangeAt(0);
    const before = new Range();
    before.setStart(field, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const text = range.toString();
    return { start: before.toString().length, length: text.length, text };
  }

  return {
    /** What the DOM snapshot leaves out. After input, scrolling lands with the next frame. @param {boolean} afterInput */
    async state(afterInput) {
      if (afterInput) {
        await new Promise((drawn) => {
          requestAnimationFrame(() => setTimeout(drawn));
          setTimeout(drawn, 1000);
        });
      }
      const clipboard = await navigator.clipboard?.readText().catch(() => null);
      return { focusMoves, selection: selection(), clipboard };
    },

    /** @param {string} text */
    copy: (text) => navigator.clipboard?.writeText(text),

    press() {
      const element = elementOf(this);
      element.focus({ preventScroll: true });
      if (element.matches(FIELDS)) return;
      const list = element.localName === "option" && element.closest("select");
      if (!list)
        return point(element, ["pointerdown", "mousedown", "pointerup", "mouseup", "click"], 0);
      list.focus({ preventScroll: true });
      element.selected = !list.multiple || !element.selected;
      changed(list);
    },

    focus() {
      elementOf(this).focus();
    },

    blur() {
      elementOf(this).blur();
    },

    reveal() {
      elementOf(this).scrollIntoViewIfNeeded();
    },

    secondaryClick() {
      point(elementOf(this), ["contextmenu"], 2);
    },

    /** Whether the page has left the last secondary click to the browser. @returns {boolean} */
    wantsMenu() {
      const wants = contextMenu?.defaultPrevented === false;
      contextMenu = null;
      return wants;
    },

    /** @param {string} value */
    setValue(value) {
      if (this.matches("input, textarea")) {
        this.value = value;
        changed(this);
      } else if (this.isContentEditable) {
        this.innerText = value;
      }
    },

    /** @param {number} by @returns {boolean} False for a control that only keys can step. */
    step(by) {
      if (!this.matches("input[type=number], input[type=range]")) return false;
      const before = this.value;
      this.stepUp(by);
      if (this.value !== before) changed(this);
      return true;
    },

    /** @param {number} start @param {number} end */
    select(start, end) {
      const field = elementOf(this);
      field.focus();
      if (typeof field.selectionStart === "number") field.setSelectionRange(start, end);
      else if (field.isContentEditable)
        getSelection().setBaseAndExtent(...position(field, start), ...position(field, end));
    },

    /** The lines of a `<select>`'s menu. @returns {{title: string, index: number | null, chosen: boolean}[]} */
    options() {
      this.focus({ preventScroll: true });
      const shown = [...this.querySelectorAll("option, optgroup")].filter(
        (item) => getComputedStyle(item).display !== "none",
      );
      return shown.map((item) => ({
        title: item.label,
        index: item.matches("option:enabled") ? item.index : null,
        chosen: item.selected === true,
      }));
    },

    /** @param {number} index */
    choose(index) {
      if (this.selectedIndex === index) return;
      this.selectedIndex = index;
      changed(this);
    },
  };
})();
