import fc from "fast-check";

const CHARACTERS = [..."aaabbAk1 -é", "\n", "\r", "\u2028", "\u00a0", "\u212a", "\u017f", "😀"];
const ATOMS = [..."aabbk. é😀", "\\s", "\\S", "\\w", "\\W", "\\d", "\\n", "\\r", "[^a]", "[a-k]", "[^]", "[é1]"];
const QUANTIFIERS = ["", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,2}?"];

/** Short texts, rich in the characters that regex engines disagree on. */
export const texts = fc.string({ unit: fc.constantFrom(...CHARACTERS), maxLength: 10 });

/** Sources that are valid with and without the `u` flag. `extras` are further terms, such as a lookahead. */
export function patterns(extras = [], depth = 2) {
  const atoms = [fc.constantFrom(...ATOMS)];
  if (depth > 0) {
    atoms.push(
      fc.tuple(fc.constantFrom("(", "(?:"), patterns(extras, depth - 1)).map(([open, body]) => `${open}${body})`),
    );
  }
  const repeated = fc.tuple(fc.oneof(...atoms), fc.constantFrom(...QUANTIFIERS)).map((parts) => parts.join(""));
  const term = fc.oneof({ arbitrary: repeated, weight: 4 }, fc.constantFrom("^", "$", "\\b", "\\B", ...extras));
  const sequence = fc.array(term, { maxLength: 3 }).map((terms) => terms.join(""));
  return fc.array(sequence, { minLength: 1, maxLength: 2 }).map((choices) => choices.join("|"));
}
