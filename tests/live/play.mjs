// Plays one job inside the simulator: `node play.mjs NAME SEED RESULT_FILE`.
// A job that fails still exits with 0. Any other status means that the run itself broke.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { checkClaim, saysVerified } from "./claims.mjs";
import { loadSuites } from "./jobs.mjs";
import { parseSnapshot } from "./lines.mjs";

const [name, seed, resultFile] = process.argv.slice(2);
const claims = [];
let calls = 0;
const typed = [];

/** Exits rather than throws, so that no solution can catch it and pass it off as its own failure. */
function abandon(reason) {
  console.error(reason);
  process.exit(1);
}

function execute(program, args) {
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"], maxBuffer: Infinity };
  const { error, signal, status, stdout, stderr } = spawnSync(program, args, options);
  if (error || signal) abandon(`${program}: ${error?.message ?? signal}`);
  if (stderr.includes("simulator: not modelled")) abandon(stderr);
  return { ok: status === 0, text: (stdout + stderr).trimEnd(), stdout };
}

const commandLine = (args) =>
  args.map((arg) => (/^[\w@+=.-]+$/.test(arg) ? arg : JSON.stringify(arg))).join(" ");

const page = {
  async evaluate(expression) {
    const { ok, text, stdout } = execute("sim-page", [expression]);
    if (!ok) abandon(`the page could not evaluate ${expression.slice(0, 200)}\n${text}`);
    return JSON.parse(stdout);
  },
};

const agent = {
  async attempt(...words) {
    const args = words.map(String);
    const began = Date.now();
    console.log(`$ macos-agent ${commandLine(args)}`);
    const { ok, text } = execute("macos-agent", args);
    console.log(text);
    calls += 1;
    if (ok && args[0] !== "wait" && args.includes("--text"))
      typed.push(args[args.indexOf("--text") + 1]);
    if (ok && saysVerified(text)) {
      const evidence = await page.evaluate(`window.liveWitness?.(${began}) ?? null`);
      const finding = checkClaim(args, text, evidence);
      claims.push({ command: commandLine(args), finding });
      if (finding !== "confirmed") console.log(`# ${finding}: ${JSON.stringify(evidence)}`);
    }
    return { ok, text };
  },

  async run(...args) {
    const { ok, text } = await agent.attempt(...args);
    if (!ok) throw new Error(`${commandLine(args.map(String))}: ${text}`);
    return text;
  },

  async snapshot(...flags) {
    return parseSnapshot(await agent.run("snapshot", ...flags));
  },
};

/** Exports the log, and runs it on the page as it was. Returns what went wrong, if anything. */
async function repeatFromLog(job) {
  const file = `${resultFile}.scenario`;
  execute("macos-agent", ["log", "export", "--scenario", file]);
  await page.evaluate("window.isOld = true, setTimeout(() => location.reload()), true");
  // The page cannot be asked while it loads.
  const isNew = '!window.isOld && document.readyState === "complete"';
  while (execute("sim-page", [isNew]).stdout.trim() !== "true") await sleep(100);
  await job.start(page, Number(seed));
  if (await job.judge(page)) return "the reloaded page counts the job as done already";
  const variables = typed.flatMap((text, index) => ["--var", `text${index + 1}=${text}`]);
  const { ok, text } = execute("macos-agent", ["scenario", "run", file, ...variables]);
  console.log(`# from the log: ${text}`);
  return ok && (await job.judge(page))
    ? undefined
    : `its exported scenario does not do it: ${text}`;
}

const job = (await loadSuites()).jobs.find((each) => each.name === name);

// A route that does not work at all must not pass for a known failure.
const apps = execute("macos-agent", ["apps", "list"]);
if (!apps.ok || !apps.text.includes("Google Chrome")) abandon(`no browser is seen: ${apps.text}`);

await page.evaluate(`${readFileSync(new URL("witness.js", import.meta.url), "utf8")} true`);
const instruction = await job.start(page, Number(seed));
console.log(`# ${instruction}`);

let failure;
try {
  await job.solve(agent, instruction);
} catch (error) {
  failure = error.message;
}
// The page is asked after a failure too, which shows that the browser is still there.
if (!(await job.judge(page))) failure ??= "the page does not count the job as done";
if (job.repeats) failure ??= await repeatFromLog(job);
writeFileSync(resultFile, JSON.stringify({ failure, calls, claims }));
