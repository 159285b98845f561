// Run by try-codex.sh.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { checkOutcome, finalReply, find, heartbeat, install, shell, slowFeedSeconds } from "./heartbeat.mjs";
import { serveModel } from "./mock-model.mjs";

let waits = 0;

function* run(cmd) {
  let output = yield { name: "exec_command", input: { cmd } };
  let printed = output;
  while (output.includes("Process running")) {
    waits++;
    const session_id = Number(find(/session ID (\d+)/, output));
    output = yield { name: "write_stdin", input: { session_id, chars: "", yield_time_ms: 30e3 } };
    printed += output;
  }
  return printed;
}

function* write(name, content) {
  const patch = `*** Begin Patch\n*** Add File: ${name}\n+${content}\n*** End Patch`;
  assert.match(yield* run(`apply_patch <<'EOF'\n${patch}\nEOF`), /Success/);
}

// Codex tells its model where each skill's file is, and the model reads it.
function* agent(request) {
  const rootName = find(/file: (\w+)\/rss-ingest\/SKILL\.md/, request);
  const root = find(new RegExp(`\`${rootName}\` = \`(.*)\``), request);
  const instructions = yield* run(`cat ${root}/rss-ingest/SKILL.md`);
  return yield* heartbeat(instructions, { run, write });
}

const model = await serveModel();
mkdirSync(".codex");
writeFileSync(
  ".codex/config.toml",
  `model = "mock"
model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "${model.url}/v1"
wire_api = "responses"
`,
);
console.log(await shell("codex --version"));

const { script, nextStep } = await install("codex", slowFeedSeconds);
model.play(agent);
assert.equal((await shell(nextStep)).trim(), finalReply);
assert.ok(waits > 0, "the slow triage went into the background");
checkOutcome(script);
console.log("PASS");
