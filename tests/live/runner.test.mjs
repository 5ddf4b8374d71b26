// The checks of the runner can fail. Run with `node --test tests/live/runner.test.mjs`; no browser is needed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { checkClaim, saysVerified } from "./claims.mjs";
import { selectRuns } from "./jobs.mjs";
import { parseSnapshot } from "./lines.mjs";
import { fileOf } from "./server.mjs";
import { summarize, verdict } from "./verdict.mjs";

const saw = (...controls) => ({
  controls: controls.map((control) => ({ names: [], text: "", ...control })),
  hasFrames: false,
});

// A command, its answer, a control that bears it out, and controls that do not.
const CLAIMS = [
  [
    ["fill", "Name", "--text", "Ann"],
    'filled @e1 [text-field] "Name" by keys (verified)',
    { value: "Ann", names: ["Name:"] },
    [{ value: "An" }, { value: "Ann " }, { value: "Ann", names: ["City"] }],
  ],
  [
    ["fill", "@e1", "--text=a\nb"],
    "filled @e1 [text-area] by paste (verified)",
    { value: "a\n\nb\n", rich: true },
    [{ value: "ab", rich: true }],
  ],
  [
    ["check", "A"],
    'turned on @e1 [checkbox] "A" (verified)',
    { checked: true },
    [{ checked: false }],
  ],
  [
    ["uncheck", "A"],
    'turned off @e1 [switch] "A" (verified)',
    { checked: false },
    [{ checked: true }, {}],
  ],
  [
    ["select", "Size", "--option", "Large"],
    'selected "Large" in @e1 [popup] "Size" (verified)',
    { options: ["Large"] },
    [{ options: ["Larger"] }, { selected: false, text: "Large" }],
  ],
  [
    ["click", "A"],
    'clicked @e1 [checkbox] "A" (verified)',
    { flipped: true },
    [{ flipped: false }],
  ],
  [
    ["fill", "A", "--text", "8:04 PM"],
    'filled @e1 [time-field] "A" (verified)',
    { value: "20:04", shown: "8:04 PM" },
    [{ value: "08:04", shown: "8:04 AM" }],
  ],
  [["click", "A"], 'clicked @e1 [text-field] "A" (verified)', { value: "" }, [{ checked: true }]],
  [["click", "A"], 'clicked @e1 [row] "A" (verified)', { selected: true }, [{ selected: false }]],
];

for (const [args, answer, agreeing, disagreeing] of CLAIMS) {
  test(`the page can confirm and contradict: ${answer}`, () => {
    assert.ok(saysVerified(answer));
    assert.equal(checkClaim(args, answer, saw(...disagreeing, agreeing)), "confirmed");
    assert.equal(checkClaim(args, answer, saw(...disagreeing)), "contradicted");
    assert.equal(checkClaim(args, answer, saw()), "contradicted");
  });
}

test("a claim that the DOM cannot show is unchecked", () => {
  const [args, answer] = CLAIMS[0];
  assert.equal(checkClaim(args, answer, null), "unchecked");
  assert.equal(checkClaim(args, answer, { ...saw(), hasFrames: true }), "unchecked");
  assert.equal(checkClaim(["clipboard", "set"], "copied (verified)", saw()), "unchecked");
});

test("only the delivery makes a claim", () => {
  assert.ok(saysVerified("turned on @e1 [checkbox] (verified, matched in a partial read)\n+ @e1"));
  assert.ok(!saysVerified('clicked @e1 [button] "(verified)" (sent)'));
});

const run = { job: { name: "form" }, seed: 2, route: "jxa" };
const done = { calls: 2, claims: [{ command: "check A", finding: "confirmed" }] };
const failed = { calls: 1, claims: [], failure: "no such label" };
const misled = { calls: 1, claims: [{ command: "check A", finding: "contradicted" }] };
const broken = { calls: 0, claims: [], error: "the browser crashed" };
const listed = (fields) => [{ job: "form", cause: "a cause", ...fields }];
const status = (result, known) => verdict(run, result, known).status;

test("a run must fail exactly when it is listed", () => {
  assert.equal(status(done, []), "passed");
  assert.equal(status(failed, []), "failed");
  assert.equal(status(failed, listed({ seeds: [2], routes: ["jxa"] })), "known");
  assert.equal(status(done, listed()), "failed");
  for (const other of [{ job: "other" }, { seeds: [1] }, { routes: ["hammerspoon"] }]) {
    assert.equal(status(failed, listed(other)), "failed");
    assert.equal(status(done, listed(other)), "passed");
  }
});

test("a false verified must be listed as one", () => {
  assert.equal(status(misled, []), "failed");
  assert.equal(status(misled, listed()), "failed");
  assert.equal(status(misled, listed({ falseVerified: true })), "known");
});

test("a broken run is never a known failure", () => {
  assert.equal(status(broken, listed()), "error");
  assert.equal(summarize([{ ...broken, status: "error" }]).ok, false);
});

test("known failures lower the score without failing the suite", () => {
  const results = [
    { ...done, status: "passed" },
    { ...misled, status: "known" },
  ];
  assert.deepEqual(summarize(results), {
    ok: true,
    lines: [
      "verified: 1 confirmed, 1 contradicted, 0 unchecked",
      "score: 1 of 2 runs done, in 3 calls",
      "live: 1 passed, 0 failed, 1 skipped",
    ],
  });
  assert.equal(summarize([...results, { ...failed, status: "failed" }]).ok, false);
});

test("routes alternate, and a selection does not move them", () => {
  const jobs = ["a", "b"].map((name) => ({ name, seeds: [1, 2] }));
  const routes = (options) => selectRuns(jobs, options).map(({ route }) => route);
  assert.deepEqual(routes({ names: [] }), ["hammerspoon", "jxa", "jxa", "hammerspoon"]);
  assert.deepEqual(routes({ names: ["b"], seed: 1 }), ["jxa"]);
  assert.throws(() => routes({ names: ["c"] }), /no job is named c/);
  assert.throws(() => routes({ names: [], seed: 3 }), /seed 3/);
});

test("a label cannot pass for the rest of its line", () => {
  const line = '  @e2 [text-field] "a \\" = on [b]" = "x\\ny" [focused] [disabled]';
  assert.deepEqual(parseSnapshot(`App - "@e1 [window]" (1 shown)\n${line}\n[off-screen below]`), [
    {
      ref: "@e2",
      role: "text-field",
      label: 'a " = on [b]',
      value: "x\ny",
      flags: ["focused", "disabled"],
      depth: 1,
      line,
    },
  ]);
});

test("the server keeps to its folders", () => {
  assert.equal(fileOf({ pages: "/site" }, "/pages/a%20b.html?c"), "/site/a b.html");
  assert.throws(() => fileOf({ pages: "/site" }, "/pages/..%2f..%2fother"), /no folder/);
});
