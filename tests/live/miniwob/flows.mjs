// Small apps that take several steps: mail, search, a feed, contacts, a menu of dishes and flights.

import { complete, look, parse, pick, pickDate, quoted, read, refOf, words } from "./steps.mjs";

const RESULTS_PER_PAGE = 3;
const CONTACTS = 5;

/** The lines after the first that says `text`. */
function after(lines, text) {
  return lines.slice(lines.indexOf(pick(lines, text, (line) => words(line) === text)) + 1);
}

function icons(lines) {
  return lines.filter((line) => line.role === "image");
}

export default {
  async "email-inbox"(agent, instruction) {
    const [sender] = parse(instruction, /email by (.*?) and/);
    // The instruction names the sender too, so the error offers both, scrolled away or not.
    const { text } = await agent.attempt("click", sender);
    await agent.run("click", parse(text, /.*hint: (@e\d+)/s)[0]);
    if (!/reply|forward/.test(instruction)) {
      const [, trash, star] = icons(await look(agent));
      return agent.run("click", (instruction.includes("trash") ? trash : star).ref);
    }
    if (instruction.includes("reply")) {
      await agent.run("click", "Reply");
      await agent.run("fill", await refOf(agent, "text-area"), "--text", quoted(instruction)[0]);
    } else {
      await agent.run("click", "Forward");
      await agent.run("fill", "to", "--text", parse(instruction, /that email to (.*)\./)[0]);
    }
    await agent.run("click", await refOf(agent, "image", 2));
  },

  async "search-engine"(agent, instruction) {
    const index = parse(instruction, /the (\d)\w\w search result/)[0] - 1;
    await agent.run("fill", await refOf(agent, "text-field"), "--text", quoted(instruction)[0]);
    await agent.run("click", "Search", "--role", "button");
    await agent.run("click", String(Math.floor(index / RESULTS_PER_PAGE) + 1));
    await agent.run("click", await refOf(agent, "link", (index % RESULTS_PER_PAGE) + 1));
  },

  async "social-media"(agent, instruction) {
    const [user, action] = parse(instruction, /user (@\S+), click on the "(.*)"/);
    // The instruction names the user first.
    const feed = after(await look(agent, "--raw"), user);
    const [reply, retweet, like, more] = icons(after(feed, user));
    const icon = { Reply: reply, Retweet: retweet, Like: like }[action];
    await agent.run("click", (icon ?? more).ref);
    if (!icon) await agent.run("click", /Mute|Block/.test(action) ? `${action} ${user}` : action);
  },

  async "phone-book"(agent, instruction) {
    const [name, detail] = parse(instruction, /^Find (.*) in the.* their (phone|email|address)/);
    for (let contact = 0; contact < CONTACTS; contact++) {
      if ((await look(agent)).some((line) => words(line) === name)) break;
      await agent.run("click", ">");
    }
    await agent.run(
      "click",
      await refOf(agent, "link", ["phone", "email", "address"].indexOf(detail) + 1),
    );
  },

  async "order-food"(agent, instruction) {
    const lines = await look(agent, "--raw");
    const [, count, diet] = instruction.match(/^Order (\d) items that are (.*)/) ?? [];
    const marks = diet
      ? Array(Number(count)).fill(diet)
      : parse(instruction, /: (.*)/)[0].split(", ");
    for (const mark of marks) {
      await agent.run("click", pick(after(lines, mark), "+", (line) => words(line) === "+").ref);
    }
    await agent.run("click", "Order!");
  },

  async "book-flight"(agent, instruction) {
    const [best, from, to, date] = parse(
      instruction,
      /the (\w+) one-way flight from: (.*) to: (.*) on (.*)\./,
    );
    for (const [field, place] of Object.entries({ From: from, To: to })) {
      await complete(
        agent,
        field,
        place,
        (item) => item.startsWith(`${place} (`) || item.endsWith(`(${place})`),
      );
    }
    await pickDate(agent, "Departure Date", date);
    await agent.run("click", "Search");
    const flights = [
      ...(await read(agent)).matchAll(/(\d+)h (\d+)m\s+(Book flight for \$(\d+))/g),
    ].map(([, hours, minutes, button, price]) => ({
      button,
      cheapest: Number(price),
      shortest: hours * 60 + Number(minutes),
    }));
    await agent.run("click", flights.toSorted((a, b) => a[best] - b[best])[0].button);
  },
};
