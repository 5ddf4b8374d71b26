// Drives `macos-agent mcp` with the official TypeScript SDK. Run it with `scripts/check mcp`.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { env } from "node:process";
import { after, before, test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

const MOST_TOOLS = 16;
const MOST_TOKENS = 4000;

const command = env.MACOS_AGENT ?? "target/debug/macos-agent";
const home = { AGENT_HOME: mkdtempSync(join(tmpdir(), "macos-agent-mcp-")) };
const client = new Client({ name: "macos-agent-tests", version: "1" });

before(() =>
  client.connect(
    new StdioClientTransport({ command, args: ["mcp", "--fixture", "demo"], env: home }),
  ),
);

after(async () => {
  await client.close();
  rmSync(home.AGENT_HOME, { recursive: true });
});

async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(result.isError, false, JSON.stringify(result.content));
  return result.content;
}

/** Asks another process, so that the server's word is not taken for it. */
function desktop(...args) {
  const all = ["--fixture", "demo", "--format", "json", ...args];
  return JSON.parse(execFileSync(command, all, { env: home })).result;
}

test("the tool list is small", async (t) => {
  const { tools } = await client.listTools();
  const tokens = countTokens(JSON.stringify(tools));
  t.diagnostic(`${tools.length} tools, ${tokens} tokens`);
  assert.ok(tools.length <= MOST_TOOLS && tokens <= MOST_TOKENS);
});

test("the skill is small", (t) => {
  const tokens = countTokens(execFileSync(env.MACOS_AGENT, ["skill"], { encoding: "utf8" }));
  t.diagnostic(`${tokens} tokens`);
  assert.ok(tokens <= 900);
});

test("it fills in and submits the sign-up form", async () => {
  const [{ text: form }] = await call("snapshot", { app: "Safari", interactive: true });
  const values = {
    Name: "Ada",
    Email: "ada@example.com",
    Company: "Engines",
    City: "London",
    Password: "-secret",
  };
  for (const [label, text] of Object.entries(values)) {
    const [, what] = form.match(new RegExp(`(@e\\d+) \\[[a-z-]*field\\] "${label}"`));
    await call("fill", { what, text });
  }
  await call("click", { what: "Create Account", app: "Safari" });
  await call("wait", { text: ["Welcome"], app: "Safari" });

  const outcome = ["--app", "Safari", "--identifier-contains", "outcome", "--name", "AXValue"];
  assert.equal(desktop("ax", "attr", "get", ...outcome).value, "Welcome, Ada");
});

test("a failure is a tool error, and a screenshot still arrives", async () => {
  const failed = await client.callTool({ name: "click", arguments: { what: "@e99999" } });
  assert.equal(failed.isError, true);
  assert.match(failed.content[0].text, /hint: .*\ncode: STALE_REF/);

  const [caption, picture] = await call("screenshot", { app: "Safari" });
  const png = Buffer.from(picture.data, "base64");
  assert.equal(picture.mimeType, "image/png");
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  assert.ok(caption.text.includes(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)} pixels`));
});
