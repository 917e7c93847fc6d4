import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createGate, estimateDrift, recordTimeEstimate } from "../../../../src/gate/index.ts";
import { makeFolder } from "../../../support/folders.ts";
import { githubToken } from "../support.ts";
import { fixture, verdicts } from "./support.ts";

const empty = makeFolder();
const judge = (options, tool, params) => createGate({ cwd: empty, ...options }).validate({ tool, params });

describe("release", () => {
  const HEAD = "| URL | Action | Expected | Actual | Pass/Fail |\n|---|---|---|---|---|\n";
  it.each([
    ["Done.", true],
    ["The bug is **fixed** and the site is LIVE", true],
    ["It was not working, and now it is resolved", true],
    ["No problem, completed!", true],
    ["_Fixed_ it", true],
    [`Fixed.\n\n${HEAD}`, true],
    [`Fixed.\n\n${HEAD}| /a | GET | 200 | 200 | maybe |`, true],
    [`Fixed.\n\n${HEAD}\n| /a | GET | 200 | 200 | Pass |`, true],
    [`Fixed.\n\n${HEAD}| /a | \`a \\| b\` | 200 | 200 | **Pass** |`, false],
    ["Fixed.\r\nurl | action | expected | actual | pass / fail\r\n-|-|-|-|-\r\n/ | GET | 1 | 2 | FAIL", false],
    ["It is not fixed, isn’t yet working and has never really been live.", false],
    ["I abandoned the prefixed delivery.", false],
    ["Run `until x; do y; done`:\n```sh\necho done\n```", false],
    ["See src/done.ts in the working directory for the fixed-width font.", false],
  ])("%j fails: %s", async (text, fails) => {
    const expected = fails ? ["fail release-claim-requires-evidence"] : [];
    expect(verdicts(await judge({}, "final_response", { text }))).toEqual(expected);
  });

  it("judges only response tools, and can be switched off", async () => {
    expect(verdicts(await judge({}, "Message", { output: "Done" }))).toHaveLength(1);
    expect(verdicts(await judge({}, "send_message", { text: "Done" }))).toEqual([]);
    expect(verdicts(await judge({ responseChecks: { enabled: false } }, "final", { text: "Done" }))).toEqual([]);
  });
});

describe("time estimation", () => {
  const sound = { scope: "login", assumptions: ["no SSO"], best_case_minutes: 25, p90_minutes: 40, confidence: 0.7 };
  it.each([
    [{}, []],
    [{ confidence: 0, p90_minutes: "25" }, []],
    [{ scope: " " }, ["fail time-estimation-schema"]],
    [{ assumptions: [] }, ["fail time-estimation-schema"]],
    [{ best_case_minutes: 0 }, ["fail time-estimation-schema"]],
    [{ p90_minutes: 24 }, ["fail time-estimation-schema"]],
    [{ confidence: 70 }, ["fail time-estimation-schema"]],
    [{ confidence: null }, ["fail time-estimation-schema"]],
    [{ estimate_text: "A few  hours, maybe" }, ["warn time-estimation-vagueness"]],
    [{ estimate_text: "Before breakfast" }, []],
    [{ recent_p90_miss_rate: 0.3, recent_avg_error_pct: 0.4 }, []],
    [{ recent_avg_error_pct: 0.41 }, ["warn time-estimation-calibration-drift"]],
  ])("with %j gives %j", async (change, expected) => {
    expect(verdicts(await judge({}, "plan", { ...sound, ...change }))).toEqual(expected);
  });

  it("matches by the tool's name, and not a plain plan", async () => {
    expect(verdicts(await judge({}, "TimeEstimate", {}))).toEqual(["fail time-estimation-schema"]);
    expect(await judge({}, "update_plan", { steps: [] })).toEqual([]);
  });

  it("asks for calibration, and advises a wider p90", async () => {
    const options = { requireCalibrationOnEstimates: true };
    expect(verdicts(await judge(options, "estimate", sound))).toEqual(["fail time-estimation-calibration-required"]);
    const results = await judge(options, "estimate", { ...sound, recent_p90_miss_rate: 0.5, recent_avg_error_pct: 0 });
    expect(results.flatMap(({ suggestion }) => suggestion ?? [])).toEqual(["Use p90_minutes of at least 45."]);
  });

  it("records estimates and measures their drift, past a torn line", () => {
    const file = join(makeFolder(), "estimates.jsonl");
    expect(estimateDrift(file)).toEqual({ total: 0, p90MissRate: 0, avgErrorPct: 0 });
    copyFileSync(fixture("time-estimates-v1.jsonl"), file);
    recordTimeEstimate(file, { taskId: "b", bestCaseMinutes: 0.2, p90Minutes: 0.5, actualMinutes: 0.25 });
    expect(estimateDrift(file)).toEqual({ total: 2, p90MissRate: 0.5, avgErrorPct: 0.25 });
    expect(() => recordTimeEstimate(file, { taskId: "c", bestCaseMinutes: 1, p90Minutes: 2 })).toThrow("actualMinutes");
  });
});

describe("prewrite", () => {
  const write = (prewriteChecks, params, cwd = empty) => judge({ prewriteChecks, cwd }, "write", params);

  it("counts bytes, not characters", async () => {
    expect(verdicts(await write({}, { path: "a.txt", content: "é".repeat(175_000) }))).toEqual([]);
    const over = await write({}, { path: "a.txt", content: "é".repeat(175_001) });
    expect(verdicts(over)).toEqual(["fail prewrite-size-gate"]);
  });

  it.each([
    ["export const a = { b: 1, c: d ? e(f) : g };", true],
    ["// type A = 1\nconst s = 'let a: string';", true],
    ["call({ a: 1 }, [b]);", true],
    ["export function f(a, b?: number) {}", false],
    ["const f = ({ a }: Props) => a;", false],
    ["const f = (): void => {};", false],
    ["let n: number;", false],
    ["interface A {}", false],
    ["class A {\n  size: number = 1;\n}", false],
  ])("%j lacks types: %s", async (content, lacks) => {
    const results = await write({ tsRequireTypeHints: true }, { path: "a.ts", content });
    expect(verdicts(results)).toEqual(lacks ? ["warn prewrite-type-hints"] : []);
  });

  it("lints a copy of the file as an edit or a patch would leave it", async () => {
    const cwd = makeFolder({ "$(touch x).js": "one\ntwo\n" });
    const options = { cwd, rules: ["prewrite"], prewriteChecks: { enabled: true, lintCommand: 'cat "{file}"; false' } };
    const patch = "*** Begin Patch\n*** Update File: $(touch x).js\n@@\n one\n-two\n+$&\n*** End Patch";
    for (const results of [
      await judge(options, "edit", { path: "$(touch x).js", old_string: "two", new_string: "$&" }),
      await judge(options, "apply_patch", { patch }),
    ]) {
      expect(results.find(({ status }) => status === "fail").suggestion).toBe("Fix what it reports:\none\n$&");
    }
    expect(readFileSync(join(cwd, "$(touch x).js"), "utf8")).toBe("one\ntwo\n");
    expect(existsSync(join(cwd, "x"))).toBe(false);
  });

  it("only warns of a check on the whole project, unless strict, and masks its output", async () => {
    const token = githubToken();
    const cwd = makeFolder({ leak: token });
    const checks = { enabled: true, lintCommand: "true", typecheckCommand: "cat leak; exit 3" };
    const results = await write(checks, { path: "a.js", content: "" }, cwd);
    expect(verdicts(results)).toEqual(["warn prewrite-external-checks"]);
    expect(JSON.stringify(results)).not.toContain(token);
    const strict = { ...checks, strict: true, applyToExtensions: ["JS"] };
    expect(verdicts(await write(strict, { path: "a.js", content: "" }))).toEqual(["fail prewrite-external-checks"]);
    expect(verdicts(await write(strict, { path: "a.md", content: "" }))).toEqual([]);
  });
});

describe("editorial", () => {
  const project = (state, files) => makeFolder({ ".predexec/editorial-state.json": state, ...files });
  const options = (cwd, more) => ({ cwd, rules: ["editorial"], ...more });
  const reply = async (state, text) => verdicts(await judge(options(project(state)), "response", { text }));
  const OUTLINE = "# Plan\n- one\n- two\n- three\n- four\nThat is all there is to it.";
  const LABELS = "Hero\nOur story\nFeatures\nPricing\nQuestions\nThis ends the whole page here.";

  it.each([
    [{ banned: ["game changer"] }, "A GAME\n  changer!", "banned-language"],
    [{ banned: [["foo", "synergy"]] }, "Pure **synergy**.", "banned-language"],
    [{ banned: ["Never use “jargon”."] }, "More jargon", "banned-language"],
    [{ banned: ["art", "world class", "C++", ""] }, "Start a class in the world of C.", undefined],
    [{ banned: ["革命"] }, "这是革命性的", "banned-language"],
    [{ locked: ["Don’t mention pricing"] }, "Our pricing is fair.", "contradictions"],
    [{ locked: ["No free trial"] }, "The trial is not free.", undefined],
    [{ locked: ["Must include the free trial"] }, "A trial, and it is free.", undefined],
    [{ locked: ["Must include the free trial"] }, "You must include a trial.", "required-coverage"],
    [{ locked: ["Nonprofit"] }, "A nonprofit.", undefined],
    [{ requiredConcepts: [["SSO", "single sign-on"]], open: ["pricing"] }, "It has sso.", undefined],
    [{ artifact: "Landing page" }, OUTLINE, "artifact-shape"],
    [{ artifact: "email" }, LABELS, "artifact-shape"],
    [{ artifact: "email" }, `${LABELS} One more. And another.`, undefined],
    [{ artifact: "checklist" }, OUTLINE, undefined],
  ])("with %j, %j gives %s", async (state, text, rule) => {
    expect(await reply(state, text)).toEqual(rule ? [`fail editorial-${rule}`] : []);
  });

  it("names at most three entries, from the state and the settings", async () => {
    const more = { editorialChecks: { bannedTerms: ["c", "d"] } };
    const results = await judge(options(project({ banned: ["a", "b"] }), more), "final", { text: "a b c d" });
    expect(results.find(({ status }) => status === "fail").message).toContain('"a", "b", "c" and 1 more');
  });

  it("needs a sound state for prose, and not for code, commands or the state itself", async () => {
    for (const cwd of [makeFolder(), project("{"), project({ banned: "x" }), project({ Banned: [] })]) {
      const results = await judge(options(cwd), "write", { path: "a.md", content: "x" });
      expect(verdicts(results)).toEqual(["fail editorial-state-file-present"]);
      expect(JSON.stringify(results)).toContain("predexec gate state init");
      for (const params of [{ path: "a.js" }, { path: ".predexec/editorial-state.json" }]) {
        expect(verdicts(await judge(options(cwd), "write", { ...params, content: "{}" }))).toEqual([]);
      }
      expect(verdicts(await judge(options(cwd), "bash", { command: "predexec gate state init" }))).toEqual([]);
    }
  });

  it("judges coverage on the whole file after an edit, and prohibitions on what it adds", async () => {
    const state = readFileSync(fixture("editorial-state-v1.json"), "utf8");
    const cwd = project(state, { "a.md": "It works offline. Old synergy. A free trial.\n" });
    const edit = async (params) => verdicts(await judge(options(cwd), "edit", { path: "a.md", ...params }));
    expect(await edit({ old_string: "Old", new_string: "Older" })).toEqual([]);
    expect(await edit({ edits: [{ old_string: " offline", new_string: "" }] })).toEqual([
      "fail editorial-required-coverage",
    ]);
    const page = '<p class="synergy">It works <b>offline</b>, with a free&nbsp;trial.</p>';
    expect(verdicts(await judge(options(cwd), "write", { path: "a.html", content: page }))).toEqual([]);
  });
});
