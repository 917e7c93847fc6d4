import { afterEach, beforeAll, describe, expect, it } from "vitest";
import { predexec } from "../../support/cli.ts";
import { git } from "../../support/folders.ts";
import { awsKey, dirtyRepo, userSettings } from "./support.ts";

let root = "";
beforeAll(() => {
  root = dirtyRepo();
});
afterEach(() => userSettings(undefined));

function hook(host, payload) {
  const input = typeof payload === "string" ? payload : JSON.stringify({ cwd: root, ...payload });
  const { stdout, stderr, status } = predexec(["gate", "--host", host], { cwd: process.env.HOME, input });
  expect([status, stderr]).toEqual([0, ""]);
  return stdout === "" ? undefined : JSON.parse(stdout);
}

const bash = (command) => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });
const output = (fields) => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });
const denial = (text) =>
  output({ permissionDecision: "deny", permissionDecisionReason: expect.stringContaining(text) });
const LEASED = "git push --force-with-lease origin topic";

describe("the hook for Claude Code", () => {
  it("denies, warns, rewrites or stays silent", () => {
    expect(hook("claude-code", bash("git push -f"))).toEqual(denial("protected branch main"));
    expect(hook("claude", bash("git push -f origin topic"))).toEqual(
      output({ updatedInput: { command: LEASED }, additionalContext: expect.stringContaining("rewrote") }),
    );
    expect(hook("claude-code", bash("npm test"))).toBeUndefined();
  });

  it("skips the prompt only under approveReads", () => {
    userSettings({ approveReads: true });
    expect(hook("claude-code", bash("ls lib"))).toEqual(output({ permissionDecision: "allow" }));
    expect(hook("codex", bash("ls lib"))).toBeUndefined();
  });

  it("holds a lease across processes until the post-tool event, and creates nothing in the project", () => {
    const before = git(root, "status", "--porcelain", "--ignored");
    const write = {
      tool_name: "Write",
      tool_input: { file_path: "lib/new.js", content: "x".repeat(300_000) },
      session_id: "s",
    };
    expect(hook("claude-code", write)).toBeUndefined();
    expect(hook("claude-code", { ...write, agent_id: "sub" })).toEqual(denial("Agent s is writing"));
    expect(hook("claude-code", { ...write, hook_event_name: "PostToolUse" })).toBeUndefined();
    expect(hook("claude-code", { ...write, agent_id: "sub" })).toBeUndefined();
    expect(git(root, "status", "--porcelain", "--ignored")).toBe(before);
  });

  it("passes input that is not JSON, except under the strict profile", () => {
    expect(hook("claude-code", "not json")).toBeUndefined();
    userSettings({ profile: "strict" });
    expect(hook("claude-code", "")).toEqual(denial("DENY_INVALID_INPUT"));
    expect(hook("claude-code", {})).toEqual(denial("DENY_UNKNOWN_ACTION"));
  });
});

describe("the hook for Codex", () => {
  it("reads each spelling of a call", () => {
    const words = { name: "shell", arguments: JSON.stringify({ command: ["bash", "-lc", "git restore ."] }) };
    expect(hook("codex", words)).toEqual(denial("NOTES.md"));
    expect(
      hook("codex", { recipient_name: "functions.exec_command", parameters: { cmd: "git restore .", workdir: "lib" } }),
    ).toBeUndefined();
    expect(hook("codex", { tool: "web.run", params: { url: "file:///a" } })).toEqual(
      denial("network-dangerous-protocol"),
    );
    expect(hook("codex", { tool_name: "apply_patch", tool_input: `*** Add File: k.txt\n+${awsKey()}` })).toEqual(
      denial("k.txt"),
    );
  });

  it("allows only together with new input", () => {
    expect(hook("codex", bash("sudo ls"))).toEqual(output({ additionalContext: expect.stringContaining("sudo") }));
    expect(hook("codex", bash("git push -f origin topic"))).toMatchObject(
      output({ permissionDecision: "allow", updatedInput: { command: LEASED } }),
    );
  });
});

describe("the hook for Antigravity", () => {
  const call = (name, args) =>
    hook("antigravity", { cwd: undefined, workspacePaths: [root], toolCall: { name, args } });

  it("always answers with a decision", () => {
    expect(call("run_command", { CommandLine: "git reset --hard" })).toEqual({
      decision: "deny",
      reason: expect.stringContaining("NOTES.md"),
    });
    expect(call("run_command", { CommandLine: "git push -f origin topic" }).overwrite).toEqual({ CommandLine: LEASED });
    expect(call("view_file", { AbsolutePath: `${root}/server.log` }).decision).toBe("deny");
    expect(call("view_file", { AbsolutePath: `${root}/server.log`, StartLine: 5, EndLine: 50 })).toEqual({
      decision: "allow",
    });
    expect(call("write_to_file", { TargetFile: `${root}/k.txt`, CodeContent: awsKey() }).decision).toBe("deny");
    expect(hook("antigravity", "not json")).toEqual({ decision: "allow" });
  });
});

describe("predexec gate", () => {
  it("prints the result list for a raw call", () => {
    expect(hook("raw", { tool: "read", params: { path: "nope" } })).toContainEqual(
      expect.objectContaining({ status: "fail" }),
    );
  });

  it.each([
    [["--host", "nope"], "Unknown host"],
    [["--host", "pi"], "its plugin runs the gate"],
    [["explian"], "unknown command"],
    [[], "Usage"],
  ])("refuses %j", (args, message) => {
    const { status, stderr } = predexec(["gate", ...args], { input: "{}" });
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  it("explains a command without running it", () => {
    const { stdout, status } = predexec(["gate", "explain", `touch made; cd lib && sudo git commit -am ${awsKey()}`], {
      cwd: root,
    });
    expect(stdout).toContain(`git commit -am [masked: an AWS access key]  (via sudo, in ${root}/lib)`);
    expect(stdout).toMatch(/\[FAIL\] secrets-in-bash-command.*\[PASS\] .*Denied/s);
    expect([status, git(root, "status", "--porcelain").includes("made")]).toEqual([1, false]);
  });

  it("has a doctor that names a malformed file", () => {
    expect(predexec(["gate", "doctor"], { cwd: root })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("install --gate"),
    });
    userSettings({ mode: "on" });
    expect(predexec(["gate", "doctor"], { cwd: root })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('"mode" must be'),
    });
  });
});
