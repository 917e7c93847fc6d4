import type { DataShape, SimpleCommand } from "../analysis.ts";

const REVISION = "[\\w@][\\w@{}^~/.-]*";

/** Commands whose output has a form that no file's content or name can change. Each is matched on its whole line. */
const SHAPES: readonly (readonly [RegExp, DataShape])[] = [
  [new RegExp(`^git merge-base(?: --fork-point| --octopus)?(?: ${REVISION})+$`), "tokens"],
  [/^git rev-parse(?: --short(?:=\d+)?| --verify| -q| --quiet)* (?:HEAD|@)[~^\d]*$/, "tokens"],
  [new RegExp(`^git rev-parse(?: --short| -q| --quiet)* --verify(?: -q| --quiet)? ${REVISION}$`), "tokens"],
  [
    new RegExp(`^git rev-list(?: (?:--count|--all|--tags|--max-(?:count|parents)=\\d+|-n|-\\d+|${REVISION}))+$`),
    "tokens",
  ],
  [/^git log(?: -1| -n ?1)? --(?:format|pretty)=(?:format:)?%[hH](?: -1| -n ?1)?$/, "tokens"],
  [/^git (?:branch --show-current|rev-parse --abbrev-ref \S+|symbolic-ref --short HEAD)$/, "name"],
  [/^git rev-parse --(?:show-toplevel|absolute-git-dir)$/, "path"],
  [/^(?:pwd(?: -[LP])?|go env GO(?:ROOT|PATH|MODCACHE)|npm (?:root|prefix)(?: -g)?|brew --prefix)$/, "path"],
  [/^wc(?: -[clmw]+)*$/, "tokens"],
  [/^(?:nproc|id -[ug]|seq(?: \d+){1,3}|date(?: -u)? \+(?:%[sYmdHMS])+)$/, "tokens"],
];

/** What is known of the text that a command prints. */
export function outputShape({ program, words, redirects }: SimpleCommand): DataShape {
  // An error message can hold anything.
  const keepsErrorsOut = redirects.every(({ operator, target }) => operator === "<" || target.value === "/dev/null");
  if (!keepsErrorsOut || words.some(({ value }) => value === undefined)) return "any";
  const args = words.slice(1).map(({ value }) => value ?? "");
  if (program === "grep" && isCount(args)) return "tokens";
  if (args.some((arg) => /\s/.test(arg))) return "any";
  const line = [program, ...args].join(" ");
  return SHAPES.find(([pattern]) => pattern.test(line))?.[1] ?? "any";
}

/** `grep -c PATTERN`, with at most one file, prints no name. */
function isCount([flags = "", ...operands]: readonly string[]): boolean {
  return /^-[EFivwx]*c[EFivwx]*$/.test(flags) && operands.length <= 2 && !operands.some((word) => word[0] === "-");
}
