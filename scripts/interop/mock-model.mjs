// A scripted model, behind each of the three APIs that the hosts speak.
//
// A script is a generator. It is given the text of the first request that offers tools, yields
// each tool call as { name, input }, gets back what that tool printed, and returns its final reply.
import { json } from "node:stream/consumers";
import { sendEvents, serve } from "./loopback.mjs";

// textIn joins all the strings in a JSON value, however an API nests them.
function textIn(value) {
  if (typeof value === "string") return value;
  return Object.values(value ?? {}).map(textIn).join("\n");
}

export function textOf(content) {
  return Array.isArray(content) ? content.map((part) => part.text).join("\n") : (content ?? "");
}

const chatCompletions = {
  outputOf: (body, id) => body.messages.find((message) => message.tool_call_id === id)?.content,
  reply(body, response, { text, call }) {
    const message = { role: "assistant", content: text ?? "" };
    if (call) {
      const invocation = { name: call.name, arguments: JSON.stringify(call.input) };
      message.tool_calls = [{ index: 0, id: call.id, type: "function", function: invocation }];
    }
    const finish_reason = call ? "tool_calls" : "stop";
    const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
    if (!body.stream) {
      response.writeHead(200, { "Content-Type": "application/json" });
      return response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason }], usage }));
    }
    sendEvents(response, [
      { choices: [{ index: 0, delta: message }] },
      { choices: [{ index: 0, delta: {}, finish_reason }], usage },
      "[DONE]",
    ]);
  },
};

const anthropicMessages = {
  outputOf(body, id) {
    const blocks = body.messages.flatMap((message) => message.content);
    return blocks.find((block) => block.tool_use_id === id)?.content;
  },
  reply(body, response, { text, call }) {
    const usage = { input_tokens: 10, output_tokens: 5 };
    const id = `msg_${call?.id ?? "last"}`;
    const message = { id, type: "message", role: "assistant", model: body.model, content: [], usage };
    const block = call ? { type: "tool_use", id: call.id, name: call.name, input: {} } : { type: "text", text: "" };
    const delta = call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text };
    sendEvents(response, [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  },
};

const openAIResponses = {
  outputOf: (body, id) => body.input.find((item) => item.call_id === id && "output" in item)?.output,
  reply(body, response, { text, call }) {
    const item = call
      ? { type: "function_call", call_id: call.id, name: call.name, arguments: JSON.stringify(call.input) }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
    const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
    sendEvents(response, [
      { type: "response.created", response: { id: "response" } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: "response", usage } },
    ]);
  },
};

const apis = { completions: chatCompletions, messages: anthropicMessages, responses: openAIResponses };

// serveModel returns the model's url and the requests that it has had. Its play(script) promises that
// script's final reply. A request that is not the script's next turn gets a fixed sentence.
export async function serveModel() {
  const requests = [];
  let playing = null;

  function answer(api, body) {
    const output = playing?.callID && api.outputOf(body, playing.callID);
    const isItsTurn = playing && body.tools?.length && (!playing.callID || output !== undefined);
    if (!isItsTurn) return { text: "The ferry is back." };

    playing.turns ??= playing.script(textIn(body));
    const { value, done } = playing.turns.next(textOf(output));
    if (done) {
      playing.resolve(value);
      playing = null;
      return { text: value };
    }
    playing.callID = `call${requests.length}`;
    console.log(`model: ${value.name} ${JSON.stringify(value.input)}`);
    return { call: { id: playing.callID, ...value } };
  }

  // A failed assertion in a script is not caught, and so ends the check.
  const url = await serve(async (request, response) => {
    const api = apis[request.url.split("?")[0].split("/").at(-1)];
    if (!api || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    requests.push({ ...body, authorization: request.headers.authorization });
    api.reply(body, response, answer(api, body));
  });
  const play = (script) => new Promise((resolve) => (playing = { script, resolve }));
  return { url, requests, play };
}
