import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { makeFolder, makeRepo } from "../../support/folders.ts";

export const CLI = resolve("dist/predexec.cjs");
export const SERVER = resolve("dist/predexec-mcp.js");

/** A folder for `PATH` with the named tools of this machine, and so with no host. */
export function toolsFolder(...names) {
  const bin = makeFolder();
  symlinkSync(process.execPath, join(bin, "node"));
  for (const name of names) {
    const path = spawnSync("bash", ["-c", 'type -P -- "$1"', "bash", name], { encoding: "utf8" }).stdout.trim();
    if (path) symlinkSync(path, join(bin, name));
  }
  return bin;
}

/** A throwaway home and project that hold the given files, and the built CLI running there. */
export function makeAccount({ home: homeFiles = {}, project: projectFiles = {}, env = {}, cli = CLI } = {}) {
  const [home, project, bin] = [makeFolder(homeFiles), makeRepo(projectFiles), toolsFolder("bash", "git", "bwrap")];
  function predexec(...args) {
    const options = { cwd: project, env: { HOME: home, PATH: bin, ...env }, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(process.execPath, [cli, ...args], options);
    return { code: status, stdout, stderr };
  }
  return {
    home,
    project,
    bin,
    env,
    predexec,
    /** Doctor's exit code and its findings on one section, as `state: message -> fix`. */
    doctor(section, ...flags) {
      const { code, stdout } = predexec("doctor", "--json", ...flags);
      const checks = JSON.parse(stdout).checks.filter((check) => check.section === section);
      return { code, text: checks.map(({ state, message, fix }) => `${state}: ${message} -> ${fix}`).join("\n") };
    },
  };
}

export function read(...segments) {
  return readFileSync(join(...segments), "utf8");
}

export function readData(...segments) {
  return JSON.parse(read(...segments));
}

/** Everything below a folder but `.git`: a file's text, or null for a folder. */
export function snapshot(root) {
  const names = readdirSync(root, { recursive: true }).filter((name) => !/^\.git(\/|$)/.test(name));
  return Object.fromEntries(names.map((name) => [name, statSync(join(root, name)).isFile() ? read(root, name) : null]));
}
