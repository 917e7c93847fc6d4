import { readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { answerHook } from "../../../../src/gate/hook.ts";
import { createGate } from "../../../../src/gate/index.ts";
import { makeFolder } from "../../../support/folders.ts";
import { githubToken, random } from "../support.ts";
import { fixture, makeTeam, verdicts } from "./support.ts";

const STORED = readFileSync(fixture("telemetry-v1.jsonl"), "utf8");
const bash = (command) => ({ tool: "bash", params: { command } });

describe("telemetry", () => {
  const logging = (files) => {
    const telemetryPath = join(makeFolder(files), "log");
    const lines = () => readFileSync(telemetryPath, "utf8").trim().split("\n").map(JSON.parse);
    return { telemetryPath, lines, gate: createGate({ cwd: makeFolder(), telemetryPath }) };
  };

  it("has the stored form, with secrets masked even across the cut", async () => {
    const { gate, lines, telemetryPath } = logging();
    const secrets = [githubToken(), random(24), random(12)];
    await gate.validate(bash(`echo ${"x".repeat(180)} ${secrets[0]} ${"y".repeat(99)} > out`));
    await gate.validate(bash(`curl -H 'Authorization: Bearer ${secrets[1]}' https://me:${secrets[2]}@example.invalid`));
    const [first] = lines();
    expect(Object.keys(first)).toEqual(Object.keys(JSON.parse(STORED.split("\n")[0])));
    expect(first).toMatchObject({ source: "library", status: "blocked", topRules: ["secrets-in-file-content"] });
    expect(first.commandPreview).toHaveLength(200);
    for (const secret of secrets) expect(JSON.stringify(lines())).not.toContain(secret.slice(0, 10));
    expect(statSync(telemetryPath).mode & 0o077).toBe(0);
  });

  it("is rotated at 10 MB", async () => {
    const { gate, lines, telemetryPath } = logging({ log: "" });
    truncateSync(telemetryPath, 10 * 1024 * 1024);
    await gate.validate(bash("ls"));
    expect([lines().length, statSync(`${telemetryPath}.1`).size]).toEqual([1, 10 * 1024 * 1024]);
  });

  it("denies a call that cannot be logged, except in a hook", async () => {
    const { gate, telemetryPath } = logging({ "log/in-the-way": "" });
    expect(verdicts(await gate.validate(bash("ls")))).toEqual(["fail telemetry-required"]);
    const hook = async (overrides) => (await answerHook("raw", JSON.stringify(bash("ls")), { overrides })).json;
    expect(verdicts(await hook({ telemetryPath }))).toEqual([]);
    expect(verdicts(await hook({ telemetryPath, telemetryRequired: true }))).toEqual(["fail telemetry-required"]);
    expect(verdicts(await hook({ telemetryPath, telemetryRequired: true, telemetry: false }))).toEqual([]);
  });
});

describe("the reports", () => {
  const stored = (files) => makeTeam({ files: { log: `${STORED}{"ts": "torn\nnull\n`, ...files } });

  it("read what a hook logged for this project", () => {
    const team = makeTeam();
    expect(team.gate("report").stdout).toContain("| Total calls | 0 |");
    team.hook("claude-code", { tool_name: "Bash", tool_input: { command: "git push -f origin main" } });
    expect(team.gate("incidents").stdout).toContain("| `Bash` | `force-push-protection` | `git push -f origin main` |");
  });

  it("give totals and overhead, past damaged lines", () => {
    const team = stored();
    expect(team.gate("report", "--file", "log", "--output").stderr).toContain("2 damaged lines");
    const rows = ["Total calls | 5", "Blocked rate | 60%", "Mean overhead | 4.00 ms", "p95 overhead | 9.00 ms"];
    for (const row of [...rows, "`large-read` | 1"]) expect(team.read("metrics-report.md")).toContain(`| ${row} |`);
  });

  it("list the newest incidents first, as text", () => {
    const { stdout } = stored().gate("incidents", "--file", "log", "--limit", "2");
    expect(stdout).toMatch(/`=1\+1, "x" \\\| y`.*\n.*cat server.log.*\n$/);
  });

  it("refuse a file that is no telemetry, and never write over their input", () => {
    const team = stored({ other: "Dear diary\n" });
    expect(team.gate("report", "--file", "other").status).toBe(2);
    expect(team.gate("incidents", "--file", "log", "--output", "log").status).toBe(2);
    expect(team.read("log")).toContain(STORED);
    expect(team.gate("report", "--output", "/dev/stdout").stdout).toContain("# Gate metrics");
  });

  it("label each block, with no cell that is a formula", () => {
    const team = stored();
    team.gate("fp-label", "--file", "log");
    const rows = parse(team.read("fp-review.csv"), { columns: true });
    expect(rows.map(({ label }) => label)).toEqual([
      "likely_true_block",
      "likely_false_positive",
      "needs_human_review",
    ]);
    expect(rows[2].command_preview).toBe(`'=1+1, "x" | y`);
    expect(JSON.parse(team.read("fp-summary.json"))).toEqual(JSON.parse(readFileSync(fixture("fp-summary-v1.json"))));
  });

  it("keep reviews from a sheet as a spreadsheet saved it, also of blocks that are gone", () => {
    const sheet = [
      "\uFEFFts;command_preview;Human label;notes;owner",
      '2026-03-02 11:03:00+01:00;"=1+1, ""x"" | y";wrong;"=SUM(A1)\nsecond line";ops',
      "2026-01-01T00:00:00.000Z;old;right",
      ";;;;",
    ];
    const team = stored({ "fp-review.csv": sheet.join("\r\n") });
    team.gate("fp-label", "--file", "log");
    const once = team.read("fp-review.csv");
    const rows = parse(once, { columns: true });
    expect(rows.map((row) => row.human_label)).toEqual(["right", "", "", "wrong"]);
    expect(rows[3]).toMatchObject({ notes: "'=SUM(A1)\nsecond line", owner: "ops" });
    team.gate("fp-label", "--file", "log");
    expect(team.read("fp-review.csv")).toBe(once);
  });

  it.each(['ts,command_preview,human_label,notes\n"open', "name,age\nx,1\n"])("leave the sheet %j alone", (sheet) => {
    const team = stored({ "fp-review.csv": sheet });
    expect(team.gate("fp-label", "--file", "log")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("fp-review"),
    });
    expect([team.read("fp-review.csv"), team.has("fp-summary.json")]).toEqual([sheet, false]);
  });
});
