// A host's own plugin command may point at a fresh clone, so the entries in package.json are plain files that call this.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = join(dirname(fileURLToPath(import.meta.url)), "../../..");

/** Inside a host, `process.execPath` may be the host itself. A relative `PATH` entry could be the repository's. */
function findNode() {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, process.platform === "win32" ? "node.exe" : "node"))
    .find((path) => existsSync(path));
}

/**
 * The default export of a file of `dist/`, which is built first if it is missing. Failing that, what to run.
 * @param {string} name
 * @returns {Promise<{ plugin: unknown, advice?: undefined } | { advice: string }>}
 */
export async function loadBuilt(name) {
  const bundle = join(root, "dist", name);
  const node = existsSync(bundle) ? undefined : findNode();
  if (node) spawnSync(node, [join(root, "src/build/bootstrap.mjs")], { stdio: "ignore" });
  if (existsSync(bundle)) return { plugin: (await import(pathToFileURL(bundle).href)).default };
  return { advice: `predexec is not built. Run \`npm run build\` in ${root}, then restart the agent.` };
}
