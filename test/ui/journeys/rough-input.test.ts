import { readFileSync } from "node:fs";
import { join } from "node:path";
import stringWidth from "string-width";
import { describe, expect, test } from "vitest";
import { makeFolder } from "../../support/folders.ts";
import { lacks } from "../../support/programs.ts";
import { freshState, highlights, openUi } from "../support/open-ui.ts";
import { PROJECT, TESTS_PLAN } from "../support/sample-project.ts";
import { until } from "../support/terminal.ts";

/** Waits until the panes fill the terminal exactly, with the header above and the hints below. */
function fills(ui, columns, rows) {
  const isWhole = () => {
    const lines = ui.screen().split("\n").slice(0, -1);
    const body = lines.slice(1, -2);
    const isFramed = body.every((line) => stringWidth(line) === columns && /^[╭│╰].*[╮│┃╯]$/.test(line));
    return lines.length === rows && isFramed && lines[0].includes("LIVE") && lines.at(-1).includes("q quit");
  };
  return until(isWhole, () => `a whole frame of ${columns}×${rows} in:\n${ui.screen()}`);
}

const chain = (...commands) => ({
  nodes: commands.map((command, index) => ({
    id: `n${index}`,
    commands: [command],
    edges: index < commands.length - 1 ? [{ when: "always", to: `n${index + 1}` }] : [],
  })),
});

describe.skipIf(lacks("tmux"))("rough input", () => {
  test("the screen is right after each resize", async () => {
    const ui = await openUi(["tui", "plan.json"], {
      cwd: makeFolder({ ...PROJECT, "plan.json": TESTS_PLAN }),
      columns: 200,
      rows: 50,
    });
    ui.type("n");
    await ui.sees("step 1", "stops: script");
    const large = ui.screen();
    ui.resize(60, 15);
    await fills(ui, 60, 15);
    ui.type("\t\t");
    await ui.sees("pane 3 of 3", "vitest run");
    ui.resize(10, 3);
    await ui.sees("Too small");
    ui.type("\t");
    ui.resize(200, 50);
    await fills(ui, 200, 50);
    await until(() => ui.screen() === large, ui.screen);
  });

  test("a paste is text, never keys; CJK and emoji are edited whole", async () => {
    const cwd = makeFolder({ "plan.json": chain("echo") });
    const ui = await openUi(["tui", "plan.json"], { cwd });
    ui.paste("q\nd\nq\n");
    ui.type("e 漢字🍎🍐");
    await ui.sees("│ echo 漢字🍎🍐");
    ui.press("BSpace");
    await until(() => ui.ask("#{cursor_x} #{cursor_flag}") === "13 1");
    ui.paste("\necho two\necho three\n");
    await ui.sees(/echo two.echo three/, "✓ read");
    ui.type("\rns");
    await ui.sees("1 漢字🍎", "3 three", "Saved");
    await fills(ui, 120, 32);
    expect(JSON.parse(readFileSync(join(cwd, "plan.json"), "utf8")).nodes[0].commands).toEqual([
      "echo 漢字🍎\necho two\necho three",
    ]);
  });

  test("escape codes, binary, a 1 MB line and 8 MiB in all are shown as text", async () => {
    const cwd = makeFolder({
      "codes.txt": "\x1b]0;stolen\x07\x1b[2J\x1b[8mhidden\x1b[0m \x1b]52;c;aGk=\x07back\bspace\rreturn\x07\u202eevil\n",
      "data.bin": Buffer.from([0, 1, 2, 255, 0, 27, 99]),
      "line.txt": `${"x".repeat(1_000_000)}needle\n`,
      "many.txt": `${"0123456789abcde\n".repeat(458_752)}the end\n`,
      "plan.json": chain("cat codes.txt", "cat data.bin", "cat line.txt", "cat many.txt"),
    });
    const ui = await openUi(["tui", "plan.json"], { cwd });
    ui.type("n");
    await ui.sees("hidden back␈space␍return␇\ufffdevil");
    expect(ui.ask("#{pane_title}")).not.toContain("stolen");
    expect(ui.tmux("list-buffers")).toBe("");
    ui.type("n");
    await ui.sees("binary output, 7 bytes");
    ui.type("n");
    await ui.sees("1 xxxxxxxx");
    ui.type("/needle\r");
    await ui.sees("xneedle", /col 99\d{4}/);
    expect(highlights(ui)).toEqual(["needle"]);
    ui.type("n");
    await ui.sees("1 of 458753");
    ui.type("G");
    await ui.sees("458753 the end");
    await fills(ui, 120, 32);
  });

  test("outside UTF-8 and under NO_COLOR, the screen is ASCII with no colour", async () => {
    const env = { ...freshState(), LC_ALL: "C", NO_COLOR: "1" };
    const ui = await openUi(["tui", "plan.json"], { cwd: makeFolder({ ...PROJECT, "plan.json": TESTS_PLAN }), env });
    ui.type("n");
    await ui.sees("step 1", "+ json scripts.test", "x file exists Makefile");
    expect(ui.screen()).toMatch(/^[ -~\n]+$/);
    expect(ui.styledScreen()).not.toMatch(/\x1b\[(\d+;)*(3[0-7]|4[0-7]|9\d|10\d)m/);
  });
});
