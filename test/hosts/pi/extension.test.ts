import { readFileSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { ROUTING_LINE, SKILL } from "../../../src/setup/guidance.ts";
import { systemPrompt } from "../harness/chat.ts";
import { ANSWER, PROJECT, THREE_LEVELS } from "../harness/proofs.ts";
import { converse, install, stationFor } from "../harness/session.ts";
import { pi } from "./driver.ts";

const SLOPPY = [
  THREE_LEVELS,
  { plan: JSON.stringify(THREE_LEVELS) },
  { plan: `\`\`\`json\n${JSON.stringify(THREE_LEVELS)}\n\`\`\`` },
  { nodes: JSON.stringify(THREE_LEVELS.nodes) },
  { plan: THREE_LEVELS.nodes },
];

const INPUTS = [
  { plan: THREE_LEVELS },
  { plan: { nodes: [{ id: "a", commands: ["ls"], edges: [{ when: "always", to: "nowhere" }] }] } },
  { plan: { maxOutput: 200_000, nodes: [{ id: "long", commands: ["seq 100000"] }] } },
  ...SLOPPY,
];

const parseLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

let run: Awaited<ReturnType<typeof converse>>;
let stored: { details: object; isError: boolean }[];
beforeAll(async () => {
  const station = await stationFor(pi, { files: PROJECT });
  await install(pi, station);
  run = await converse(
    pi,
    station,
    INPUTS.map((input) => ({ name: "predexec", input })),
  );
  const entries = parseLines(readFileSync(pi.transcripts(station)[0], "utf8"));
  stored = entries.map(({ message }) => message).filter((message) => message?.role === "toolResult");
});

it("puts the skill and the guideline in the system prompt", () => {
  expect(systemPrompt(run.requests[0])).toContain(SKILL.description.slice(0, 50));
  expect(systemPrompt(run.requests[0])).toContain(ROUTING_LINE);
});

it("streams the node and the command that it is busy with", () => {
  const updates = parseLines(run.stdout).filter(({ type }) => type === "tool_execution_update");
  expect(updates.slice(0, 3).map(({ partialResult }) => partialResult.content[0].text)).toEqual([
    expect.stringMatching(/^probe: .*cat package.json/),
    expect.stringMatching(/^probe > find: .*grep -rl/),
    expect.stringMatching(/^probe > find > show: .*tail/),
  ]);
});

it("stores the outcome in details", () => {
  expect(stored[0].isError).toBe(false);
  expect(stored[0].details).toMatchObject({
    stoppedReason: "leaf",
    pathTaken: ["probe", "find", "show"],
    depthReached: 2,
    edgesEvaluated: 2,
    edgesMatched: 2,
    fellBack: false,
  });
});

it("fails the call for an invalid plan, and names the fault", () => {
  expect(stored[1]).toMatchObject({ isError: true, details: { stoppedReason: "error" } });
  expect(run.results[1]).toContain("nowhere");
});

it("holds a result to the size of pi's own", () => {
  expect(run.results[2]).toContain("\n100000");
  expect(run.results[2].split("\n").length).toBeLessThanOrEqual(2000);
});

it("repairs arguments that pi's schema check would refuse", () => {
  expect(run.results.slice(3)).toEqual(SLOPPY.map(() => expect.stringContaining(ANSWER)));
});
