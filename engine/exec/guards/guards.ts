import type { ShellRequest } from "../shells.ts";

export function guardSetup(_request: ShellRequest, _shell: { bash: string; isReadOnly: boolean }): string {
  return "";
}

/** Fails closed for the programs that a repository can redirect. */
export function unguardedProgram({ analysis }: ShellRequest): string | undefined {
  const found = analysis.commands.find(({ program }) => /^(pnpm|yarn|cargo|python.*)$/.test(program ?? ""));
  return found && `${found.program} may run a program that the repository names`;
}
