import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { LOOSE_RULES, RULE_SETS } from "../../engine/gate/rule-sets.ts";
import { SETTINGS } from "../../engine/gate/settings/schema.ts";

const page = readFileSync("docs/gate.md", "utf8");

function ruleTable() {
  const rows = [...Object.entries(RULE_SETS), ["none", LOOSE_RULES]].flatMap(([set, rules]) =>
    rules.map(
      ({ name, trigger, outcome }, index) => `| ${index === 0 ? set : ""} | \`${name}\` | ${trigger} | ${outcome} |`,
    ),
  );
  return ["| Set | Rule | Trigger | Result |", "|---|---|---|---|", ...rows].join("\n");
}

// After a change to a rule: npx vitest run docs -u
it("docs/gate.md holds the rule table that the code generates", async () => {
  const generated = page.replace(
    /(<!-- rules -->\n).*(<!-- \/rules -->)/s,
    (_, open, close) => `${open}${ruleTable()}\n${close}`,
  );
  expect(generated).toContain("| git | `force-push-protection` |");
  await expect(generated).toMatchFileSnapshot("../../docs/gate.md");
});

it("the manual names every key of gate.json", () => {
  const manual = readdirSync("docs")
    .filter((name) => /^gate.*\.md$/.test(name))
    .map((name) => readFileSync(`docs/${name}`, "utf8"))
    .join();
  expect(Object.keys(SETTINGS.fallback).filter((key) => !manual.includes(`\`${key}`))).toEqual([]);
});
