import { accessSync, constants, lstatSync, realpathSync, type Stats, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

/** `folder` and each folder above it, nearest first. */
export function upwardsFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...upwardsFrom(parent)];
}

/** The paths that lie within no other path of the list. */
export function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => !upwardsFrom(path).some((above) => above !== path && all.has(above)));
}

/** Nothing when `path` is missing or out of this user's reach. */
export function statOf(path: string, { follow = true } = {}): Stats | undefined {
  try {
    return (follow ? statSync : lstatSync)(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** What `path` leads to, through any links. */
export function inspect(path: string): { readonly real: string; readonly isFolder: boolean } | undefined {
  const stats = statOf(path);
  return stats && { real: realpathSync.native(path), isFolder: stats.isDirectory() };
}

export function permits(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

/** The absolute entries of a `PATH`-like list. A relative one would let the current folder supply programs. */
export function absoluteEntries(list: string | undefined): string[] {
  return (list ?? "").split(delimiter).filter((entry) => isAbsolute(entry));
}

export function findProgram(name: string, folders: readonly string[]): string | undefined {
  return folders
    .map((folder) => join(folder, name))
    .find((path) => statOf(path)?.isFile() && permits(path, constants.X_OK));
}
