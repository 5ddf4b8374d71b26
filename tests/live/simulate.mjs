// Starts a fresh simulator and browser for one run of a job.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const SIM = fileURLToPath(new URL("../../scripts/sim", import.meta.url));
const PLAY = fileURLToPath(new URL("play.mjs", import.meta.url));
const TIME_LIMIT_S = 300;
const TIME_TO_CLEAN_UP_MS = 10_000;
// A busy machine must not turn a slow read into a failed job.
const BACKEND_TIMEOUT_MS = 30_000;

/** Has `scripts/sim` make its build, once for all runs, and returns the folder of the binaries. */
export function buildBinaries() {
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  const link = execFileSync(
    SIM,
    ["--", "sh", "-c", 'readlink "$(command -v macos-agent)"'],
    options,
  );
  return dirname(realpathSync(link.trim()));
}

function environment(route, binaries, folder) {
  const inherited = Object.entries(process.env);
  return {
    ...Object.fromEntries(inherited.filter(([key]) => !key.startsWith("AGENTS_MACOS_AGENT_"))),
    AGENT_HOME: join(folder, "home"),
    AGENTS_MACOS_AGENT_BACKEND: route,
    AGENTS_MACOS_AGENT_TIMEOUT_MS: String(BACKEND_TIMEOUT_MS),
    MACOS_AGENT_SIM_BIN_DIR: binaries,
  };
}

function signalGroup(child, signal) {
  try {
    process.kill(-child.pid, signal);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** Waits for the simulator, ends its process group, and returns what went wrong, if anything. */
async function supervise(child, interruption) {
  let problem;
  let lastResort;
  const stop = (reason) => {
    problem ??= reason;
    // SIGTERM lets the simulator close the browser and remove its profile.
    signalGroup(child, "SIGTERM");
    lastResort ??= setTimeout(signalGroup, TIME_TO_CLEAN_UP_MS, child, "SIGKILL");
  };
  const interrupt = () => stop("interrupted");
  const limit = setTimeout(stop, TIME_LIMIT_S * 1000, `not finished after ${TIME_LIMIT_S} s`);
  interruption.addEventListener("abort", interrupt);
  const [status, signal] = await once(child, "exit");
  interruption.removeEventListener("abort", interrupt);
  clearTimeout(limit);
  clearTimeout(lastResort);
  signalGroup(child, "SIGKILL");
  return problem ?? (status === 0 ? undefined : `the simulator ended with ${status ?? signal}`);
}

/** Returns the `transcript`, and either the result of play.mjs or the `error` that broke the run. */
export async function simulate({ job, seed, route }, { origin, binaries, interruption }) {
  const folder = mkdtempSync(join(tmpdir(), "macos-agent-live-"));
  const [resultFile, logFile] = [join(folder, "result.json"), join(folder, "log")];
  const log = openSync(logFile, "a");
  try {
    const play = [process.execPath, PLAY, job.name, String(seed), resultFile];
    const child = spawn(SIM, ["--browser", origin + job.page, "--", ...play], {
      env: environment(route, binaries, folder),
      stdio: ["ignore", log, log],
      detached: true,
    });
    const error = await supervise(child, interruption);
    const result = error ? { error } : JSON.parse(readFileSync(resultFile, "utf8"));
    return { calls: 0, claims: [], ...result, transcript: readFileSync(logFile, "utf8") };
  } finally {
    closeSync(log);
    rmSync(folder, { recursive: true, force: true });
  }
}
