import stringWidth from "string-width";

/** ASCII, and the arrows, lines and marks that the interface draws with: one cell for each code unit. */
const ONE_CELL_EACH = /^[\x20-\x7e·…←-↓─-╿▐▌■●○◆◇▸▾›✓✗≠×∅↵␀-␡]*$/;

let segmenter: Intl.Segmenter | undefined;

export function isOneCellEach(text: string): boolean {
  return ONE_CELL_EACH.test(text);
}

/** What a reader takes for characters. */
export function graphemes(text: string): string[] {
  if (isOneCellEach(text)) return text.split("");
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

export function cellWidth(text: string): number {
  return isOneCellEach(text) ? text.length : stringWidth(text);
}

/** Cells `from` up to `to`. The visible half of a wide character at either end becomes a space. */
export function sliceCells(text: string, from: number, to: number): string {
  if (isOneCellEach(text)) return text.slice(Math.max(0, from), Math.max(0, to));
  let kept = "";
  let column = 0;
  for (const character of graphemes(text)) {
    if (column >= to) break;
    const end = column + cellWidth(character);
    if (column >= from && end <= to) kept += character;
    else if (end > from) kept += " ".repeat(Math.min(end, to) - Math.max(column, from));
    column = end;
  }
  return kept;
}
