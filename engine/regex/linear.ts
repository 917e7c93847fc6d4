import type { AST } from "@eslint-community/regexpp";
import { type Matcher, RE2JS, RE2JSSyntaxException } from "re2js";
import { collectHits, type Job, type Outcome, type RegexMatch, stepPast } from "./job.ts";
import { type Captured, InexpressibleError, type Translation, translate } from "./re2-pattern.ts";
import { respell, spellingFor } from "./re2-text.ts";

type Span = { readonly start: number; readonly end: number };

/** Runs a job on re2js, in time linear in its texts and with the meaning that it has in JavaScript. */
export function runLinear(job: Job): Outcome {
  const spelling = spellingFor(job.flags, job.texts);
  let translation: Translation;
  let program: RE2JS;
  try {
    translation = translate(job, spelling);
    program = RE2JS.compile(translation.source);
  } catch (error) {
    if (error instanceof SyntaxError) return { kind: "unknown", reason: error.message };
    if (!(error instanceof InexpressibleError || error instanceof RE2JSSyntaxException)) throw error;
    const feature = error instanceof InexpressibleError ? error.message : "so many repeats";
    return { kind: "unknown", reason: `the regex cannot finish in time, as it has ${feature}` };
  }

  return collectHits(job, (original, max) => {
    const { text, origin } = respell(original, spelling);
    const textOf = (span: Span) => original.slice(origin(span.start), origin(span.end));
    const matcher = program.matcher(text);
    const matches: RegexMatch[] = [];
    for (let from = 0; matches.length < max && from <= text.length && matcher.find(from); ) {
      const span = { start: matcher.start(), end: matcher.end() };
      from = span.end > span.start ? span.end : stepPast(text, span.end, "u");
      if (origin(span.start) < 0) continue;
      const groups = groupSpans(matcher, translation).map((group) => group && textOf(group));
      matches.push({ index: origin(span.start), text: textOf(span), groups, named: byName(groups, translation) });
    }
    return matches;
  });
}

/**
 * JavaScript forgets a loop's groups at each round, and RE2 keeps them, so a group counts only within the last round.
 * One that matched nothing at the very end of the round before cannot be told apart: it gives "" for undefined.
 */
function groupSpans(matcher: Matcher, { groups, captured }: Translation): (Span | undefined)[] {
  const latest = new Map<Captured, Span>();
  for (const [index, node] of captured.entries()) {
    const span = { start: matcher.start(index + 1), end: matcher.end(index + 1) };
    const known = latest.get(node) ?? { start: -1, end: -1 };
    if ((span.end - known.end || span.start - known.start) > 0) latest.set(node, span);
  }
  return groups.map((group) => {
    const span = latest.get(group);
    return span && loopsAround(group).every((loop) => span.start >= (latest.get(loop)?.start ?? 0)) ? span : undefined;
  });
}

function loopsAround({ parent }: AST.Node): AST.Quantifier[] {
  if (!parent) return [];
  return parent.type === "Quantifier" ? [parent, ...loopsAround(parent)] : loopsAround(parent);
}

function byName(values: readonly (string | undefined)[], { groups }: Translation): RegexMatch["named"] {
  const named = new Map<string, string | undefined>();
  for (const [index, { name }] of groups.entries()) if (name) named.set(name, named.get(name) ?? values[index]);
  return Object.fromEntries(named);
}
