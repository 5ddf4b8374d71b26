// The date range of flatpickr, and the tags of Tom Select.

import { find } from "./job.mjs";

export default [
  {
    name: "flatpickr-range",
    page: "/pages/stay.html",
    instruction: "Change the dates to 9 to 14 March 2021.",
    async solve(agent) {
      await agent.run("click", "Dates");
      await agent.run("wait", "--idle");
      await agent.run("click", "March 9, 2021");
      await agent.run("click", "March 14, 2021");
    },
    outcome: "dates.value",
    expected: "2021-03-09 to 2021-03-14",
  },
  {
    name: "tom-select-tags",
    page: "/pages/tags.html",
    instruction: "Tag the article with History and Travel.",
    async solve(agent) {
      await agent.run("click", "Tags");
      for (const label of ["History", "Travel"]) {
        await agent.run("click", (await find(agent, { role: "static-text", label })).ref);
      }
    },
    outcome: "tags.getValue()",
    expected: ["History", "Travel"],
  },
];
