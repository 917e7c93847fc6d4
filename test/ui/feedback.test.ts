import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { runFiles } from "../../engine/record/run-folder.ts";
import { runInput } from "../../engine/run.ts";
import { isPrintable, keystrokes } from "../../ui/input/keystrokes.ts";
import { createInputQueue } from "../../ui/keys/dispatch.ts";
import { KEY_TABLE } from "../../ui/keys/key-table.ts";
import { makeFolder } from "../support/folders.ts";
import { drive, eventually } from "./support/drive.ts";

const PLAN = { nodes: [{ id: "only", commands: ["cat note.txt"] }] };

describe("input that does nothing says so", () => {
  test("a key that is not bound", async () => {
    const { type, notice } = await drive({ "plan.json": PLAN }, "plan.json");
    await type("Z");
    expect(notice()).toBe("Z does nothing here. Press ? to see the keys.");
  });

  test("a letter that picks nothing in a menu", async () => {
    const { ui, type, notice } = await drive({ "plan.json": PLAN }, "plan.json");
    await type("az");
    expect(notice()).toContain("This is a menu");
    expect(ui.getState().dialog.kind).toBe("menu");
  });

  test("a paste with no field open", async () => {
    const { ui, plan, notice } = await drive({ "plan.json": PLAN }, "plan.json");
    await createInputQueue(ui)([{ pasted: "ddd" }]);
    expect(notice()).toContain("Nothing was pasted");
    expect(plan()).toEqual(PLAN);
  });
});

test("every bound key is one that a terminal can send", () => {
  const flags = "upArrow downArrow leftArrow rightArrow pageUp pageDown home end return escape tab backspace delete";
  const named = flags.split(" ").flatMap((flag) => keystrokes("", { [flag]: true }));
  const keys = KEY_TABLE.flatMap(({ bindings }) => bindings).flatMap(({ keys }) => keys);
  const bare = keys.map((key) => key.replace(/^(ctrl|shift)\+/, ""));
  expect(bare.filter((key) => !isPrintable(key) && !named.includes(key))).toEqual([]);
});

test("a call to a saved plan keeps its overrides, in a copy", async () => {
  const files = {
    ".predexec/plans/note.json": PLAN,
    "call.json": { use: "note", cwd: "inner" },
    "note.txt": "outer\n",
    "inner/note.txt": "inner\n",
  };
  const { type, bench } = await drive(files, "call.json");
  await type("n");
  expect(bench().walked.trace.visits[0].results[0].stdout).toBe("inner\n");
  expect(bench().file).toBeUndefined();
});

test("a followed run ends when its process is killed", async () => {
  const [root, state] = [makeFolder({ "note.txt": "" }), makeFolder()];
  process.env.PREDEXEC_STATE_DIR = state;
  await runInput(PLAN, { root, host: "cli" });
  const writer = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  onTestFinished(() => writer.kill());
  const [{ file }] = runFiles();
  const [header, first] = readFileSync(file, "utf8").split("\n");
  writeFileSync(file, `${JSON.stringify({ ...JSON.parse(header), pid: writer.pid })}\n${first}\n`);

  const { bench } = await drive(root, "last", { state });
  expect(bench().recording.isRunning).toBe(true);
  writer.kill();
  await eventually(() => expect(bench().recording.isRunning).toBe(false));
});

test("an edit that changes nothing keeps the finished run", async () => {
  const { type, bench } = await drive({ "plan.json": PLAN, "note.txt": "" }, "plan.json");
  await type("n");
  const { runId } = bench();
  expect(runId).toBeDefined();
  await type("e\r");
  expect(bench().runId).toBe(runId);
});
