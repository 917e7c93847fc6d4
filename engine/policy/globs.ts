import picomatch from "picomatch";
import { runNativeTimed } from "../regex/native.ts";

export type Matcher = (text: string) => boolean;

export type GlobOptions = {
  readonly braces: boolean;
  readonly ignoreCase?: boolean;
  /** The answer of a glob that has proved too slow to match. @default true */
  readonly whenUnsure?: boolean;
};

/** Matching takes the length of a name to the power of the stars. With more than these it runs under a time limit. */
const HARMLESS_STARS = 3;
const MAX_LENGTH = 8192;

const ESCAPE_OR_WILDCARD = /\\.|([*?[{])/gs;

export function hasWildcard(glob: string): boolean {
  return [...glob.matchAll(ESCAPE_OR_WILDCARD)].some((match) => match[1] !== undefined);
}

export function unescapeGlob(glob: string): string {
  return glob.replace(/\\(.)/gs, "$1");
}

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]{}]/g, "\\$&");
}

/** picomatch gives regex meanings to `(`, `|`, `+` and `\d`, and drops double quotes. A glob does neither. */
function withoutExtensions(glob: string): string {
  return glob.replace(/\\(.)|[()|+"]/gs, (whole, escaped: string | undefined) => {
    if (escaped === undefined) return `\\${whole}`;
    return /[^\w\u0080-\uffff]/.test(escaped) ? whole : escaped;
  });
}

function underTimeLimit({ source, flags }: RegExp, whenUnsure: boolean): Matcher {
  let isTooSlow = false;
  return (text) => {
    const outcome = isTooSlow
      ? undefined
      : runNativeTimed({ source, flags, texts: [text], maxMatches: 1, maxPerText: 1 });
    isTooSlow = outcome?.kind !== "hits";
    return outcome?.kind === "hits" ? outcome.hits.length > 0 : whenUnsure;
  };
}

/** Wildcards match a leading dot too. A glob also matches its own text, as in `app/[id]`, or when it is malformed. */
export function compileGlob(glob: string, { braces, ignoreCase = false, whenUnsure = true }: GlobOptions): Matcher {
  const literal = unescapeGlob(glob);
  const lower = literal.toLowerCase();
  const isItself: Matcher = (text) =>
    text.length === literal.length && (ignoreCase ? text.toLowerCase() === lower : text === literal);
  if (!hasWildcard(glob)) return isItself;
  if (glob.length > MAX_LENGTH) return () => whenUnsure;
  const regex = picomatch.makeRe(withoutExtensions(glob), {
    dot: true,
    nobrace: !braces,
    noextglob: true,
    nonegate: true,
    posix: true,
    fastpaths: false,
    windows: false,
    // With `s`, a line break in a file's name is a character like any other.
    flags: ignoreCase ? "is" : "s",
  });
  const isHarmless = (glob.match(/\*+/g)?.length ?? 0) <= HARMLESS_STARS;
  const matches: Matcher = isHarmless ? (text) => regex.test(text) : underTimeLimit(regex, whenUnsure);
  return (text) => matches(text) || isItself(text);
}
