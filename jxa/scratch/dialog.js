// The window that `selftest` practises on. It reports what arrived, whatever the backends claim.

/** In case the process that started it is killed. */
const LIFETIME_SECONDS = 120;
/** More than the tallest display shows. */
const LIST_ROWS = 150;
const PLEA = "Testing. Please leave the keyboard and the mouse alone.";

/**
 * @param {string[]} argv The title, the default button, another button, and `field` or `list`.
 * @returns {string} The button that closed it and the field's text, as JSON.
 */
function run([title, defaultButton, otherButton, kind]) {
  // A dialog of the script's own process sends no Apple Event to another app, so it needs no grant.
  const app = Application.currentApplication();
  app.includeStandardAdditions = true;
  // Nobody else may be able to bring it forward.
  app.activate();
  if (kind === "list") {
    const rows = Array.from({ length: LIST_ROWS }, (_, index) => `Row ${index + 1}`);
    const buttons = { okButtonName: defaultButton, cancelButtonName: otherButton };
    const chosen = app.chooseFromList(rows, { withTitle: title, withPrompt: PLEA, ...buttons });
    return JSON.stringify({ button: chosen ? defaultButton : otherButton, text: "" });
  }
  const answer = app.displayDialog(PLEA, {
    withTitle: title,
    defaultAnswer: "",
    buttons: [otherButton, defaultButton],
    defaultButton,
    givingUpAfter: LIFETIME_SECONDS,
  });
  return JSON.stringify({ button: answer.buttonReturned, text: answer.textReturned });
}
