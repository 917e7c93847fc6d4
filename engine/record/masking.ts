import { findSecrets } from "../gate/secrets.ts";
import { regexLiteral } from "../text/regex-literal.ts";

/**
 * The gate's patterns are narrow, since a false alarm there blocks an agent. A recording that is shared can afford
 * to lose a harmless word, so these are wider. The group of each is the value.
 */
const LIKELY_SECRETS = [
  /\b(?:AKIA|ASIA)([A-Z0-9]{16})\b/g,
  /\b((?:gh[pousr]_|github_pat_|glpat-|npm_|sk-|[sr]k_(?:live|test)_|xox[abeprs]-|hf_|pypi-|AIza)[\w-]{16,})/g,
  /\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})/g,
  /:\/\/[^\s:@/]{0,200}:([^\s@/$]{3,200})@/g,
  /\b(?:Bearer|Basic) ((?=[a-z]{0,100}[\d=])[\w.~+/=-]{12,})/gi,
  /(?:SECRET|PASSWORD|PASSWD|TOKEN|_KEY|APIKEY|CREDENTIALS|_PASS)(?:_[A-Z]{1,20})?(?:=|: )["']?([^\s"'$<{(][^\s"']{5,})/g,
  /(?:secret|password|passwd|token|api[_-]?key)["']? ?[:=] ?["']((?=[^\s"']{0,100}\d)[^\s"'$<{^~]{6,})["']/gi,
  /(?:secret|password|passwd|token|api[_-]?key)(?:=| = |: )((?=\S{0,100}\d)[\w+/=!@#%-]{6,})(?![^\s&])/gi,
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----((?:\s|\\n)[\s\w+/=\\:,]{20,})/g,
];

function secretsIn(text: string): string[] {
  const likely = LIKELY_SECRETS.flatMap((pattern) => Array.from(text.matchAll(pattern), (match) => match[1] ?? ""));
  const found = [...findSecrets(text).map(({ start, end }) => text.slice(start, end)), ...likely];
  // A key is masked line by line, so that line numbers stay and so does a line quoted alone.
  return found
    .flatMap((secret) => secret.split(/\r?\n|\\n/).map((line) => line.trim()))
    .filter((secret) => secret.length >= 3 && !secret.startsWith("-----") && !/^masked-\d+$/.test(secret));
}

function mapStrings<T>(value: T, change: (text: string) => string): T {
  return JSON.parse(JSON.stringify(value), (_key, item) => (typeof item === "string" ? change(item) : item));
}

/** A short secret may also be an everyday word, so it is masked only where it stands next to a sign or a quote. */
function patternFor(secret: string): string {
  const literal = regexLiteral(secret);
  return secret.length < 12 && !/\d/.test(secret) ? `(?<=[:=]["' ]{0,2})${literal}(?!\\w)` : literal;
}

export type Masked<T> = { readonly value: T; readonly secrets: number };

/**
 * Replaces each secret in the strings of `value` by `masked-N`, wherever it occurs and always by the same N, and
 * the `home` folder by `~`.
 */
export function masked<T>(value: T, home: string | undefined): Masked<T> {
  const masks = new Map<string, string>();
  mapStrings(value, (text) => {
    for (const secret of secretsIn(text)) masks.set(secret, masks.get(secret) ?? `masked-${masks.size + 1}`);
    return text;
  });
  const longestFirst = [...masks.keys()].sort((a, b) => b.length - a.length).map(patternFor);
  const secrets = new RegExp(longestFirst.join("|") || "(?!)", "g");
  const homes = home && home.length > 1 ? new RegExp(`(?<![\\w.-])${regexLiteral(home)}(?![\\w-])`, "g") : /(?!)/g;
  const mask = (text: string): string => text.replace(secrets, (secret) => masks.get(secret) ?? "").replace(homes, "~");
  return { value: mapStrings(value, mask), secrets: masks.size };
}
