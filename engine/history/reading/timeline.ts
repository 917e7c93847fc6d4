import type { ModelRequest, Tokens, ToolCall } from "../conversation.ts";

export type OpenCall = { -readonly [Key in keyof ToolCall]: ToolCall[Key] };

/** A request that later records may still add to. */
export type OpenRequest = { text: string; calls: OpenCall[]; model?: string; tokens?: Tokens };

/** Where a host's reader puts what it finds. */
export type Timeline = {
  /** The first folder named is the conversation's. */
  enter(folder: string | undefined): void;
  prompt(text: string): void;
  /** Starts a request, or finds the open one with the same `key`. */
  request(identity?: { readonly key?: string; readonly thread?: string }): OpenRequest;
  /** A call of an open request. */
  call(id: unknown): OpenCall | undefined;
};

/** A subagent's requests do not close the one that started it, so only this bounds how many stay open. */
const MOST_OPEN = 64;

/** Gathers records into requests. A request is complete once the model is asked again. */
export function createTimeline(): Timeline & { takeComplete(): ModelRequest[]; takeAll(): ModelRequest[] } {
  const open: { readonly key?: string; readonly request: ModelRequest & OpenRequest }[] = [];
  const complete: ModelRequest[] = [];
  let folder: string | undefined;
  let prompt: string | undefined;
  let count = 0;

  function close(howMany: number): void {
    complete.push(...open.splice(0, howMany).map(({ request }) => ({ ...request, folder })));
  }

  return {
    enter(named) {
      folder ??= named;
    },
    prompt(text) {
      prompt = text;
    },
    request({ key, thread } = {}) {
      const known = key === undefined ? undefined : open.find((entry) => entry.key === key);
      if (known) return known.request;
      close(thread === undefined ? open.length : open.length - MOST_OPEN);
      const request = { number: ++count, prompt, thread, text: "", calls: [] };
      prompt = undefined;
      open.push({ key, request });
      return request;
    },
    call(id) {
      const calls = open.flatMap(({ request }): OpenCall[] => request.calls).filter((call) => call.id === id);
      return calls.find((call) => !call.result) ?? calls.at(-1);
    },
    takeComplete: () => complete.splice(0),
    takeAll() {
      close(open.length);
      return complete.splice(0);
    },
  };
}

export function addText(request: OpenRequest, text: string): void {
  if (text.trim() !== "") request.text += request.text === "" ? text : `\n${text}`;
}
