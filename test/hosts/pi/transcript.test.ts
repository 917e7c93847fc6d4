import { test } from "vitest";
import { proveTranscript } from "../harness/transcript-proof.ts";
import { pi } from "./driver.ts";

test("pi's own session is imported, counted and drafted from", async () => {
  await proveTranscript(pi, {
    search: { name: "grep", input: { pattern: "function total", path: "lib" } },
    view: (path) => ({ name: "read", input: { path, offset: 10, limit: 3 } }),
    flags: ["--tools", "+grep"],
  });
});
