// Text fields, passwords and forms.

import { complete, look, parse, pick, quoted, read, refOf, words } from "./steps.mjs";

/** Fills in the page's only text field, and submits. */
export async function answer(agent, text) {
  await agent.run("fill", await refOf(agent, "text-field"), `--text=${text}`);
  await agent.run("click", "Submit");
}

export default {
  async "enter-text"(agent, instruction) {
    await answer(agent, quoted(instruction)[0]);
  },

  async "enter-password"(agent, instruction) {
    const [password] = quoted(instruction);
    await agent.run("fill", "Password", "--text", password);
    await agent.run("fill", "Verify password", "--text", password);
    await agent.run("click", "Submit");
  },

  async "login-user"(agent, instruction) {
    const [user, password] = quoted(instruction);
    await agent.run("fill", "Username", "--text", user);
    await agent.run("fill", "Password", "--text", password);
    await agent.run("click", "Login");
  },

  async "login-user-popup"(agent, instruction) {
    const [user, password] = quoted(instruction);
    for (const [field, text] of Object.entries({ Username: user, Password: password })) {
      const filled = await agent.attempt("fill", field, "--text", text);
      // Focusing a field may raise a question that disables the form.
      if ((await look(agent)).some((line) => words(line) === "Cancel")) {
        await agent.run("click", "Cancel");
        await agent.run("fill", field, "--text", text);
      } else if (!filled.ok) {
        throw new Error(filled.text);
      }
    }
    await agent.run("click", "OK");
  },

  async "multi-layouts"(agent, instruction) {
    const [genre, director, year] = parse(
      instruction,
      /for (.*) movies directed by (.*) from year (\d+)/,
    );
    const lines = await look(agent);
    for (const [caption, text] of [
      [/Genre/, genre],
      [/Director/, director],
      [/Year|Date/, year],
    ]) {
      const label = pick(lines, caption, (line) => caption.test(words(line)));
      await agent.run("fill", words(label), "--text", text);
    }
    const submit = pick(lines, "a button", (line) => /^(Submit|Search|Go!)$/.test(words(line)));
    await agent.run("click", submit.ref);
  },

  async "simple-arithmetic"(agent) {
    const [a, sign, b] = parse(await read(agent), /(\d) ([-+x]) (\d) =/);
    await answer(agent, { "+": Number(a) + Number(b), "-": a - b, x: a * b }[sign]);
  },

  async "guess-number"(agent) {
    for (let low = 0, high = 9; low <= high;) {
      // The field is named by the feedback above it, so its ref does not outlast a guess.
      const field = await refOf(agent, "incrementor");
      const guess = Math.floor((low + high) / 2);
      await agent.run("fill", field, "--text", String(guess));
      await agent.run("click", "Submit");
      const [feedback] = parse(await read(agent), /(Correct|lower|higher)/);
      if (feedback === "Correct") return;
      if (feedback === "lower") high = guess - 1;
      else low = guess + 1;
    }
  },

  async "use-autocomplete"(agent, instruction) {
    const [start, end = ""] = quoted(instruction);
    await complete(
      agent,
      "Tags",
      start,
      (item) => item !== start && item.startsWith(start) && item.endsWith(end),
    );
    await agent.run("click", "Submit");
  },
};
