import { once } from "node:events";
import { readdirSync, readFileSync, watch } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { startPredexec } from "../../../support/cli.ts";
import { processesWith, uniqueSeconds } from "../../../support/shells.ts";
import { fixture, makeTeam } from "./support.ts";

const [STATE, NOTES] = [".predexec/overnight.state.json", ".predexec/agent-log.md"];
const ARGS = ["overnight", "--plan", "plan.json"];

const mark = (word) => `echo ${word} >> ran`;
const chunk = (id, ...commands) => ({
  id,
  objective: `Do ${id}`,
  steps: [mark(id), ...commands].map((command) => ({ command })),
});

function planned(plan, { files, settings } = {}) {
  const team = makeTeam({ files: { "plan.json": plan, ran: "", ...files }, settings });
  return {
    ...team,
    run: (...flags) => team.gate(...ARGS, ...flags),
    start: () => startPredexec(["gate", ...ARGS], { cwd: team.root, env: team.env }),
    ran: () => team.read("ran").split("\n").filter(Boolean),
    state: () => JSON.parse(team.read(STATE)),
  };
}

describe("gate overnight", () => {
  it("runs steps and gates in order, retries from the first step, and notes each chunk", () => {
    const chunks = [
      chunk("a", "test -e once || { touch once; false; }"),
      { ...chunk("b"), gates: [mark("own")], nextActions: ["Read the <diff>"] },
    ];
    const night = planned({ gates: [mark("gate")], chunks });
    expect(night.run().status).toBe(0);
    expect(night.ran()).toEqual(["a", "a", "gate", "b", "own"]);
    expect(night.state()).toMatchObject({ stateVersion: 1, status: "completed", completedChunks: ["a", "b"] });
    expect(night.state().chunks.map(({ attempts }) => attempts)).toEqual([2, 1]);
    expect(night.read(NOTES)).toMatch(/^## \S+Z a\n.*Do a.*completed.*## \S+Z b\n.*- Read the \\<diff>/s);
    night.run();
    expect(night.ran()).toHaveLength(5);
    night.run("--reset");
    expect(night.ran()).toHaveLength(9);
  });

  it("stops at a failed chunk, and gives it fresh attempts on a rerun", () => {
    const night = planned({ chunks: [chunk("a"), { ...chunk("b", "test -e fixed"), maxAttempts: 3 }, chunk("c")] });
    expect(night.run().status).toBe(1);
    const blockers = [{ chunkId: "b", message: "step 2 (test -e fixed) exited with 1." }];
    expect(night.state()).toMatchObject({ status: "blocked", currentChunkIndex: 1, blockers });
    night.write({ fixed: "" });
    expect(night.run().status).toBe(0);
    expect(night.ran()).toEqual(["a", "b", "b", "b", "b", "c"]);
    expect(night.state().blockers).toEqual([]);
  });

  it("enforces whatever the mode, never retries a denial, and may go on", () => {
    const denied = { ...chunk("a"), gates: ["touch pushed; git push -f nowhere main"] };
    const night = planned({ stopOnFailure: false, chunks: [denied, chunk("b")] }, { settings: { mode: "off" } });
    expect(night.run().status).toBe(1);
    expect([night.ran(), night.has("pushed")]).toEqual([["a", "b"], false]);
    expect(night.read(NOTES)).toContain("force-push-protection");
  });

  it("kills all that an attempt started when it times out", () => {
    const seconds = uniqueSeconds();
    const chunks = [chunk("a", `sleep ${seconds} &`, `timeout 99 sleep ${seconds}; true`)];
    const night = planned({ chunkTimeoutMinutes: 0.03, maxAttemptsPerChunk: 1, chunks });
    expect(night.run().status).toBe(1);
    expect(night.state().chunks[0].lastError).toContain("timed out");
    expect(processesWith(seconds)).toEqual([]);
  });

  it("keeps a second run out, and takes its step along when it is killed", async () => {
    const seconds = uniqueSeconds();
    const night = planned({ chunks: [chunk("a"), chunk("b", `test -e go || { touch waits; sleep ${seconds}; }`)] });
    const { child, ended } = night.start();
    await vi.waitUntil(() => night.has("waits"), 20_000);
    expect(night.run()).toMatchObject({ status: 2, stderr: expect.stringContaining(`process ${child.pid}`) });
    child.kill("SIGKILL");
    await ended;
    await vi.waitUntil(() => processesWith(seconds).length === 0, 20_000);
    night.write({ go: "" });
    expect(night.run().status).toBe(0);
    expect(night.ran()).toEqual(["a", "b", "b"]);
  });

  it("survives kill -9 in the middle of its writes, and repeats no finished chunk", { timeout: 120_000 }, async () => {
    const ids = ["a", "b", "c", "d"];
    const night = planned({ chunks: ids.map((id) => chunk(id)) }, { files: { [NOTES]: "" } });
    const runsWhenFinished = new Map();
    const runsOf = (id) => night.ran().filter((word) => word === id).length;
    // Each round dies one change to the folder later than the round before.
    for (let round = 1, status = null; status === null; round++) {
      const { child, ended } = night.start();
      let changes = 0;
      const watcher = watch(join(night.root, ".predexec"), () => ++changes === round && child.kill("SIGKILL"));
      ({ status } = await ended);
      watcher.close();
      await once(watcher, "close");
      for (const id of night.has(STATE) ? night.state().completedChunks : []) {
        if (!runsWhenFinished.has(id)) runsWhenFinished.set(id, runsOf(id));
      }
    }
    expect(ids.map(runsOf)).toEqual(ids.map((id) => runsWhenFinished.get(id)));
    expect(night.read(NOTES).match(/(?<=^## \S+ ).*/gm)).toEqual(ids);
    expect(readdirSync(join(night.root, ".predexec")).sort()).toEqual(["agent-log.md", "overnight.state.json"]);
  });

  it("resumes from a stored state, writes the note that it owes, and starts over on another version", () => {
    const stored = readFileSync(fixture("overnight-state-v1.json"), "utf8");
    const night = planned({ chunks: [chunk("b"), chunk("a")] }, { files: { [STATE]: stored } });
    night.run();
    expect([night.ran(), night.read(NOTES).match(/(?<=^## \S+ ).*/gm)]).toEqual([["b"], ["a", "b"]]);
    night.write({ [STATE]: { ...night.state(), stateVersion: 2 } });
    night.run();
    expect(night.ran()).toEqual(["b", "b", "a"]);
  });

  it.each([
    ["plan.json", { chunks: [] }, "chunks needs a chunk"],
    ["plan.json", { chunks: [chunk("a"), chunk("a")] }, 'two chunks have the id "a"'],
    ["plan.json", { chunks: [{ ...chunk("a"), steps: [{ cmd: "ls" }] }] }, "chunks[0].steps[0].command is missing"],
    [STATE, '{"stateVersion": 1, "chun', "--reset"],
    [STATE, readFileSync(fixture("overnight-state-v1.json"), "utf8").replace('"overnight"', '"other"'), '"other"'],
  ])("refuses a bad %s, and leaves it (%#)", (name, content, cause) => {
    const night = planned({ chunks: [chunk("a")] }, { files: { [name]: content } });
    const before = night.read(name);
    expect(night.run()).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    expect([night.ran(), night.read(name)]).toEqual([[], before]);
  });
});
