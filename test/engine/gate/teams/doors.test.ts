import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { answerHook } from "../../../../src/gate/hook.ts";
import { makeAccount, readData } from "../../../src/setup/account.ts";
import { makeFolder, writeFiles } from "../../../support/folders.ts";
import { dirtyRepo } from "../support.ts";
import { fixture, makeTeam } from "./support.ts";

const root = dirtyRepo();

function send(name, command, setup) {
  const payload = readFileSync(fixture(`${name}.json`), "utf8");
  return answerHook(name.split("/")[0], payload.replaceAll("ROOT", root).replace("COMMAND", command), setup);
}

describe("Cursor's payloads", () => {
  it.each(["cursor/shell", "cursor/named"])("%s is judged in the workspace", async (name) => {
    const reason = expect.stringContaining("NOTES.md");
    const { json } = await send(name, "git reset --hard");
    expect(json).toEqual({ permission: "deny", user_message: reason, agent_message: reason });
    expect(JSON.stringify(await send(name, "ls"))).toBe('{"json":{}}');
  });

  it("denies a read with the permission alone", async () => {
    expect(await send("cursor/read")).toEqual({ json: { permission: "deny" } });
  });

  it("warns without claiming a rewrite", async () => {
    const { json } = await send("cursor/shell", "git push -f origin topic");
    expect(json).toEqual({ agent_message: expect.stringContaining("has a warning") });
  });
});

describe("OpenClaw's payloads", () => {
  it.each(["openclaw/event", "openclaw/wrapped"])("%s is judged", async (name) => {
    const { json } = await send(name, "git reset --hard", { cwd: root });
    expect(json).toEqual({ block: true, blockReason: expect.stringContaining("NOTES.md") });
    expect(await send(name, "ls", { cwd: root })).toEqual({});
  });

  it("blocks as a process, with exit code 2 and the reason on stderr", () => {
    const call = { toolName: "exec", params: { command: "git push --force origin main" } };
    const { status, stderr } = makeTeam().hook("openclaw", call);
    expect([status, stderr]).toEqual([2, expect.stringContaining("force-push-protection")]);
  });
});

describe("Claude Code's Stop hook", () => {
  const stop = async (fields) => {
    const payload = { hook_event_name: "Stop", session_id: "s", cwd: root, ...fields };
    return (await answerHook("claude-code", JSON.stringify(payload))).json;
  };

  it("sends a reply back once", async () => {
    const reply = { last_assistant_message: "It is fixed." };
    expect(await stop(reply)).toEqual({ decision: "block", reason: expect.stringContaining("Pass/Fail") });
    expect(await stop(reply)).toEqual({ systemMessage: expect.stringContaining("release-claim") });
    expect(await stop({ last_assistant_message: "Done.", stop_hook_active: true })).not.toHaveProperty("decision");
    expect(await stop({ last_assistant_message: "Here is the list." })).toBeUndefined();
  });

  it("finds the reply in the transcript when the event has none", async () => {
    const reply = { type: "assistant", message: { content: [{ type: "text", text: "All resolved." }] } };
    const folder = makeFolder({ log: `{"type":"user"}\n${JSON.stringify(reply)}\n{"type":"system"}\n` });
    expect(await stop({ transcript_path: join(folder, "log") })).toMatchObject({ decision: "block" });
    expect(await stop({ transcript_path: join(folder, "gone") })).toBeUndefined();
  });

  it("is installed while a pack or a setting asks for it, and no longer", () => {
    const { home, predexec } = makeAccount();
    const isInstalledWith = (settings) => {
      writeFiles(home, { ".config/predexec/gate.json": settings });
      expect(predexec("install", "claude-code", "--gate").code).toBe(0);
      return readData(home, ".claude/settings.json").hooks.Stop?.length === 1;
    };
    expect(isInstalledWith({})).toBe(false);
    expect(isInstalledWith({ pack: "startup-safe" })).toBe(true);
    expect(isInstalledWith({ responseChecks: { enabled: true } })).toBe(true);
    expect(isInstalledWith({ pack: "startup-safe", responseChecks: { enabled: false } })).toBe(false);
  });

  it("goes into the project when only the project asks, as doctor advises", () => {
    const account = makeAccount({ project: { ".predexec/gate.json": { pack: "editorial" } } });
    expect(account.predexec("install", "claude-code", "--gate").stdout).toMatch(/no Stop hook.*--project --gate/);
    expect(account.predexec("gate", "doctor").stdout).toMatch(/no Stop hook.*gate state init/s);
    account.predexec("install", "claude-code", "--gate", "--project");
    expect(readData(account.project, ".claude/settings.json").hooks.Stop).toHaveLength(1);
  });
});
