import picomatch from "picomatch";

export type Matcher = (text: string) => boolean;

export type GlobOptions = { readonly dot: boolean; readonly braces: boolean; readonly ignoreCase?: boolean };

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

export function compileGlob(glob: string, { dot, braces, ignoreCase = false }: GlobOptions): Matcher {
  if (!hasWildcard(glob)) {
    const literal = unescapeGlob(glob);
    const lower = literal.toLowerCase();
    return (text) => (ignoreCase ? text.toLowerCase() === lower : text === literal);
  }
  const regex = picomatch.makeRe(withoutExtensions(glob), {
    dot,
    nobrace: !braces,
    noextglob: true,
    nonegate: true,
    posix: true,
    fastpaths: false,
    windows: false,
    // With `s`, a line break in a file's name is a character like any other.
    flags: ignoreCase ? "is" : "s",
  });
  return (text) => regex.test(text);
}
