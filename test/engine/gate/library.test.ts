import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createGate, formatResults, getEnv, loadManifest, resolvePath, resolveRepo } from "../../../src/gate/index.ts";
import { makeFolder } from "../../support/folders.ts";
import { dirtyRepo } from "./support.ts";

const bash = (command) => ({ tool: "bash", params: { command } });
const write = (path) => ({ tool: "write_file", params: { path, content: "" } });
const objections = (results) =>
  results.filter(({ status }) => status !== "pass").map(({ status, rule }) => `${status} ${rule}`);

describe("createGate", () => {
  it("gives a result for each rule that matches", async () => {
    const results = await createGate({ cwd: dirtyRepo() }).validate(write("a/b/c.txt"));
    expect(results).toContainEqual({ status: "pass", rule: "scope-path-traversal", message: expect.any(String) });
    expect(formatResults(results.filter(({ status }) => status === "fail"))).toMatch(
      /^\[FAIL\] parent-dir-exists: .*\n {2}Next: mkdir -p /,
    );
  });

  it("runs the listed sets and custom rules, with the project's state", async () => {
    const freeze = {
      name: "freeze",
      matches: (call) => call.commands.some(({ program }) => program === "deploy"),
      validate: async (_call, { projectState }) => ({
        status: projectState.frozen ? "fail" : "pass",
        message: "Frozen.",
      }),
    };
    const cwd = makeFolder({ ".predexec/project-state.json": { frozen: true } });
    const results = await createGate({ cwd, rules: ["network", freeze] }).validate(bash("env A=1 deploy; rm -rf /"));
    expect(objections(results)).toEqual(["fail freeze"]);
  });

  it("reports a rule that throws", async () => {
    const broken = { name: "broken", matches: () => true, validate: () => JSON.parse("") };
    expect(objections(await createGate({ cwd: makeFolder(), rules: [broken] }).validate(bash("ls")))).toEqual([
      "warn broken",
    ]);
  });

  it("refuses bad options and calls", async () => {
    expect(() => createGate({ rules: ["gti"] })).toThrow("one of filesystem");
    expect(() => createGate({ polcyMode: "off" })).toThrow('"polcyMode" is an unknown key');
    await expect(createGate().validate({ tool: "bash" })).rejects.toThrow('"params"');
  });

  it.each([
    [{ policyMode: "warn-only" }, bash("rm -rf /"), ["warn bash-dangerous-command"]],
    [{ protectedBranches: ["live"] }, bash("git push -f origin live"), ["fail force-push-protection"]],
    [{ protectedBranches: ["le\u0301ve"] }, bash("git push -f origin l\u00e9ve"), ["fail force-push-protection"]],
    [{ destructiveRequireToken: false }, bash("git restore ."), ["warn session-destructive-checkpoint"]],
    [{ sessionToken: "t" }, bash("git restore ."), []],
    [{ scope: { allowPaths: ["/opt/out"] } }, bash("rm -r /opt/out/a; ls > /opt/out/b"), []],
    [
      { naming: { strict: true, lowercase: true } },
      write("My file.txt"),
      ["fail naming-mistakes", "warn no-uppercase-in-path"],
    ],
    [{ stackAutoDetect: true }, write("my file.txt"), []],
    [{ threshold: { minChars: 10 } }, bash("cat NOTES.md"), ["fail large-read"]],
    [{ largeReadGuard: false }, bash("cat server.log"), []],
    [{ shell: "cmd" }, bash("dir > /dev/null"), ["warn devnull-platform"]],
    [
      { manifest: { repos: { api: "/srv/api" } }, rules: ["environment"] },
      write("api/a.ts"),
      ["warn repo-path-resolution"],
    ],
  ])("honours %j", async (options, call, expected) => {
    expect(objections(await createGate({ cwd: dirtyRepo(), ...options }).validate(call))).toEqual(expected);
  });
});

describe("safe rewrites", () => {
  const patched = async (call, options) =>
    (await createGate({ cwd: dirtyRepo(), ...options }).preflightCommand(call)).patchedCall?.params;

  it.each([
    ["rm -f x && git push -f origin topic # -f", "rm -f x && git push --force-with-lease origin topic # -f"],
    ["git push origin topic --force", "git push origin topic --force-with-lease"],
    ["git push -uf origin topic", "git push --force-with-lease -u origin topic"],
    ["git push origin +topic", undefined],
    ["echo 'git push -f origin topic'; git push -f origin topic", undefined],
    ["git push -f origin topic; rm -rf /", undefined],
  ])("%s", async (command, expected) => {
    expect((await patched(bash(command)))?.command).toBe(expected);
  });

  it("come only from the allowed rules", async () => {
    expect(await patched(bash("git push -f origin topic"), { autoPatchAllowedRules: [] })).toBeUndefined();
  });

  it("are judged again", async () => {
    expect(await patched(write("lib\\a.js"))).toMatchObject({ path: "lib/a.js" });
    expect((await createGate({ cwd: dirtyRepo() }).preflightCommand(write("..\\a.js"))).blocked).toBe(true);
  });

  it("follow a folder into OneDrive", async () => {
    const homeDir = makeFolder({ "OneDrive/Desktop/keep": "" });
    const params = await patched(write(join(homeDir, "Desktop/a.txt")), {
      homeDir,
      platform: "win32",
      rules: ["environment"],
    });
    expect(params.path).toBe(join(homeDir, "OneDrive/Desktop/a.txt"));
  });
});

describe("the manifest", () => {
  it("resolves names", () => {
    const manifest = loadManifest(
      join(makeFolder({ "m.json": { repos: { api: "/srv/api" }, paths: { docs: "/d" } } }), "m.json"),
    );
    expect([resolveRepo(manifest, "api"), resolvePath(manifest, "docs"), resolveRepo(manifest, "toString")]).toEqual([
      "/srv/api",
      "/d",
      null,
    ]);
  });

  it("is null when absent, throws when malformed, and is then a warning to the gate", async () => {
    const manifestPath = join(makeFolder({ "m.json": { repos: { api: "api" } } }), "m.json");
    expect(getEnv()).toBeNull();
    expect(() => loadManifest(manifestPath)).toThrow('"repos.api" must be an absolute path');
    expect(objections(await createGate({ cwd: makeFolder(), manifestPath }).validate(write("a.ts")))).toEqual([
      "warn repo-path-resolution",
    ]);
  });
});
