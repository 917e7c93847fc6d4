import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { HOSTS, type HostName } from "../../hosts/hosts.ts";
import { LAUNCHER } from "../bundles/launcher.ts";
import { broken, type Check, note, ok } from "../check.ts";
import { setupCommand } from "../command-line.ts";
import { findProgram, isSameFile, type Machine } from "../machine.ts";
import { type Registration, SERVER_NAME, startsNpmPackage } from "./registration.ts";

export interface HostRegistrations {
  readonly host: HostName;
  /** Strongest first: of two with one `identity`, the host uses only the first. */
  readonly registrations: readonly Registration[];
  identity(registration: Registration): string;
  /** Why the host does not load it, if it does not. */
  whyInactive(registration: Registration): Check | undefined;
}

export function placeOf({ name, source }: Registration): string {
  return `${name === SERVER_NAME ? "" : `as ${JSON.stringify(name)} `}in ${source.file} (${source.scope} scope)`;
}

/** The command that makes a registration right again. */
export function repairOf(host: HostName, { name, source }: Registration): string {
  const isWrittenByUs = name === SERVER_NAME && (source.scope === "user" || source.scope === "project");
  if (isWrittenByUs) return setupCommand("install", host, source.scope);
  return `${source.removal(name)} && ${setupCommand("install", host, "user")}`;
}

/** The registrations that the host starts. */
export function inEffect({ registrations, identity, whyInactive }: HostRegistrations): readonly Registration[] {
  const active = registrations.filter((registration) => !whyInactive(registration));
  return active.filter((one) => active.find((other) => identity(other) === identity(one)) === one);
}

export function checkRegistrations(found: HostRegistrations, machine: Machine): readonly Check[] {
  const { host, registrations, whyInactive } = found;
  if (registrations.length === 0) return [note("not registered", setupCommand("install", host, "user"))];
  const started = inEffect(found);
  return registrations.map((registration) => {
    const place = placeOf(registration);
    const removal = registration.source.removal(registration.name);
    const inactive = whyInactive(registration);
    if (inactive) return inactive;
    if (!started.includes(registration)) return note(`a duplicate registration ${place} is overridden here`, removal);
    if (registration !== started[0]) return broken(`a duplicate registration ${place} offers the tool twice`, removal);
    return checkStart(host, registration, machine);
  });
}

function checkStart(host: HostName, registration: Registration, machine: Machine): Check {
  const { words, source } = registration;
  const [program = "", ...args] = words;
  const cwd = source.cwd ?? machine.cwd;
  const faulty = (fault: string) =>
    broken(`the registration ${placeOf(registration)} ${fault}`, repairOf(host, registration));
  if (program === "") return faulty("has no command");
  if (startsNpmPackage(words)) return faulty(`uses ${program}, which fetches another project of the same name`);
  const executable = findProgram(/[\\/]/.test(program) ? resolve(cwd, program) : program, machine.env);
  if (!executable) return faulty(`starts ${program}, which is not there`);
  const scriptWord = args.find((word) => /\.[cm]?js$/.test(word));
  const script = scriptWord ? resolve(cwd, scriptWord) : executable;
  if (!existsSync(script)) return faulty(`starts ${script}, which is not there`);
  if (hostIn(args) !== host) return faulty(`lacks "--host ${host}", so the wrong permission rules would apply`);

  const server =
    source.scope === "plugin" && basename(script) === LAUNCHER ? locateServer(host, script, machine) : script;
  if (!server) return faulty("finds no installed predexec-mcp on the PATH");
  const { installation } = machine;
  if ([installation.server, installation.cli].some((ours) => isSameFile(server, ours))) {
    return ok(`registered ${placeOf(registration)}`);
  }
  return note(
    `the registration ${placeOf(registration)} starts ${server}, not this installation`,
    repairOf(host, registration),
  );
}

function hostIn(args: readonly string[]): string | undefined {
  const words = args.flatMap((word) => (word.startsWith("--host=") ? word.split("=") : word));
  const named = words.includes("--host") ? words[words.indexOf("--host") + 1] : HOSTS[0];
  return HOSTS.find((host) => host === named) ?? (named === "claude" ? HOSTS[0] : undefined);
}

/** Asks our own copy of the launcher about the plugin's folder: a plugin in a project is not ours to run. */
function locateServer(host: HostName, launcher: string, { installation, env }: Machine): string | undefined {
  const ours = resolve(installation.root, "src/hosts", host, "plugin", LAUNCHER);
  const { status, stdout } = spawnSync(installation.node, [ours, "--locate", launcher], { env, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}
