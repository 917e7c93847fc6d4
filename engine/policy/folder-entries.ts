import { type Dirent, readdirSync } from "node:fs";
import { statOf } from "../exec/locations.ts";

/** Empty when the folder cannot be listed: a command that runs as the same user cannot list it either. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Whether there is a file, folder or link at `path`. */
export function isPresent(path: string): boolean {
  return statOf(path, { follow: false }) !== undefined;
}
