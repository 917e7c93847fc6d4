import { textOf } from "./model.ts";

function chunks(delta, finish) {
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  const events = [
    { choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: finish }], usage },
  ];
  return [...events.map((event) => JSON.stringify(event)), "[DONE]"].map((data) => `data: ${data}\n\n`);
}

/** OpenAI's chat completions, as a protocol of model.ts. */
export const chat = {
  path: "/v1/chat/completions",
  tools: (body) => (body.tools ?? []).map((tool) => tool.function.name),
  results: (body) => body.messages.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
  events(call, { turn }) {
    if (!call) return chunks({ content: "Done." }, "stop");
    const invocation = { name: call.name, arguments: JSON.stringify(call.input) };
    return chunks(
      { tool_calls: [{ index: 0, id: `call_${turn}`, type: "function", function: invocation }] },
      "tool_calls",
    );
  },
};

/** The same, but the model `judge` gives `replies` in turn. Its requests are added to `heard`. */
export function chatWithJudge(replies, heard) {
  return {
    ...chat,
    events(call, request) {
      if (request.body.model !== "judge") return chat.events(call, request);
      return chunks({ content: replies[heard.push(request.body) - 1] }, "stop");
    },
  };
}

export function systemPrompt({ body }) {
  const messages = body.messages.filter(({ role }) => role === "system" || role === "developer");
  return messages.map(({ content }) => textOf(content)).join("\n");
}
