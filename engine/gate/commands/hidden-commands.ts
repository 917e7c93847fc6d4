import { basename } from "node:path";
import type { ShellWord } from "../../shell/analysis.ts";
import { quote } from "../../shell/quote.ts";
import { spellingOf } from "../../shell/words.ts";
import { commandsInCode, languageOf } from "./one-liners.ts";
import { inputText } from "./printed.ts";
import { isShell, type Step } from "./step.ts";

const WRAPPER = /^(sudo|doas|env|time|nice|nohup|timeout|xargs|exec)$/;
/** The programs that some rule looks for, and those that run others. */
const OF_INTEREST = /^(git|rm|find|tee|cp|mv|sed|dd|mkfs.*|chmod|chown|(ba|z)?sh|python[\d.]*|node)$/;

function shellCode(step: Step): string | undefined {
  const words = step.args.map(spellingOf);
  const operands = words.filter((word, at) => !/^[-+]/.test(word) && !/^[-+]\w*[oO]$/.test(words[at - 1] ?? ""));
  const hasFlag = (letter: string) => words.some((word) => /^-[a-zA-Z]+$/.test(word) && word.includes(letter));
  if (hasFlag("n")) return undefined;
  if (hasFlag("c")) return operands[0];
  return operands.length === 0 || hasFlag("s") ? inputText(step) : undefined;
}

/** For a wrapper whose own options could not be read: the command starts at the first name that matters. */
function wrappedCommand(args: readonly ShellWord[]): string | undefined {
  const split = args.findIndex(({ value }) => value === "-S" || value === "--split-string");
  if (split >= 0 && args[split + 1]?.value?.includes(" "))
    return args
      .slice(split + 1)
      .map(spellingOf)
      .join(" ");
  const start = args.findIndex(({ value = "" }) => OF_INTEREST.test(basename(value)));
  if (start < 0) return undefined;
  return args
    .slice(start)
    .map(({ value, text }) => (value === undefined ? text : quote(value)))
    .join(" ");
}

function cmdCode([option, ...words]: readonly ShellWord[]): string | undefined {
  if (!/^\/+[ck]$/i.test(option?.text ?? "")) return undefined;
  return words.map((word) => (words.length === 1 ? spellingOf(word) : word.text)).join(" ");
}

function inlineCode(args: readonly ShellWord[]): string | undefined {
  const words = args.flatMap((word) => spellingOf(word).split(/(?<=^--(?:eval|print))=/));
  const option = words.findIndex((word) => /^(-[A-Za-z]*[cep]|--eval|--print)$/.test(word));
  return option < 0 ? undefined : words[option + 1];
}

function hiddenLine(step: Step): string | undefined {
  const { program, args } = step;
  if (program === "eval") return args.map(spellingOf).join(" ");
  if (program === "trap") return args.length > 1 && args[0] ? spellingOf(args[0]) : undefined;
  if (/^cmd(\.exe)?$/i.test(program)) return cmdCode(args);
  if (WRAPPER.test(program)) return wrappedCommand(args);
  return isShell(step) ? shellCode(step) : undefined;
}

/**
 * The command lines that a step runs and the classifier does not list, because it has stopped there anyway: shell code
 * with an unknown part, a trap, a wrapper with an unknown option, and the literals of a one-liner.
 */
export function hiddenCommands(step: Step): string[] {
  const language = languageOf(step.program);
  if (language) return commandsInCode(inlineCode(step.args) ?? "", language);
  const line = hiddenLine(step);
  return line === undefined ? [] : [line];
}
