import { describe, expect, test } from "vitest";
import { numberedLines, walkIn } from "../../support/plans.ts";

function passing(commands, edge, next) {
  return {
    nodes: [
      { id: "from", quiet: true, commands, edges: [{ ...edge, to: "to" }] },
      { id: "to", commands: next },
    ],
  };
}

function withValue(value, commands, files = {}, edges = []) {
  return walkIn(files, { params: { v: {} }, nodes: [{ id: "a", commands, edges }] }, { args: { v: value } });
}

test("named groups bind a path and a line, with arithmetic that never goes below 1", async () => {
  const when = "stdout =~ /^(?<file>[^:]+):(?<line>\\d+):/";
  const next = [{ tool: "read", path: "{{file}}", offset: "{{line-1}}", limit: 2 }, "echo {{line+10}} {{line-99}}"];
  const { transcript } = await walkIn(
    { "a b.txt": numberedLines(9) },
    passing([{ tool: "grep", pattern: "line 5" }], { when }, next),
  );
  expect(transcript).toContain('values: file="a b.txt" line=5');
  expect(transcript).toContain("stdout:\nline 4\nline 5\n");
  expect(transcript).toContain("stdout:\n15 1");
});

test("a group before a final newline binds without it", async () => {
  const { transcript } = await walkIn(
    {},
    passing(["echo main"], { when: "stdout =~ /(?<b>[^:]*)$/" }, ["echo '<{{b}}>'"]),
  );
  expect(transcript).toContain("<main>");
});

test("only declared names are touched", async () => {
  const { transcript } = await withValue("x", ["echo '{{.Id}} {{other}} {{v}}'"]);
  expect(transcript).toContain("{{.Id}} {{other}} x");
});

describe("a value is data", () => {
  const value = `a b; $(echo no) \`echo no\` * 'q' "d" \\ {{v}}`;

  test.each(["printf '<%s>' {{v}}", "printf '<%s>' '{{v}}'", 'printf "<%s>" "{{v}}"'])("in `%s`", async (command) => {
    expect((await withValue(value, [command], { file: "" })).transcript).toContain(`stdout:\n<${value}>`);
  });

  test("in a grep pattern, a glob, a regex and a JSON path", async () => {
    const files = { "[a].txt": "a.c\nabc\n", "a.txt": "" };
    expect((await withValue("a.c", [{ tool: "grep", pattern: "^{{v}}$" }], files)).transcript).toMatch(/:1:a\.c$/);
    expect((await withValue("[a]", [{ tool: "find", pattern: "{{v}}.txt" }], files)).transcript).toMatch(
      /stdout:\n\[a\]\.txt$/,
    );
    const edges = (when) => [{ when, to: "a" }];
    expect((await withValue("a.c", ["echo abc"], {}, edges("stdout =~ /{{v}}/"))).edgesMatched).toBe(0);
    expect((await withValue("a.c", ["echo '{\"a.c\":1}'"], {}, edges("json {{v}} exists"))).edgesMatched).toBe(8);
  });

  test.each([
    ["that would be an option", "--output=x", "git log {{v}}"],
    ["that would be parsed as code", "a b", "bash -c 'echo {{v}}'"],
    ["that is no number in a sum", "x", "echo {{v+1}}"],
    ["that is out of range", "0", { tool: "read", path: "a", limit: "{{v}}" }],
  ])("one %s is an error", async (_name, given, command) => {
    expect(await withValue(given, [command])).toMatchObject({ stoppedReason: "error", pathTaken: [] });
  });

  test("checks see the operation after insertion", async () => {
    expect((await withValue(`${process.env.HOME}/.netrc`, ["cat {{v}}"])).stoppedReason).toBe("policyStop");
  });

  test("a name that is unbound on this path is an error that names it", async () => {
    const { stoppedReason, transcript } = await walkIn(
      {},
      passing(["echo a"], { when: "stdout =~ /a|(?<b>b)/" }, ["echo {{b}}"]),
    );
    expect(stoppedReason).toBe("error");
    expect(transcript).toContain("{{b}} has no value on this path");
  });
});

describe("each", () => {
  test("runs once per distinct set, goes on after a failure, counts the rest, and keeps the first bound", async () => {
    const plan = passing(["printf 'gone\\na\\na\\nb\\nc\\nd\\n'"], { when: "stdout =~ /^(?<f>.+)$/m", each: 3 }, [
      "cat {{f}}",
      "echo end",
    ]);
    plan.nodes[1].edges = [{ when: "always", to: "after" }];
    plan.nodes.push({ id: "after", commands: ["echo first={{f}}"] });
    const { transcript } = await walkIn({ a: "AAA", b: "BBB" }, plan);
    expect(transcript.match(/^run \d of 3: .*|^AAA$|^BBB$|^end$/gm)).toEqual([
      "run 1 of 3: f=gone",
      "run 2 of 3: f=a",
      "AAA",
      "end",
      "run 3 of 3: f=b",
      "BBB",
      "end",
    ]);
    expect(transcript).toContain("2 more matches");
    expect(transcript).toContain("first=gone");
  });

  test("runs once per element of a JSON array, and JSON is then read from the first run", async () => {
    const plan = passing(['echo \'["a","b"]\''], { when: "json $ exists as f", each: 5 }, [
      { tool: "read", path: "{{f}}" },
    ]);
    plan.nodes[1].edges = [{ when: "json n == 1", to: "after" }];
    plan.nodes.push({ id: "after", commands: [] });
    const { pathTaken, transcript } = await walkIn({ a: { n: 1 }, b: { n: 2 } }, plan);
    expect(pathTaken).toEqual(["from", "to", "after"]);
    expect(transcript).toContain('"n": 2');
  });

  test("says so when the array is empty", async () => {
    const { transcript } = await walkIn(
      {},
      passing(["echo []"], { when: "json $ exists as f", each: 5 }, ["echo {{f}}"]),
    );
    expect(transcript).toContain("nothing ran");
  });
});

describe("parameters", () => {
  const plan = {
    params: { who: { description: "a name" }, n: { default: 0 } },
    nodes: [{ id: "a", commands: ["echo {{who}} {{n}}"] }],
  };

  test("take arguments and defaults", async () => {
    expect((await walkIn({}, { plan, args: { who: "007" } })).transcript).toContain("stdout:\n007 0");
  });

  test("a missing one and a misspelt one are both reported", async () => {
    const { transcript } = await walkIn({}, plan, { args: { woh: "x" } });
    expect(transcript).toMatch(/"who" \(a name\) has no value.*\n.*no parameter "woh". Did you mean "who"\?/);
  });
});
