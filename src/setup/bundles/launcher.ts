import { existsSync } from "node:fs";
import { join } from "node:path";

/** The script that every plugin bundle starts. */
export const LAUNCHER = "predexec-launch.mjs";

export function isPluginBundle(folder: string): boolean {
  return existsSync(join(folder, LAUNCHER));
}
