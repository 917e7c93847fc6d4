import type { ShellWord } from "../analysis.ts";
import { isIdentifier } from "../variables.ts";
import { type Call, opaque, type Verdict } from "../verdict.ts";
import { mayBeOption, NAMES, named, nameSet, pathOperand } from "../words.ts";

export const FILE_TESTS = nameSet("-a -b -c -d -e -f -g -h -k -p -r -s -u -w -x -G -L -N -O -S");
export const FILE_COMPARISONS = nameSet("-nt -ot -ef");

/** `test -v 'a[$(command)]'` runs the command, so no expansion may be able to form that pair. */
export function judgeTest({ name, args }: Call): Verdict {
  const risky = args.find((word, index) => mayEvaluate(word, args[index + 1]));
  if (risky) return opaque(`${named(risky.text)} could make ${named(name)} evaluate a subscript (quote it)`);
  const isFile = (index: number) => {
    const [before = "", after = ""] = [args[index - 1]?.value, args[index + 1]?.value];
    const isConjunction = before === "-a" && index > 1;
    return (FILE_TESTS.has(before) && !isConjunction) || FILE_COMPARISONS.has(before) || FILE_COMPARISONS.has(after);
  };
  return { effect: "read", paths: args.filter((_, index) => isFile(index)).map((word) => pathOperand(word, NAMES)) };
}

function mayEvaluate(word: ShellWord, next: ShellWord | undefined): boolean {
  if (word.value === undefined ? !mayBeOption(word) : word.value !== "-v" && word.value !== "-R") return false;
  if (word.isMany) return true;
  if (word.value !== undefined) return !isIdentifier(next?.value ?? "");
  return next !== undefined && (next.value === undefined || next.value.includes("["));
}
