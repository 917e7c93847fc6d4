// Ink measures and tokenises every row at every frame, which is most of what a key costs, though few rows change.
// The build gives Ink this module in place of the two libraries that do that work. The answers are the same.
import { styledCharsFromTokens as styleTokens, tokenize as tokenizeText } from "@alcalzone/ansi-tokenize";
import stringWidth from "string-width";
import { memoBy, memoRecent } from "../store/memo.ts";
import { isOneCellEach } from "../text/cells.ts";

export { styledCharsToString } from "@alcalzone/ansi-tokenize";

/** More than the rows of all the panes of a tall terminal. */
const ROWS_KEPT = 300;

const STYLE = /\x1b\[[\d;]*m/g;

export const tokenize = memoRecent(ROWS_KEPT, (text) => tokenizeText(text));

export const styledCharsFromTokens = memoBy(styleTokens);

const measure = memoRecent(ROWS_KEPT, (text) => stringWidth(text));

export default function width(text: string): number {
  const plain = text.replace(STYLE, "");
  return isOneCellEach(plain) ? plain.length : measure(text);
}
