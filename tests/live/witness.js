// Runs in the page. It remembers which controls received events, and describes them from the DOM alone.

(() => {
  const SWITCH = "input[type=checkbox], input[type=radio]";
  const FIELD = "input, textarea, [contenteditable]:not([contenteditable=false])";
  const CONTROL = `${FIELD}, select, [aria-checked], [aria-pressed], [aria-selected]`;
  const touches = [];

  const controlOf = (target) => target?.closest?.(CONTROL);
  const textOf = (element) => element?.innerText || element?.textContent || "";

  function ariaState(control, ...attributes) {
    const value = attributes.map((name) => control.getAttribute(name)).find(Boolean);
    return value ? value === "true" : undefined;
  }

  function isChecked(control) {
    if (control.matches(SWITCH)) return control.checked;
    if (control.role === "tab") return ariaState(control, "aria-selected");
    return ariaState(control, "aria-checked", "aria-pressed");
  }

  function remember(event) {
    const control = controlOf(event.composedPath()[0]);
    if (!control) return;
    // A native switch has already flipped when it announces a change.
    const hasFlipped = event.type === "change" && control.matches(SWITCH);
    const wasChecked = hasFlipped ? !control.checked : isChecked(control);
    touches.push({ control, wasChecked, names: names(control), at: Date.now() });
  }

  /** The names that the page's author gave the control. */
  function names(control) {
    const ids = control.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    return [
      ids.map((id) => textOf(document.getElementById(id))).join(" "),
      control.getAttribute("aria-label"),
      ...Array.from(control.labels ?? [], textOf),
    ].filter((name) => name?.trim());
  }

  /** A date or time as its field shows it to a person. */
  function shownMoment({ type, valueAsDate }) {
    const date = { year: "numeric", month: "2-digit", day: "2-digit" };
    const parts = { date, time: { timeStyle: "short" } }[type];
    return parts && valueAsDate?.toLocaleString("en-US", { ...parts, timeZone: "UTC" });
  }

  function describe(control, recent) {
    const isField = control.matches(FIELD) && !control.matches(SWITCH);
    const checked = isChecked(control);
    const own = recent.filter((touch) => touch.control === control);
    return {
      // A name can tell the state, and so change with it.
      names: [...names(control), ...own.flatMap((touch) => touch.names)],
      text: textOf(control),
      value: isField ? (control.value ?? textOf(control)) : undefined,
      shown: shownMoment(control),
      rich: isField && control.value === undefined,
      checked,
      flipped: own.some((touch) => touch.wasChecked !== checked),
      selected: ariaState(control, "aria-selected"),
      options: control.selectedOptions && Array.from(control.selectedOptions, (o) => o.label),
    };
  }

  for (const type of ["click", "mousedown", "focusin", "keydown", "input", "change"]) {
    window.addEventListener(type, remember, true);
  }

  /** Describes the controls that had an event since a time, and the one that has the focus. */
  window.liveWitness = (since) => {
    const recent = touches.filter(({ at }) => at >= since);
    const controls = [...recent.map(({ control }) => control), controlOf(document.activeElement)];
    return {
      controls: [...new Set(controls)].filter(Boolean).map((each) => describe(each, recent)),
      hasFrames: window.frames.length > 0,
    };
  };
})();
