import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { makeFolder } from "../../../support/folders.ts";
import { fixture, makeTeam } from "./support.ts";

const FILE = ".predexec/editorial-state.json";
const EMPTY = { version: 1, artifact: "", locked: [], banned: [], requiredConcepts: [], open: [] };
const shown = (team) => team.gate("state", "show", "--json").json();

describe("gate state", () => {
  it("starts empty, and opens the editor", () => {
    const team = makeTeam({ env: { VISUAL: `cp ${fixture("editorial-state-v1.json")}` } });
    expect(team.gate("state", "init").stdout).toContain("Created");
    expect(JSON.parse(team.read(FILE))).toEqual(EMPTY);
    team.gate("state", "init", "--edit");
    expect(team.gate("state", "show").stdout).toContain('banned: "game changer" or "game-changer"');
  });

  it("merges without duplicates, keeps what is there, and logs each change", () => {
    const log = readFileSync(fixture("editorial-history-v1.jsonl"), "utf8");
    const files = {
      [FILE]: '// Ours\n{"banned": ["synergy"], "owner": "ops"}',
      ".predexec/editorial-state.history.jsonl": log,
    };
    const team = makeTeam({ files });
    team.gate("state", "ban", " SYNERGY ", "leverage", "Leverage");
    team.gate("state", "require", "--any", "SSO", "single sign-on");
    team.gate("state", "artifact", "landing", "page");
    expect(shown(team)).toEqual({
      ...EMPTY,
      artifact: "landing page",
      banned: ["synergy", "leverage"],
      requiredConcepts: [["SSO", "single sign-on"]],
    });
    expect(team.read(FILE)).toMatch(/Ours.*"owner"/s);
    expect(team.gate("state", "history").stdout.match(/(?<=Z {2})\w+/g)).toEqual(["ban", "ban", "require", "artifact"]);
    expect(team.gate("state", "history", "--limit", "1").stdout).toMatch(/^\S+ {2}artifact.*\n$/);
  });

  it("leaves a malformed file as it was, until asked to repair it", () => {
    const malformed = '{"locked": "No pricing", "banned": ["synergy", 3], "open": ["Why?"]}';
    const team = makeTeam({ files: { [FILE]: malformed } });
    for (const args of [["init"], ["lock", "x"], ["show"]]) {
      expect(team.gate("state", ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining("--repair") });
    }
    expect(team.read(FILE)).toBe(malformed);
    team.gate("state", "init", "--repair");
    expect(shown(team)).toEqual({ ...EMPTY, locked: ["No pricing"], banned: ["synergy"], open: ["Why?"] });
    const backup = readdirSync(join(team.root, ".predexec")).find((name) => name.includes(".json.bak."));
    expect(team.read(`.predexec/${backup}`)).toBe(malformed);
  });

  it("imports instructions by their headings and their wording", () => {
    const guide = [
      ...["# Guide", "Always name the product.", "- Be kind", "```", "never in code", "```"],
      ...["## Banned words", "* **synergy**", "### More", "1. leverage", "## Open source", "- Avoid jargon"],
      ...["## Required concepts:", "- works", "  offline", "## Open questions", "- Which logo?"],
    ];
    const team = makeTeam({ files: { "AGENTS.md": guide.join("\r\n"), "CLAUDE.md": "## Locked\n- No pricing" } });
    expect(team.gate("state", "import", "--dry-run").stdout).toContain("Would add");
    expect(team.has(".predexec")).toBe(false);
    team.gate("state", "import");
    expect(shown(team)).toEqual({
      ...EMPTY,
      locked: ["No pricing", "Always name the product."],
      banned: ["synergy", "leverage", "Avoid jargon"],
      requiredConcepts: ["works offline"],
      open: ["Which logo?"],
    });
  });

  it("does not follow a repository's link out of the project", () => {
    const [team, outside] = [makeTeam(), makeFolder()];
    symlinkSync(outside, join(team.root, ".predexec"));
    expect(team.gate("state", "init").status).toBe(2);
    expect(readdirSync(outside)).toEqual([]);
  });
});
