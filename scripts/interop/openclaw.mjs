// Run by try-openclaw.sh.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { checkOutcome, find, heartbeat, install, shell, slowFeedSeconds, until } from "./heartbeat.mjs";
import { serveModel } from "./mock-model.mjs";

const port = 18789; // OpenClaw's default, and free, since the network namespace is ours alone
let waits = 0;

function* run(command) {
  let output = yield { name: "exec", input: { command } };
  let printed = output;
  while (/still running/.test(output)) {
    waits++;
    const sessionId = find(/session ([\w-]+)/, printed);
    output = yield { name: "process", input: { action: "poll", sessionId, timeout: 30e3 } };
    printed += output;
  }
  return printed;
}

function* write(path, content) {
  const output = yield { name: "write", input: { path, content } };
  assert.match(output, /wrote/);
}

// OpenClaw tells its model where each skill's file is, and the model reads it.
function* agent(request) {
  const path = find(/([~/][^\s>]*\/rss-ingest\/SKILL\.md)/, request);
  const output = yield { name: "read", input: { path } };
  return yield* heartbeat(output, { run, write });
}

// This is what any OpenClaw has been told before it gets a skill: its model, and how to reach its gateway.
const model = await serveModel();
const provider = { baseUrl: `${model.url}/v1`, apiKey: "mock-key", api: "openai-completions" };
const config = {
  gateway: { mode: "local", bind: "loopback", auth: { mode: "token", token: "mock-token" } },
  logging: { file: resolve("openclaw.log") },
  models: { providers: { mock: { ...provider, models: [{ id: "mock", name: "mock" }] } } },
  agents: { defaults: { model: { primary: "mock/mock" } } },
};
mkdirSync(".openclaw");
writeFileSync(".openclaw/openclaw.json", JSON.stringify(config));
console.log(await shell("openclaw --version"));

const { script, nextStep } = await install("openclaw", slowFeedSeconds);
const gateway = spawn("openclaw", ["gateway", "run"], { stdio: ["ignore", "inherit", "inherit"] });
await until("the gateway started", async () => {
  assert.equal(gateway.exitCode, null, "the gateway stopped");
  const response = await fetch(`http://127.0.0.1:${port}/readyz`).catch(() => null);
  return response?.ok;
});

const replied = model.play(agent);
const automation = find(/"id": "([\w-]+)"/, await shell(nextStep));
// This stands in for waiting four hours.
await shell(`openclaw automations run ${automation}`);
await replied;
assert.ok(waits > 0, "the slow triage went into the background");
checkOutcome(script, resolve(".openclaw/workspace"));
console.log("PASS");
process.exit(); // the gateway ends with the namespace
