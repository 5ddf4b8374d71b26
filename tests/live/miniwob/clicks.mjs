// Buttons, links and other things that take one click.

import { clickAny, look, parse, quoted, refOf, words } from "./steps.mjs";

const WIDGET_ROLES = {
  radio: "radio-button",
  checkbox: "checkbox",
  text: "text-field",
  textarea: "text-area",
  button: "button",
};

export default {
  async "click-button"(agent, instruction) {
    await clickAny(agent, quoted(instruction)[0]);
  },

  async "click-button-sequence"(agent) {
    await agent.run("click", "ONE");
    await agent.run("click", "TWO");
  },

  async "click-link"(agent, instruction) {
    await clickAny(agent, quoted(instruction)[0]);
  },

  async "click-widget"(agent, instruction) {
    await agent.run("click", await refOf(agent, WIDGET_ROLES[quoted(instruction)[0]]));
  },

  async "focus-text-2"(agent, instruction) {
    const [nth] = parse(instruction, /the (\d)\w\w input/);
    await agent.run("click", await refOf(agent, "text-field", Number(nth)));
  },

  async "find-greatest"(agent) {
    const cards = (await look(agent, "-i")).map(words).filter((label) => /^\d+$/.test(label));
    await agent.run("click", String(Math.max(...cards)));
    await agent.run("click", "Submit");
  },
};
