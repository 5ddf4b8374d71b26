// What the widget jobs share.

import { isDeepStrictEqual } from "node:util";

/**
 * Makes a job with a fixed instruction. `prepare` is an expression that sets the page up, and the job is done when
 * the expression `outcome` has the value `expected`.
 */
export function job({ prepare, instruction, outcome, expected, ...fields }) {
  const judge = async (tab) => isDeepStrictEqual(await tab.evaluate(outcome), expected);
  return {
    ...fields,
    seeds: [1],
    async start(tab) {
      if (prepare) await tab.evaluate(`(${prepare}, true)`);
      if (await judge(tab)) throw new Error(`${fields.name} is done before it starts`);
      return instruction;
    },
    judge,
  };
}

/** Runs a verb on a label. If several elements have that label, takes the first ref that the error offers. */
export async function act(agent, verb, label, ...flags) {
  const { ok, text } = await agent.attempt(verb, label, ...flags);
  if (ok) return;
  const offered = /matches \d+ elements[^]*?^hint: (@e\d+)/m.exec(text);
  if (!offered) throw new Error(`${verb} ${label}: ${text}`);
  await agent.run(verb, offered[1], ...flags);
}

/** The last line of a snapshot that has these fields. The page and its pop-ups come last. */
export async function find(agent, fields) {
  const matches = (line) => Object.entries(fields).every(([key, value]) => line[key] === value);
  const line = (await agent.snapshot()).findLast(matches);
  if (!line) throw new Error(`the snapshot shows no ${JSON.stringify(fields)}`);
  return line;
}
