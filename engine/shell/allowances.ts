import type { AllowSetting, AnalyzeOptions, ShellWord } from "./analysis.ts";
import type { Verdict } from "./verdict.ts";
import { namesIn } from "./words.ts";

/**
 * The user's setting that lifts this stop, if any. An entry matches the command's first words. It never lifts a
 * reader's writing option, and `git` alone does not lift `git push`.
 */
export function allowanceFor(
  verdict: Verdict,
  command: { readonly program: string; readonly args: readonly ShellWord[] },
  options: AnalyzeOptions,
): AllowSetting | undefined {
  if (verdict.entry === undefined) return undefined;
  const words = [command.program, ...command.args.map((word) => word.value)];
  const isWritingVerb = verdict.effect === "write" && verdict.entry.includes(" ");
  const matches = (entry: string) => {
    const parts = namesIn(entry);
    return parts.length >= (isWritingVerb ? 2 : 1) && parts.every((part, index) => isSame(part, words[index]));
  };
  if (options.readOnlyHeads?.some(matches)) return "readOnlyHeads";
  if (verdict.effect !== "script") return undefined;
  const namesScript = (entry: string) => isSame(entry.trim(), verdict.scriptPath);
  return options.allowScripts?.some((entry) => matches(entry) || namesScript(entry)) ? "allowScripts" : undefined;
}

/** `./bin/x` is `bin/x`, but `./x` is not the `x` on the search path. */
function isSame(entry: string, word: string | undefined): boolean {
  const plain = (path: string) => path.replace(/^\.\/(?=.*\/)/, "");
  return word !== undefined && plain(entry) === plain(word);
}
