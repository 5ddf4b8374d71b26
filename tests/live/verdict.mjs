// Compares the result of a run with the known failures, and sums up the runs.

const contradicted = (result) => result.claims.filter(({ finding }) => finding === "contradicted");

/** Whether the page counts the job as done, and contradicts no `verified`. */
const succeeded = (result) => !result.error && !result.failure && contradicted(result).length === 0;

/** Returns a `status` of `passed`, `known`, `failed` or `error`, and the `reason` for all but the first. */
export function verdict({ job, seed, route }, result, knownFailures) {
  if (result.error) return { status: "error", reason: result.error };
  const listed = knownFailures.find(
    (known) =>
      known.job === job.name &&
      (known.seeds?.includes(seed) ?? true) &&
      (known.routes?.includes(route) ?? true),
  );
  const [falseClaim] = contradicted(result);
  if (falseClaim && !listed?.falseVerified) {
    return {
      status: "failed",
      reason: `the page contradicts the verified of ${falseClaim.command}`,
    };
  }
  if (succeeded(result)) {
    const stale = { status: "failed", reason: "it passes, so take it off the known failures" };
    return listed ? stale : { status: "passed" };
  }
  return listed
    ? { status: "known", reason: listed.cause }
    : { status: "failed", reason: result.failure };
}

/** Takes the result of each run with its `status`, and returns the closing lines and whether all is as expected. */
export function summarize(results) {
  const count = (status) => results.filter((result) => result.status === status).length;
  const claims = results.flatMap((result) => result.claims);
  const found = (finding) => `${claims.filter((c) => c.finding === finding).length} ${finding}`;
  const calls = results.reduce((total, result) => total + result.calls, 0);
  const failed = count("failed") + count("error");
  const skipped = count("known") > 0 ? `, ${count("known")} skipped` : "";
  return {
    ok: failed === 0,
    lines: [
      `verified: ${["confirmed", "contradicted", "unchecked"].map(found).join(", ")}`,
      `score: ${results.filter(succeeded).length} of ${results.length} runs done, in ${calls} calls`,
      `live: ${count("passed")} passed, ${failed} failed${skipped}`,
    ],
  };
}
