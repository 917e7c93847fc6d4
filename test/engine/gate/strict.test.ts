import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { formatJudgeStatus, runJudgeCommand } from "../../../engine/gate/strict/judge-command.ts";
import { makeFolder, writeFiles } from "../../support/folders.ts";
import { dirtyRepo, judge, userSettings } from "./support.ts";

const ELIGIBLE = "git diff --ext-diff -U3 private/plan.md";
const JUDGE = { enabled: true, model: { provider: "local", id: "small" }, timeoutMs: 1000 };
const reply = (verdict) => JSON.stringify({ protocol: "predexec-judge/v1", verdict });

let root = "";
beforeAll(() => {
  root = dirtyRepo();
});
afterEach(() => userSettings(undefined));

async function codeOf(command, settings = {}, setup = {}) {
  if (settings) userSettings({ profile: "strict", ...settings });
  const { results, denial } = await judge(root, "bash", { command }, setup);
  const [code] = /(ALLOW|DENY)_\w+/.exec(results.find(({ rule }) => rule === "strict-profile").message);
  expect(denial !== undefined).toBe(code.startsWith("DENY") && !settings?.mode);
  return code;
}

describe("the strict profile", () => {
  it.each([
    ["git status | head", "ALLOW_SAFE_COMMAND"],
    ["  ", "DENY_INVALID_INPUT"],
    ["echo 'open", "DENY_INVALID_INPUT"],
    ["ls lib…", "DENY_INVALID_INPUT"],
    ["touch x", "DENY_DANGEROUS_COMMAND"],
    ["cat server.log", "DENY_DANGEROUS_COMMAND"],
    ["npm test", "DENY_AMBIGUOUS"],
    [ELIGIBLE, "DENY_AMBIGUOUS"],
  ])("gives %j the code %s", async (command, code) => {
    expect(await codeOf(command)).toBe(code);
  });

  it("bounds the length and knows three shells", async () => {
    expect(await codeOf(`echo ${"a".repeat(4092)}`)).toBe("DENY_INVALID_INPUT");
    expect(await codeOf("ls", { shell: "fish" })).toBe("DENY_UNKNOWN_ACTION");
    expect(await codeOf("git status", { shell: "powershell" })).toBe("ALLOW_SAFE_COMMAND");
    expect(await codeOf("echo 'a & del b'", { shell: "cmd" })).toBe("DENY_AMBIGUOUS");
  });

  it("needs an exact trusted path when there are any", async () => {
    const settings = { trustedExecutablePaths: ["/opt/tools/git"] };
    expect(await codeOf("/opt/tools/git status", settings)).toBe("ALLOW_SAFE_COMMAND");
    expect(await codeOf("/opt/tools/git add .", settings)).toBe("DENY_DANGEROUS_COMMAND");
    expect(await codeOf("git status", settings)).toBe("DENY_AMBIGUOUS");
    expect(await codeOf("/opt/tools/git2 status", settings)).toBe("DENY_AMBIGUOUS");
  });

  it("logs closed values only, and counts repeats", async () => {
    const logPath = join(makeFolder(), "log.jsonl");
    await codeOf("./private-tool", { logPath });
    await codeOf("./private-tool", { logPath });
    expect(JSON.parse(readFileSync(logPath, "utf8").split("\n")[1])).toEqual({
      host: "claude-code",
      tool: "bash",
      shell: "bash",
      policyVerdict: "ambiguous",
      effect: "deny",
      code: "DENY_AMBIGUOUS",
      source: "deterministic",
      mode: "enforce",
      blocked: true,
      repeatedRejectionCount: 2,
    });
  });

  it("denies when the log cannot be written", async () => {
    expect(await codeOf("ls", { logPath: makeFolder() })).toBe("DENY_INTERNAL_ERROR");
  });
});

describe("the judge", () => {
  const withJudge = { permissionJudge: JUDGE };

  it("sees closed values only", async () => {
    const askJudge = vi.fn(async () => ` ${reply("allow")}\n`);
    expect(await codeOf(ELIGIBLE, withJudge, { askJudge })).toBe("ALLOW_JUDGE");
    expect(JSON.parse(askJudge.mock.calls[0][0].message)).toEqual({
      protocol: "predexec-judge/v1",
      shell: "bash",
      executable: "git",
      operation: "diff",
      optionRisks: ["execute", "read-modifier"],
      argumentKinds: ["path"],
      syntax: "simple-literal",
    });
  });

  it.each([
    ["DENY_JUDGE", async () => reply("deny")],
    ["DENY_JUDGE_INVALID_RESPONSE", async () => `Sure: ${reply("allow")}`],
    ["DENY_JUDGE_UNAVAILABLE", async () => undefined],
    ["DENY_JUDGE_UNAVAILABLE", undefined],
    ["DENY_JUDGE_ERROR", () => Promise.reject(new Error("down"))],
    ["DENY_JUDGE_TIMEOUT", () => new Promise(() => {})],
  ])("denies with %s", async (code, askJudge) => {
    expect(await codeOf(ELIGIBLE, withJudge, { askJudge })).toBe(code);
  });

  it("stops when the host cancels", async () => {
    const host = new AbortController();
    const askJudge = async () => host.abort() ?? reply("allow");
    expect(await codeOf(ELIGIBLE, withJudge, { askJudge, signal: host.signal })).toBe("DENY_JUDGE_CANCELLED");
  });

  it("never sees a settled or an ineligible call", async () => {
    const askJudge = vi.fn(async () => reply("allow"));
    const ineligible = [
      "git diff --output=x",
      "git diff --ext-diff --novel",
      `${ELIGIBLE} | cat`,
      `${ELIGIBLE} $X`,
      `A=1 ${ELIGIBLE}`,
      `${ELIGIBLE} &`,
    ];
    for (const command of [...ineligible, `${ELIGIBLE} 1 2 3 4 5 6 7 8`, "git blame --textconv a", "git status"]) {
      await codeOf(command, withJudge, { askJudge });
    }
    await codeOf(ELIGIBLE, { ...withJudge, mode: "warn-only" }, { askJudge });
    expect(askJudge).not.toHaveBeenCalled();
  });
});

describe("judge preferences", () => {
  const run = (line, options) => formatJudgeStatus(runJudgeCommand(line.split(" "), { cwd: root, ...options }));

  it("grant nothing, and say why", () => {
    userSettings({ profile: "strict" });
    run("model local small");
    expect(run("on")).toMatch(/Requested: on, model local\/small.*\nEffective: off\n.*permissionJudge.enabled/);
  });

  it("choose the model and the thinking level, or switch the judge off", async () => {
    userSettings({ profile: "strict", permissionJudge: JUDGE });
    run("model other tiny");
    run("thinking low");
    const askJudge = vi.fn(async () => reply("allow"));
    await codeOf(ELIGIBLE, null, { askJudge });
    expect(askJudge.mock.calls[0][0]).toMatchObject({ model: { provider: "other", id: "tiny" }, thinking: "low" });
    run("off");
    expect(await codeOf(ELIGIBLE, null, { askJudge })).toBe("DENY_AMBIGUOUS");
    expect(run("reset")).toContain("on, model local/small, thinking inherit");
  });

  it("refuse what the host cannot do", () => {
    userSettings({ permissionJudge: JUDGE });
    expect(() => run("thinking huge")).toThrow("Unknown thinking level");
    expect(() => run("thinking max", { levelsOf: () => ["off"] })).toThrow("does not support");
    expect(() => run("model a b", { levelsOf: () => undefined })).toThrow("unknown to this host");
    expect(() => run("model a")).toThrow("Use one of");
  });

  it("read the stored format, and leave a malformed file as it is", () => {
    const folder = join(process.env.HOME, ".config/predexec");
    writeFiles(folder, { "gate-judge.json": readFileSync("test/fixtures/gate/judge-preferences-v1.json") });
    expect(run("status")).toContain("on, model local/small, thinking high");
    writeFiles(folder, { "gate-judge.json": "{" });
    expect(() => run("on")).toThrow("gate-judge.json");
    expect(readFileSync(join(folder, "gate-judge.json"), "utf8")).toBe("{");
  });
});
