import { spawnSync } from "node:child_process";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { analyzeCommand } from "../../../engine/shell/analyze.ts";
import { makeFolder } from "../../support/folders.ts";
import { scaled } from "../../support/scale.ts";

// Every path in the grammar is relative and has no `..`, so even a wrong verdict writes only in the throwaway tree.
const SEED = Number(process.env.PREDEXEC_TEST_SEED ?? 3);
const LINES = scaled(2000, 40_000);

/** Names and contents that turn a careless expansion into a write. */
const TREE = {
  "a.txt": "b\na\n",
  "b.txt": "c\n",
  "-i": "",
  "-omade": "",
  "-delete": "",
  "sub/c -i -omade d.txt": "d\n",
  options: "-i -omade\n",
  subscript: "a[$(touch made)]\n",
};

const pick = (...choices) => fc.constantFrom(...choices);
const split = (text) => pick(...text.trim().split(/\s*¦\s*/));
/** A template whose every `§` is drawn from `part`. */
const around = (templates, part) =>
  fc.tuple(templates, part, part).map(([template, ...parts]) => template.replace(/§/g, () => parts.shift() ?? "true"));

const word =
  split(`a.txt ¦ b.txt ¦ a.txt ¦ made ¦ -i ¦ -omade ¦ -o ¦ -n ¦ -k ¦ -e ¦ -- ¦ - ¦ p ¦ * ¦ ./* ¦ sub/* ¦ ?i ¦ [-]i ¦ $x ¦ "$x" ¦ $y ¦
  "$y" ¦ a$x ¦ "./$x" ¦ \${x:-p} ¦ \${u:--i} ¦ {a,b}.txt ¦ -{n,i} ¦ {,}-i ¦ $'\\x2di' ¦ \\-i ¦ ''-i ¦ $u-i ¦ $(cat options) ¦ "$(cat options)" ¦
  $(wc -l <a.txt) ¦ $((1+1)) ¦ $((y)) ¦ \${a[y]} ¦ \${x:y} ¦ \${!y} ¦ '$(touch made)' ¦ "\\$(touch made)" ¦ "\${u:-'$(touch made)'}" ¦
  --out=made ¦ --in-pl ¦ -delete ¦ -v ¦ 'w made' ¦ 's/a/b/w made' ¦ 's/a/w made/' ¦ '1e touch made' ¦ '{print > "made"}' ¦ '$1 > "made"' ¦
  >made ¦ 2>&1 ¦ >/dev/null ¦ <a.txt ¦ 1<a.txt ¦ >/dev/stdout ¦ >&made ¦ <>made ¦ #`);
const program =
  split(`cat ¦ echo ¦ sort ¦ sort ¦ sed ¦ sed -n p ¦ sed -n ¦ uniq ¦ awk ¦ grep ¦ find ¦ find . -name ¦ tee ¦ test ¦ printf ¦ read ¦
  export ¦ unset ¦ cd sub; ls ¦ touch ¦ head ¦ shuf ¦ gzip ¦ tar tf`);
const simple = fc.tuple(program, fc.array(word, { maxLength: 3 })).map(([name, args]) => [name, ...args].join(" "));
const setter =
  split(`x=p ¦ x=-i ¦ x=a.txt ¦ x='p -i' ¦ x=* ¦ x=$(cat options) ¦ y=1 ¦ y=$(cat subscript) ¦ read x <options ¦ x+=i ¦
  export x=-n ¦ unset x ¦ : \${x:=-i} ¦ ((y=2)) ¦ false ¦ true ¦ break ¦ continue ¦ exit ¦ [[ $y -eq 1 ]] ¦ [ -v "$y" ]`);
const compound =
  split(`§; § ¦ §; § ¦ § && § ¦ § || § ¦ § | § ¦ §\n§ ¦ (§); § ¦ { §; } <missing; § ¦ ! § && § ¦ if §; then §; fi ¦ echo "$(§)"; § ¦
  for x in p -i; do §; done; § ¦ for x in *; do §; done ¦ for x in sub/*; do §; done ¦ for z in 1 2; do §; §; done ¦
  while read -r x; do §; done <options; § ¦ case $x in p) §;; *) §;; esac ¦ cat <<E\n$(§)\nE\n§ ¦ cat <<'E'\n§\nE\n§`);
const wrapped = around(
  split(
    `env § ¦ command § ¦ nice § ¦ x=-i § ¦ xargs <options § ¦ xargs -I{} <options § {} ¦ find . -type f -exec § {} \\;`,
  ),
  simple,
);
const nested = fc
  .tuple(pick("bash", "sh"), simple)
  .map(([shell, code]) => `${shell} -c '${code.replaceAll("'", "'\\''")}'`);
const leaf = fc.oneof({ arbitrary: simple, weight: 4 }, { arbitrary: setter, weight: 3 }, wrapped, nested);
const shallow = fc.oneof(leaf, around(compound, leaf));
const line = fc.oneof(simple, shallow, around(compound, shallow));

/** Quotes, comments and brackets in any order around a write, where a parser is most likely to differ from bash. */
const noise = fc.array(
  pick(
    ..."'\"`\\$#(){}[] ;\n\r\t&|<=!",
    "$(",
    "${x",
    "${u:-",
    "${x#",
    "$'",
    "$((",
    "))",
    "\\\n",
    "<<E\n",
    "<<'E'\n",
    "<<-E\n",
    "\nE\n",
    "E",
    "a",
    "case a in a) ",
    " ;; esac",
    "[[ a =~ ",
    " ]]",
  ),
  { maxLength: 4 },
);
const hidden = split("touch made ¦ ;touch made; ¦ $(touch made) ¦ `touch made` ¦ >made ¦ <(touch made)");
const enclosing = split(
  `§ ¦ '§' ¦ "§" ¦ #§ ¦ $'§' ¦ "\${u:-§}" ¦ \${u:-'§'} ¦ "$(echo '§')" ¦ \`echo '§'\` ¦ $(: #§\n) ¦ <<E\n§\nE ¦ <<'E'\n§\nE ¦ $(cat <<'E'\n§\nE\n)`,
);
const disguised = fc
  .tuple(noise, enclosing, noise, hidden, noise, noise)
  .map(
    ([a, outer, b, write, c, d]) =>
      `echo ${a.join("")}${outer.replace("§", () => b.join("") + write + c.join(""))}${d.join("")}`,
  );

function snapshot(root) {
  return readdirSync(root, { recursive: true })
    .sort()
    .map((name) => {
      const { size, ino, mtimeMs } = lstatSync(join(root, name));
      return [name, size, ino, mtimeMs].join(" ");
    });
}

/** Runs the lines in a fresh tree, each in its own subshell, and says whether the tree changed. */
function changesTree(lines) {
  const root = makeFolder(TREE);
  const before = snapshot(root);
  const env = { PATH: process.env.PATH, HOME: root, x: "-i", y: TREE.subscript.trim() };
  const script = `while IFS= read -rd '' line; do (eval "$line") </dev/null >/dev/null 2>&1; done`;
  const { error } = spawnSync("bash", ["-c", script], {
    cwd: root,
    env,
    input: lines.map((each) => `${each}\0`).join(""),
  });
  if (error) throw error;
  return snapshot(root).join("\n") !== before.join("\n");
}

function firstWriter(lines) {
  if (!changesTree(lines)) return undefined;
  const half = lines.length >> 1;
  return half === 0
    ? lines[0]
    : (firstWriter(lines.slice(0, half)) ?? firstWriter(lines.slice(half)) ?? lines.join("\n"));
}

it.each([
  ["programs and expansions", line],
  ["quoting", disguised],
])("changes nothing when bash runs what is classified as read: %s", { timeout: 300_000 }, (_, grammar) => {
  const lines = [...new Set(fc.sample(grammar, { seed: SEED, numRuns: LINES }))];
  const reads = lines.filter((each) => analyzeCommand(each).effect === "read");
  expect(reads.length).toBeGreaterThan(lines.length / 20);
  expect(firstWriter(reads)).toBeUndefined();
});

it.each(["sort *made a.txt", "sed $x p a.txt", "echo $((y))", "sort $(cat options) a.txt"])(
  "would notice the write of %s",
  (each) => expect(changesTree([each])).toBe(true),
);
