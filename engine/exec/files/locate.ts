import { readlinkSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { causeOf, codeOf } from "../../errors.ts";
import type { PathContext } from "./scope.ts";

export type Found = {
  readonly kind: "found";
  /** Absolute, with its links as written. */
  readonly path: string;
  readonly real: string;
  readonly stats: Stats;
};

export type Location =
  | Found
  | { readonly kind: "missing"; readonly path: string }
  | { readonly kind: "hidden" | "unreachable"; readonly reason: string };

const MAX_LINKS = 40;

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Finds what `written` names. Nothing is told about a path outside the root, not even whether it exists. */
export function locate(written: string, { root, cwd, isHidden }: PathContext): Location {
  const unreachable = (why: string): Location => ({ kind: "unreachable", reason: `${written} ${why}` });
  if (written.includes("\0")) return { kind: "unreachable", reason: "the path holds a NUL character" };
  const path = resolve(cwd, written);
  try {
    const realRoot = realpathSync.native(root);
    const real = realTarget(path);
    if (!isInside(realRoot, real) && !leavesBelowNodeModules(path, realRoot)) {
      const how = isInside(root, path) ? "leads through a link to a place outside" : "is outside";
      return unreachable(`${how} the root ${root}, and only paths inside it can be used`);
    }
    if (isHidden?.(real)) return { kind: "hidden", reason: `${written} is hidden by a permission rule` };
    const stats = unlessMissing(() => statSync(real));
    if (stats) return { kind: "found", path, real, stats };
    if (/^~(\/|$)/.test(written)) return unreachable(`starts with ~, which is not expanded: give a path below ${root}`);
    return { kind: "missing", path };
  } catch (error) {
    return unreachable(`cannot be reached: ${causeOf(error)}`);
  }
}

function unlessMissing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    // EINVAL is how `readlink` says that there is no link.
    if (["ENOENT", "ENOTDIR", "EINVAL"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** `realpath` that also works for a missing path and for a link to one. */
function realTarget(path: string, linksLeft = MAX_LINKS): string {
  const real = unlessMissing(() => realpathSync.native(path));
  if (real !== undefined || path === dirname(path)) return real ?? path;
  const parent = realTarget(dirname(path), linksLeft);
  const entry = join(parent, basename(path));
  const link = unlessMissing(() => readlinkSync(entry));
  if (link === undefined) return entry;
  if (linksLeft === 0) throw new Error("its links form a loop");
  return realTarget(resolve(parent, link), linksLeft - 1);
}

/** Package managers link dependencies to stores elsewhere. The link that leaves must itself lie in the project. */
function leavesBelowNodeModules(path: string, realRoot: string): boolean {
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    const real = realTarget(folder);
    if (isInside(realRoot, real)) return relative(realRoot, real).split(sep).includes("node_modules");
  }
  return false;
}
