import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fillCommand } from "../../../engine/shell/fill.ts";
import { makeFolder } from "../../support/folders.ts";
import { scaled } from "../../support/scale.ts";

/** Fills each `§` of a template. */
function fill(template, value) {
  return fillCommand(
    template.split("§").flatMap((text, index) => (index === 0 ? [text] : [{ name: "v", value }, text])),
  );
}

describe("fillCommand", () => {
  it.each([
    ["cat §", "src/a.ts", "cat src/a.ts"],
    ["cat §", "a b", "cat 'a b'"],
    ["cat §", "", "cat ''"],
    ["cat §", "~/a", "cat '~/a'"],
    ["cat ~§", "root", "cat ~'root'"],
    ["grep -e § f", "a.*", "grep -e 'a.*' f"],
    ["sed -n '§,+5p' f", "12", "sed -n '12,+5p' f"],
    ["head -§ f", "12", "head -12 f"],
    ["echo §>&2", "1", "echo '1'>&2"],
    ["echo {1..§} $((§ + 1)) ${x:§}", "3", "echo {1..3} $((3 + 1)) ${x:3}"],
    ["§ --version", "node", "node --version"],
    ["§ ls", "time", "'time' ls"],
    ["§=1 ls", "PATH", "'PATH'=1 ls"],
    ["[[ a =~ § ]]", "a.c", "[[ a =~ 'a.c' ]]"],
    ["git log --grep=§ ./§", "-a", "git log --grep=-a ./-a"],
    ["bash -c 'cat \"$1\"' _ §", "a b", "bash -c 'cat \"$1\"' _ 'a b'"],
    ["awk -v n=§ '{print n}'", "a b", "awk -v n='a b' '{print n}'"],
    ["ls # §", "a\nrm f", "ls # a_rm_f"],
  ])("fills %s with %j", (template, value, command) => expect(fill(template, value).command).toBe(command));

  it.each([
    ["cat §", "a\0b", "NUL"],
    ...["ls §", "ls '§'", 'ls ""§', "ls {a,§}", "ls $x§", "x=§; ls $x", "bash -c 'ls §'"].map((template) => [
      template,
      "-a",
      "option",
    ]),
    ...[
      "bash -c 'cat §'",
      "env sh -c §",
      "sed 's/§/b/' f",
      "sed -e § f",
      "awk '/§/' f",
      "jq .§ f",
      "python3 -c 'print(\"§\")'",
      "node -p §",
      "perl -ne §",
      "eval §",
      'x=§; bash -c "$x"',
      "python3 <<'E'\n§\nE",
      "echo § | sh",
      "find . -exec sh -c § \\;",
    ].map((template) => [template, "a;b", "as code"]),
    ["echo $((§))", "x", "whole number"],
    ["echo ${a[§]}", "x", "whole number"],
    ["echo ${§}", "x", "name"],
    ["cat <<§\na\n§", "E", "name"],
    ["echo `cat §`", "a b", "backticks"],
    ["cat <<'E'\n§\nE", "a\nE\nrm f", "end the heredoc"],
    ["cat <<END\nE§\nEND", "ND", "end the heredoc"],
    ["cat §", "a".repeat(70_000), "longer than"],
  ])("refuses %j", (template, value, problem) => expect(fill(template, value).problem).toContain(problem));

  it("reports where text went, and leaves out integers", () => {
    const pieces = ["head -n ", { name: "n", value: "5" }, " ", { name: "f", value: "a b" }];
    expect(fillCommand(pieces)).toEqual({ command: "head -n 5 'a b'", boundText: [{ start: 10, end: 15 }] });
  });
});

/** Templates, and what bash must print for them. `p` prints each argument in angle brackets. */
const PLACES = [
  ["p §", "<§>"],
  ["p a§b §§", "<a§b><§§>"],
  ["p '§' 'a§b'", "<§><a§b>"],
  ['p "§" "a§b"', "<§><a§b>"],
  ["p $'§' $'\\x4§' $'\\§'", "<§><\x04§><\\§>"],
  ['p $"§"', "<§>"],
  ['p \\§ "\\§" \\\\§', "<§><\\§><\\§>"],
  ['p $§ "$§" \\$§', "<$§><$§><$§>"],
  ['p $x§ "$x§" "${x}§"', "<X§><X§><X§>"],
  ["p {a,b§} {c§}", "<a><b§><{c§}>"],
  ["p no*§ no[§] ~§", "<no*§><no[§]><~§>"],
  ['p "$(p "$(p §)" \'§\')"', "<<<§>><§>>"],
  ['p "`p §`" "${u:-§}"', "<<§>><§>"],
  ['y=§; p "$y"', "<§>"],
  ['a=(§ b); p "${a[@]}"', "<§><b>"],
  ['for y in §; do p "$y"; done', "<§>"],
  ["[[ a§ =~ ^a§$ && a§ == a§ ]] && p same", "<same>"],
  ["case a§ in a§) p same;; esac", "<same>"],
  ["cat <<< §", "§\n"],
  ["cat <<E\n§\n$x§ $§ \\§\nE", "§\nX§ $§ \\§\n"],
  ["cat <<'E'\n§\nE", "§\n"],
  ["cat <<-E\n\t§\n\tE", "§\n"],
  ["cat <<E\n$(p §)\nE", "<§>\n"],
  ['p "$(cat <<E\na§b\nE\n)"', "<a§b>"],
  ["p a # §\np b", "<a><b>"],
];

it("never lets a value change what bash does", { timeout: 300_000 }, () => {
  const bits = [
    ..."'\"`\\$(){}[]<>|&;*?!#~=, \t\n-./aE1é😀",
    "$(touch made)",
    "`touch made`",
    ";touch made;",
    "\nE\n",
    "$x",
    "..",
    "done",
  ];
  const values = fc.array(fc.constantFrom(...bits), { maxLength: 5 }).map((parts) => parts.join(""));
  const samples = fc.sample(fc.tuple(fc.constantFrom(...PLACES), values), { seed: 2, numRuns: scaled(1500, 15_000) });
  const cases = samples
    .map(([[template, output], value]) => ({ ...fill(template, value), expected: output.replaceAll("§", () => value) }))
    .filter(({ command }) => command !== undefined);
  expect(cases.length).toBeGreaterThan(1000);

  const folder = makeFolder({ file: "" });
  const script = `p() { printf '<%s>' "$@"; }; x=X; while IFS= read -rd '' line; do eval "$line" </dev/null; printf '\\0'; done`;
  const input = cases.map(({ command }) => `${command}\0`).join("");
  const outputs = spawnSync("bash", ["-c", script], { cwd: folder, input, encoding: "utf8" }).stdout.split("\0");
  for (const [index, { command, expected }] of cases.entries()) expect(outputs[index], command).toBe(expected);
  expect(readdirSync(folder)).toEqual(["file"]);
});
