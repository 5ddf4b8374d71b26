// The window that `selftest` practises on. It reports what arrived, whatever the backends claim.

/** In case the process that started it is killed. */
const LIFETIME_SECONDS = 120;

/**
 * @param {string[]} argv The title, the default button and another button.
 * @returns {string} The button that closed it and the field's text, as JSON.
 */
function run([title, defaultButton, otherButton]) {
  // A dialog of the script's own process sends no Apple Event to another app, so it needs no grant.
  const app = Application.currentApplication();
  app.includeStandardAdditions = true;
  const answer = app.displayDialog("Testing. Please leave the keyboard and the mouse alone.", {
    withTitle: title,
    defaultAnswer: "",
    buttons: [otherButton, defaultButton],
    defaultButton,
    givingUpAfter: LIFETIME_SECONDS,
  });
  return JSON.stringify({ button: answer.buttonReturned, text: answer.textReturned });
}
