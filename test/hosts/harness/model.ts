import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSocketServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { makeFolder } from "../../support/folders.ts";

/**
 * A model on loopback that makes one scripted tool call per request, then says "Done.".
 *
 * A turn is a call, `{name, input}`, or a function from the results so far to a call. A protocol has:
 * - `path`: how the URL of a model request starts
 * - `tools(body)`: the names of the tools on offer; a request with none is a side request and gets text
 * - `results(body)`: the text of each tool result so far
 * - `events(call, {turn, body})`: the chunks of the event stream; `call` is undefined for the closing text
 */
export async function startModel(protocol, turns) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const payload = await text(request);
    if (request.method !== "POST" || !request.url.startsWith(protocol.path)) return response.writeHead(404).end();
    const body = JSON.parse(payload);
    const [tools, results] = [protocol.tools(body), protocol.results(body)];
    if (tools.length > 0) requests.push({ body, tools, results });
    const scripted = tools.length > 0 ? turns[results.length] : undefined;
    const call = typeof scripted === "function" ? scripted(results) : scripted;
    response.writeHead(200, { "content-type": "text/event-stream" });
    return response.end(protocol.events(call, { turn: results.length, body }).join(""));
  });
  const socket = join(makeFolder(), "model");
  const door = createSocketServer((connection) => server.emit("connection", connection)).listen(socket);
  await Promise.all([once(server.listen(0, "127.0.0.1"), "listening"), once(door, "listening")]);
  const { port } = server.address();
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    /** The same server for a process in another network namespace. */
    socket,
    /** `{body, tools, results}` of each request that offered tools. */
    requests,
    close() {
      server.closeAllConnections();
      server.close();
      door.close();
    },
  };
}

/** The text of a message part that is a string or a list of text blocks. */
export function textOf(content) {
  return typeof content === "string" ? content : content.map((block) => block.text ?? "").join("\n");
}
