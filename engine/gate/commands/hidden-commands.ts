import { spellingOf } from "../../shell/words.ts";
import { commandsInCode, languageOf } from "./one-liners.ts";
import { inputText } from "./printed.ts";
import { isShell, type Step } from "./step.ts";

function shellCode(step: Step): string | undefined {
  const words = step.args.map(spellingOf);
  const operands = words.filter((word, at) => !/^[-+]/.test(word) && !/^[-+]\w*[oO]$/.test(words[at - 1] ?? ""));
  const hasFlag = (letter: string) => words.some((word) => /^-[a-zA-Z]+$/.test(word) && word.includes(letter));
  if (hasFlag("n")) return undefined;
  if (hasFlag("c")) return operands[0];
  return operands.length === 0 || hasFlag("s") ? inputText(step) : undefined;
}

/**
 * The command lines that a step runs and the classifier does not list, because it has stopped there anyway: shell code
 * with an unknown part, a trap, and the literals of a one-liner.
 */
export function hiddenCommands(step: Step): string[] {
  const { program, args } = step;
  const language = languageOf(program);
  if (language) {
    const code = args[args.findIndex(({ value }) => /^(-[A-Za-z]*[cep]|--eval|--print)$/.test(value ?? "")) + 1];
    return code && code !== args[0] ? commandsInCode(spellingOf(code), language) : [];
  }
  if (program === "eval") return [args.map(spellingOf).join(" ")];
  if (program === "trap") return args.slice(0, -1).slice(0, 1).map(spellingOf);
  if (/^cmd(\.exe)?$/i.test(program) && /^\/+[ck]$/i.test(args[0]?.text ?? "")) {
    return [
      args.length === 2
        ? args.slice(1).map(spellingOf).join("")
        : args
            .slice(1)
            .map(({ text }) => text)
            .join(" "),
    ];
  }
  const code = isShell(step) ? shellCode(step) : undefined;
  return code === undefined ? [] : [code];
}
