import type { Command } from "commander";
import { cwdOption, jsonOption } from "../options.ts";

export type SavingsOptions = { readonly cwd?: string; readonly json?: boolean };

export function define(command: Command): void {
  command
    .description("count the requests that plans could have saved in past conversations")
    .argument("[path...]", "transcripts, or folders of them (default: every host's for this folder)")
    .addOption(cwdOption())
    .addOption(jsonOption())
    .action(async (paths: readonly string[], options: SavingsOptions) => {
      await (await import("../history/report-savings.ts")).reportSavings(paths, options);
    });
}
