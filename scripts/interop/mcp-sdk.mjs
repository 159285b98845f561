// Run by try-mcp-sdk.sh, in an empty folder that becomes the workspace.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { headline, serveFeed } from "./loopback.mjs";

const client = new Client({ name: "try-mcp-sdk", version: "1.0.0" });
const called = new Set();

// call checks a tool's text against a pattern, and returns the pattern's first group.
async function call(name, args, pattern, { fails = false } = {}) {
  const result = await client.callTool({ name, arguments: args });
  const text = result.content.map((part) => part.text).join("\n");
  assert.equal(result.isError ?? false, fails, `${name}: ${text}`);
  assert.match(text, pattern);
  called.add(name);
  console.log(`ok: ${name} ${JSON.stringify(args)}`);
  return text.match(pattern)[1];
}

async function heartbeat(url) {
  const story = new RegExp(headline);
  await call("rss_add", { url, title: "Harbour" }, /added/);
  const feed = await call("rss_list", {}, /(\w+)\W+Harbour\W+http/);
  await call("rss_interest", { text: "ferries", page: "Ferries" }, /ferries/);
  const id = await call("rss_triage", {}, /## For you.*\n(?:now: .*\n)?.*\n.*id: (\w+)/);
  await call("rss_show", { ids: [id] }, /electric motor/);
  await call("vault_add", { page: "Ferries", ids: [id], note: "The harbour ferry is now electric." }, /Ferries/);
  await call("vault_search", { query: "electric" }, /Ferries/);
  await call("vault_read", { page: "Ferries" }, /now electric[^]*## Sources[^]*\/ferry/);
  await call("rss_recall", { subject: "Ferries" }, /now electric/);
  await call("rss_save", { url: url.replace("feed.xml", "timetable") }, /Winter timetable/);
  const batch = await call("rss_fetch", { keep: true }, /rss_ack.*?batch\W+(\w+)/);
  await call("rss_ack", { batch }, /3 items/);
  await call("vault_add", { page: "Boats", note: "Boats cross the harbour." }, /Boats/);
  await call("vault_merge", { from: "Boats", into: "Ferries" }, /Ferries/);
  await call("vault_retract", { id }, /Ferries/);
  await call("vault_undo", {}, /Ferries/);
  await call("rss_fetch", {}, /no new items/);
  await call("rss_fetch", { id: feed, since: "7d" }, /Lighthouse/);
  await call("rss_search", { query: "ferry" }, story);
  await call("rss_digest", { language: "en", mode: "batch", maxItems: 5 }, story);
  await call("rss_summarize", { urls: [url], length: "short" }, story);
  await call("rss_fetch", { since: "soon" }, /soon/, { fails: true });
  await call("rss_remove", { id: feed }, /removed/);
}

// Anything on the server's standard output that is not a message ends up here.
const protocolErrors = [];
client.onerror = (error) => protocolErrors.push(error);
await client.connect(new StdioClientTransport({ command: process.env.LAUNCHER, args: ["mcp"] }));
try {
  const { tools } = await client.listTools();
  await heartbeat(await serveFeed());
  assert.deepEqual(called, new Set(tools.map((tool) => tool.name)), "every listed tool is called");
  assert.deepEqual(protocolErrors, []);
} finally {
  await client.close();
}
console.log("PASS");
