import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, predexec } from "../../../support/cli.ts";
import { makeFolder, makeRepo, writeFiles } from "../../../support/folders.ts";

export const fixture = (name) => join(CHECKOUT, "test/fixtures/gate", name);

/** A repository and a home of their own, with `predexec gate` running there. */
export function makeTeam({ files = {}, settings, env: variables = {} } = {}) {
  const [root, home] = [makeRepo(files), makeFolder()];
  if (settings) writeFiles(home, { ".config/predexec/gate.json": settings });
  const env = { HOME: home, ...variables };
  return {
    root,
    home,
    env,
    gate: (...args) => predexec(["gate", ...args], { cwd: root, env }),
    hook: (host, payload) => predexec(["gate", "--host", host], { cwd: root, env, input: JSON.stringify(payload) }),
    has: (name) => existsSync(join(root, name)),
    read: (name) => readFileSync(join(root, name), "utf8"),
    write: (more) => writeFiles(root, more),
  };
}

/** The rules that did not pass, each as `status rule`. */
export function verdicts(results) {
  return results.filter(({ status }) => status !== "pass").map(({ status, rule }) => `${status} ${rule}`);
}
