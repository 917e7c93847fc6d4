/** Controls, direction overrides, line separators, invisible spaces and halves of a surrogate pair. */
const UNSAFE = /[\p{Cc}\p{Cs}\u00ad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/gu;

const CONTROL_PICTURES = 0x2400;

function symbolFor(character: string): string {
  const code = character.charCodeAt(0);
  if (character === "\t") return "  ";
  if (code < 0x20) return String.fromCharCode(CONTROL_PICTURES + code);
  return code === 0x7f ? "␡" : "\ufffd";
}

/** One row of text that cannot drive the terminal or hide anything: what would do so is shown as a symbol. */
export function safeText(text: string): string {
  return text.replace(UNSAFE, symbolFor);
}
