// The runner behind scripts/live. See docs/dev/live.md.

import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { installPages } from "./install.mjs";
import { ROUTES, loadSuites, selectRuns } from "./jobs.mjs";
import { fileOf, serve } from "./server.mjs";
import { buildBinaries, simulate } from "./simulate.mjs";
import { summarize, verdict } from "./verdict.mjs";

const USAGE =
  "usage: scripts/live [--seed N] [--route hammerspoon|jxa] [--parallel N] [--verbose] [NAME...]";

function parseOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      seed: { type: "string" },
      route: { type: "string" },
      parallel: { type: "string", default: "2" },
      verbose: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  for (const name of ["seed", "parallel"].filter((each) => each in values)) {
    if (!/^[1-9]\d*$/.test(values[name])) throw new Error(`--${name} takes a number from 1`);
    values[name] = Number(values[name]);
  }
  if ("route" in values && !ROUTES.includes(values.route)) {
    throw new Error(`--route takes ${ROUTES.join(" or ")}`);
  }
  return { ...values, names: positionals };
}

function report({ job, seed, route }, { status, reason, calls, transcript }, verbose) {
  const why = reason ? `: ${reason.split("\n")[0]}` : "";
  console.log(`${status.padEnd(6)} ${job.name} (seed ${seed}, ${route}, ${calls} calls)${why}`);
  if (verbose || status === "failed" || status === "error") {
    console.log(transcript.trimEnd().replace(/^/gm, "    "));
  }
}

async function runAll(runs, knownFailures, { parallel, verbose }) {
  const binaries = buildBinaries();
  const folders = { ...installPages(), pages: fileURLToPath(new URL("pages", import.meta.url)) };
  const lost = runs.find(({ job }) => !existsSync(fileOf(folders, job.page)));
  if (lost) throw new Error(`${lost.job.name} has no page at ${fileOf(folders, lost.job.page)}`);
  const origin = await serve(folders);

  const interruption = new AbortController();
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) {
    process.on(signal, () => interruption.abort(new Error(`interrupted by ${signal}`)));
  }
  process.stdout.on("error", (error) => interruption.abort(error));

  const waiting = [...runs];
  const results = [];
  const work = async () => {
    while (waiting.length > 0 && !interruption.signal.aborted) {
      const run = waiting.shift();
      const played = await simulate(run, { origin, binaries, interruption: interruption.signal });
      const result = { ...played, ...verdict(run, played, knownFailures) };
      results.push(result);
      report(run, result, verbose);
    }
  };
  await Promise.all(Array.from({ length: Math.min(parallel, runs.length) }, work));
  interruption.signal.throwIfAborted();
  return summarize(results);
}

async function main() {
  let options;
  try {
    options = parseOptions();
  } catch (error) {
    console.error(`live: ${error.message}\n${USAGE}`);
    return 2;
  }
  if (options.help) {
    console.log(USAGE);
    return 0;
  }
  const { jobs, knownFailures } = await loadSuites();
  const { ok, lines } = await runAll(selectRuns(jobs, options), knownFailures, options);
  console.log(lines.join("\n"));
  return ok ? 0 : 1;
}

process.exitCode = await main().catch((error) => {
  console.error(`live: ${error.message}`);
  return 1;
});
