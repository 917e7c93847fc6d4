import { messageOf } from "../../errors.ts";
import { parsePattern } from "../../regex/atoms.ts";
import type { Pattern } from "../../regex/job.ts";
import type { GrepOp } from "../../walk/world.ts";
import { FileOpError } from "./scope.ts";

/** Habits from other greps that are valid JavaScript with another meaning, and so silently find nothing. */
const FALSE_FRIENDS: readonly (readonly [RegExp, string])[] = [
  [/\\\|/, "`\\|` is a literal bar; `|` separates choices"],
  [/\[:[a-z]+:\]/, "there are no `[:name:]` classes; use `\\s`, `\\d`, `\\w` or a range"],
  [/\\[<>]/, "`\\<` and `\\>` are literal; `\\b` is a word boundary"],
  [/\\[pP]\{/, "`\\p{…}` is not available; use a range"],
  [/\\n|\n/, "each line is matched alone, so a newline never matches"],
];

const REQUIRED_LENGTH = 32;

export function patternOf(op: GrepOp): Pattern {
  const source = op.literal ? escaped(op.pattern) : op.pattern;
  // A line has no LF, and `.` is to match whatever else it holds.
  const flags = op.ignoreCase ? "is" : "s";
  try {
    new RegExp(source, flags);
  } catch (error) {
    const cause = messageOf(error).split(": ").at(-1);
    const advice = source.includes("(?i)")
      ? "Drop (?i) and set `ignoreCase`."
      : "Escape special characters with \\, or set `literal`.";
    throw new FileOpError(`/${source}/ is not a valid JavaScript regex (${cause}). ${advice}`);
  }
  return { source, flags };
}

/** Finds plain text that every match holds, which rules out most files at little cost. It may be the empty text. */
export function requiredText(pattern: Pattern): RegExp {
  const choices = parsePattern(pattern).alternatives.map(({ elements }) => {
    let run = "";
    let longest = "";
    for (const element of elements) {
      run = element.type === "Character" ? run + String.fromCharCode(element.value) : "";
      if (run.length > longest.length) longest = run;
    }
    return escaped(longest.slice(0, REQUIRED_LENGTH));
  });
  return new RegExp(choices.join("|"), pattern.flags);
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Why a pattern may have matched nothing. */
export function patternHints(op: GrepOp): string[] {
  if (op.literal) return [];
  return FALSE_FRIENDS.filter(([sign]) => sign.test(op.pattern)).map(
    ([, hint]) => `The pattern is a JavaScript regex: ${hint}.`,
  );
}
