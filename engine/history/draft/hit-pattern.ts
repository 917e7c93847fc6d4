import { posix } from "node:path";
import { regexLiteral } from "../../text/regex-literal.ts";
import type { Hit } from "../flow/hits.ts";

/** The groups that capture a hit's values. A value without a name is matched, and not bound. */
export type GroupNames = { readonly path?: string; readonly line?: string };

/** A hit, with where its line starts in the text that the condition tests. */
export type Wanted = { readonly hit: Hit; readonly names: GroupNames; readonly at: number };

const ANYTHING = String.raw`[\s\S]*?`;
const LONGEST_LEAD = 40;
const LONGEST_CONTENT = 40;
const MOST_PASSED_OVER = 20;

/** Matches text of the same shape, whatever its numbers and spacing. */
function loosely(text: string): string {
  return text.replace(/(\d+)|([ \t]+)|[^\d \t]+/g, (part, digits, blanks) => {
    if (digits) return String.raw`\d+`;
    return blanks ? String.raw`[ \t]+` : regexLiteral(part);
  });
}

function group(name: string | undefined, pattern: string): string {
  return name === undefined ? pattern : `(?<${name}>${pattern})`;
}

/** What may stand for a path that `next` follows. */
function anyPath(path: string, next: string, isAtStart: boolean): string {
  if (next === '"' || next === "'") return String.raw`[^${next}\n]+`;
  if ((next === ":" || next === "") && (isAtStart || path.includes(" "))) return String.raw`[^:\n]+`;
  return String.raw`[^\s:${/[()\],;`]/.test(next) ? regexLiteral(next) : ""}]+`;
}

/** Patterns for a hit's line, from the one that fits most other outputs to the one that fits fewest. */
export function patternsFor({ source, text, path, line }: Hit, names: GroupNames): string[] {
  const first = path ?? line ?? { start: 0, end: 0 };
  const last = line ?? first;
  const lead = text.slice(0, first.start);
  const next = text.charAt(last.end);
  const isShort = lead.length <= LONGEST_LEAD;
  const start = isShort
    ? `^${/^ +$/.test(lead) ? " *" : loosely(lead)}`
    : loosely([...lead].slice(-LONGEST_LEAD / 2).join(""));
  const number = line
    ? `${path ? loosely(text.slice(path.end, line.start)) : ""}${group(names.line, String.raw`\d+`)}`
    : "";
  const end = next === "" ? "" : loosely(next);
  const content = regexLiteral([...text.slice(last.end + 1).trim()].slice(0, LONGEST_CONTENT).join(""));
  const withContent = (pattern: string) => (line && content ? [`${pattern}[ \\t]*${content}`] : []);
  if (!path) return [`${start}${number}${end}`, ...withContent(`${start}${number}${end}`)];

  const value = text.slice(path.start, path.end);
  const anyName = anyPath(value, text.charAt(path.end), lead === "");
  const general = `${start}${group(names.path, anyName)}${number}${end}`;
  // Where only paths were printed, our own grep goes on with the line number.
  const exactEnd = next === "" ? (source.op.tool === "grep" ? "(?::|$)" : "$") : end;
  const exactly = (pattern: string) =>
    `${lead === "" ? "^" : loosely(/(?: [ab]\/|.)$/u.exec(lead)?.[0] ?? "")}${group(names.path, pattern)}${number}${exactEnd}`;
  const name = regexLiteral(posix.basename(value));
  const sameName = exactly(value.includes("/") ? `${anyName}\\/${name}` : name);
  const isArbitrary = source.isInventory && source.output.trim().includes("\n");
  return [
    ...(isArbitrary ? [] : [general, ...withContent(general)]),
    sameName,
    ...withContent(sameName),
    exactly(regexLiteral(value)),
  ];
}

function capturesOf({ hit, names }: Wanted): [string, string][] {
  return (["path", "line"] as const).flatMap((part) => {
    const [name, span] = [names[part], hit[part]];
    return name && span ? [[name, hit.text.slice(span.start, span.end)] as [string, string]] : [];
  });
}

/** Whether a match binds what the transcript's later call used. */
export function binds(match: RegExpMatchArray, wanted: Wanted): boolean {
  return capturesOf(wanted).every(([name, value]) => match.groups?.[name] === value);
}

/** The patterns to try for a hit. The last ones count their way to it, for a line that looks like earlier ones. */
function* candidates({ hit, names }: Wanted): Generator<string> {
  const patterns = patternsFor(hit, names);
  yield* patterns;
  const unnamed = patternsFor(hit, {})[0];
  for (let count = 1; count <= MOST_PASSED_OVER; count++) yield `(?:${unnamed}${ANYTHING}){${count}}${patterns[0]}`;
}

/**
 * One regex, for the `m` flag, whose first match in `text` binds the wanted values. `found` leaves out those that
 * it cannot bind, which stay literals.
 */
export function patternForAll(text: string, wanted: readonly Wanted[]): { regex: string; found: Wanted[] } {
  const parts: string[] = [];
  const found: Wanted[] = [];
  let from = 0;
  for (const one of wanted.toSorted((a, b) => a.at - b.at)) {
    // Nothing past the hit's own line matters, and leaving it out bounds the time that a miss takes.
    const upToHit = text.slice(0, one.at + one.hit.text.length + 1);
    for (const pattern of one.at < from ? [] : candidates(one)) {
      const regex = new RegExp(pattern, "gm");
      regex.lastIndex = from;
      const match = regex.exec(upToHit);
      if (!match && pattern.startsWith("(?:")) break;
      if (!match || !binds(match, one)) continue;
      parts.push(pattern);
      found.push(one);
      from = regex.lastIndex;
      break;
    }
  }
  return { regex: parts.join(ANYTHING), found };
}
