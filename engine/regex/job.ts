export type RegexMatch = {
  readonly index: number;
  readonly text: string;
  /** The capture groups, from group 1. */
  readonly groups: (string | undefined)[];
  readonly named: Record<string, string | undefined>;
};

/** A JavaScript regex. Its flags are among `imsu`. */
export type Pattern = { readonly source: string; readonly flags: string };

/** Each text is searched alone, in order, until there are `maxMatches` matches in all. */
export type Job = Pattern & {
  readonly texts: readonly string[];
  readonly maxMatches: number;
  readonly maxPerText: number;
};

/** A match in the job's text of index `of`. */
export type Hit = { readonly of: number; readonly match: RegexMatch };
export type Unknown = { readonly kind: "unknown"; readonly reason: string };
export type Outcome = { readonly kind: "hits"; readonly hits: Hit[] } | Unknown;

/** Finds the first `max` matches that `String.prototype.matchAll` would give. */
export type Finder = (text: string, max: number) => RegexMatch[];

export function collectHits({ texts, maxMatches, maxPerText }: Job, find: Finder): Outcome {
  const hits: Hit[] = [];
  for (let of = 0; of < texts.length && hits.length < maxMatches; of++) {
    const wanted = Math.min(maxPerText, maxMatches - hits.length);
    for (const match of find(texts[of] ?? "", wanted)) hits.push({ of, match });
  }
  return { kind: "hits", hits };
}

/** Where the search goes on after an empty match at `index`. */
export function stepPast(text: string, index: number, flags: string): number {
  return index + (flags.includes("u") && (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);
}
