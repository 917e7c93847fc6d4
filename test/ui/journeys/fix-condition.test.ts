import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeRepo } from "../../support/folders.ts";
import { lacks } from "../../support/programs.ts";
import { highlights, openUi } from "../support/open-ui.ts";

const planWith = (when) => ({
  nodes: [
    {
      id: "log",
      commands: ["cat test.log"],
      edges: [
        { when, to: "failures" },
        { when: "always", to: "green" },
      ],
    },
    { id: "failures", commands: ["echo some failed"] },
    { id: "green", commands: ["echo none failed"] },
  ],
});

describe.skipIf(lacks("tmux"))("fixing a condition live", () => {
  test("verdict, highlight, values and branch follow each key, and nothing runs again", async () => {
    const cwd = makeRepo({
      "test.log": "12 passed\n3 failed\n",
      "plan.json": planWith("stdout =~ /(?<n>\\d+) failz/"),
    });
    const ui = await openUi(["tui", "plan.json"], { cwd });
    ui.type("n");
    await ui.sees('paused before "green"');
    // Were the command to run again, it would fail.
    rmSync(join(cwd, "test.log"));

    ui.type("je");
    await ui.sees("✗ false", "edge 2 is taken, to green");
    expect(highlights(ui)).toEqual([]);
    ui.press("Left", "BSpace");
    await ui.sees("✓ true", "this edge is taken, to failures", "binds n=3", 'paused before "failures"');
    expect(highlights(ui)).toEqual(["3 fail"]);
    ui.type("e");
    await ui.sees('matched "3 faile"');
    expect(highlights(ui)).toEqual(["3 faile"]);
    ui.type("(");
    await ui.sees("! does not parse");
    ui.press("C-u", "C-k");
    ui.type("json a.b exists");
    await ui.sees("∅ not JSON");
    ui.press("C-u");
    ui.type("stdout =~ /(?<n>\\d+) p/\r");
    await ui.sees("(edited)", "binds n=12", 'paused before "failures"', "2 3 failed");
    ui.type("n");
    await ui.sees("1 some failed");
  });

  test("typing does not wait for a regex that takes for ever", async () => {
    const cwd = makeRepo({ "test.log": `${"a".repeat(60)}!\n`, "plan.json": planWith("exit == 1") });
    const ui = await openUi(["tui", "plan.json"], { cwd });
    ui.type("n");
    await ui.sees("step 1");
    ui.type("je\x15stdout =~ /(?=a)(a+)+\\1b/");
    await ui.sees("… testing");
    ui.type("i");
    await ui.sees("│ stdout =~ /(?=a)(a+)+\\1b/i");
    await ui.sees("? unknown", "the walk stops here");
  });
});
