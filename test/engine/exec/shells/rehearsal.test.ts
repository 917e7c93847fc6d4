import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { makeFolder, writeFiles } from "../../../support/folders.ts";
import { lacksOverlay, processesWith, requestFor, run, shells, uniqueSeconds } from "../../../support/shells.ts";
import { snapshot } from "../../../support/snapshot.ts";

const BUILD = "set -e; echo built >out; rm old; rm -r dist; mkdir dist; cat out; ls";
const project = (script = BUILD) => makeFolder({ "job.sh": script, old: "", "dist/stale": "" });
const allowed = { allowScripts: ["bash job.sh"] };

describe.skipIf(await lacksOverlay())("a rehearsal", () => {
  it.each([
    ["with rehearse", { rehearse: true }],
    ["in allowScripts", { settings: allowed }],
    ["in allowScripts when a sandbox is required", { settings: allowed, mode: "required" }],
  ])("lets a script %s see its writes, drops them, and says so", async (_, options) => {
    const root = project();
    const before = snapshot(root);
    for (const _run of [1, 2]) {
      expect(await run("bash job.sh", { root, ...options })).toMatchObject({
        exit: 0,
        stdout: "built\ndist\njob.sh\nout\n",
        notes: [expect.stringContaining("whatever it wrote is gone")],
      });
    }
    expect(snapshot(root)).toEqual(before);
  });

  it("works in a folder whose name holds commas, colons and quotes", async () => {
    const root = writeFiles(join(makeFolder(), "a,b:c 'd\""), { "job.sh": "echo a >new; cat new" });
    expect((await run("bash job.sh", { root, rehearse: true })).stdout).toBe("a\n");
  });

  it("has temp and cache folders whose writes vanish, and sees what is cached", async () => {
    const home = makeFolder({ ".cache/tool": "cached\n" });
    const root = project('set -e; cat ~/.cache/tool; touch ~/.cache/new "$TMPDIR/new"; mktemp /tmp/XXXXXX >/dev/null');
    const before = snapshot(home);
    const result = await run("bash job.sh", { root, rehearse: true, env: { ...process.env, HOME: home } });
    expect(result).toMatchObject({ exit: 0, stdout: "cached\n" });
    expect(snapshot(home)).toEqual(before);
  });

  it("keeps denied files hidden", async () => {
    const root = project("cat key; rm -f key; cat key");
    writeFiles(root, { key: "secret" });
    const result = await run("bash job.sh", { root, rehearse: true, hidden: [{ path: join(root, "key") }] });
    expect(result).toMatchObject({ exit: 1, stdout: "" });
  });

  it("has no network, even beside a network reader, and says so when it fails", async () => {
    const server = createServer((socket) => socket.end());
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const { port } = server.address();
    const root = project(`: </dev/tcp/127.0.0.1/${port}`);
    const result = await run(`false && curl http://127.0.0.1:${port}/; bash job.sh`, { root, rehearse: true });
    expect(result).toMatchObject({ exit: 1, notes: [expect.anything(), expect.stringContaining("had no network")] });
  });

  it("ends a daemon that the script leaves", async () => {
    const seconds = uniqueSeconds();
    const result = await run("bash job.sh", { root: project(`setsid sleep ${seconds} &`), rehearse: true });
    expect(result.exit).toBe(0);
    await expect.poll(() => processesWith(seconds), { timeout: 20_000 }).toEqual([]);
  });

  it("is not for a write, nor for a script while rehearse is off", async () => {
    expect(await shells.whyNot(requestFor("rm old", { rehearse: true }))).toContain("rm");
    expect(await shells.whyNot(requestFor("bash job.sh"))).toContain("job.sh");
  });
});

describe("without an overlay", () => {
  it("a script stops, and the reason says why", async () => {
    const why = await shells.whyNot(requestFor("bash job.sh", { root: project(), rehearse: true, mode: "off" }));
    expect(why).toMatch(/cannot be rehearsed: the sandbox is turned off$/);
  });

  it("a script in allowScripts runs unconfined, and says so", async () => {
    const root = project();
    const result = await run("bash job.sh", { root, settings: allowed, mode: "off" });
    expect(result).toMatchObject({ exit: 0, notes: [expect.stringContaining("its writes are real")] });
    expect(snapshot(root)).toHaveProperty("out");
  });

  it("a script in allowScripts stops when a sandbox is required", async () => {
    // Other file systems are always mounted below /, so it takes no overlay.
    const request = requestFor("bash job.sh", { root: "/", settings: allowed, mode: "required" });
    expect(await shells.whyNot(request)).toMatch(/^a sandbox is required/);
  });
});
