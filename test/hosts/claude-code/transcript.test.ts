import { test } from "vitest";
import { proveTranscript } from "../harness/transcript-proof.ts";
import { claudeCode } from "./driver.ts";

test("Claude Code's own transcript is imported, counted and drafted from", async () => {
  await proveTranscript(claudeCode, {
    search: { name: "Grep", input: { pattern: "function total", output_mode: "content" } },
    view: (file_path) => ({ name: "Read", input: { file_path, offset: 10, limit: 3 } }),
    flags: ["--allowedTools", "Bash,mcp__predexec", "--tools", "Bash,Read,Grep"],
  });
});
