// What several solutions do alike: reading an instruction, and picking from what a command printed.

/** The groups that `pattern` captures in `text`. */
export function parse(text, pattern) {
  const match = text.match(pattern);
  if (!match) throw new Error(`${pattern} does not match ${JSON.stringify(text)}`);
  return match.slice(1);
}

/** The texts that an instruction puts in double quotes. */
export function quoted(instruction) {
  return [...instruction.matchAll(/"([^"]*)"/g)].map((match) => match[1]);
}

/** What a line says: its label, or else its value. */
export function words(line) {
  return (line.label || line.value || "").trim();
}

/** The first of `lines` that passes `test`. `what` names it in the error. */
export function pick(lines, what, test) {
  const line = lines.find(test);
  if (!line) throw new Error(`the snapshot does not show ${what}`);
  return line;
}

/** The lines of a snapshot that belong to the task, without the browser's controls and the score board. */
export async function look(agent, ...flags) {
  const lines = await agent.snapshot(...flags);
  const isBrowsers = (line) => line.role === "web-area" || line.label === "Address and search bar";
  const board = lines.findIndex((line) => line.label.startsWith("Last reward"));
  return lines.slice(lines.findLastIndex(isBrowsers) + 1, board < 0 ? undefined : board);
}

/** What `read` prints, without its quotes. */
export async function read(agent, ...what) {
  const lines = (await agent.run("read", ...what)).split("\n");
  return lines
    .filter((line) => line.startsWith('"'))
    .map((line) => JSON.parse(line))
    .join("\n");
}

/** The ref of the page's element of this role, or of the `nth` such, counted from 1. */
export async function refOf(agent, role, nth = 1) {
  const lines = (await look(agent)).filter((line) => line.role === role);
  return pick(lines, `${role} ${nth}`, (_, index) => index === nth - 1).ref;
}

/** Clicks a label. If several elements have it, takes the first in the hints that is spelled alike. */
export async function clickAny(agent, label) {
  const { ok, text } = await agent.attempt("click", label);
  if (ok) return;
  const offered = [...text.matchAll(/^hint: (@e\d+) \[[\w-]+\] "(.*?)"/gm)];
  const choice = offered.find((hint) => hint[2] === label);
  if (!choice || !/matches \d+ elements/.test(text)) throw new Error(text);
  await agent.run("click", choice[1]);
}

/** Types into a field, and clicks the first suggestion that passes `test`. */
export async function complete(agent, field, typed, test) {
  await agent.run("fill", field, "--text", typed);
  await agent.run("wait", "--text", "available, use up and down arrow keys");
  await agent.run("wait", "--idle");
  // The list is appended to the page, after the score board.
  const lines = (await agent.snapshot()).toReversed();
  const suggestion = pick(
    lines,
    "a suggestion",
    (line) => line.role === "static-text" && test(words(line)),
  );
  await agent.run("click", suggestion.ref);
}

const MONTHS =
  "January February March April May June July August September October November December".split(
    " ",
  );

/** Opens a field's jQuery UI calendar, and picks a date that is written as 12/31/2016. */
export async function pickDate(agent, field, date) {
  const [month, day, year] = date.split("/").map(Number);
  await agent.run("click", field);
  await agent.run("wait", "--idle");
  const title = new RegExp(`(${MONTHS.join("|")})\\s+(\\d{4})`);
  const [shownMonth, shownYear] = parse(await read(agent), title);
  const ahead = (year - Number(shownYear)) * 12 + month - 1 - MONTHS.indexOf(shownMonth);
  for (let turn = 0; turn < Math.abs(ahead); turn++) {
    await agent.run("click", ahead < 0 ? "Prev" : "Next");
  }
  await agent.run("click", String(day), "--role", "link");
}
