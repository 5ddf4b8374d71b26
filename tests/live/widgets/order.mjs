// The verbs that edit, set, search and check, on a page of plain controls.

const page = "/pages/order.html";

export default [
  {
    name: "order-replace",
    page,
    instruction: "Have it delivered on Friday, and thank them at the end of the note.",
    async solve(agent) {
      await agent.run("type", "Note", "Friday", "--replace", "Monday");
      await agent.run("type", "Note", " Thanks!", "--caret", "end");
    },
    outcome: "note.value",
    expected: "Ring twice 🔔🔔.\nDeliver on Friday.\nLeave it at the door. Thanks!",
  },
  {
    name: "order-select-text",
    page,
    instruction: "Select the word door in the note.",
    solve: (agent) => agent.run("select-text", "Note", "door"),
    outcome: "note.value.slice(note.selectionStart, note.selectionEnd)",
    expected: "door",
  },
  {
    name: "order-set",
    page,
    instruction: "Order three cups of sweetness 7.",
    async solve(agent) {
      await agent.run("set", "Sweetness", "7");
      await agent.run("set", "Cups", "3");
    },
    outcome: "[sweetness.value, cups.value]",
    expected: ["7", "3"],
  },
  {
    name: "order-table",
    page,
    instruction: "Enter the price of Assam.",
    async solve(agent) {
      const { text } = await agent.attempt("read", "Prices", "--table");
      await agent.run("fill", "Price", /^Assam\t\t(\d+)$/m.exec(text)[1]);
    },
    outcome: "price.value",
    expected: "4",
  },
  {
    name: "order-find",
    page,
    instruction: "Send the order, and wait until it is sent.",
    async solve(agent) {
      const { text } = await agent.attempt("find", "send", "--role", "button");
      await agent.run("click", /@e\d+/.exec(text)[0], "--no-changes");
      await agent.run("expect", "Sent");
    },
    outcome: "sent.textContent",
    expected: "Sent",
  },
];
