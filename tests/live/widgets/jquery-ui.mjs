// The widgets of jQuery UI.

import { act } from "./job.mjs";

const trip = "/pages/trip.html";
const board = "/pages/board.html";

export default [
  {
    name: "jquery-autocomplete",
    page: trip,
    instruction: 'Type "San" as the city, and choose Santiago from the suggestions.',
    async solve(agent) {
      await agent.run("fill", "City", "--text", "San");
      await agent.run("wait", "--text", "3 results are available");
      await agent.run("click", "Santiago");
    },
    outcome: "chosenCity",
    expected: "Santiago",
  },
  {
    name: "jquery-datepicker",
    page: trip,
    instruction: "The departure's calendar opens at March 2021. Pick 16 April in it.",
    async solve(agent) {
      await agent.run("click", "Departure");
      await agent.run("wait", "--text", "March");
      await agent.run("wait", "--idle");
      await agent.run("click", "Next");
      await agent.run("wait", "--text", "April");
      await act(agent, "click", "16");
    },
    outcome: "departure.value",
    expected: "04/16/2021",
  },
  {
    name: "jquery-selectmenu",
    repeats: true,
    page: trip,
    instruction: "Choose the Business cabin.",
    async solve(agent) {
      await agent.run("select", "Cabin", "--option", "Business");
    },
    outcome: "cabin.value",
    expected: "Business",
  },
  {
    name: "jquery-spinner",
    page: trip,
    instruction: "Set the number of guests to 4.",
    async solve(agent) {
      await agent.run("fill", "Guests", "--text", "4");
    },
    outcome: "$('#guests').spinner('value')",
    expected: 4,
  },
  {
    name: "jquery-submenu",
    page: board,
    instruction: "Choose Export > PDF in the page's menu.",
    async solve(agent) {
      await agent.run("hover", "Export");
      await agent.run("click", "PDF");
    },
    outcome: "chosen.at(-1) ?? null",
    expected: "PDF",
  },
  {
    name: "jquery-dialog",
    repeats: true,
    page: board,
    instruction: 'Rename the board to "Launch".',
    async solve(agent) {
      await agent.run("click", "Rename");
      await agent.run("fill", "Title", "--text", "Launch");
      await agent.run("click", "Apply");
    },
    outcome: "$('h1').text()",
    expected: "Launch",
  },
  {
    name: "jquery-sortable",
    page: "/pages/cards.html",
    instruction: "Drag Plan to the top of the list, where Design is.",
    async solve(agent) {
      await agent.run("drag", "Plan", "--to", "Design");
    },
    outcome: "Array.from(cards.children, (card) => card.textContent)",
    expected: ["Plan", "Design", "Build", "Test"],
  },
];
