import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";

const made = [];
afterAll(() => {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** Writes `{path: content}` below `root`. An object that is no buffer is written as JSON. */
export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const isData = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), isData ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
  return root;
}

/** A throwaway folder that holds `files`, removed after the test file. */
export function makeFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "predexec-test-")));
  made.push(folder);
  return writeFiles(folder, files);
}

export function git(cwd, ...args) {
  const identity = ["-c", "user.name=predexec tests", "-c", "user.email=tests@example.invalid"];
  return execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}

/** A throwaway repository on `main` with `files` committed. */
export function makeRepo(files = {}) {
  const root = makeFolder(files);
  git(root, "init", "-q", "-b", "main");
  git(root, "add", "-A");
  git(root, "commit", "-q", "--allow-empty", "-m", "First commit");
  return root;
}
