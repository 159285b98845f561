// Run by try-dsh.sh, in an empty folder that is also HOME.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { headline, serveFeed } from "./loopback.mjs";
import { serveModel, textOf } from "./mock-model.mjs";

const dshURL = "http://127.0.0.1:3080"; // free, since the network namespace is ours alone
const key = "mock-key";
const model = await serveModel();

async function install() {
  const workspace = resolve("feeds workspace");
  mkdirSync(`${workspace}/skill-state/rss-ingest`, { recursive: true });
  const config = {
    feeds: [await serveFeed()],
    watch: { digest_time: "00:00" }, // always past, so the digest is made at start-up
    deliver: { to: "both", dsh: dshURL },
  };
  writeFileSync(`${workspace}/skill-state/rss-ingest/config.yaml`, JSON.stringify(config));
  // Installing from the workspace pins it. dsh then starts in another folder.
  const printed = execFileSync(process.env.LAUNCHER, ["install", "dsh"], { cwd: workspace, encoding: "utf8" });
  const nextStep = printed.match(/dsh plugin .*/)?.[0];
  assert.ok(nextStep, `install printed no dsh command:\n${printed}`);
  execFileSync("sh", ["-c", nextStep]);
  console.log("ok: dsh accepted the command that install printed");
}

async function rpc(method, payload) {
  const response = await fetch(`${dshURL}/api/${method}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ type: "client-request", rpcId: randomUUID(), method, payload }),
  });
  const { result } = await response.json();
  assert.ok(result.ok, JSON.stringify(result));
  return result.value;
}

// until waits out the scheduler, which retries a delivery once a minute.
async function until(what, probe) {
  for (const deadline = Date.now() + 150e3; Date.now() < deadline; await sleep(250)) {
    assert.equal(dsh.exitCode, null, "dsh stopped");
    const found = await probe();
    if (found) {
      console.log(`ok: ${what}`);
      return found;
    }
  }
  assert.fail(`timed out before ${what}`);
}

const agentMessages = () => model.requests.findLast((request) => request.tools?.length)?.messages ?? [];
const resultOf = (tool) => agentMessages().find((message) => message.tool_call_id === `call_${tool}`);
const prompts = () => agentMessages().filter((message) => message.role === "user").map(textOf);

async function converse() {
  await until("dsh started", () => rpc("session.list", {}).catch(() => null));
  // The scheduler's summaries are the only requests before a conversation exists.
  const summary = await until("the scheduler asked the model for a summary", () => model.requests[0]);
  assert.equal(summary.authorization, `Bearer ${key}`, "the bundle passes the key through");

  const { sessionId } = await rpc("session.create", {});
  await rpc("session.prompt", { sessionId, mode: "queue", content: [{ type: "text", text: "Call the rss_fetch tool." }] });
  assert.match(textOf(await until("the model called rss_fetch", () => resultOf("rss_fetch"))), new RegExp(headline));

  await until("the digest notice arrived", () => prompts().some((text) => text.includes("Call the rss_digest tool")));
  assert.match(textOf(await until("the model called rss_digest", () => resultOf("rss_digest"))), new RegExp(headline));
  assert.ok(!prompts().join().includes(headline), "feed text never arrives as a prompt");
  assert.match(agentMessages().map(textOf).join(), /Reads new RSS/, "dsh lists the skill itself");
}

await install();
const dsh = spawn("dsh", ["web", "--no-open"], {
  env: { ...process.env, DEEPSEEK_API_KEY: key, DEEPSEEK_BASE_URL: model.url },
  stdio: ["ignore", "inherit", "inherit"],
});
const stopped = once(dsh, "exit");
try {
  await converse();
} finally {
  dsh.kill();
  await stopped;
}
console.log("PASS");
