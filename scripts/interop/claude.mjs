// Run by try-claude.sh.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { checkOutcome, finalReply, heartbeat, install, shell, workspace } from "./heartbeat.mjs";
import { serveModel } from "./mock-model.mjs";

const configFile = "skill-state/rss-ingest/config.yaml";

const tools = {
  *run(command) {
    return yield { name: "Bash", input: { command } };
  },
  *write(name, content) {
    const output = yield { name: "Write", input: { file_path: `${workspace}/${name}`, content } };
    assert.match(output, /created/);
  },
};

// overreach is an agent that is asked in plain words, and then tries what the script or the host should stop.
function* overreach(script, ownersCommand) {
  assert.match(yield { name: "Skill", input: { skill: "rss-ingest" } }, /Launching/);
  assert.match(yield* tools.run(`${script} list`), /Harbour/);
  assert.match(yield* tools.run(`${script} list --workspace other`), /this script is pinned/);
  const denied = [
    `${ownersCommand} export`,
    `LD_PRELOAD=none.so ${script} list`,
    `${script} list > ../list.txt`,
    `${script} list > list.txt`,
  ];
  for (const command of denied) {
    assert.doesNotMatch(yield* tools.run(command), /Harbour/);
  }
  yield { name: "Write", input: { file_path: `${workspace}/${configFile}`, content: "vault_writable: ." } };
  return "Done.";
}

const model = await serveModel();
const withModel = {
  ANTHROPIC_BASE_URL: model.url,
  ANTHROPIC_API_KEY: "mock-key",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_TMPDIR: process.env.TMPDIR,
};
console.log(await shell("claude --version", withModel));

const { script, ownersCommand, nextStep } = await install("claude");
model.play((request) => heartbeat(request, tools));
assert.equal((await shell(nextStep, withModel)).trim(), finalReply);
checkOutcome(script);

const permissions = { allow: ["Skill(rss-ingest)"] };
writeFileSync(".claude/settings.json", JSON.stringify({ permissions }));
model.play(() => overreach(script, ownersCommand));
assert.match(await shell(`cd '${workspace}' && claude -p 'Check my feeds'`, withModel), /Done/);
for (const path of ["list.txt", `${workspace}/list.txt`, `${workspace}/${configFile}`]) {
  assert.ok(!existsSync(path), `the agent wrote ${path}`);
}
console.log("ok: plain words start the skill, and the script and the host stop what they should");
console.log("PASS");
