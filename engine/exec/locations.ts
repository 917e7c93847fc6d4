import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, sep } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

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

/** What `path` leads to, or nothing when it is missing or out of this user's reach. */
export function inspect(
  path: string,
): { readonly real: string; readonly isFolder: boolean; readonly id: string } | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    // A file system hands out a freed inode number again at once, so the birth time is part of the identity.
    const id = `${stats.dev}:${stats.ino}:${stats.birthtimeMs}`;
    return { real: realpathSync.native(path), isFolder: stats.isDirectory(), id };
  } catch {
    return undefined;
  }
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
    .find((path) => inspect(path)?.isFolder === false && permits(path, constants.X_OK));
}
