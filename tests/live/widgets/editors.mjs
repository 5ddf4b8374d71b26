// Quill, which edits in the DOM, and CodeMirror 5, which takes keys through a hidden text area.

import { find } from "./job.mjs";

const letter = { page: "/pages/editor.html", outcome: "quill.getContents().ops" };
const body = async (agent) => (await find(agent, { role: "text-area" })).ref;

export default [
  {
    ...letter,
    name: "editor-write",
    instruction: 'Replace the letter with two lines: "Dear Zoë," and "Thank you."',
    async solve(agent) {
      await agent.run("fill", await body(agent), "--text", "Dear Zoë,\nThank you.");
    },
    expected: [{ insert: "Dear Zoë,\nThank you.\n" }],
  },
  {
    ...letter,
    name: "editor-bold",
    instruction: "Make the whole letter bold.",
    async solve(agent) {
      await agent.run("click", await body(agent));
      await agent.run("press", "cmd+a");
      await agent.run("click", "bold");
    },
    expected: [{ insert: "Quarterly report", attributes: { bold: true } }, { insert: "\n" }],
  },
  {
    ...letter,
    name: "editor-heading",
    instruction: "Change the style of the letter's line from Normal to Heading 2.",
    async solve(agent) {
      await agent.run("click", await body(agent));
      await agent.run("click", "Normal");
      await agent.run("click", "Heading 2");
    },
    expected: [{ insert: "Quarterly report" }, { insert: "\n", attributes: { header: 2 } }],
  },
  {
    name: "editor-code",
    page: "/pages/code.html",
    instruction: 'Replace the source with "retries = 5".',
    async solve(agent) {
      await agent.run("fill", "Source", "--text", "retries = 5");
    },
    outcome: "editor.getValue()",
    expected: "retries = 5",
  },
];
