import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { predexec } from "../support/cli.ts";
import { makeFolder } from "../support/folders.ts";
import { IS_STRESS } from "../support/scale.ts";

const node = (rest, id = "a") => ({ id, commands: ["true"], ...rest });
const plan = (rest) => ({ nodes: [node(rest)] });
const edges = (count, when) => plan({ edges: Array(count).fill({ when, to: "a" }) });
const nested = (depth) => JSON.parse(`${"[".repeat(depth)}${"]".repeat(depth)}`);
const equalTo = (value) => edges(1, { kind: "jsonPath", path: "a", op: "eq", value });

function expectQuickRefusal(args, cwd, message) {
  const started = performance.now();
  const { status, stdout, stderr } = predexec(args, { cwd, env: { NODE_OPTIONS: "--max-old-space-size=256" } });
  if (IS_STRESS) expect(performance.now() - started).toBeLessThan(1000);
  expect([1, 2]).toContain(status);
  expect(stdout + stderr).toMatch(message);
  expect((stdout + stderr).length).toBeLessThan(30_000);
}

test.each([
  ["plan text", `{"description": "${"x".repeat(50_000_000)}"}`, "1 MiB"],
  ["nesting", "[".repeat(1_000_000), "64 levels"],
  ["nesting inside a string", { nodes: "[".repeat(900_000) }, "64 levels"],
  ["nodes", { nodes: Array.from({ length: 9000 }, (_, id) => node({}, `n${id}`)) }, "limit is 256"],
  ["edges in a node", edges(9000, "always"), "limit is 1,024"],
  [
    "edges in all",
    { nodes: Array.from({ length: 20 }, (_, id) => node(edges(500, "always").nodes[0], `n${id}`)) },
    "limit is 1,024",
  ],
  ["operations", plan({ commands: Array(9000).fill("true") }), "limit is 64"],
  ["an id", plan({ id: "x".repeat(500_000) }), "limit is 256"],
  ["a command", plan({ commands: ["x".repeat(500_000)] }), "limit is 65,536"],
  ["a shell word", plan({ commands: [`echo ${"x".repeat(60_000)}`] }), /32,?768/],
  ["shell nesting", plan({ commands: [`echo ${"$(".repeat(9000)}${")".repeat(9000)}`] }), "mutationStop"],
  ["a condition", edges(1, `stdout =~ /${"x".repeat(500_000)}/`), /limit is 8,\d{3}/],
  ["all conditions", edges(100, `stdout =~ /${"x".repeat(8000)}/`), "262,144"],
  ["conditions that do not parse", edges(100, `json ${" ".repeat(8000)}x`), "not a condition"],
  [
    "JSON paths that do not parse",
    edges(100, { kind: "jsonPath", path: `[${" ".repeat(8000)}`, op: "exists" }),
    "cannot be read",
  ],
  ["a value's depth", equalTo(nested(40)), "32 levels"],
  ["a value's items", equalTo(Array(9000).fill(0)), "4096 items"],
  [
    "faults by the thousand",
    { nodes: Array(256).fill(node({ commands: Array(64).fill({ tool: "x" }) })) },
    "more problems",
  ],
  ["syntax errors by the thousand", `{${"x\n".repeat(400_000)}}`, "Not valid JSON"],
])("%s past the limit is refused under a 256 MB heap", (_name, input, message) => {
  const cwd = makeFolder({ "p.json": typeof input === "string" ? input : JSON.stringify(input) });
  expectQuickRefusal(["run", "p.json"], cwd, message);
});

test("a recording past the limit is refused under a 256 MB heap", () => {
  const cwd = makeFolder({ "r.jsonl": "" });
  truncateSync(join(cwd, "r.jsonl"), 600 * 2 ** 20);
  expectQuickRefusal(["replay", "r.jsonl"], cwd, "500 MiB");
});
