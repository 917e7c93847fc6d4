import { describe, expect, test } from "vitest";
import { branching, branchOf, numberedLines, walkIn } from "../../support/plans.ts";

const read = (path, rest = {}) => ({ tool: "read", path, ...rest });
const MANIFEST = {
  name: "x",
  exports: { "./a.js": "./dist/a.js" },
  files: ["a", "b"],
  nothing: null,
  padding: "p".repeat(12_000),
  scripts: { test: "vitest run" },
};

describe("each kind, in both forms", () => {
  test.each([
    ["exit 3", "exit == 3", { kind: "exitCode", op: "eq", value: 3 }, "yes"],
    ["exit 3", "exit <= 2", { kind: "exitCode", op: "le", value: 2 }, "no"],
    ["exit 3", "exit >= 3", { kind: "exitCode", op: "ge", value: "3" }, "yes"],
    ["true", "file exists a b.txt", { kind: "fileExists", path: "a b.txt" }, "yes"],
    ["true", "file missing a b.txt", { kind: "fileExists", path: "a b.txt", negate: true }, "no"],
    ["echo a/B", "stdout =~ /a/b/i", { kind: "match", regex: "a/b", flags: "i" }, "yes"],
    ["echo oops >&2", "stderr !~ /oops/", { kind: "match", regex: "oops", source: "stderr", negate: true }, "no"],
    [
      "echo 12 failed",
      "number /(\\d+) failed/ > 9",
      { kind: "numeric", extract: "(\\d+) failed", op: "gt", value: 9 },
      "yes",
    ],
    ["echo none", "number /\\d+/ != 1", { kind: "numeric", extract: "\\d+", op: "ne", value: 1 }, "no"],
    ["echo '{\"a\":1}'", "json a == 1", { kind: "jsonPath", path: "$.a", op: "eq", value: 1 }, "yes"],
    ["echo '{\"a\":1}'", 'json a == "1"', { kind: "jsonPath", path: "a", op: "eq", value: "1" }, "no"],
    ["echo '{\"a\":1}'", "json b != 1", { kind: "jsonPath", path: "b", op: "ne", value: 1 }, "yes"],
    ["echo not json", "json b != 1", { kind: "jsonPath", path: "b", op: "ne", value: 1 }, "no"],
  ])("%s: %s", async (command, text, object, branch) => {
    expect(await branchOf([command], text, { "a b.txt": "" })).toBe(branch);
    expect(await branchOf([command], object, { "a b.txt": "" })).toBe(branch);
  });
});

describe("conditions see the whole output", () => {
  test.each([
    ["json scripts.test exists", "yes"],
    ['json exports["./a.js"] == "./dist/a.js"', "yes"],
    ['json files == ["a", "b"]', "yes"],
    ['json files[1] == "b"', "yes"],
    ["json files.length == 2", "yes"],
    ["json nothing exists", "yes"],
    ["json constructor exists", "no"],
    ["json name.length exists", "no"],
  ])("%s on a 12 KB package.json", async (when, branch) => {
    expect(await branchOf([read("package.json")], when, { "package.json": MANIFEST })).toBe(branch);
  });

  test("JSON may have a BOM, comments and trailing commas, and be longer than a read's default limit", async () => {
    const file = `\uFEFF// settings\n{${"\n".repeat(3000)}"a": [1,],}`;
    expect(await branchOf([read("a.json")], "json a[0] == 1", { "a.json": file })).toBe("yes");
  });

  test("a number is not read from a batch's label", async () => {
    expect(await branchOf(["true", "echo 40"], "number /\\d+/ == 40")).toBe("yes");
  });

  test("a match at character 16,000 is found", async () => {
    expect(await branchOf(["cat big"], "stdout =~ /needle/", { big: `${"x".repeat(16_000)}needle` })).toBe("yes");
  });

  test.each([
    ["echo main", "yes"],
    ["printf 'main\\r\\n'", "yes"],
    ["printf '\\033[32mmain\\033[0m\\n'", "yes"],
    ["printf 'main\\n\\n'", "no"],
    ["printf 'main\\nother\\n'", "no"],
  ])("/^main$/ on `%s`", async (command, branch) => {
    expect(await branchOf([command], "stdout =~ /^main$/")).toBe(branch);
  });

  test("the outputs of a batch do not run into each other", async () => {
    expect(await branchOf(["printf 1", "printf 2"], "stdout =~ /12/")).toBe("no");
  });

  test("a prefix picks one operation", async () => {
    expect(await branchOf(["echo a", "echo '{\"b\":1}'"], "[2] json b == 1")).toBe("yes");
    expect(await branchOf(["echo a", "echo b"], "[1] stdout =~ /b/")).toBe("no");
    expect(await branchOf(["true", "false"], "[1] exit == 0")).toBe("yes");
  });
});

describe("an answer that cannot be had stops the walk", () => {
  const files = { long: numberedLines(2500), binary: Buffer.from([1, 0, 2, 0, 0, 0]) };

  test.each([
    ["past a default limit", [read("long")], "stdout =~ /line 2400/"],
    ["past a default limit, negated", [read("long")], "stdout !~ /line 2400/"],
    ["an end that is only the cut", [read("long")], "stdout =~ /line 2000\\s*$/"],
    ["past the capture limit", ["yes"], "stdout =~ /n/"],
    ["the exit of a command that was ended at the capture limit", ["yes"], "exit != 0"],
    ["a skipped operation", ["false", "echo a"], "[2] stdout !~ /a/"],
    ["binary output", ["cat binary"], "stdout !~ /a/"],
    ["a file outside the root", ["true"], "file missing ../elsewhere"],
    ["a regex that runs out of time", [`echo ${"a".repeat(60)}!`], "stdout =~ /^(a+)+\\1$/"],
  ])("%s", async (_name, commands, when) => {
    const { stoppedReason, pathTaken, transcript } = await walkIn(files, branching(commands, when));
    expect({ stoppedReason, pathTaken }).toEqual({ stoppedReason: "noEdgeMatch", pathTaken: ["probe"] });
    expect(transcript).toMatch(/^- → yes: .* → unknown \(.+\)\n- → no: always → not tried$/m);
  });

  test("a match in the kept part is true, and the plan's own limit is no cut", async () => {
    expect(await branchOf([read("long")], "stdout =~ /line 1999/", files)).toBe("yes");
    expect(await branchOf([read("long", { limit: 10 })], "stdout =~ /line 11/", files)).toBe("no");
  });

  test("a regex that backtracks without end still gets its answer", async () => {
    expect(await branchOf([`echo ${"a".repeat(60)}!`], "stdout =~ /^(a+)+$/")).toBe("no");
  });
});

test("each false edge says what it saw", async () => {
  const whens = ["exit != 0", "file exists b", "stdout =~ /z/", "json scripts.lint exists", "number /(\\d+)/ > 9"];
  const nodes = [
    { id: "a", commands: ['echo \'{"scripts":{"test":7}}\''], edges: whens.map((when) => ({ when, to: "a" })) },
  ];
  const { transcript, edgesEvaluated } = await walkIn({}, { nodes });
  expect(edgesEvaluated).toBe(5);
  expect(transcript.split("No edge matched from node a:\n")[1].split("\n")).toEqual([
    "- → a: exit != 0 → false (exit was 0)",
    "- → a: file exists b → false (b does not exist)",
    '- → a: stdout =~ /z/ → false (no match in "{"scripts":{"test":7}}")',
    '- → a: json scripts.lint exists → false (scripts has no "lint"; its keys are test)',
    "- → a: number /(\\d+)/ > 9 → false (saw 7)",
  ]);
});
