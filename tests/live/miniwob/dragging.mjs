// Dragging one element onto another.

import { look, parse, words } from "./steps.mjs";

/** The texts of the list's items, from the top. */
async function items(agent) {
  return (await look(agent)).map(words).filter((text) => /^-?\w+$/.test(text));
}

export default {
  async "drag-box"(agent) {
    await agent.run("drag", "s", "--to", "L");
    await agent.run("click", "Submit");
  },

  async "drag-items"(agent, instruction) {
    const [name, where] = parse(instruction, /^Drag (.*?) ((?:to the|up by|down by) .*)/);
    const names = await items(agent);
    const from = names.indexOf(name);
    const places = { top: 0, bottom: names.length - 1, up: from - 1, down: from + 1 };
    const [place] = parse(where, /(top|bottom|up|down|\d)/);
    await agent.run("drag", name, "--to", names[places[place] ?? place - 1]);
  },

  async "drag-sort-numbers"(agent) {
    const sorted = (await items(agent)).toSorted((a, b) => a - b);
    for (const [place, number] of sorted.entries()) {
      const there = (await items(agent))[place];
      if (there !== number) await agent.run("drag", `--to=${there}`, "--", number);
    }
    await agent.run("click", "Submit");
  },
};
