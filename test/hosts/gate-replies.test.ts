// That the real hosts act on the gate's other replies: a warning, a rewrite, and a denial of a file tool.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { git, makeFolder, writeFiles } from "../support/folders.ts";
import { claudeCode } from "./claude-code/driver.ts";
import { codex } from "./codex/driver.ts";
import { converse, install, stationFor } from "./harness/session.ts";

describe.each([claudeCode, codex])("the gate on $host", (driver) => {
  it("rewrites a forced push so that another person's commit survives, and releases its lease", async () => {
    const station = await stationFor(driver, { files: { "notes.txt": "one\n" } });
    const { project } = station;
    const remote = makeFolder();
    git(remote, "init", "-q", "--bare", "-b", "main");
    git(project, "remote", "add", "origin", remote);
    git(project, "push", "-q", "origin", "main", "main:topic");
    const theirs = git(remote, "commit-tree", "-p", "topic", "-m", "Theirs", "topic^{tree}");
    git(remote, "update-ref", "refs/heads/topic", theirs.trim());
    await install(driver, station, "--gate");

    const turns = [driver.shellCall("git push -f origin main:topic")];
    const { results, requests } = await converse(driver, station, turns, driver.unattended);
    expect(results[0]).toContain("stale info");
    expect(git(remote, "rev-parse", "topic")).toBe(theirs);
    expect(JSON.stringify(requests.at(-1))).toContain("predexec gate rewrote this call");
    expect(station.filesIn(".local/state/predexec/gate", /inflight.*\.json$/)).toEqual([]);
  });
});

it("Claude Code's Write is kept out of .git", async () => {
  const station = await stationFor(claudeCode, { files: { "notes.txt": "one\n" } });
  await install(claudeCode, station, "--gate");
  const file_path = join(station.project, ".git/extra");
  const turns = [{ name: "Write", input: { file_path, content: "x" } }];
  const { results } = await converse(claudeCode, station, turns, ["--allowedTools", "Write"]);
  expect([results[0], existsSync(file_path)]).toEqual([expect.stringContaining("scope-protected-path"), false]);
});

it("a rewrite, which Codex takes only with `allow`, does not get around a rule that asks", async () => {
  const station = await stationFor(codex, { files: { "notes.txt": "one\n" } });
  const remote = makeFolder();
  git(remote, "init", "-q", "--bare");
  git(station.project, "remote", "add", "origin", remote);
  writeFiles(station.home, { ".codex/rules/test.rules": 'prefix_rule(pattern=["git", "push"], decision="prompt")\n' });
  await install(codex, station, "--gate");
  const { results } = await converse(
    codex,
    station,
    [codex.shellCall("git push -f origin main:topic")],
    codex.unattended,
  );
  expect(git(remote, "branch"), results[0]).toBe("");
});
