// The jobs of every suite, and the runs that a command line selects from them.

import { readdirSync } from "node:fs";

export const ROUTES = ["hammerspoon", "jxa"];

/** A suite is a folder of jobs, with a list of the same name in `known-failures/`. */
export async function loadSuites() {
  const jobs = [];
  const knownFailures = [];
  for (const file of readdirSync(new URL("known-failures", import.meta.url)).sort()) {
    jobs.push(...(await import(`./${file.replace(/\.mjs$/, "")}/index.mjs`)).default);
    knownFailures.push(...(await import(`./known-failures/${file}`)).default);
  }
  const names = jobs.map((job) => job.name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new Error(`two jobs are named ${repeated}`);
  for (const { job, cause } of knownFailures) {
    if (!names.includes(job)) throw new Error(`the known failure ${job} names no job`);
    if (!cause) throw new Error(`the known failure ${job} has no cause`);
  }
  return { jobs, knownFailures };
}

/** It depends on the name, so adding or selecting jobs moves no other job to another route. */
function alternatingRoute(name, seed) {
  const sum = Buffer.from(name).reduce((total, byte) => total + byte, seed);
  return ROUTES[sum % ROUTES.length];
}

/** Returns a `{ job, seed, route }` for each run. */
export function selectRuns(jobs, { names, seed, route }) {
  const unknown = names.find((name) => !jobs.some((job) => job.name === name));
  if (unknown) {
    const all = jobs.map((job) => job.name).join(", ");
    throw new Error(`no job is named ${unknown}; the jobs are ${all}`);
  }
  const runs = jobs
    .filter((job) => names.length === 0 || names.includes(job.name))
    .flatMap((job) => job.seeds.map((each) => ({ job, seed: each })))
    .filter((run) => seed === undefined || run.seed === seed)
    .map((run) => ({
      ...run,
      route: route ?? run.job.route ?? alternatingRoute(run.job.name, run.seed),
    }));
  if (runs.length === 0) throw new Error(`none of these jobs has the seed ${seed}`);
  return runs;
}
