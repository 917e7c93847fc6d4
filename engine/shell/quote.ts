/** `text` as one shell word: bare when that is safe in an argument, and otherwise in single quotes. */
export function quote(text: string): string {
  return /^[\w./:@%+,-]+$/.test(text) ? text : singleQuote(text);
}

export function singleQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
