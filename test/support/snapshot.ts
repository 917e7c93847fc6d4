import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";

/** The mode and content of everything below `root`, for proving that a tree is byte-identical. */
export function snapshot(root) {
  const describe = (path) => {
    const stats = lstatSync(path);
    if (stats.isDirectory()) return snapshot(path);
    if (stats.isSymbolicLink()) return `-> ${readlinkSync(path)}`;
    return `${stats.mode} ${stats.isFile() ? createHash("sha256").update(readFileSync(path)).digest("hex") : ""}`;
  };
  return Object.fromEntries(readdirSync(root).map((name) => [name, describe(join(root, name))]));
}
