import { expect, test } from "vitest";
import { proveTranscript } from "../harness/transcript-proof.ts";
import { pi } from "../pi/driver.ts";
import { MAJORS } from "./driver.ts";

test.each(MAJORS)("opencode %s's own export and database are imported, counted and drafted from", async (_, driver) => {
  const station = await proveTranscript(driver, {
    search: { name: "grep", input: { pattern: "function total" } },
    view: (path) => ({ name: "read", input: { ...driver.readCall(path).input, offset: 10, limit: 3 } }),
  });

  // pi's Node has SQLite built in, so it reads the database with no program on the PATH.
  const { node } = await pi.programs();
  const savings = [node, `${station.packageRoot}/dist/predexec.cjs`, "savings", "--json"];
  const { stdout, stderr } = await station.run(["env", "PATH=", ...savings]);
  expect([JSON.parse(stdout), stderr]).toMatchObject([{ transcripts: 1, requests: 6, ceiling: 3 }, ""]);
});
