import { spellingOf } from "../../shell/words.ts";
import type { Step } from "./step.ts";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\\": "\\" };

function decodeEscapes(text: string): string {
  return text.replace(/\\([ntr\\])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

function echoed(args: readonly string[]): string {
  const firstOperand = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const options = firstOperand < 0 ? args : args.slice(0, firstOperand);
  const text = args.slice(options.length).join(" ");
  return `${options.some((option) => option.includes("e")) ? decodeEscapes(text) : text}\n`;
}

function formatted(args: readonly string[]): string {
  const [format = "", ...values] = args[0] === "--" ? args.slice(1) : args;
  const template = decodeEscapes(format);
  const conversion = /%[-\d.]*[a-z]/g;
  let text = template.replace(conversion, () => values.shift() ?? "");
  // printf uses its format again while values are left.
  while (values.length > 0 && template.match(conversion))
    text += template.replace(conversion, () => values.shift() ?? "");
  return text;
}

/** The text on a step's standard input, as far as the command line shows it. */
export function inputText(step: Step): string | undefined {
  if (step.input) return spellingOf(step.input);
  if (step.pipedFrom) return printedText(step.pipedFrom);
  return step.parent && inputText(step.parent);
}

/** The text that a step prints, when the command line shows it. */
export function printedText(step: Step): string | undefined {
  const args = step.args.map(spellingOf);
  if (step.program === "echo") return echoed(args);
  if (step.program === "printf") return formatted(args);
  const copiesInput = step.program === "tee" || (step.program === "cat" && (args.length === 0 || args.includes("-")));
  return copiesInput ? inputText(step) : undefined;
}
