import { spawnSync } from "node:child_process";
import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PREDEXEC, predexec, programEnv } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/folders.ts";
import { connectMcp } from "../support/mcp.ts";
import { missing } from "../support/programs.ts";

const plan = (...commands) => ({ nodes: [{ id: "a", parallel: true, commands }] });
const GREP = { tool: "grep", pattern: "needle" };
const FILES = { "a.txt": "needle\n", "p.json": plan("cat a.txt", "seq 9000", GREP) };
const ANSWER = /^# stop: leaf.*stdout:\nneedle\n.*a\.txt:1:needle/s;

/** Runs the plan after `prepare`, a bash script, optionally under `unshare`. */
function runAfter(prepare, { unshare = [], env = {} } = {}) {
  const shell = ["bash", "-c", `${prepare} && exec "$@"`, "bash", process.execPath, PREDEXEC, "run", "p.json"];
  const [program, ...args] = unshare.length > 0 ? ["unshare", ...unshare, ...shell] : shell;
  return spawnSync(program, args, { cwd: makeRepo(FILES), env: programEnv(env), encoding: "utf8" });
}

const lacksNamespaces = () =>
  spawnSync("unshare", ["-rm", "true"]).status !== 0 && missing("user namespaces are not allowed");

describe.skipIf(lacksNamespaces())("the run succeeds, with a warning, on", () => {
  test.each([
    ["a full disk", "size=8k", "the disk is full"],
    ["a read-only state folder", "ro", "the file system is read-only"],
  ])("%s", (_name, option, cause) => {
    const env = { PREDEXEC_STATE_DIR: makeFolder() };
    const result = runAfter(`mount -t tmpfs -o ${option} none "$PREDEXEC_STATE_DIR"`, { unshare: ["-rm"], env });
    expect(result).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(ANSWER),
      stderr: expect.stringContaining(cause),
    });
  });

  test("an account with no home", () => {
    const result = runAfter("unset HOME", { unshare: ["--map-user=54321", "--map-group=54321"] });
    expect(result).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(ANSWER),
      stderr: expect.stringContaining("Set HOME"),
    });
  });
});

describe("a deleted working folder", () => {
  test("is named by the command line", () => {
    const result = runAfter("mkdir gone && cd gone && rmdir ../gone");
    expect(result).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^predexec: .*current folder: it does not exist.*\n$/),
    });
  });

  test("is named by a running server", async () => {
    const root = makeRepo(FILES);
    const server = await connectMcp(root);
    await server.call({ plan: FILES["p.json"] });
    rmSync(root, { recursive: true });
    expect((await server.call({ plan: FILES["p.json"] })).content[0].text).toMatch(/^# stop: error.*does not exist/s);
    await server.client.close();
  });
});

describe("a missing program", () => {
  function runWithout(name, input, env = {}) {
    const PATH = makeFolder();
    for (const program of readdirSync("/usr/bin"))
      if (program !== name) symlinkSync(join("/usr/bin", program), join(PATH, program));
    return predexec(["run", "-"], { cwd: makeRepo(FILES), env: { PATH, ...env }, input: JSON.stringify(input) }).stdout;
  }

  test("bash: commands say so, and file operations need none", () => {
    expect(runWithout("bash", plan(GREP))).toContain("a.txt:1:needle");
    expect(runWithout("bash", plan("cat a.txt"))).toMatch("bash is not on the PATH");
  });

  test("git: the command says so, and others work", () => {
    expect(runWithout("git", plan("git status", "cat a.txt"))).toMatch(/exit 127.*git.*not found.*needle/s);
  });

  test("rg: searches work", () => {
    expect(runWithout("rg", FILES["p.json"])).toMatch(ANSWER);
  });

  test("bubblewrap: the result says so, and a required sandbox stops the walk", () => {
    expect(runWithout("bwrap", FILES["p.json"])).toMatch(/# warning: .*without a sandbox.*bubblewrap.*needle/s);
    expect(runWithout("bwrap", FILES["p.json"], { PREDEXEC_SANDBOX: "required" })).toMatch(
      /^# stop: policyStop.*bubblewrap/s,
    );
  });
});
