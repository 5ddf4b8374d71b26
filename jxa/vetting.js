// Checks on behalf of cliclick and screencapture, which can make none. Nothing is sent from here.

/** cliclick looks for characters only on the keys up to this one. */
const LAST_CLICLICK_KEY = 50;

/**
 * Fails if the other tool would go wrong on a primitive.
 * @param {Op} op
 * @param {KeyCodes} namedKeys
 * @returns {void}
 */
function vet(op, namedKeys) {
  if (op.op === "hello") return;
  if (op.op === "capture") return requireCapturable(op.window_id);
  if (op.op === "capture_display") return requireCapturable();
  requireAccess();
  if (op.op === "key" && !namedKeys.has(op.key)) requireOnLayout(op.key, op.modifiers);
  if (op.op === "text") {
    requireNoInputMethod();
    for (const character of new Set(op.text)) requireOnLayout(character, []);
  }
}

/**
 * @param {number} [windowId] Absent for a display.
 * @returns {void}
 */
function requireCapturable(windowId) {
  const granted = mayRecordScreen();
  if (granted === false) throw new Refusal("permission_denied", "Screen Recording is not granted");
  requireUnlocked();
  if (probe(() => Number($.CGDisplayIsAsleep($.CGMainDisplayID())))) {
    throw new Refusal("failed", "the display is asleep, and would capture as black");
  }
  if (
    windowId !== undefined &&
    windowInfo(ALL_WINDOWS)?.every((row) => Number(row.kCGWindowNumber) !== windowId)
  ) {
    throw new Refusal("not_found", `no window has the id ${windowId}`);
  }
  if (granted === undefined) throw new Refusal("unavailable", "the grant is not known");
}

/**
 * cliclick takes a key from the active layout alone, whatever is held, and skips what that lacks.
 * @param {string} character
 * @param {Modifier[]} held
 * @returns {void}
 */
function requireOnLayout(character, held) {
  const plain = activeLayout().keyFor(character, PLANES);
  if (
    !plain ||
    plain.code > LAST_CLICLICK_KEY ||
    plain.code !== keyForCharacter(character, held).code
  ) {
    throw new Refusal("unsupported", `cliclick cannot find every key on ${currentSourceId()}`);
  }
}
