// Checks what a command reported as `verified` against what witness.js saw in the page.

import { parseElement } from "./lines.mjs";

const FIELD_ROLES = /field|text-area|combo|search/;

const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const words = (text) => text.replace(/\s+/g, " ").trim();
const sameName = (one, other) => letters(one) === letters(other);

/** The text that follows a flag, in either spelling. */
function flagValue(args, flag) {
  const joined = args.find((arg) => arg.startsWith(`${flag}=`));
  if (joined) return joined.slice(flag.length + 1);
  return args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined;
}

/** A control that the page names must be the one that the command names. A printed label can be cut. */
function mayBe(control, label) {
  const printed = letters(label);
  const overlaps = (name) => name.includes(printed) || printed.includes(name);
  return control.names.length === 0 || control.names.map(letters).some(overlaps);
}

/** Returns a test that some control must pass for the claim to hold, or nothing if the DOM cannot tell. */
function expectation(args, { role, label }) {
  const named = (test) => (control) => mayBe(control, label) && test(control);
  switch (args[0]) {
    case "fill": {
      const text = flagValue(args, "--text");
      if (text === undefined) return undefined;
      // The DOM has no one spelling for the line breaks of editable content.
      const holds = ({ value, rich }) => (rich ? words(value) === words(text) : value === text);
      return named((control) => holds(control) || (control.shown && words(control.shown) === text));
    }
    case "check":
    case "uncheck":
      return named(({ checked }) => checked === (args[0] === "check"));
    case "select": {
      const isOption = (name) => sameName(name, flagValue(args, "--option"));
      const shows = named(({ options, value }) => (options ?? [value ?? ""]).some(isOption));
      const isChosen = ({ selected, checked, names, text }) =>
        (selected || checked) && [text, ...names].some(isOption);
      return (control) => shows(control) || isChosen(control);
    }
    case "click":
      if (FIELD_ROLES.test(role)) return named(({ value }) => value !== undefined);
      if (role === "row") return ({ selected }) => selected;
      return named(({ flipped }) => flipped);
    default:
      return undefined;
  }
}

/** Whether a command's answer says `verified`, in text or in JSON. */
export function saysVerified(answer) {
  return /\(verified(, [a-z ]+)?\)$|\tdelivery=verified|"delivery":"verified"/.test(
    answer.split("\n")[0],
  );
}

/** Returns `confirmed`, `contradicted` or `unchecked`. `evidence` is null once the page has been replaced. */
export function checkClaim(args, answer, evidence) {
  const element = parseElement(answer.split("\n")[0]);
  const holds = element && expectation(args, element);
  if (!holds || !evidence) return "unchecked";
  if (evidence.controls.some(holds)) return "confirmed";
  // Events inside a frame do not reach the witness.
  return evidence.hasFrames ? "unchecked" : "contradicted";
}
