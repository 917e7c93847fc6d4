import { readFileSync } from "node:fs";

/** The text of a docs page, with the table of `sets` between its two `rules` comments. */
export function withRuleTable(page, sets) {
  const rows = sets.flatMap(([set, rules]) =>
    rules.map(
      ({ name, trigger, outcome }, index) => `| ${index === 0 ? set : ""} | \`${name}\` | ${trigger} | ${outcome} |`,
    ),
  );
  const table = ["| Set | Rule | Trigger | Result |", "|---|---|---|---|", ...rows].join("\n");
  const place = /(<!-- rules -->\n).*(<!-- \/rules -->)/s;
  return readFileSync(page, "utf8").replace(place, (_, open, close) => `${open}${table}\n${close}`);
}
