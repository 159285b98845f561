// A stand-in for DeepSeek's chat completions, for both dsh's agent and the digest's summaries.
import { json } from "node:stream/consumers";
import { serve } from "./loopback.mjs";

export const textOf = ({ content }) => (Array.isArray(content) ? content.map((part) => part.text).join("") : (content ?? ""));

// decide calls the tool that a user's message asks for with "Call the X tool", once.
function decide({ messages, tools = [] }) {
  const sinceLastReply = messages.slice(messages.findLastIndex((m) => m.role === "assistant") + 1);
  const asked = sinceLastReply.filter((m) => m.role === "user").map(textOf).join("\n").match(/Call the (\w+) tool/)?.[1];
  const name = tools.map((tool) => tool.function.name).find((offered) => offered === `mcp__rss__${asked}`);
  if (!name) return { message: { role: "assistant", content: "The ferry is back." }, finish_reason: "stop" };
  const call = { index: 0, id: `call_${asked}`, type: "function", function: { name, arguments: "{}" } };
  return { message: { role: "assistant", content: "", tool_calls: [call] }, finish_reason: "tool_calls" };
}

// serveModel returns its URL and the list that each request is added to.
export async function serveModel() {
  const requests = [];
  const url = await serve(async (request, response) => {
    if (!request.url.endsWith("/chat/completions")) return response.writeHead(404).end();
    const body = await json(request);
    requests.push({ ...body, authorization: request.headers.authorization });
    const { message, finish_reason } = decide(body);
    const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
    if (!body.stream) {
      response.writeHead(200, { "Content-Type": "application/json" });
      return response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason }], usage }));
    }
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    for (const chunk of [{ choices: [{ index: 0, delta: message }] }, { choices: [{ index: 0, delta: {}, finish_reason }], usage }]) {
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    }
    response.end("data: [DONE]\n\n");
  });
  return { url, requests };
}
