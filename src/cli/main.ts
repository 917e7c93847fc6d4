import { type CommandLoader, runCommandLine } from "./program.ts";

export const loadCommand: CommandLoader = (name) => import(`./commands/${name}.ts`);

export function main(args: readonly string[]): Promise<void> {
  const opensUi = args.length === 0 || /^--(?:cwd|host|arg)\b/.test(args[0] ?? "");
  return runCommandLine(opensUi ? ["tui", ...args] : args, loadCommand);
}
