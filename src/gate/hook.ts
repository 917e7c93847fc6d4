import { readSync, writeSync } from "node:fs";
import { codeOf, InputError, messageOf } from "../../engine/errors.ts";
import { afterToolCall, beforeToolCall, beforeUnreadableCall } from "../../engine/gate/host-call.ts";
import { type HookFormat, type HookReply, loadHookFormat, parseObject } from "./hook-format.ts";

// This runs before every tool call of an agent. Node's streams take longer to load than a decision takes, so they are
// only the fallback for a descriptor that would block.

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    for (let size = 1; size > 0; ) {
      const chunk = Buffer.allocUnsafe(64 * 1024);
      size = readSync(0, chunk);
      chunks.push(chunk.subarray(0, size));
    }
  } catch (error) {
    if (codeOf(error) === "EAGAIN") for await (const chunk of process.stdin) chunks.push(chunk);
    else if (codeOf(error) !== "EOF") throw error;
  }
  return Buffer.concat(chunks).toString();
}

function print(text: string): void {
  let rest = Buffer.from(text);
  try {
    while (rest.length > 0) rest = rest.subarray(writeSync(1, rest));
  } catch (error) {
    if (codeOf(error) === "EAGAIN") process.stdout.write(rest);
    else if (codeOf(error) !== "EPIPE") throw error;
  }
}

async function answer(format: HookFormat, input: string): Promise<HookReply> {
  const setup = { host: format.traits };
  const payload = parseObject(input);
  if (!payload) return format.reply(beforeUnreadableCall("the hook's input is no JSON object.", setup), {});
  const event = format.read(payload);
  if (event.phase === "other") return format.reply({ results: [] }, payload);
  if (event.phase === "before") return format.reply(await beforeToolCall(event.call, setup), payload);
  const shortened = await afterToolCall(event.call, setup, format.replyAfter && event.result);
  return format.replyAfter?.(shortened, payload) ?? {};
}

function hostIn(args: readonly string[]): string {
  const words = args.flatMap((arg) => arg.split(/(?<=^--host)=/));
  const name = words.includes("--host") ? words[words.indexOf("--host") + 1] : undefined;
  if (name === undefined) throw new InputError("Name the host, as in: predexec gate --host claude-code");
  return name;
}

async function replyTo(args: readonly string[]): Promise<HookReply> {
  let format: HookFormat | undefined;
  try {
    format = await loadHookFormat(hostIn(args));
    return await answer(format, await readInput());
  } catch (error) {
    if (!format) return { stderr: messageOf(error), exitCode: 2 };
    // Hosts differ on what a crash means, so the profile decides here.
    const verdict = beforeUnreadableCall(messageOf(error), { host: format.traits });
    return { stderr: `predexec gate failed: ${messageOf(error)}`, ...format.reply(verdict, {}) };
  }
}

/** `predexec gate --host H`: reads one event on standard input, and replies in that host's format. */
export async function runHook(args: readonly string[]): Promise<void> {
  const { json, stderr, exitCode } = await replyTo(args);
  if (json !== undefined) print(`${JSON.stringify(json)}\n`);
  if (stderr) process.stderr.write(`${stderr}\n`);
  process.exitCode = exitCode;
}
