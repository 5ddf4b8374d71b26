// Installs the pages into a cache outside the repository.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const WHEEL = "miniwob==1.1.0";
// The pages load only files of these packages, so their dependencies need no pins.
const NPM_PACKAGES = [
  "ag-grid-community@36.3.0",
  "bootstrap@5.3.9",
  "codemirror@5.65.21",
  "flatpickr@4.6.13",
  "jquery@4.1.0",
  "jquery-ui@1.14.2",
  "quill@2.0.3",
  "todomvc@0.1.1",
  "tom-select@2.7.0",
];

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "macos-agent-live");

/**
 * Returns the folder that an installer fills, running it if need be. `args` ends with the option that takes the
 * folder. The folder gets its name only when complete, so runs that start together can share the cache.
 */
function provide(program, args) {
  const key = createHash("sha256").update(args.join(" ")).digest("hex").slice(0, 12);
  const folder = join(CACHE, `${program}-${key}`);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const partial = mkdtempSync(`${folder}.partial-`);
  console.error(`live: installing pages into ${folder}`);
  try {
    execFileSync(program, [...args, partial], { cwd: partial, stdio: ["ignore", "pipe", "pipe"] });
    renameSync(partial, folder);
  } catch (error) {
    if (!existsSync(folder)) {
      const needs = "This needs npm, Python 3 with pip, and access to their registries.";
      throw new Error(`cannot install the pages. ${needs}\n${error.message}`, { cause: error });
    }
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
  return folder;
}

/** Returns the folder behind each first part of a page's path. */
export function installPages() {
  const pip = "-m pip install --no-deps --no-compile --only-binary :all: --ignore-requires-python";
  const npm = "install --ignore-scripts --no-audit --no-fund --loglevel=error";
  const wheel = provide("python3", [...pip.split(" "), WHEEL, "--target"]);
  const packages = provide("npm", [...npm.split(" "), ...NPM_PACKAGES, "--prefix"]);
  return {
    miniwob: join(wheel, "miniwob/html"),
    node_modules: join(packages, "node_modules"),
  };
}
