// Serves `prepare`, `start` and `test`: installs what is missing and builds what is stale.
// It runs before anything is installed, so it is plain JavaScript, and it leaves stdout to the product.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = join(dirname(fileURLToPath(import.meta.url)), "../..");
const SOURCE_FOLDERS = ["engine", "ui", "src"];

/** @param {string} path */
function readJson(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

function isInstalled() {
  const wanted = Object.entries(readJson(join(root, "package.json")).devDependencies);
  return wanted.every(
    ([name, version]) => readJson(join(root, "node_modules", name, "package.json"))?.version === version,
  );
}

function install() {
  console.error("predexec: installing build tools…");
  const verb = existsSync(join(root, "package-lock.json")) ? "ci" : "install";
  const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  // An outer `npm install -g` or `npm pack --dry-run` passes its own mode down through the environment.
  const local = ["--global=false", "--dry-run=false", "--engine-strict=false", "--prefix", "."];
  const npm = spawnSync("npm", [verb, ...flags, ...local], {
    cwd: root,
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
  if (npm.status === 0) return;
  console.error(`predexec: \`npm ${verb}\` failed in ${root}. Fix the cause shown above and try again.`);
  process.exit(1);
}

function sourceStamp() {
  const files = SOURCE_FOLDERS.filter((folder) => existsSync(join(root, folder))).flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  // The hook's code cache serves one version of Node.
  const hash = createHash("sha256").update(process.version);
  for (const file of [...files.sort(), "package.json"]) {
    if (statSync(join(root, file)).isFile()) hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest("hex");
}

/**
 * Node 20 cannot run TypeScript, so a script of ours is bundled first.
 * @param {string} script
 */
async function importScript(script) {
  const outfile = join(root, ".cache", `${script.replace(/\W/g, "-")}.mjs`);
  const esbuild = await import("esbuild");
  const entryPoints = [join(root, script)];
  await esbuild.build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
  return import(pathToFileURL(outfile).href);
}

const stampFile = join(root, "dist/.stamp");
const stamp = sourceStamp();
if (!isInstalled()) install();
if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
  console.error("predexec: building…");
  await (await importScript("src/build/build.ts")).build(root);
  writeFileSync(stampFile, stamp);
}

if (process.argv[2] === "--start") {
  // npm moves to the package's folder; the product opens on the one it was called from.
  process.chdir(process.env.INIT_CWD ?? process.cwd());
  const program = join(root, readJson(join(root, "package.json")).bin.predexec);
  process.argv.splice(1, 2, program);
  await import(pathToFileURL(program).href);
}

if (process.argv[2] === "--run") {
  const [, script = ""] = process.argv.splice(2, 2);
  await importScript(script);
}
