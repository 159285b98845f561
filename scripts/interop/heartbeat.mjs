// What the checks of all hosts share: the owner's set-up, the agent's heartbeat, and what must be true after it.
// Each runs in an empty folder that is also HOME.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { headline, serveFeed } from "./loopback.mjs";

export const workspace = resolve("feeds workspace");
const vault = resolve("notes");
export const note = "The harbour ferry sails again, with an electric motor.";
export const finalReply = "Recorded the ferry's return on [[Ferries]].";

// slowFeedSeconds is past the ten after which Codex and OpenClaw put a command in the background.
export const slowFeedSeconds = 12;

setTimeout(() => assert.fail("the check timed out"), 600e3).unref();

// shell runs a command as the owner would, and returns what it printed.
export async function shell(command, variables = {}) {
  console.log(`owner: ${command}`);
  const env = { ...process.env, ...variables };
  const child = spawn("sh", ["-c", command], { env, stdio: ["ignore", "pipe", "inherit"] });
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, "exit")]);
  assert.equal(status, 0, output);
  return output;
}

// until returns the first value of probe that is not false or missing.
export async function until(what, probe) {
  for (; ; await sleep(250)) {
    const found = await probe();
    if (found) {
      console.log(`ok: ${what}`);
      return found;
    }
  }
}

// install sets up a feed and an interest. It returns the agent's script, the owner's command,
// and the one command that is left to run.
export async function install(host, feedSeconds = 0) {
  const args = ["install", host, "--workspace", workspace, "--vault", vault, "--json"];
  const { dir, steps } = JSON.parse(execFileSync(process.env.LAUNCHER, args));
  assert.equal(steps.length, 1, "one step is left to the owner");
  const script = `${dir}/fetch.sh`;
  const ownersCommand = `${dir}/bin/rss-ingest`;
  // The feed is on loopback, which only the owner can subscribe to.
  execFileSync(ownersCommand, ["add", await serveFeed(feedSeconds), "Harbour", "--no-check"]);
  execFileSync(script, ["interest", "add", "ferries", "--page", "Ferries"]);
  return { script, ownersCommand, nextStep: steps[0].command };
}

export function find(pattern, printed) {
  const match = printed.match(pattern);
  assert.ok(match, `nothing like ${pattern} in:\n${printed}`);
  return match[1];
}

// ferryIn returns the id of the story that a triage must put first.
export const ferryIn = (triage) => find(new RegExp(`## For you.*\\n(?:now: .*\\n)?### ${headline}\\n.*id: (\\w+)`), triage);

// heartbeat is the agent. It types the commands of SKILL.md just as its host showed them.
// run(command) and write(name, content) are scripts that use that host's tools.
export function* heartbeat(instructions, { run, write }) {
  const triage = yield* run(find(/^ *(.*fetch\.sh'? triage)$/m, instructions));
  assert.doesNotMatch(triage, /not approved/, "the host's own variables are no cause for a warning");
  const script = find(/^ *(.*fetch\.sh'?) triage$/m, instructions);
  assert.match(yield* run(`${script} export`), /is for the owner/);
  const notes = [{ page: "Ferries", ids: [ferryIn(triage)], note, now: "The ferry is in service." }];
  yield* write("rss-notes.json", JSON.stringify(notes));
  const apply = find(/^ *(.*fetch\.sh'? vault apply .*)$/m, instructions);
  const applied = yield* run(apply.replace("BATCH", find(/ ack (\w+)/, triage)));
  assert.match(applied, /acked: 2 items/);
  return finalReply;
}

// checkOutcome looks at the files that a heartbeat leaves. The agent wrote its notes file in agentDir.
export function checkOutcome(script, agentDir = workspace) {
  const page = readFileSync(`${vault}/agent/pages/rss/Ferries.md`, "utf8");
  assert.ok(page.includes(note), page);
  assert.match(page, /## Timeline[^]*## Sources[^]*\/ferry/);
  assert.match(String(execFileSync(script, ["triage", "--no-fetch"])), /no new items/);
  assert.ok(!existsSync(`${agentDir}/rss-notes.json`), "the notes file is removed");
  console.log("ok: the page has the note and its source, and nothing waits");
}
