import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { writeFiles } from "../../support/folders.ts";
import { chatWithJudge } from "../harness/chat.ts";
import { proveGateInProcess, proveStrictProfile, UNRESOLVED } from "../harness/plugin-proofs.ts";
import { proveGate } from "../harness/proofs.ts";
import { converse, install, stationFor } from "../harness/session.ts";
import { addModels, pi } from "./driver.ts";

proveGate(pi);
proveGateInProcess(pi);
proveStrictProfile(pi, { hasJudge: true });

it("judges a path as pi's tools will read it", async () => {
  const station = await stationFor(pi);
  await install(pi, station, "--gate");
  const paths = ["@.git/note", `file://${station.project}/.git/note`];
  const { results } = await converse(
    pi,
    station,
    paths.map((path) => pi.writeCall(path, "text\n")),
  );
  expect(results).toEqual(paths.map(() => expect.stringContaining("scope-protected-path")));
});

describe("/gate-judge", () => {
  let station: Awaited<ReturnType<typeof stationFor>>;
  const preferences = () => join(station.home, ".config/predexec/gate-judge.json");
  const command = async (...lines) =>
    (await station.run(["pi", "--model", "fake/m", "-p", ...lines.map((words) => `/gate-judge ${words}`)])).output;
  beforeAll(async () => {
    station = await stationFor(pi);
    const permissionJudge = { enabled: true, timeoutMs: 60_000 };
    writeFiles(station.home, { ".config/predexec/gate.json": { profile: "strict", permissionJudge } });
    addModels(station, "http://127.0.0.1:1");
    await install(pi, station, "--gate");
  });

  it("says why the judge is off, and refuses a model or a level that pi lacks", async () => {
    const output = await command("reset", "model fake absent", "model fake m", "thinking high");
    expect(output).toContain("because no model is chosen");
    expect(output).toContain("fake/absent is unknown");
    expect(output).toContain("fake/m does not support the thinking level high");
    expect(JSON.parse(readFileSync(preferences(), "utf8"))).toMatchObject({ model: { id: "m" }, thinking: "inherit" });
  });

  it("saves a model and a level that later sessions use for the judge alone", async () => {
    expect(await command("reset", "model fake judge", "thinking low")).toContain("Effective: on");
    const heard = [];
    const protocol = chatWithJudge(['{"protocol":"predexec-judge/v1","verdict":"allow"}'], heard);
    const { requests, results } = await converse({ ...pi, protocol }, station, [pi.shellCall(UNRESOLVED)]);
    expect(heard).toMatchObject([{ model: "judge", reasoning_effort: "low" }]);
    expect(requests.map(({ body }) => body.model)).toEqual(["m", "m"]);
    expect(results[0]).toContain("First commit");
  });

  it("switches the judge off, and forgets its preferences", async () => {
    await command("model fake judge", "off");
    const { results } = await converse(pi, station, [pi.shellCall(UNRESOLVED)]);
    expect(results[0]).toContain("DENY_AMBIGUOUS");
    await command("reset");
    expect(existsSync(preferences())).toBe(false);
  });
});
