import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { CHECKOUT, predexec, programEnv, startPredexec } from "../../../support/cli.ts";
import { git, makeFolder } from "../../../support/folders.ts";
import { githubToken } from "../support.ts";
import { makeTeam } from "./support.ts";

const bash = (command) => ({ tool: "bash", params: { command } });

describe("gate ci", () => {
  it("judges each call in order, runs none, and leaves no lease", () => {
    const token = githubToken();
    const write = (agentId) => ({ tool: "write", params: { path: "a.txt", content: "" }, agentId });
    const calls = [bash("touch ran"), bash(`echo ${token} > notes`), write("one"), write("two")];
    const team = makeTeam({ files: { "calls.json": calls, "last.json": [write("two")] } });
    const { status, stdout } = team.gate("ci", "calls.json");
    expect(stdout).toMatch(/^Call 2: .*secrets-in-file.*Call 4: .*parallel-file.*\ntotal=4 passed=2 failed=2\n$/s);
    expect(stdout).not.toContain(token);
    expect([status, team.has("ran")]).toEqual([1, false]);
    expect(team.gate("ci", "last.json")).toMatchObject({ status: 0, stdout: "total=1 passed=1 failed=0\n" });
  });

  it.each([
    ["[{]", "line 1, column 3"],
    [{ tool: "bash" }, "a JSON array"],
    [[bash("ls"), { tool: "bash", command: "ls" }], 'call 2 needs a "params" object'],
  ])("refuses %j", (content, cause) => {
    const result = makeTeam({ files: { "calls.json": content } }).gate("ci", "calls.json");
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });

  it("is what the action runs, with its input as data", () => {
    const action = readFileSync("action.yml", "utf8");
    const script = action.split("run: |\n").at(-1);
    expect(action.match(/^.*\$\{\{.*$/gm).filter((line) => !/^ +[\w-]+: \$\{\{ [\w.-]+ \}\}$/.test(line))).toEqual([]);
    const name = '-$(touch ran)"; calls.json';
    const team = makeTeam({ files: { [name]: [bash("git push -f origin main")] } });
    const env = programEnv({ ...team.env, GITHUB_ACTION_PATH: CHECKOUT, TOOL_CALLS_FILE: name });
    const { status, stdout } = spawnSync("bash", ["-e", "-c", script], { cwd: team.root, env, encoding: "utf8" });
    expect(stdout).toMatch(/^::stop-commands::([\w-]+)\n.*failed=1\n::\1::\n$/s);
    expect([status, team.has("ran")]).toEqual([1, false]);
  });
});

describe("gate exec", () => {
  it("passes on the streams and the exit code", () => {
    const result = predexec(["gate", "exec", "--command", "cat; echo oops >&2; exit 7"], { input: "in" });
    expect(result).toMatchObject({ status: 7, stdout: "in", stderr: "oops\n" });
  });

  it("keeps the words of --arg apart", () => {
    const words = ["printf", "[%s]", "a b", "$HOME; ls", "", "--host"];
    const { stdout } = predexec(["gate", "exec", ...words.flatMap((word) => ["--arg", word])]);
    expect(stdout).toBe("[a b][$HOME; ls][][--host]");
  });

  it("judges in the target folder, under any tool's name, and runs no part of what it blocks", () => {
    const team = makeTeam({ files: { notes: "old" } });
    team.write({ notes: "new" });
    const args = ["--cwd", team.root, "--tool", "read", "--command", "touch ran; git reset --hard"];
    const result = predexec(["gate", "exec", ...args]);
    expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("git stash -u") });
    expect([team.has("ran"), team.read("notes")]).toEqual([false, "new"]);
  });

  it("runs the rewritten command", () => {
    const team = makeTeam();
    const remote = makeFolder();
    git(remote, "init", "-q", "--bare");
    const { status, stderr } = team.gate(
      "exec",
      "--command",
      `GIT_TRACE=1 git push -f ${remote} HEAD:refs/heads/topic`,
    );
    expect([status, stderr]).toEqual([0, expect.stringContaining("built-in: git push --force-with-lease")]);
  });

  it("hands a signal on to the command", async () => {
    const { child, ended } = startPredexec(["gate", "exec", "--command", "echo up; exec sleep 60"]);
    child.stdout.once("data", () => child.kill("SIGTERM"));
    expect((await ended).status).toBe(143);
  });

  it("exits 2 for bad usage or malformed settings", () => {
    expect(predexec(["gate", "exec"]).status).toBe(2);
    expect(predexec(["gate", "exec", "--command", "ls", "--arg", "ls"]).status).toBe(2);
    const team = makeTeam({ settings: { pack: "fast" } });
    const result = team.gate("exec", "--command", "touch ran");
    expect([result.status, result.stderr, team.has("ran")]).toEqual([2, expect.stringContaining("gate.json"), false]);
  });
});
