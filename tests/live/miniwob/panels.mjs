// Tabs, collapsible sections, dialogs, menus and trees.

import { look, parse, pick, quoted, words } from "./steps.mjs";

/** Opens one tab or section after another until the link shows, and clicks it. */
async function findLink(agent, instruction) {
  const [link] = quoted(instruction);
  for (const tab of (await look(agent)).filter((line) => line.role === "tab")) {
    await agent.run("click", words(tab));
    await agent.run("wait", "--idle");
    const found = (await look(agent, "-i")).find((line) => words(line) === link);
    if (found) return agent.run("click", found.ref);
  }
  throw new Error(`no snapshot shows the link "${link}"`);
}

export default {
  async "click-tab"(agent, instruction) {
    await agent.run("click", parse(instruction, /(Tab #\d)/)[0]);
  },

  "click-tab-2": findLink,

  async "click-collapsible"(agent) {
    const section = pick(await look(agent), "the section", (line) => /^Section/.test(words(line)));
    await agent.run("click", section.ref);
    await agent.run("click", "Submit", "--role", "button");
  },

  "click-collapsible-2": findLink,

  async "click-dialog"(agent) {
    await agent.run("click", "Close");
  },

  async "click-dialog-2"(agent, instruction) {
    const [label] = quoted(instruction);
    await agent.run("click", label === "x" ? "Close" : label);
  },

  async "click-menu"(agent, instruction) {
    const path = parse(instruction, /^Select (.*)/)[0].split(">");
    for (const item of path.slice(0, -1)) await agent.run("hover", item);
    await agent.run("click", path.at(-1));
  },

  async "click-menu-2"(agent, instruction) {
    const [button, item] = quoted(instruction);
    if (!item) throw new Error("the item is given as a picture");
    await agent.run("click", button);
    if (!(await look(agent)).some((line) => words(line) === item))
      await agent.run("hover", "Playback");
    await agent.run("click", item);
  },
};
