import js from "@eslint/js";

const readonly = (names) => Object.fromEntries(names.split(" ").map((name) => [name, "readonly"]));

export default [
  { ignores: ["target/", "dist/"] },
  js.configs.recommended,
  {
    rules: {
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    // These files are joined into one script, so `tsc` checks the names that they share.
    files: ["jxa/*.js"],
    languageOptions: { sourceType: "script", ecmaVersion: 2020 },
    rules: {
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      "no-eval": "error",
      "no-new-func": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "Identifier[name='Application']",
          message: "Apple Events need a grant and can prompt.",
        },
        { selector: "Identifier[name='CFRelease']", message: "The bridge owns its objects." },
      ],
    },
  },
  {
    files: ["jxa/scratch/*.js"],
    languageOptions: { sourceType: "script", globals: { Application: "readonly" } },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    // These run in the osascript stand-in, ahead of a test's own script.
    files: ["tests/sim/tests/**/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: { $: "readonly", ObjC: "readonly", Ref: "readonly" },
    },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    files: ["tests/live/**/*.mjs"],
    languageOptions: {
      globals: readonly("AbortController Buffer URL clearTimeout console process setTimeout"),
    },
  },
  {
    // This runs in the page of the simulator's browser.
    files: ["tests/sim/src/browser/js/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: readonly(
        "Element Event MouseEvent NodeFilter PointerEvent Range addEventListener document getComputedStyle " +
          "getSelection navigator requestAnimationFrame setTimeout window",
      ),
    },
  },
  {
    // This runs in the page of a live job.
    files: ["tests/live/witness.js"],
    languageOptions: { sourceType: "script", globals: readonly("document window") },
  },
];
