// TodoMVC, in React and in Backbone.

import { find } from "./job.mjs";

const example = (name) => `/node_modules/todomvc/examples/${name}/index.html`;
const TITLES = ["Buy milk", "Call Ann", "Pay rent"];

const filledList = {
  page: example("backbone"),
  prepare: `${JSON.stringify(TITLES)}.forEach((title, order) => app.todos.create({ title, order }))`,
  outcome: "app.todos.pluck('title')",
};

export default [
  {
    name: "todo-add",
    page: example("react"),
    instruction: `Add these to-dos: ${TITLES.join(", ")}.`,
    async solve(agent) {
      for (const title of TITLES) {
        await agent.run("fill", "What needs to be done?", "--text", title, "--submit");
      }
    },
    outcome: "JSON.parse(localStorage['react-todos'] ?? '[]').map((todo) => todo.title)",
    expected: TITLES,
  },
  {
    ...filledList,
    name: "todo-complete",
    instruction: 'Mark "Call Ann" as done, and clear the completed to-dos.',
    async solve(agent) {
      await agent.run("check", "Call Ann");
      await agent.run("click", "Clear completed (1)");
    },
    expected: ["Buy milk", "Pay rent"],
  },
  {
    ...filledList,
    name: "todo-rename",
    instruction: 'Change "Call Ann" to "Call Bo". A double click edits a to-do.',
    async solve(agent) {
      await agent.run("click", "Call Ann", "--count", "2");
      const field = await find(agent, { role: "text-field", value: "Call Ann" });
      await agent.run("fill", field.ref, "--text", "Call Bo", "--submit");
    },
    expected: ["Buy milk", "Call Bo", "Pay rent"],
  },
  {
    ...filledList,
    name: "todo-delete",
    instruction: 'Delete "Pay rent" with the button that shows under the pointer.',
    async solve(agent) {
      await agent.run("hover", "Pay rent");
      await agent.run("click", "✖", "--in", "Pay rent");
    },
    expected: ["Buy milk", "Call Ann"],
  },
];
