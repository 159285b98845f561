// Run by try-claude.sh.
import assert from "node:assert/strict";
import { checkOutcome, finalReply, heartbeat, install, shell, workspace } from "./heartbeat.mjs";
import { serveModel } from "./mock-model.mjs";

const tools = {
  *run(command) {
    const { output } = yield { name: "Bash", input: { command } };
    return output;
  },
  *write(name, content) {
    const { output } = yield { name: "Write", input: { file_path: `${workspace}/${name}`, content } };
    assert.match(output, /created/);
  },
};

const model = await serveModel();
const withModel = {
  ANTHROPIC_BASE_URL: model.url,
  ANTHROPIC_API_KEY: "mock-key",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_TMPDIR: process.env.TMPDIR,
};
console.log(await shell("claude --version", withModel));

const { script, nextStep } = await install("claude");
model.play((request) => heartbeat(request, tools));
assert.equal((await shell(nextStep, withModel)).trim(), finalReply);
checkOutcome(script);
console.log("PASS");
