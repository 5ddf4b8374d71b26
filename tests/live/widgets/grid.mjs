// AG Grid, which keeps only the rows near its viewport in the DOM.

import { act } from "./job.mjs";

const page = "/pages/grid.html";
const selectedParts = "grid.getSelectedRows().map((row) => row.part)";

/** Every row's checkbox has the same label, so it is the first one in the row that names the part. */
async function selectRow(agent, part) {
  const lines = await agent.snapshot();
  const row = lines.findIndex(({ role, label }) => role === "row" && label.includes(part));
  if (row < 0) throw new Error(`the snapshot shows no row of ${part}`);
  await agent.run("check", lines.slice(row).find(({ role }) => role === "checkbox").ref);
}

export default [
  {
    name: "grid-far-row",
    page,
    instruction: "Scroll to Hinge 1082, and select its row.",
    async solve(agent) {
      await agent.run("scroll", "down", "--until", "Hinge 1082");
      await agent.run("wait", "--idle");
      await selectRow(agent, "Hinge 1082");
    },
    outcome: selectedParts,
    expected: ["Hinge 1082"],
  },
  {
    name: "grid-filter",
    page,
    instruction: "Filter the parts by 1444, and select the row that is left.",
    async solve(agent) {
      await act(agent, "fill", "Part Filter Input", "--text", "1444");
      await agent.run("wait", "--text", "Valve 1444");
      await agent.run("wait", "--idle");
      await selectRow(agent, "Valve 1444");
    },
    outcome: selectedParts,
    expected: ["Valve 1444"],
  },
  {
    name: "grid-edit-cell",
    page,
    instruction: "Change the quantity of Spring 1003 from 2470 to 75.",
    async solve(agent) {
      await act(agent, "click", "2470", "--count", "2");
      await act(agent, "fill", "Input Editor", "--text", "75", "--submit");
    },
    outcome: "rowData.filter((row) => row.quantity === 75).map((row) => row.part)",
    expected: ["Spring 1003"],
  },
  {
    name: "grid-sort",
    page,
    instruction: "Sort by quantity, and enter the part with the least as the answer.",
    async solve(agent) {
      // The header takes the focus for its AX action, and sorts only for the pointer.
      await act(agent, "click", "Quantity", "--pointer");
      await agent.run("wait", "--idle");
      // The grid moves its rows without putting them in order in the page.
      const rows = (await agent.run("snapshot")).matchAll(/([A-Z][a-z]+ 1\d{3}) [A-Z] (\d+)/g);
      const [[, part]] = [...rows].toSorted((a, b) => a[2] - b[2]);
      await agent.run("fill", "Answer", "--text", part);
    },
    outcome: "answer.value === rowData.toSorted((a, b) => a.quantity - b.quantity)[0].part",
    expected: true,
  },
];
