import { cpSync } from "node:fs";
import { join } from "node:path";
import { makeFolder } from "../../support/folders.ts";

const PARTS = [
  ".agents",
  ".claude-plugin",
  "engine",
  "ui",
  "src",
  "plans",
  "package.json",
  "tsconfig.json",
  "README.md",
  "LICENSE",
];

/** The source as a clone has it: no build and no installed packages. */
export function freshClone() {
  const clone = makeFolder();
  for (const part of PARTS) cpSync(part, join(clone, part), { recursive: true });
  return clone;
}
