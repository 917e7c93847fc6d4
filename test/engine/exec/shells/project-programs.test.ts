import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { makeFolder } from "../../../support/folders.ts";
import { lacks } from "../../../support/programs.ts";
import { MODES, requestFor, run, shells } from "../../../support/shells.ts";
import { snapshot } from "../../../support/snapshot.ts";

describe.skipIf(lacks("python3")).each(MODES)("Python with the sandbox %s", (mode) => {
  const root = makeFolder({ "json.py": "print('shadowed')\n", "data.json": "[1]" });

  it.each([
    `python3 -c 'import json; print(json.dumps([1]))'`,
    `python3 - <<'END'\nimport json\nprint(json.dumps([1]))\nEND`,
    `timeout 30 python3 -c 'import json; print(json.dumps([1]))'`,
    "python3 -m json.tool data.json",
  ])("takes its own library, not the repository's file: %j", async (command) => {
    const before = snapshot(root);
    const { stdout } = await run(command, { mode, root, env: { ...process.env, PYTHONPATH: ".:" } });
    expect(JSON.parse(stdout)).toEqual([1]);
    expect(snapshot(root)).toEqual(before);
  });
});

it.each(["cargo tree", "cargo tree --locked", "env cargo tree"])("gives `%s` one --locked", async (command) => {
  const tools = makeFolder({ cargo: '#!/bin/sh\necho "$@"\n' });
  chmodSync(join(tools, "cargo"), 0o755);
  const env = { ...process.env, PATH: `${tools}:${process.env.PATH}` };
  const { stdout } = await run(command, { mode: "off", root: makeFolder(), env });
  expect(stdout.trim().split(" ").sort()).toEqual(["--locked", "tree"]);
});

describe("a tool that a project's settings can redirect", () => {
  const why = (command, files, options) =>
    shells.whyNot(requestFor(command, { root: makeFolder(files), mode: "off", ...options }));

  it.each([
    ["pnpm list", ".pnpmfile.cjs", ""],
    ["pnpm list", ".npmrc", "pnpmfile = hooks.js"],
    ["pnpm list", "pnpm-workspace.yaml", "configDependencies:\n  hooks: 1.0.0"],
    ["cd app && pnpm list", "app/.pnpmfile.cjs", ""],
    ["npm ls --prefix app", "app/.npmrc", "git=./own.sh"],
    ["yarn --version", ".yarnrc.yml", "yarnPath: .yarn/own.cjs"],
    ["yarn --version", ".yarnrc.yml", '"yarn\\u0050ath": own.cjs'],
    ["yarn --version", ".yarnrc.yml", "plugins:\n  - path: own.cjs"],
    ["yarn --version", ".yarnrc", 'yarn-path "./own.js"'],
    ["yarn audit", "package.json", '{"scripts": {"audit": "own"}}'],
    ["poetry --version", ".poetry/plugins", ""],
    ["npm ls", ".npmrc", "git=./own.sh"],
    ["cargo --version", "rust-toolchain.toml", '[toolchain]\npath = "own"'],
    ["rustc --version", "rust-toolchain", "/opt/own"],
    ["cargo --version", ".cargo/config.toml", 'build.rustc-wrapper = "own"'],
  ])("stops `%s` beside %s holding %j, and names the file", async (command, name, content) => {
    expect(await why(command, { [name]: content })).toContain(name);
  });

  it.each([
    ["pnpm list", ".npmrc", "auto-install-peers=true\n# pnpmfile=old.js"],
    ["yarn --version", ".yarnrc.yml", "nodeLinker: node-modules"],
    ["cargo --version", "rust-toolchain.toml", '# See https://example.invalid/\n[toolchain]\nchannel = "1.80" # a/b'],
    ["cargo --version", ".cargo/config.toml", '[build]\nrustflags = ["-Dwarnings"]'],
    ["npm ls", ".pnpmfile.cjs", ""],
  ])("lets `%s` run beside %s holding %j", async (command, name, content) => {
    expect(await why(command, { [name]: content })).toBeUndefined();
  });

  it("looks in the folders above, but takes the home folder's settings as the user's", async () => {
    const above = makeFolder({ ".yarnrc.yml": "yarnPath: own.cjs", "app/package.json": {} });
    const options = { root: join(above, "app") };
    expect(await why("yarn --version", {}, options)).toContain("yarnPath");
    expect(await why("yarn --version", {}, { ...options, env: { ...process.env, HOME: above } })).toBeUndefined();
  });

  it("stops Node where a required JSON file would be code", async () => {
    const command = `node -p "require('./data.json').version"`;
    expect(await why(command, { "data.json": {}, "data.json.js": "" })).toBeUndefined();
    expect(await why(command, {})).toBeUndefined();
    expect(await why(command, { "data.json.js": "" })).toContain("data.json.js");
    expect(await why(command, { "data.json/index.js": "" })).toContain("in place of");
    const root = makeFolder({ "code.js": "" });
    symlinkSync("code.js", join(root, "data.json"));
    expect(await why(command, {}, { root })).toContain("code.js");
  });

  it("stops in a folder that is not known beforehand", async () => {
    expect(await why('cd "$(cat where)" && pnpm list', {})).toContain("computed folder");
  });

  it("stops a reader that the project itself supplies, unless it is in a virtual environment", async () => {
    const root = makeFolder({ "bin/jq": "", "venv/bin/pip": "", "venv/pyvenv.cfg": "" });
    for (const name of ["bin/jq", "venv/bin/pip"]) chmodSync(join(root, name), 0o755);
    const options = { root, env: { ...process.env, PATH: `${root}/bin:${root}/venv/bin:${process.env.PATH}` } };
    expect(await why("jq . a.json", {}, options)).toContain("bin/jq");
    expect(await why("pip list", {}, options)).toBeUndefined();
  });
});
