// Dates, times, sliders and spinners.

import { look, parse, pick, pickDate, refOf, words } from "./steps.mjs";

const DATE = /(\d\d\/\d\d\/\d{4})/;

function wantedNumber(instruction) {
  return Number(parse(instruction, /^Select (-?\d+)/)[0]);
}

/** Moves a jQuery UI slider, which has no role and no value, by its handle and the arrow keys. */
async function slide(agent, wanted) {
  const handle = pick(
    (await look(agent, "-i")).toReversed(),
    "the slider",
    (line) => line.role === "group" && !words(line),
  );
  await agent.run("click", handle.ref);
  const shown = pick(await look(agent), "the slider's value", (line) =>
    /^-?\d+$/.test(words(line)),
  );
  const steps = wanted - Number(words(shown));
  if (steps) await agent.run("press", ...Array(Math.abs(steps)).fill(steps < 0 ? "left" : "right"));
}

export default {
  async "choose-date"(agent, instruction) {
    await pickDate(agent, "Date", parse(instruction, DATE)[0]);
    await agent.run("click", "Submit");
  },

  async "enter-date"(agent, instruction) {
    await agent.run(
      "fill",
      await refOf(agent, "date-field"),
      "--text",
      parse(instruction, DATE)[0],
    );
    await agent.run("click", "Submit");
  },

  async "enter-time"(agent, instruction) {
    const [time] = parse(instruction, /^Enter (.*) as the time/);
    await agent.run("fill", await refOf(agent, "time-field"), "--text", time);
    await agent.run("click", "Submit");
  },

  async "use-slider"(agent, instruction) {
    await slide(agent, wantedNumber(instruction));
    await agent.run("click", "Submit");
  },

  async "form-sequence"(agent, instruction) {
    const [nth] = parse(instruction, /the (\d)\w\w checkbox/);
    await slide(agent, wantedNumber(instruction));
    await agent.run("check", await refOf(agent, "checkbox", Number(nth)));
    await agent.run("click", "Submit");
  },

  async "use-spinner"(agent, instruction) {
    await agent.run("fill", "Select a value", `--text=${wantedNumber(instruction)}`);
    await agent.run("click", "Submit");
  },
};
