import type { Analysis } from "../shell/analysis.ts";
import { commandEnvironment, type Login } from "./environment.ts";
import { type Environment, inspect, outermost } from "./locations.ts";
import type { ShellSpec } from "./pool/start-shell.ts";
import type { Backend, Confinement } from "./sandbox/backend.ts";

export type SandboxMode = "auto" | "required" | "off";

export type HiddenPath = {
  /** An absolute file or folder, not a pattern. It need not exist. */
  readonly path: string;
  /** The network reader whose login it is, and which therefore sees it. */
  readonly login?: Login;
};

/** Where commands run, and under which of the user's settings. */
export type Site = {
  readonly mode: SandboxMode;
  readonly root: string;
  readonly hidden: readonly HiddenPath[];
  /** @default process.env */
  readonly env?: Environment;
};

/** What one command line needs from its shell. */
export type Needs = {
  readonly network: boolean;
  readonly logins: readonly Login[];
  /** It holds a program that is not ours to vouch for: one that the user allowed, or a rehearsed one. */
  readonly isForeign: boolean;
  readonly isScript: boolean;
};

export const PLAIN_READ: Needs = { network: false, logins: [], isForeign: false, isScript: false };

/** Docker's daemon is behind a Unix socket, and so is the keyring that holds gh's token. */
const SOCKET_LOGINS: readonly Login[] = ["docker", "gh"];

export function needsOf({ effect, commands }: Analysis): Needs {
  const isScript = effect !== "read" || commands.some(({ allowedBy }) => allowedBy === "allowScripts");
  if (isScript) return { network: false, logins: [], isForeign: true, isScript };
  const isForeign = commands.some(({ allowedBy }) => allowedBy === "readOnlyHeads");
  const logins = [...new Set(commands.flatMap(({ network }) => network?.login ?? []))].sort();
  return { network: isForeign || commands.some(({ network }) => network), logins, isForeign, isScript };
}

export type SpecOptions = {
  readonly bash: string;
  readonly backend: Backend;
  readonly needs: Needs;
  readonly overlays?: readonly string[];
};

/**
 * A warm sandbox goes stale when the root or a hidden path is created or replaced. The key holds their identities,
 * so such a sandbox is not picked again.
 */
export function shellSpec(site: Site, { bash, backend, needs, overlays }: SpecOptions): ShellSpec {
  const logins = needs.isForeign ? "all" : needs.logins;
  const env = commandEnvironment(site.env ?? process.env, { logins, isScript: needs.isScript });
  const denied =
    backend.name === "none" ? [] : site.hidden.filter(({ login }) => !login || !needs.logins.includes(login));
  const found = denied.flatMap(({ path }) => inspect(path) ?? []);
  const folders = new Set(found.filter(({ isFolder }) => isFolder).map(({ real }) => real));
  const confinement: Confinement = {
    hidden: outermost(found.map(({ real }) => real)).map((path) => ({ path, isFolder: folders.has(path) })),
    network: needs.network,
    sockets: needs.logins.some((login) => SOCKET_LOGINS.includes(login)),
    overlays,
  };
  const view = backend.name === "none" ? [] : [confinement, inspect(site.root)?.id, found.map(({ id }) => id)];
  return { key: JSON.stringify([backend.name, bash, env, view]), bash, env, launch: () => backend.launch(confinement) };
}
