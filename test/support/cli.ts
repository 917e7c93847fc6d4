import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { makeFolder } from "./folders.ts";

export const CHECKOUT = join(import.meta.dirname, "../..");
export const PREDEXEC = join(CHECKOUT, "dist/predexec.cjs");

/** Extra certificates cost every Node start up to 100 ms, and the program needs none. */
export function programEnv(env = {}) {
  const { NODE_EXTRA_CA_CERTS: _, ...rest } = process.env;
  return { ...rest, ...env };
}

/** Runs the built program to its end. `json` parses its stdout. */
export function predexec(args, { cwd = makeFolder(), env = {}, input = "" } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [PREDEXEC, ...args], {
    cwd,
    env: programEnv(env),
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

export function startPredexec(args, { cwd = makeFolder(), env = {} } = {}) {
  const child = spawn(process.execPath, [PREDEXEC, ...args], { cwd, env: programEnv(env) });
  let stdout = "";
  child.stdout.on("data", (chunk) => {
    stdout += chunk;
  });
  const ended = new Promise((resolve) => child.on("close", (status) => resolve({ status, stdout })));
  return { child, ended };
}
