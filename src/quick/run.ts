import * as command from "../cli/commands/run.ts";
import { runCommandLine } from "../cli/program.ts";

export function main(args: readonly string[]): Promise<void> {
  return runCommandLine(args, async () => command);
}
