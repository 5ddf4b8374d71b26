// Reading, scrolling, copying and editing text.

import { answer } from "./fields.mjs";
import { look, parse, pick, quoted, read, refOf, words } from "./steps.mjs";

function bareWords(text) {
  return text.match(/[A-Za-z]+/g);
}

async function scrollToEnd(agent, direction) {
  await agent.run("scroll", direction, "--in", await refOf(agent, "text-area"), "--pages", "100");
}

/** The last text above the controls. */
async function paragraph(agent) {
  const lines = (await look(agent)).toReversed();
  return pick(lines, "the paragraph", (line) => line.role === "static-text");
}

export default {
  async "read-table"(agent, instruction) {
    const [key] = parse(instruction, /value of (.*) into/);
    const lines = await look(agent);
    const row = pick(lines, "the row", (line) => line.role === "row" && words(line) === key);
    const rest = lines.slice(lines.indexOf(row));
    await answer(agent, words(pick(rest, "its value", (line) => words(line) !== key)));
  },

  async "find-word"(agent, instruction) {
    const [nth] = parse(instruction, /the (\d+)\w\w word/);
    await answer(agent, bareWords(await read(agent, (await paragraph(agent)).ref))[nth - 1]);
  },

  async "scroll-text"(agent) {
    await answer(agent, bareWords(await read(agent, await refOf(agent, "text-area"))).at(-1));
  },

  async "scroll-text-2"(agent, instruction) {
    await scrollToEnd(agent, instruction.includes("the top") ? "up" : "down");
    await agent.run("click", "Submit");
  },

  async "sign-agreement"(agent, instruction) {
    const [name, button = "Cancel"] = quoted(instruction);
    if (name) {
      await scrollToEnd(agent, "down");
      await agent.run("fill", "Name", "--text", name);
    }
    await agent.run("click", button);
  },

  async "copy-paste"(agent) {
    await agent.run("click", await refOf(agent, "text-area"));
    await agent.run("press", "cmd+a", "cmd+c");
    await agent.run("click", await refOf(agent, "text-field"));
    await agent.run("press", "cmd+v");
    await agent.run("click", "Submit");
  },

  async "highlight-text"(agent) {
    await agent.run("click", (await paragraph(agent)).ref, "--count", "3");
    await agent.run("click", "Submit");
  },

  async "text-editor"(agent, instruction) {
    const [style] = parse(instruction, /give everything the style (bold|italics|underlined)/);
    await agent.run("click", await refOf(agent, "text-area"));
    await agent.run("press", "cmd+a", `cmd+${style[0]}`);
    await agent.run("click", "Submit");
  },

  async terminal(agent, instruction) {
    const extension = instruction.match(/extension (\.\S+)$/)?.[1];
    await agent.run("click", await refOf(agent, "text-field"));
    await agent.run("input", "type", "--text", "ls", "--submit");
    const [listing] = parse(await read(agent), /\bls\n(.*)/);
    const file = listing
      .split(" ")
      .find((name) => (extension ? name.endsWith(extension) : !name.includes(".")));
    await agent.run("input", "type", "--text", `rm ${file}`, "--submit");
  },
};
