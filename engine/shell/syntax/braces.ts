const MAX_RESULTS = 1024;
const MAX_TEXT = 2048;

/** Expands the braces in text that has no quotes or expansions. Gives nothing when the result is too large. */
export function expandBraces(text: string): string[] | undefined {
  if (text.length > MAX_TEXT) return undefined;
  const group = firstGroup(text);
  if (!group) return text.includes("{") || text.includes("}") ? undefined : [text];
  const choices = group.items.length > 1 ? group.items : sequence(group.items[0] ?? "");
  const tails = expandBraces(text.slice(group.end));
  if (!choices || !tails) return undefined;
  const results: string[] = [];
  for (const choice of choices) {
    const middles = expandBraces(choice);
    if (!middles || results.length + middles.length * tails.length > MAX_RESULTS) return undefined;
    for (const middle of middles) results.push(...tails.map((tail) => text.slice(0, group.start) + middle + tail));
  }
  return results;
}

function firstGroup(text: string): { start: number; end: number; items: string[] } | undefined {
  const start = text.indexOf("{");
  const items: string[] = [];
  let depth = 0;
  let from = start + 1;
  for (let at = start; start >= 0 && at < text.length; at++) {
    if (text[at] === "{") depth++;
    if (text[at] === "}") depth--;
    if (depth === 0 || (depth === 1 && text[at] === ",")) {
      items.push(text.slice(from, at));
      from = at + 1;
    }
    if (depth === 0) return { start, end: at + 1, items };
  }
  return undefined;
}

/** `1..5` or `a..e`. Steps and padding differ between versions of bash, so they are left unknown. */
function sequence(range: string): string[] | undefined {
  const isNumeric = /^(?:0|[1-9]\d{0,8})\.\.(?:0|[1-9]\d{0,8})$/.test(range);
  if (!isNumeric && !/^(?:[a-z]\.\.[a-z]|[A-Z]\.\.[A-Z])$/.test(range)) return undefined;
  const [first = 0, last = 0] = range.split("..").map((end) => (isNumeric ? Number(end) : end.charCodeAt(0)));
  const length = Math.abs(last - first) + 1;
  if (length > MAX_RESULTS) return undefined;
  const codes = Array.from({ length }, (_, index) => first + index * Math.sign(last - first));
  return codes.map((code) => (isNumeric ? String(code) : String.fromCharCode(code)));
}
