// The entry point: each line of stdin is a JSON request, and gets a line of JSON on stdout.

/** An event posted just before the process ends can be lost. */
const LAST_EVENT_MS = 20;
/** A bridge error during one of these might quote the user's text. */
const OPS_WITH_TEXT = ["set", "text", "clipboard_set", "clipboard_restore"];

/**
 * @param {Op} op
 * @param {KeyCodes} namedKeys
 * @returns {object | void} Its answer, unless that is "done".
 */
function serve(op, namedKeys) {
  switch (op.op) {
    case "hello":
      return { hello: describeBackend() };
    case "automation":
      return { value: mayAutomate() };
    case "avoid":
      call.avoided = op.way;
      return undefined;
    case "apps":
      return { apps: listApps() };
    case "installed":
      return { value: installedPath(op.name) };
    case "windows":
      return { windows: listWindows(op.pid) };
    case "displays":
      return { displays: listDisplays() };
    case "recognize":
      return { texts: recognizeText(op.path) };
    case "read":
      return { tree: readTree(op) };
    case "locate":
      return { located: locateElement(op.guard, op.needs) };
    case "recheck":
      return { flag: stillHold(located().proofs) };
    case "get":
      return { value: getAttribute(op.attribute, op.limit) };
    case "set":
      return setAttribute(op.attribute, op.value);
    case "perform":
      return performOnElement(op.action);
    case "focus":
      return focusElement();
    case "expose":
      return exposeWebContent(op.pid, op.enhanced);
    case "pointer":
      return { point: usePointer(op) };
    case "key":
      return pressKey(op, namedKeys);
    case "text":
      return typeText(op, namedKeys);
    case "release":
      return releaseEverything();
    case "clipboard_get":
      return { value: clipboardText() };
    case "clipboard_set":
      return { count: setClipboardText(op.text) };
    case "clipboard_save":
      return { clipboard: saveClipboard() };
    case "clipboard_restore":
      return { flag: restoreClipboard(op.items, op.text, op.change_count) };
    case "activate":
      return activateApp(op.pid, op.window_id);
    case "quit":
      return quitApp(op.pid);
    case "input_source":
      return { value: currentSourceId() };
    case "select_input_source":
      return selectSource(op.id);
    default:
      throw new Refusal("unsupported", "the script does not serve this primitive");
  }
}

/**
 * @param {unknown} error
 * @param {Op} op
 * @returns {object}
 */
function failureOf(error, op) {
  const known = error instanceof Refusal;
  const detail = OPS_WITH_TEXT.includes(op.op) ? "" : `: ${String(error)}`;
  const message = known ? error.message : `the script failed in \`${op.op}\`${detail}`;
  return {
    // Another backend may manage what this Mac's bridge does not.
    kind: known ? error.kind : call.dispatched ? "failed" : "unavailable",
    message: firstCharacters(message, shared.text_limit),
    dispatched: call.dispatched,
  };
}

/**
 * @param {Input} input
 * @returns {unknown[]} The results.
 */
function answer(input) {
  const { request } = input;
  // Without this line, the core knows that nothing was done.
  console.log(request.id);
  Object.assign(shared, input.shared);
  const handle = input.mode === "vet" ? vet : serve;
  call = newCall(request.deadline_ms, request.reserve_ms, call.number + 1);
  const namedKeys = new Map(input.named_keys);
  const results = [];
  for (const op of request.ops) {
    call.dispatched = false;
    try {
      if (Date.now() > request.deadline_ms)
        throw new Refusal("timeout", "the request came too late");
      if (results.length === 0) requireSession();
      results.push(handle(op, namedKeys) ?? "done");
      call.acted = call.acted || call.dispatched;
    } catch (error) {
      results.push({ failed: failureOf(error, op) });
      break;
    }
  }
  if (call.posted) pause(LAST_EVENT_MS);
  return results;
}

/**
 * osascript calls this. It returns when stdin ends, as it does with the core.
 * @returns {void}
 */
function run() {
  const { fileHandleWithStandardInput: stdin, fileHandleWithStandardOutput: stdout } =
    $.NSFileHandle;
  let line = "";
  for (;;) {
    const chunk = $.NSString.alloc.initWithDataEncoding(stdin.availableData, UTF8).js;
    if (!chunk) return;
    line += chunk;
    // The next request is sent only after the reply, so a line ends where a chunk does.
    if (!chunk.endsWith("\n")) continue;
    /** @type {Input} */
    const input = JSON.parse(line);
    line = "";
    const reply = asciiJson({ id: input.request.id, results: answer(input) });
    stdout.writeData($(`${reply}\n`).dataUsingEncoding(UTF8));
  }
}
