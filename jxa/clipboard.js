// The general pasteboard: its text, and saving and restoring every type of every item.

const PLAIN_TEXT = "public.utf8-plain-text";
/** More than this is not carried through a reply and a request. */
const LARGEST_CLIPBOARD = 32 * 1024 * 1024;

/** @returns {string | null} */
function clipboardText() {
  return (
    optionalString($.NSPasteboard.generalPasteboard.stringForType($(PLAIN_TEXT)), Infinity) ?? null
  );
}

/**
 * @param {string} text
 * @returns {number} The change count afterwards.
 */
function setClipboardText(text) {
  const board = $.NSPasteboard.generalPasteboard;
  call.dispatched = true;
  // The count as of our own clearing: one read later could already be somebody else's.
  const count = Number(board.clearContents);
  if (!(
    probe(() => board.setStringForType($(text), $(PLAIN_TEXT))) ?? board.writeObjects($([text]))
  )) {
    throw new Refusal("failed", "the clipboard did not take the text");
  }
  return count;
}

/** @returns {ClipboardItem[]} */
function saveClipboard() {
  const unsavable = (/** @type {string} */ why) =>
    new Refusal("unsupported", `the clipboard could not be put back: it holds ${why}`);
  let bytes = 0;
  return members($.NSPasteboard.generalPasteboard.pasteboardItems).map((item) => {
    const entries = members(item.types).flatMap((type) => {
      const name = stringStart(type, Infinity);
      if (/promise/i.test(name)) throw unsavable("a promised file");
      const data = item.dataForType(type);
      // Nobody could paste such a type either.
      if (data.isNil()) return [];
      bytes += Number(data.length);
      if (bytes > LARGEST_CLIPBOARD) throw unsavable("over 32 MB");
      return [[name, data.base64EncodedStringWithOptions(0).js]];
    });
    if (entries.length === 0) throw unsavable("data that its app does not hand over");
    return Object.fromEntries(entries);
  });
}

/**
 * @param {ClipboardItem[]} items
 * @param {string} text What we put there.
 * @param {number | null} changeCount
 * @returns {boolean} False if somebody has copied since.
 */
function restoreClipboard(items, text, changeCount) {
  const rebuilt = items.map((types) => {
    const item = $.NSPasteboardItem.alloc.init;
    for (const [type, base64] of Object.entries(types)) {
      item.setDataForType($.NSData.alloc.initWithBase64EncodedStringOptions($(base64), 0), $(type));
    }
    return item;
  });
  const board = $.NSPasteboard.generalPasteboard;
  if (clipboardText() !== text) return false;
  if (changeCount !== null && Number(board.changeCount) !== changeCount) return false;
  call.dispatched = true;
  void board.clearContents;
  if (rebuilt.length > 0 && !board.writeObjects($(rebuilt))) {
    throw new Refusal("failed", "the clipboard did not take its items back");
  }
  return true;
}
