import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, it } from "vitest";
import { makeFolder } from "../../../support/folders.ts";
import { lacksOverlay, lacksSandbox, MODES, processesWith, uniqueSeconds } from "../../../support/shells.ts";
import { snapshot } from "../../../support/snapshot.ts";

function openFolder(files) {
  const folder = makeFolder(files);
  chmodSync(folder, 0o777);
  return folder;
}

/** A process that runs one request and never closes its shells. */
const program = join(openFolder(), "run.mjs");
const contents = `
  import { createShells } from "./engine/exec/shells.ts";
  const options = { signal: new AbortController().signal, timeoutMs: 100000 };
  console.log(JSON.stringify(await createShells().run(JSON.parse(process.argv[2]), options)));`;
buildSync({ stdin: { contents, resolveDir: "." }, bundle: true, platform: "node", format: "esm", outfile: program });

function start({ effect = "read", root = openFolder(), ...request }, options) {
  const temp = openFolder();
  const full = { root, cwd: root, hidden: [], analysis: { effect, commands: [] }, ...request };
  const env = { PATH: process.env.PATH, TMPDIR: temp };
  const child = spawn(process.execPath, [program, JSON.stringify(full)], { env, cwd: root, ...options });
  const output = child.stdout.toArray();
  return { child, temp, result: once(child, "close").then(async () => JSON.parse((await output).join("") || "null")) };
}

describe.runIf(process.platform === "linux").each(MODES)("a process with shells, with the sandbox %s", (mode) => {
  it("ends by itself, and leaves no scratch folder", async () => {
    const { result, temp } = start({ mode, command: "echo a" });
    expect(await result).toMatchObject({ stdout: "a\n" });
    await expect.poll(() => readdirSync(temp), { timeout: 20_000 }).toEqual([]);
  });

  it("leaves no process and no scratch folder after kill -9", async () => {
    const seconds = uniqueSeconds();
    const { child, temp } = start({ mode, command: `sleep ${seconds} | timeout 200 sleep ${seconds}` });
    await expect.poll(() => processesWith(seconds).length, { timeout: 20_000 }).toBe(3);
    child.kill("SIGKILL");
    await expect.poll(() => [...processesWith(seconds), ...readdirSync(temp)], { timeout: 20_000 }).toEqual([]);
  });
});

describe.runIf(process.getuid?.() === 0 && !lacksSandbox)("an ordinary user, when the tests run as root", async () => {
  const user = { uid: 4321, gid: 4321 };

  it("is confined", async () => {
    const root = openFolder({ key: "secret" });
    const request = {
      mode: "required",
      root,
      command: "id -u; cat key; touch new",
      hidden: [{ path: join(root, "key") }],
    };
    expect(await start(request, user).result).toMatchObject({ exit: 1, stdout: "4321\n" });
    expect(Object.keys(snapshot(root))).toEqual(["key"]);
  });

  it.skipIf(await lacksOverlay())("can rehearse", async () => {
    const root = openFolder();
    const request = { mode: "required", root, effect: "script", rehearse: true, command: "id -u >new; cat new" };
    expect(await start(request, user).result).toMatchObject({ exit: 0, stdout: "4321\n" });
    expect(snapshot(root)).toEqual({});
  });
});
