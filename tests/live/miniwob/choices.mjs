// Checkboxes, radio buttons, pop-up buttons and lists.

import { parse, refOf } from "./steps.mjs";

async function checkNamed(agent, instruction) {
  const [names] = parse(instruction, /^Select (.*) and click Submit/);
  for (const name of names === "nothing" ? [] : names.split(", ")) await agent.run("check", name);
  await agent.run("click", "Submit");
}

export default {
  "click-checkboxes": checkNamed,
  "click-checkboxes-large": checkNamed,
  "click-option": checkNamed,

  async "choose-list"(agent, instruction) {
    const [option] = parse(instruction, /^Select (.*) from the list/);
    await agent.run("select", await refOf(agent, "popup"), "--option", option);
    await agent.run("click", "Submit");
  },

  async "click-scroll-list"(agent, instruction) {
    const [first, ...others] = parse(instruction, /^Select (.*) from the scroll/)[0].split(", ");
    const list = await refOf(agent, "list");
    await agent.run("select", list, "--option", first);
    for (const option of others) await agent.run("click", option, "--in", list, "--mods", "cmd");
    await agent.run("click", "Submit");
  },

  async "form-sequence-3"(agent, instruction) {
    const [option, button] = parse(instruction, /^Choose (.*) from the dropdown.*"(.*)"/);
    await agent.run("click", "▾");
    await agent.run("click", option);
    await agent.run("click", button);
  },
};
