import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";
import { makeFolder, makeRepo } from "../../support/folders.ts";
import { offline } from "./offline.ts";

const TIME_LIMIT_MS = 120_000;

/**
 * A user's machine in throwaway folders, which last until the test file ends: a home, a repository that holds
 * `files`, and a `PATH` with `programs` (`{name: executable}`), the packed predexec and the system's tools.
 */
export function makeWorkstation({ files = {}, programs = {}, env = {}, installed = true } = {}) {
  const [home, project, bin, scratch] = [makeFolder(), makeRepo(files), makeFolder(), makeFolder()];
  for (const [name, target] of Object.entries({ node: process.execPath, ...programs })) {
    symlinkSync(target, join(bin, name));
  }
  const packed = inject("packed");
  const PATH = [bin, ...(installed ? [packed.bin] : []), "/usr/bin", "/bin"].join(":");

  /** Runs `argv` offline, in an otherwise empty environment. `model` is reachable at its own URL. */
  async function run(argv, { model, cwd = project, env: more = {} } = {}) {
    const [program, ...args] = offline(argv, model);
    // Files, not pipes: a helper process that the host leaves behind would hold a pipe open.
    const logs = ["stdout", "stderr"].map((name) => join(makeFolder(), name));
    const outputs = logs.map((log) => openSync(log, "w"));
    const child = spawn(program, args, {
      cwd,
      env: { PATH, HOME: home, TMPDIR: scratch, ...env, ...more },
      stdio: ["ignore", ...outputs],
      detached: true,
      timeout: TIME_LIMIT_MS,
      killSignal: "SIGKILL",
    });
    const [code] = await once(child, "exit");
    endGroup(child.pid);
    outputs.forEach(closeSync);
    const [stdout, stderr] = logs.map((log) => readFileSync(log, "utf8"));
    return { code, stdout, stderr, output: stdout + stderr };
  }

  return {
    home,
    project,
    /** The installed package. */
    packageRoot: packed.root,
    run,
    predexec: (...args) => run(["predexec", ...args]),
    /** The files below a folder of the home whose path matches, such as the transcripts that a host wrote. */
    filesIn(folder, pattern) {
      const root = join(home, folder);
      const names = existsSync(root) ? readdirSync(root, { recursive: true }) : [];
      return names.map((name) => join(root, name)).filter((path) => pattern.test(path));
    },
  };
}

function endGroup(pid) {
  try {
    process.kill(-pid, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}
