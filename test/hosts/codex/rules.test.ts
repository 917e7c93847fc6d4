import { join } from "node:path";
import { expect, it } from "vitest";
import { writeFiles } from "../../support/folders.ts";
import { converse, install, stationFor } from "../harness/session.ts";
import { codex } from "./driver.ts";

const RULES = ".codex/rules/test.rules";

const LITERAL = `
prefix_rule(pattern = ["git"])
prefix_rule(pattern = ["git", ["log", 'show']], decision = "prompt", justification = "why", match = ["git log -1"])
prefix_rule(["wc"], "forbidden")
prefix_rule(pattern = ["ls", "*"], decision = "forbidden")
prefix_rule(pattern = [["head", "tail"], "-n", "1"], decision = "forbidden")
prefix_rule(pattern = ["echo", "a \\"b\\""], decision = "forbidden")
`;

const COMPUTED = `
def hold(words, decision = "forbidden"):
    prefix_rule(pattern = words, decision = decision)
for verb in ["log", "show"]:
    hold(["git", f"{verb}"], "prompt")
hold(["w" + "c"])
hold(["ls", "*"])
hold([["head", "tail"], "-n", "1"])
hold(["echo", 'a "b"'])
`;

const ARGVS = [
  ...["git log -1", "git show", "git status", "git show-ref", "wc f", "/usr/bin/wc f", "ls *", "ls f", "head -n 1 f"],
  ...["tail -n 1", "tail -n 10", "echo wc"],
]
  .map((text) => text.split(" "))
  .concat([["echo", 'a "b"']]);

/** The verdicts that the installed predexec gives, offline, where it may start Codex. */
async function stopOf(station, command) {
  writeFiles(station.home, { "plan.json": { nodes: [{ id: "a", commands: [command] }] } });
  const { stdout } = await station.predexec("run", join(station.home, "plan.json"), "--host", "codex", "--json");
  return JSON.parse(stdout);
}

it.each([
  ["literal", LITERAL],
  ["computed", COMPUTED],
])("agrees with `codex execpolicy check` on %s rules", async (_, text) => {
  const station = await stationFor(codex, { files: { f: "" } });
  writeFiles(station.home, { [RULES]: text });
  const check = ["codex", "execpolicy", "check", "--rules", join(station.home, RULES), "--resolve-host-executables"];
  const held = [];
  for (const argv of ARGVS) {
    const { decision = "allow" } = JSON.parse((await station.run([...check, "--", ...argv])).stdout);
    const { stoppedReason, transcript } = await stopOf(station, argv.map((word) => `'${word}'`).join(" "));
    expect(stoppedReason, transcript).toBe(decision === "allow" ? "leaf" : "policyStop");
    if (decision !== "allow") held.push(expect(transcript).toContain(`the ${decision} rule`));
  }
  expect(held).toHaveLength(8);
});

it("stops on a file that Codex cannot load", async () => {
  const station = await stationFor(codex);
  writeFiles(station.home, { [RULES]: 'prefix_rule(pattern=["wc"]' });
  expect(await stopOf(station, "ls")).toMatchObject({
    stoppedReason: "policyStop",
    transcript: expect.stringMatching(/test\.rules.*execpolicy check` failed/),
  });
});

it("takes read denies and the network setting from a live session", async () => {
  const station = await stationFor(codex, { files: { "a/.env": "s3cret", f: "plain" } });
  await install(codex, station);
  // Given as flags, the profile is in no file that predexec could read.
  const profile = '{extends=":read-only", filesystem={":workspace_roots"={"**/.env"="deny"}}}';
  const flags = ["-c", 'default_permissions="p"', "-c", `permissions.p=${profile}`];
  const commands = ["cat a/.env", "ss -tln", "grep -rE 's3cret|plain' a f"];
  const turns = commands.map((command) => codex.planCall({ nodes: [{ id: "a", commands: [command] }] }));
  const { results } = await converse(codex, station, turns, flags);
  expect(results[0]).toMatch(/policyStop.*live sandbox state/s);
  expect(results[1]).toMatch(/policyStop.*uses the network.*live sandbox state/s);
  expect(results[2]).not.toContain(".env:s3cret");
});
