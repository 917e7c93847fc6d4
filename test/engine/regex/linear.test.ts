import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { runLinear } from "../../../engine/regex/linear.ts";
import { patterns, texts } from "../../support/random-regex.ts";

function linear(source, flags, text) {
  const outcome = runLinear({ source, flags, texts: [text], maxMatches: 50, maxPerText: 50 });
  return outcome.kind === "hits" ? outcome.hits.map((hit) => hit.match) : outcome;
}

function native(source, flags, text) {
  return [...text.matchAll(new RegExp(source, `${flags}g`))].map((found) => ({
    index: found.index,
    text: found[0],
    groups: found.slice(1),
    named: { ...found.groups },
  }));
}

describe("re2js gives what RegExp gives", () => {
  it.each([
    ["a.b", "", "a\rb a\u2028b a-b"],
    ["\\s+", "", "a\u00a0\ufeff\vb"],
    ["^\\w+$", "m", "one\r\ntwo\rthree\u2029four\n"],
    ["^$", "m", "a\r\n\r\nb"],
    ["\\r?\\n(?<next>.)", "m", "a\r\nb\nc"],
    ["^.$", "", "😀"],
    ["^.$", "u", "😀"],
    ["\\ud83d", "", "a😀"],
    ["k\\b", "iu", "\u212a k\u017f"],
    ["k", "i", "\u212aK"],
    ["\\p{Lu}\\P{L}", "u", "aÉ1"],
    ["(?:(a)|b)+", "", "ab"],
    ["(a*)*", "", "b"],
    ["(|a)*", "", "aa"],
    ["(a*?)+b", "", "aab"],
    ["a{,2}\\c[^]\\8[]?", "", "a{,2}\\c\n8"],
    ["(a){0}(b)", "", "ab"],
  ])("for /%s/%s", (source, flags, text) => {
    expect(linear(source, flags, text)).toEqual(native(source, flags, text));
  });

  it("for random patterns, flags and texts", () => {
    const flagSets = fc.subarray(["i", "m", "s", "u"]).map((flags) => flags.join(""));
    // Within a loop, re2js cannot always tell an empty group from one that took no part.
    const blurred = (matches) => matches.map((match) => ({ ...match, groups: match.groups.map((text) => text ?? "") }));
    // V8 tries `\B` between the halves of a pair even under `u`, against the standard.
    const isV8Quirk = (source, flags, text) => flags.includes("u") && source.includes("\\B") && text.includes("😀");
    const property = fc.property(patterns(), flagSets, texts, (source, flags, text) => {
      fc.pre(!isV8Quirk(source, flags, text));
      expect(blurred(linear(source, flags, text))).toEqual(blurred(native(source, flags, text)));
    });
    fc.assert(property, { seed: 2, numRuns: 400 });
  });
});

it.each([
  ["a(?=b)", "a lookahead"],
  ["(?<!a)b", "a lookbehind"],
  ["(a)\\1", "a backreference"],
  ["a{2000}", "a count over 1000"],
  ["(a{900}){900}", "so many repeats"],
])("/%s/ is unknown, and the reason names the feature", (source, feature) => {
  expect(linear(source, "", "ab")).toEqual({ kind: "unknown", reason: expect.stringContaining(feature) });
});
