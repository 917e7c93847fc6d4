import { beforeAll, describe, expect, it } from "vitest";
import { git } from "../../support/folders.ts";
import { dirtyRepo, judge } from "./support.ts";

// Every command here is judged as text and never run.

let root = "";
beforeAll(() => {
  root = dirtyRepo();
});

const isDenied = async (command, cwd = root) => (await judge(cwd, "Bash", { command })).denial !== undefined;

describe("a command that is spelled out at one remove", () => {
  it.each([
    "bash <(echo 'git push -f origin main')",
    "source <(printf 'git reset --hard\\n')",
    "sh < <(echo 'git reset --hard')",
    `bash -c "$(echo 'git reset --hard')"`,
    "eval \"$(cat <<'E'\ngit reset --hard\nE\n)\"",
    "echo main | xargs git push -f origin",
    "echo main | xargs -I{} git push -f origin {}",
    "git diff --name-only | xargs git checkout --",
    "git restore $(git diff --name-only)",
    "$(which git) reset --hard",
    'rm -rf "$(dirname "$PWD")"',
    'rm -rf "$(realpath ..)"',
    "flock /tmp/lock git reset --hard",
    "su - deploy -c 'git reset --hard'",
    "su --command='rm -rf /etc' root",
    "uv run --with rich python -c \"import os; os.system('git reset --hard')\"",
    "poetry run python -c \"shutil.rmtree(Path('/etc/app'))\"",
    "node -e \"fs.rmSync(require('os').homedir(), { recursive: true })\"",
  ])("is denied: %j", async (command) => expect(await isDenied(command)).toBe(true));

  it.each([
    "diff <(echo 'git reset --hard') NOTES.md",
    `echo "$(echo 'git reset --hard')"`,
    "echo topic | xargs git push -f origin",
    "git diff --name-only | grep js | xargs git restore",
    'cd "$(dirname "$0")" && rm -rf dist',
    "uv run pytest -k 'git reset --hard'",
    "python -c \"shutil.rmtree(Path('/tmp') / 'x')\"",
    "python -c \"import subprocess; subprocess.run(['git', 'restore', '.'], cwd='lib')\"",
    "mkfs.ext4 --help",
    "su deploy -c 'git status'",
    "bash -n <<E\ngit reset --hard\nE",
  ])("has a look-alike that passes: %j", async (command) => expect(await isDenied(command)).toBe(false));
});

describe("what an earlier command leaves", () => {
  it.each([
    ["rm server.log && git clean -fd", false],
    ["rm -f *.log; git clean -fd", false],
    ["mv server.log /tmp/kept.log && git clean -fd", false],
    ["mv server.log lib/ && git clean -fd", true],
    ["rm NOTES.md && git restore NOTES.md", true],
    ["git stash || git reset --hard", true],
    ["git stash || true; git reset --hard", false],
    ["cd missing; rm -rf *", true],
    ["cd missing && rm -rf *", false],
    ["cd missing || exit; rm -rf *", false],
    ["set -eu; cd missing; rm -rf *", false],
    ["mkdir made; cd made; rm -rf *", false],
  ])("decides %j", async (command, denied) => expect(await isDenied(command)).toBe(denied));

  it("includes the branch that was left before the call", async () => {
    const repo = dirtyRepo();
    git(repo, "switch", "-qc", "topic");
    expect(await isDenied("git switch - && git push -f", repo)).toBe(true);
    expect(await isDenied("git switch - && git switch - && git push -f", repo)).toBe(false);
  });
});
