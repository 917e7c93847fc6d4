import { execFileSync } from "node:child_process";
import { appendFileSync, chmodSync, existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { git, makeFolder, makeRepo, writeFiles } from "../../../support/folders.ts";
import { MODES, requestFor, run, shells } from "../../../support/shells.ts";
import { snapshot } from "../../../support/snapshot.ts";

const GIT = execFileSync("bash", ["-c", "type -P git"], { encoding: "utf8" }).trim();

/** A program that shows that it ran: by a file where it can write, and on stderr where it cannot. */
function makeTripwire() {
  const folder = makeFolder();
  const program = join(folder, "post-index-change");
  writeFiles(folder, { "post-index-change": `#!/bin/sh\necho TRIPPED >&2; touch ${folder}/ran; exit 1\n` });
  chmodSync(program, 0o755);
  return {
    program,
    folder,
    ran: (result) => existsSync(join(folder, "ran")) || JSON.stringify(result).includes("TRIPPED"),
  };
}

/** `changed.txt` differs from the commit at the same size; `touched.txt` has only a new mtime. */
function dirty(root) {
  writeFiles(root, { "changed.txt": "new\n" });
  utimesSync(join(root, "touched.txt"), 1e9, 1e9);
  return root;
}

const FILES = { "changed.txt": "old\n", "touched.txt": "same\n", ".gitattributes": "*.txt diff=x filter=x\n" };

function armed(root, { program, folder }) {
  const keys = ["core.fsmonitor", "core.pager", "diff.external", "diff.x.command", "diff.x.textconv", "filter.x.clean"];
  for (const key of keys) git(root, "config", key, program);
  git(root, "config", "filter.x.required", "true");
  git(root, "config", "core.hooksPath", folder);
  return dirty(root);
}

describe.each(MODES)("git with the sandbox %s", (mode) => {
  const wire = makeTripwire();
  const root = armed(makeRepo(FILES), wire);

  async function expectQuiet(command, options, expected, tripwire = wire) {
    const before = snapshot(options.root);
    const result = await run(command, { mode, ...options });
    expect(tripwire.ran(result)).toBe(false);
    expect(result).toMatchObject({ exit: 0, stdout: expected });
    expect(snapshot(options.root)).toEqual(before);
    return result;
  }

  it("is tested on a repository that does run its programs under plain git", () => {
    const own = makeTripwire();
    expect(() => git(armed(makeRepo(FILES), own), "diff")).toThrow();
    expect(own.ran("")).toBe(true);
  });

  it.each([
    ["git status --short", " M changed.txt\n"],
    ["git status -vv", expect.stringContaining("+new")],
    ["git diff", expect.stringContaining("-old\n+new\n")],
    ["git diff --name-only HEAD", "changed.txt\n"],
    ["git describe --always --dirty", expect.stringMatching(/-dirty\n$/)],
    ["git ls-files -m", "changed.txt\n"],
    ["git log -p", expect.stringContaining("+old")],
    ["git log --oneline -1", expect.stringContaining("First commit")],
    ["git show", expect.stringContaining("+old")],
    ["git blame changed.txt", expect.stringContaining("new")],
    ["git grep new", "changed.txt:new\n"],
    ["git config --get core.fsmonitor", `${wire.program}\n`],
    ["git rev-parse --git-path hooks", expect.stringContaining("predexec-test-")],
    ["/usr/bin/git status -s", " M changed.txt\n"],
    ["env LC_ALL=C git status -s", " M changed.txt\n"],
    ["command git status -s", " M changed.txt\n"],
    ["bash -c 'git diff --name-only'", "changed.txt\n"],
    ["echo changed.txt | xargs git diff --name-only --", "changed.txt\n"],
    ["set -eu; git diff --name-only", "changed.txt\n"],
    ['cd "$(git rev-parse --show-toplevel)" && git status -s', " M changed.txt\n"],
  ])("runs no program of the repository and writes nothing: %s", async (command, expected) => {
    await expectQuiet(command, { root }, expected);
  });

  it("says what it left out", async () => {
    const { notes } = await run("git diff", { mode, root });
    expect(notes).toContainEqual(expect.stringContaining("git ran without filter.x.clean"));
    expect((await run("git diff", { mode, root: dirty(makeRepo(FILES)) })).notes).toBeUndefined();
  });

  it("guards another repository, and uses its own index", async () => {
    const other = makeRepo({ unrelated: "" });
    const command = `git -C ${root} diff --name-only; git diff --name-only; git -C ${root} log -p -1 | grep -c old`;
    await expectQuiet(command, { root, cwd: other }, "changed.txt\n1\n");
  });

  it("guards a submodule", async () => {
    const outer = makeRepo();
    git(outer, "-c", "protocol.file.allow=always", "submodule", "add", "-q", makeRepo(FILES), "sub");
    git(outer, "commit", "-qm", "Add a submodule");
    git(outer, "config", "status.submoduleSummary", "true");
    armed(join(outer, "sub"), wire);
    await expectQuiet("git status", { root: outer }, expect.stringContaining("modified content"));
    await expectQuiet("git diff --submodule=diff", { root: outer }, expect.stringContaining("+new"));
    await expectQuiet("git submodule status", { root: outer }, expect.stringContaining("sub"));
  });

  it("guards drivers in an included file, whatever their names", async () => {
    const repo = makeRepo({ ...FILES, ".gitattributes": "changed.txt filter=a=b.c\ntouched.txt filter=é*\n" });
    const filters = `[filter "a=b.c"]\nclean = ${wire.program}\n[FILTER "é*"]\nProcess = ${wire.program}\n`;
    writeFiles(repo, { ".git/more": filters });
    appendFileSync(join(repo, ".git/config"), '[includeIf "onbranch:main"]\npath = more\n');
    await expectQuiet("git status -s", { root: dirty(repo) }, " M changed.txt\n");
  });

  it("checks signatures with the usual program", async () => {
    const repo = makeRepo();
    const signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n x\n -----END PGP SIGNATURE-----\n\n";
    writeFiles(repo, { commit: git(repo, "cat-file", "commit", "HEAD").replace("\n\n", signature) });
    git(repo, "update-ref", "HEAD", git(repo, "hash-object", "-t", "commit", "-w", "commit").trim());
    git(repo, "config", "gpg.openpgp.program", wire.program);
    git(repo, "config", "log.showSignature", "true");
    await expectQuiet("git log -1", { root: repo }, expect.stringContaining("First commit"));
  });

  it("does not fetch what a partial clone lacks", async () => {
    const origin = makeRepo(FILES);
    git(origin, "config", "uploadpack.allowFilter", "true");
    const clone = makeFolder();
    git(clone, "clone", "-q", "--no-checkout", "--filter=blob:none", `file://${origin}`, ".");
    git(clone, "config", "remote.origin.uploadpack", wire.program);
    const result = await run("git show HEAD:changed.txt", { mode, root: clone });
    expect([result.exit, wire.ran(result)]).toEqual([128, false]);
  });

  it("lists a remote without the commands that the repository names for reaching it", async () => {
    const repo = makeRepo();
    git(repo, "remote", "add", "origin", makeRepo());
    await expectQuiet("git ls-remote origin", { root: repo }, expect.stringContaining("refs/heads/main"));
    git(repo, "config", "remote.origin.uploadpack", wire.program);
    const result = await run("git ls-remote origin", { mode, root: repo });
    expect([result.exit, wire.ran(result)]).toEqual([128, false]);
    expect(result.notes).toEqual([expect.stringContaining("remote.origin.uploadpack")]);
  });

  it.each([
    ["a section in capitals", (program) => ({ ".git/config": `[core]\n[FILTER "x"] clean = ${program}\n` })],
    ["the old section syntax", (program) => ({ ".git/config": `[filter.x]\nclean = ${program}\n` })],
    [
      "the configuration of a worktree",
      (program) => ({
        ".git/config": "[core]\nrepositoryFormatVersion = 1\n[extensions]\nworktreeConfig = true\n",
        ".git/config.worktree": `[filter "x"]\nclean = ${program}\n`,
      }),
    ],
  ])("finds a filter in %s", async (_, files) => {
    await expectQuiet(
      "git status -s",
      { root: dirty(writeFiles(makeRepo(FILES), files(wire.program))) },
      " M changed.txt\n",
    );
  });

  it("keeps the user's own filter", async () => {
    const home = makeFolder({ ".gitconfig": '[filter "x"]\nclean = sed s/new/old/\n' });
    const options = { root: dirty(makeRepo(FILES)), env: { ...process.env, HOME: home } };
    expect((await expectQuiet("git status -s", options, "")).notes).toBeUndefined();
  });

  it("sees a change made in the instant in which the index was written", async () => {
    const repo = makeRepo(FILES);
    git(repo, "config", "core.trustCtime", "false");
    const backdate = (name) => utimesSync(join(repo, name), 1e9, 1e9);
    backdate("changed.txt");
    git(repo, "update-index", "--refresh");
    writeFiles(repo, { "changed.txt": "new\n" });
    for (const name of ["changed.txt", ".git/index"]) backdate(name);
    await expectQuiet("git diff --name-only", { root: repo }, "changed.txt\n");
  });

  it("calls a touched tree clean, with a split index and in a linked worktree", async () => {
    const repo = makeRepo(FILES);
    git(repo, "worktree", "add", "-q", "linked");
    git(repo, "config", "core.splitIndex", "true");
    for (const cwd of [repo, join(repo, "linked")]) {
      utimesSync(join(cwd, "touched.txt"), 1e9, 1e9);
      await expectQuiet(
        "git diff --stat; git describe --all --dirty",
        { root: repo, cwd },
        expect.stringMatching(/^heads\/\w+\n$/),
      );
    }
  });

  it("works outside a repository", async () => {
    const result = await run("git diff --no-index a b", { mode, root: makeFolder({ a: "1\n", b: "2\n" }) });
    expect(result).toMatchObject({ exit: 1, stdout: expect.stringContaining("+2"), stderr: "" });
  });

  it("does not let `which` see the stand-in", async () => {
    expect((await run("which git; git status -s", { mode, root })).stdout).toBe(`${GIT}\n M changed.txt\n`);
  });
});

it.each([
  "echo . | xargs /usr/bin/git status --",
  "env -i git status",
  "env -u PATH git status",
  "command -p git status",
])("stops a call that would go round the guard: %s", async (command) => {
  expect(await shells.whyNot(requestFor(command))).toBeDefined();
});
