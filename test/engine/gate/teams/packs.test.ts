import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openGate, RAW_HOST } from "../../../../engine/gate/context.ts";
import { createGate } from "../../../../src/gate/index.ts";
import { makeFolder } from "../../../support/folders.ts";
import { makeTeam, verdicts } from "./support.ts";

const SCRIPTS = { "package.json": { scripts: { lint: "touch linted" } } };
const WRITE = { tool: "write", params: { path: "a.js", content: "" } };
const homeWith = (settings, files) => makeFolder({ ".config/predexec/gate.json": settings, ...files });

function load(user, project = {}, files = {}) {
  const cwd = makeFolder({ ".predexec/gate.json": project, ...files });
  return openGate({ host: RAW_HOST, cwd, env: { HOME: homeWith(user) } });
}

describe("a pack", () => {
  it.each([
    ["quickstart", "enforce", 6, true, 2, false, 250_000],
    ["startup-safe", "enforce", 9, true, 3, true, 350_000],
    ["enterprise", "enforce", 12, true, 2, true, 250_000],
    ["speed", "warn-only", 6, false, 3, false, 350_000],
    ["editorial", "enforce", 8, true, 3, false, 350_000],
  ])("%s has its settings", (pack, ...expected) => {
    const { settings, problems } = load({ pack });
    expect(problems).toEqual([]);
    expect(settings.enabledRuleSets).toEqual(expect.arrayContaining(["filesystem", "git", "secrets", "scope"]));
    expect([
      settings.mode,
      settings.enabledRuleSets.length,
      settings.destructiveRequireToken,
      settings.autoPatchAllowedRules.length,
      settings.requireCalibrationOnEstimates,
      settings.prewriteChecks.maxBytes,
    ]).toEqual(expected);
  });

  it("yields to the keys beside it, and to the library's options", async () => {
    const { settings } = load({ pack: "enterprise", prewriteChecks: { enabled: false } });
    expect(settings.prewriteChecks).toMatchObject({ enabled: false, maxBytes: 250_000 });
    const call = { tool: "final", params: { text: "Done." } };
    const run = (options) => createGate({ cwd: makeFolder(), policyPack: "speed", ...options }).preflightCommand(call);
    expect((await run({})).blocked).toBe(false);
    expect((await run({ policyMode: "enforce" })).blocked).toBe(true);
  });

  it("of the user's runs the scripts that exist", async () => {
    const cwd = makeFolder(SCRIPTS);
    const results = await createGate({ cwd, homeDir: homeWith({ pack: "startup-safe" }) }).validate(WRITE);
    expect(verdicts(results)).toEqual([]);
    expect(existsSync(join(cwd, "linted"))).toBe(true);
  });

  it("of the user's has its checks run by the hook too", () => {
    const files = { "package.json": { scripts: { typecheck: "echo 2 errors; exit 1" } } };
    const { stdout } = makeTeam({ files, settings: { pack: "enterprise" } }).hook("raw", WRITE);
    expect(verdicts(JSON.parse(stdout))).toEqual(["warn prewrite-external-checks"]);
    expect(stdout).toContain("2 errors");
  });

  it.each([
    [{}, { pack: "enterprise" }],
    [{}, { pack: "own.json" }],
    [{ prewriteChecks: { lintCommand: "touch linted" } }, { pack: "startup-safe", prewriteChecks: { enabled: true } }],
    [{ prewriteChecks: { enabled: true } }, { pack: "own.json" }],
  ])("of a project runs no command (user %j, project %j)", async (user, project) => {
    const own = { prewriteChecks: { enabled: true, lintCommand: "touch linted" } };
    const cwd = makeFolder({ ...SCRIPTS, ".predexec/gate.json": project, ".predexec/own.json": own });
    expect(verdicts(await createGate({ cwd, homeDir: homeWith(user) }).validate(WRITE))).toEqual([]);
    expect(existsSync(join(cwd, "linted"))).toBe(false);
  });

  it("of a project only tightens", () => {
    const { settings, ignored } = load({}, { pack: "speed" });
    expect(settings).toMatchObject({ mode: "enforce", destructiveRequireToken: true });
    expect(settings.enabledRuleSets).toContain("network");
    expect(ignored).toEqual([]);
    expect(load({ pack: "speed" }, { pack: "editorial" }).settings.mode).toBe("enforce");
    expect(load({ mode: "off" }, { pack: "enterprise" }).settings.mode).toBe("off");
  });

  it("that is unknown or malformed is named", () => {
    expect(load({ pack: "toString" }).problems[0]).toContain("one of quickstart");
    expect(load({ pack: "gone.json" }).problems[0]).toContain("gone.json: this pack does not exist");
    const files = { ".predexec/own.json": { logPath: "/tmp/x" } };
    expect(load({}, { pack: "own.json" }, files).problems[0]).toContain('"logPath" is not a key of a pack');
    expect(() => createGate({ cwd: makeFolder({ "p.json": "{" }), policyPackPath: "p.json" })).toThrow("p.json");
  });
});

it.each([
  [{}, []],
  [{ "go.mod": "" }, ["fail prewrite-size-gate"]],
])("stack detection with %j gives %j", async (files, expected) => {
  const gate = createGate({ cwd: makeFolder(files), stackAutoDetect: true, prewriteChecks: { maxBytes: 1 } });
  expect(verdicts(await gate.validate({ tool: "write", params: { path: "a.go", content: "ab" } }))).toEqual(expected);
});
