// The primitives that act on the located element.

/** Web content takes the focus a moment after it is asked to. */
const FOCUS_LOOKS = 6;
const FOCUS_PAUSE_MS = 30;

/**
 * @param {string} attribute
 * @param {number} limit
 * @returns {Json}
 */
function getAttribute(attribute, limit) {
  const read = readAttributes(located().element, attribute, ...SECRECY_ATTRIBUTES);
  const value = read.require(attribute).raw(attribute);
  return value && !placeholderStatus(value) && !read.isSecret(attribute)
    ? toJson(value, limit)
    : null;
}

/**
 * @param {string} attribute
 * @param {Json} value
 * @returns {void}
 */
function setAttribute(attribute, value) {
  const status = writeAttribute(located().element, attribute, value);
  if (status !== 0) throw axRefusal(status, `writing ${attribute}`);
}

/**
 * @param {string} action
 * @returns {void}
 */
function performOnElement(action) {
  const status = performAction(located().element, action);
  if (status !== 0) throw axRefusal(status, `performing ${action}`);
}

/** @returns {boolean} */
function elementHasFocus() {
  return isOn(located().element, "AXFocused");
}

/** @returns {void} */
function focusElement() {
  if (elementHasFocus()) return;
  const accepted = writeAttribute(located().element, "AXFocused", true) === 0;
  // Focusing only prepares an action, so it may be tried again.
  call.dispatched = false;
  for (let look = 1; !elementHasFocus(); look++) {
    if (!accepted || look === FOCUS_LOOKS) {
      throw new Refusal("not_focused", "the element did not take the keyboard focus");
    }
    pause(FOCUS_PAUSE_MS);
  }
}

/**
 * Apps build their tree on this request, even where they answer with an error.
 * @param {number} pid
 * @param {boolean | undefined} enhanced
 * @returns {void}
 */
function exposeWebContent(pid, enhanced) {
  runningApp(pid);
  const name = enhanced === undefined ? "AXManualAccessibility" : "AXEnhancedUserInterface";
  writeAttribute(appElement(pid), name, enhanced ?? true);
}
