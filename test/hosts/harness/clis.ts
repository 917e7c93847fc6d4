import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

// Read on import: the throwaway home clears variables with our prefix, so this one has none.
const STORE = resolve(process.env.HOST_CLIS_DIR ?? ".cache/host-clis");

/** Installs `name@version` once, under a prefix of its own, and gives that prefix's `node_modules`. */
export async function installCli(spec, { ignoreScripts = false } = {}) {
  const prefix = join(STORE, spec.replace(/^@/, "").replace(/[^A-Za-z0-9.]/g, "-"));
  if (!existsSync(prefix)) {
    mkdirSync(STORE, { recursive: true });
    // The rename at the end keeps a broken download, or a second run, from leaving half an install.
    const draft = mkdtempSync(`${prefix}.part-`);
    try {
      const flags = ["--no-audit", "--no-fund", "--engine-strict=false", `--ignore-scripts=${ignoreScripts}`];
      await promisify(execFile)("npm", ["install", "--prefix", draft, ...flags, spec]);
      renameSync(draft, prefix);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (!existsSync(prefix)) throw error;
    }
  }
  return join(prefix, "node_modules");
}
