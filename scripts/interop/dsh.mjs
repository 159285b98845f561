// Run by try-dsh.sh.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { checkOutcome, ferryIn, finalReply, find, install, note, shell, until, workspace } from "./heartbeat.mjs";
import { headline } from "./loopback.mjs";
import { serveModel, textOf } from "./mock-model.mjs";

const dshURL = "http://127.0.0.1:3080"; // free, since the network namespace is ours alone
const key = "mock-key";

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

function* call(tool, input = {}) {
  return yield { name: `mcp__rss__${tool}`, input };
}

function* heartbeat(request) {
  assert.match(request, /Reads new RSS/, "dsh lists the skill itself");
  const triage = yield* call("rss_triage");
  assert.match(yield* call("vault_add", { page: "Ferries", ids: [ferryIn(triage)], note }), /\[\[Ferries\]\]/);
  assert.match(yield* call("rss_ack", JSON.parse(find(/rss_ack (\{.*\})/, triage))), /acked: 2 items/);
  return finalReply;
}

function* readDigest(request) {
  assert.match(request, /Call the rss_digest tool/);
  assert.match(yield* call("rss_digest"), new RegExp(headline));
  return "Here is the digest.";
}

const model = await serveModel();
console.log(await shell("dsh --version"));
const { script, ownersCommand, nextStep } = await install("dsh");
const config = {
  watch: { digest_time: "00:00" }, // always past, so the digest is made at start-up
  deliver: { to: "both", dsh: dshURL },
};
writeFileSync(`${workspace}/skill-state/rss-ingest/config.yaml`, JSON.stringify(config));
await shell(`${ownersCommand} approve`);
await shell(nextStep);

const dsh = spawn("dsh", ["web", "--no-open"], {
  env: { ...process.env, DEEPSEEK_API_KEY: key, DEEPSEEK_BASE_URL: model.url },
  stdio: ["ignore", "inherit", "inherit"],
});
await until("dsh started", () => {
  assert.equal(dsh.exitCode, null, "dsh stopped");
  return rpc("session.list", {}).catch(() => null);
});
// The scheduler's summaries are the only requests before a conversation exists.
const summary = await until("the scheduler asked the model for a summary", () => model.requests[0]);
assert.equal(summary.authorization, `Bearer ${key}`, "the bundle passes the key through");

const replied = model.play(heartbeat);
const { sessionId } = await rpc("session.create", {});
const content = [{ type: "text", text: "Run the rss-ingest heartbeat" }];
await rpc("session.prompt", { sessionId, mode: "queue", content });
await replied;
// The scheduler tries its notice once a minute, and it is the next thing that the model hears.
const digestRead = model.play(readDigest);
checkOutcome(script);
await digestRead;
console.log("ok: the digest notice arrived");

const conversation = model.requests.findLast((request) => request.tools?.length).messages;
const prompts = conversation.filter((message) => message.role === "user").map((message) => textOf(message.content));
assert.ok(!prompts.join().includes(headline), "feed text never arrives as a prompt");
console.log("PASS");
process.exit(); // dsh ends with the namespace
