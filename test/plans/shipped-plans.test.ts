import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runPlan } from "../../engine/index.ts";
import { CHECKOUT, predexec } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/folders.ts";
import { CASES } from "./cases.ts";

// With SAVE_PLAN_TESTS=1 each case is also saved in plans/NAME.runs, as is needed after a plan's operations change.
function saveTest(plan, label, root, args) {
  const cwd = join(process.env.HOME, "project");
  rmSync(cwd, { recursive: true, force: true });
  renameSync(root, cwd);
  const given = Object.entries(args).flatMap(([name, value]) => ["--arg", `${name}=${value}`]);
  predexec(["run", plan, ...given, "--save-test", label], { cwd });
}

describe.each(Object.keys(CASES))("%s answers in one call", (plan) => {
  test.each(Object.keys(CASES[plan]))("%s", async (label) => {
    const { plain, files, prepare, args = {}, answer } = CASES[plan][label];
    const root = plain ? makeFolder(files) : makeRepo(files);
    prepare?.(root);
    const { transcript } = await runPlan({ use: plan, args }, { root });
    expect(transcript).toMatch(/^# stop: leaf/);
    expect(transcript).toMatch(answer);
    if (process.env.SAVE_PLAN_TESTS) saveTest(plan, label, root, args);
  });
});

test("they have no lint findings", () => {
  expect(predexec(["check", "--strict", ...Object.keys(CASES)])).toMatchObject({ status: 0 });
});

test("their saved tests pass and cover every edge", () => {
  const { failed, plans } = predexec(["test", "--json", join(CHECKOUT, "plans")]).json();
  expect(plans.length).toBeGreaterThanOrEqual(Object.keys(CASES).length);
  expect({ failed, uncovered: plans.flatMap(({ edges }) => edges.uncovered) }).toEqual({ failed: 0, uncovered: [] });
});
