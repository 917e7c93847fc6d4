import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findTranscripts } from "../../../src/hosts/transcripts.ts";
import { makeFolder, writeFiles } from "../../support/folders.ts";
import { fixture } from "./support.ts";

const heldIn = (folder, name) => readFileSync(fixture(name), "utf8").replaceAll("/srv/shop", folder);
const dashed = (folder) => folder.replace(/[^a-zA-Z0-9]/g, "-");

test("finds each host's transcripts of a folder, newest first, and none of another folder", async () => {
  const project = join(makeFolder(), "my.shop");
  const twin = project.replace("my.shop", "my-shop");
  writeFiles(project, { "export.json": heldIn(project, "opencode-1.json"), "package.json": { name: "shop" } });
  const HOME = makeFolder({
    [`.claude/projects/${dashed(project)}/a.jsonl`]: heldIn(project, "claude-code.jsonl"),
    [`.claude/projects/${dashed(project)}/twin.jsonl`]: heldIn(twin, "claude-code.jsonl"),
    [`.claude/projects/${dashed(project)}/empty.jsonl`]: "",
    ".codex/sessions/2026/01/02/rollout-a.jsonl": heldIn(project, "codex.jsonl"),
    ".codex/sessions/2026/01/02/rollout-b.jsonl": heldIn(twin, "codex.jsonl"),
    [`.pi/agent/sessions/--${project.slice(1).replaceAll("/", "-")}--/a.jsonl`]: heldIn(project, "pi.jsonl"),
    ".gemini/antigravity-cli/brain/a/.system_generated/logs/transcript.jsonl": heldIn(project, "antigravity.jsonl"),
    ".gemini/antigravity-cli/brain/b/.system_generated/logs/transcript.jsonl": heldIn(
      `${project}2`,
      "antigravity.jsonl",
    ),
  });
  utimesSync(join(project, "export.json"), 1, 1);

  const found = await findTranscripts(project, { env: { HOME } });
  expect(found.map(({ host }) => host).sort()).toEqual(["antigravity", "claude-code", "codex", "opencode", "pi"]);
  expect(found.at(-1)).toMatchObject({ host: "opencode", modifiedMs: 1000 });
  expect(new Set(found.map(({ title }) => title))).toEqual(new Set(["Why is the total wrong?"]));
});

test("honours the variables that move a host's files, and includes subagents", async () => {
  const project = makeFolder();
  const moved = makeFolder({
    [`claude/projects/${dashed(project)}/a/subagents/agent-1.jsonl`]: heldIn(project, "claude-code.jsonl"),
    "codex/archived_sessions/rollout-a.jsonl": heldIn(project, "codex.jsonl"),
    "pi/a.jsonl": heldIn(project, "pi.jsonl"),
  });
  const found = await findTranscripts(project, {
    env: {
      HOME: makeFolder(),
      CLAUDE_CONFIG_DIR: join(moved, "claude"),
      CODEX_HOME: join(moved, "codex"),
      PI_CODING_AGENT_SESSION_DIR: join(moved, "pi"),
    },
  });
  expect(found.map(({ host }) => host).sort()).toEqual(["claude-code", "codex", "pi"]);
});
