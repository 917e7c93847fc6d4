import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { analyzeCommand } from "../../../engine/shell/analyze.ts";

// Each file lists one command a line under `== read`, `== script` or `== write`; `⏎` is a line break. None is run.
const folder = new URL("cases/", import.meta.url);

describe.each(readdirSync(folder))("%s", (file) => {
  const sections = readFileSync(new URL(file, folder), "utf8").split(/^== /m).slice(1);
  for (const [effect, ...lines] of sections.map((section) => section.trim().split(/\r?\n/))) {
    it.each(lines)(`${effect}: %s`, (line) => {
      const analysis = analyzeCommand(line.replaceAll("⏎", "\n"));
      expect(analysis.effect, analysis.reason).toBe(effect);
    });
  }
});
