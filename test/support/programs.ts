import { spawnSync } from "node:child_process";

/** For `describe.skipIf(lacks("tmux"))`: a missing optional program skips aloud for users, and fails in CI. */
export function lacks(program) {
  if (spawnSync("bash", ["-c", 'command -v -- "$1"', "bash", program]).status === 0) return false;
  return missing(`${program} is not installed`);
}

/** The same for any other missing ability of the machine. */
export function missing(reason) {
  if (process.env.CI) throw new Error(`${reason}, and CI must run every test.`);
  console.warn(`Skipping tests: ${reason}.`);
  return true;
}
