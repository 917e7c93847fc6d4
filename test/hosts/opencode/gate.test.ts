import { describe, expect, it } from "vitest";
import { writeFiles } from "../../support/folders.ts";
import { proveGateInProcess, proveStrictProfile } from "../harness/plugin-proofs.ts";
import { proveGate } from "../harness/proofs.ts";
import { converse, install, stationFor } from "../harness/session.ts";
import { MAJORS, opencodeV2, permit } from "./driver.ts";

describe.each(MAJORS)("opencode %s", (_, driver) => {
  proveGate(driver);
  proveGateInProcess(driver);
  proveStrictProfile(driver, { hasJudge: driver === opencodeV2 });
});

it("with approveReads, spares opencode 2.x a blanket prompt for a read, and no other prompt", async () => {
  const station = await stationFor(opencodeV2, { files: { "notes.txt": "first\nlast\n" } });
  await install(opencodeV2, station, "--gate");
  writeFiles(station.home, { ".config/predexec/gate.json": { approveReads: true } });
  permit(station, { bash: { "*": "ask", "tail *": "ask" } });
  const commands = ["head -n 1 notes.txt", "tail -n 1 notes.txt", "touch new.txt && echo touched"];
  const { results } = await converse(opencodeV2, station, commands.map(opencodeV2.shellCall));
  expect(results).toHaveLength(3);
  expect(results[0]).toMatch(/^first/);
  expect(results[1]).not.toMatch(/^last/);
  expect(results[2]).not.toMatch(/^touched/);
});
