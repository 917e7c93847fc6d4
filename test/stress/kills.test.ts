import { readFileSync, watch } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PREDEXEC, predexec, programEnv } from "../support/cli.ts";
import { makeFolder } from "../support/folders.ts";
import { connectMcp } from "../support/mcp.ts";
import { lacks } from "../support/programs.ts";
import { openTerminal, until } from "../ui/support/terminal.ts";
import { descendants, isAlive, lacksProc } from "./processes.ts";

const SLOW = {
  nodes: [
    { id: "quick", commands: ["echo finished"], edges: [{ when: "always", to: "slow" }] },
    { id: "slow", commands: ["sleep 100 | cat"] },
  ],
};

/** All that `pid` has started, once its slow command is among them. */
async function whenSleeping(pid) {
  await until(() => descendants(pid).some(({ name }) => name === "sleep"));
  return descendants(pid);
}

async function expectKillLeavesNothing(pid, env) {
  const started = await whenSleeping(pid);
  process.kill(pid, "SIGKILL");
  await expect.poll(() => started.filter((each) => isAlive(each.pid)), { timeout: 20_000 }).toEqual([]);
  expect(predexec(["replay", "last"], { env })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("finished"),
  });
}

describe.skipIf(lacksProc()).each(["auto", "off"])("kill -9 with the sandbox %s", (mode) => {
  const freshEnv = () => ({ PREDEXEC_SANDBOX: mode, PREDEXEC_STATE_DIR: makeFolder() });

  test("of the server leaves no process, and its recording opens", async () => {
    const env = freshEnv();
    const server = await connectMcp(makeFolder(), { env });
    const call = expect(server.call({ plan: SLOW })).rejects.toThrow();
    await expectKillLeavesNothing(server.pid, env);
    await call;
  });

  test("of the warm shell costs that operation only", async () => {
    const server = await connectMcp(makeFolder(), { env: freshEnv() });
    const call = server.call({ plan: SLOW });
    const started = await whenSleeping(server.pid);
    process.kill(started.find(({ name }) => name === "bash").pid, "SIGKILL");
    expect((await call).content[0].text).toMatch(/## node slow \(exit [1-9]/);
    await expect.poll(() => started.filter((each) => isAlive(each.pid)), { timeout: 20_000 }).toEqual([]);
    const next = await server.call({ plan: { nodes: [{ id: "a", commands: ["echo again"] }] } });
    expect(next.content[0].text).toContain("stdout:\nagain");
    await server.client.close();
  });

  test.skipIf(lacks("tmux"))("of the UI leaves no process, and its recording opens", async () => {
    const env = freshEnv();
    const cwd = makeFolder({ "p.json": SLOW });
    const terminal = openTerminal([process.execPath, PREDEXEC, "tui", "p.json"], { cwd, env: programEnv(env) });
    try {
      await terminal.sees("quick");
      terminal.press("c");
      await expectKillLeavesNothing(terminal.pid(), env);
    } finally {
      await terminal.close();
    }
  });
});

test.skipIf(lacks("tmux"))("kill -9 of the UI in mid-save leaves the plan wholly old or wholly new", async () => {
  const old = `{ "nodes": [{ "id": "a", "commands": ["ls"] }] }\n${"// a comment that makes the write take a while\n".repeat(18_000)}`;
  const cwd = makeFolder({ "p.json": old });
  const env = programEnv({ PREDEXEC_STATE_DIR: makeFolder() });
  const terminal = openTerminal([process.execPath, PREDEXEC, "tui", "p.json"], { cwd, env });
  try {
    await terminal.sees("q quit");
    terminal.type("R2\r");
    await terminal.sees("(edited)");
    const pid = terminal.pid();
    // The first change in the folder is the start of the save.
    const watcher = watch(cwd, () => {
      watcher.close();
      process.kill(pid, "SIGKILL");
    });
    terminal.press("s");
    await terminal.sees("[exit 137]");
    expect([old, old.replace('"a"', '"a2"')]).toContain(readFileSync(join(cwd, "p.json"), "utf8"));
  } finally {
    await terminal.close();
  }
});
