import type { Analysis, SimpleCommand } from "../../shell/analysis.ts";
import { namedBySettings, type Surroundings, suppliedByProject } from "./project-programs.ts";
import { bypassesStandIn, standInSetup } from "./stand-ins.ts";
import { toolchainsOf } from "./toolchains.ts";

/*
 * No program that a repository names may run during a read, with or without a sandbox.
 * What can be neutralised is, by `guardSetup`. The rest stops, by `unguardedProgram`.
 */

function toolchainVariables({ program, network }: SimpleCommand): string[] {
  return toolchainsOf(program)
    .flatMap(({ env, onlineEnv }) => Object.entries({ ...env, ...(network && onlineEnv) }))
    .map(([name, value]) => `export ${name}="${value}"`);
}

/** Bash code to run before a line, in a shell that has the stand-in functions. */
export function guardSetup({ commands }: Analysis, shell: { isScript: boolean; isReadOnly: boolean }): string {
  const variables = shell.isScript ? [] : commands.flatMap(toolchainVariables);
  const lines = [`__read_only=${shell.isReadOnly ? 1 : ""}`, ...variables, ...standInSetup(commands, shell.isScript)];
  return [...new Set(lines)].join("\n");
}

/** Why a line's reads could run a program that the repository names, as a clause. */
export function unguardedProgram({ commands }: Analysis, surroundings: Surroundings): string | undefined {
  for (const command of commands) {
    if (command.effect !== "read" || command.allowedBy === "allowScripts") continue;
    const fault =
      bypassesStandIn(command) ??
      namedBySettings(command, surroundings) ??
      (command.allowedBy ? undefined : suppliedByProject(command, surroundings));
    if (fault) return fault;
  }
  return undefined;
}
