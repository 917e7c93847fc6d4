import { isAbsolute } from "node:path";
import { isStringList, type Loaded, readSettingsFile } from "./settings-file.ts";

export const SANDBOX_MODES = ["auto", "required", "off"] as const;
export type SandboxMode = (typeof SANDBOX_MODES)[number];

export type ConfigFile = {
  readonly readOnlyHeads?: readonly string[];
  readonly allowScripts?: readonly string[];
  readonly record?: boolean;
};

export type SandboxFile = {
  readonly mode?: SandboxMode;
  readonly denyRead?: readonly string[];
  readonly rehearse?: boolean;
  readonly write?: readonly string[];
};

type Field = { readonly accepts: (value: unknown) => boolean; readonly expected: string };
type Shape<File> = Readonly<Record<keyof File, Field>>;

export function isSandboxMode(value: unknown): value is SandboxMode {
  return SANDBOX_MODES.some((mode) => mode === value);
}

function listOf(expected: string, accepts: (entry: string) => boolean = () => true): Field {
  const isEntry = (entry: string) => entry.trim() !== "" && !entry.includes("\0") && accepts(entry.trim());
  return { accepts: (value) => isStringList(value) && value.every(isEntry), expected: `a list of ${expected}` };
}

const SWITCH: Field = { accepts: (value) => typeof value === "boolean", expected: "true or false" };

const CONFIG: Shape<ConfigFile> = {
  readOnlyHeads: listOf('commands, such as ["terraform show"]'),
  allowScripts: listOf('commands, such as ["npm test"]'),
  record: SWITCH,
};

const SANDBOX: Shape<SandboxFile> = {
  mode: { accepts: isSandboxMode, expected: '"auto", "required" or "off"' },
  // `$HOME/x` and `~bob/x` would match nothing, and so protect nothing.
  denyRead: listOf('paths or globs with no variables, such as ["~/private", "*.pem"]', (entry) => {
    return !/^(\$[{A-Za-z_]|%\w+%|~[^/])/.test(entry);
  }),
  rehearse: SWITCH,
  write: listOf("paths that are absolute or start with ~/", (entry) => isAbsolute(entry) || /^~(\/|$)/.test(entry)),
};

function readShaped<File>(path: string, shape: Shape<File>): Loaded<File> {
  const file = readSettingsFile(path);
  if (file.kind !== "loaded") return file;
  const fields = new Map<string, Field>(Object.entries(shape));
  const problems = Object.entries(file.value).flatMap(([key, value]) => {
    const field = fields.get(key);
    if (!field) return `${JSON.stringify(key)} is not one of its keys (${[...fields.keys()].join(", ")})`;
    return field.accepts(value) ? [] : `"${key}" must be ${field.expected}`;
  });
  if (problems.length > 0) return { kind: "malformed", problem: problems.join("; ") };
  return { kind: "loaded", value: file.value as File };
}

export function readConfigFile(path: string): Loaded<ConfigFile> {
  return readShaped<ConfigFile>(path, CONFIG);
}

export function readSandboxFile(path: string): Loaded<SandboxFile> {
  return readShaped<SandboxFile>(path, SANDBOX);
}
