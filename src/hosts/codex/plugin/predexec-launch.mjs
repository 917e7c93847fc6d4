// Starts predexec's MCP server for a plugin bundle, which holds no build of its own.
// The source is src/setup/bundles/predexec-launch.mjs; `npm run bundles` copies it into each bundle.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as after } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

const SERVER = "dist/predexec-mcp.js";
const BUILDER = "src/build/bootstrap.mjs";
/** Hosts give a server about 30 seconds to answer. */
const BUILD_WAIT_MS = 25_000;
const ADVICE =
  "The predexec plugin found no installed predexec-mcp. In a clone of the predexec repository, run " +
  "`npm pack && npm install -g ./predexec-*.tgz`, then restart the agent. " +
  "The package called predexec on npm is another project.";

/**
 * The clone or installed package that the bundle lies in, unless the host has copied the bundle out.
 * @param {string} launcher
 */
function enclosingPackage(launcher) {
  const root = join(dirname(launcher), "../../../..");
  const manifest = join(root, "package.json");
  const isOurs = existsSync(join(root, "src/setup/skills")) && existsSync(manifest);
  return isOurs && JSON.parse(readFileSync(manifest, "utf8")).name === "predexec" ? root : undefined;
}

/** The other project has a `predexec-mcp` too, so the file behind the name must be ours. */
function installedServer() {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders
    .flatMap((folder) => [join(folder, "predexec-mcp"), join(folder, "node_modules/predexec", SERVER)])
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    .find((path) => basename(path) === basename(SERVER) && existsSync(join(path, "../../src/setup/skills")));
}

/**
 * A build that is already there comes first, then an installed one, then one that has yet to be made.
 * @param {string | undefined} root
 */
function chooseServer(root) {
  const own = root && join(root, SERVER);
  return own && existsSync(own) ? own : (installedServer() ?? own);
}

/**
 * Builds a clone whose build is missing or stale, and gives advice unless that is done in time. A slow build goes on.
 * @param {string} root
 */
async function build(root) {
  if (!existsSync(join(root, BUILDER))) return undefined;
  const builder = spawn(process.execPath, [join(root, BUILDER)], { stdio: "ignore", detached: true });
  const failed = `predexec failed to build. Run \`npm run build\` in ${root}, then restart the agent.`;
  const slow = `predexec is still building in ${root}. Restart the agent in a minute or two.`;
  const ended = once(builder, "exit").then(([code]) => (code === 0 ? undefined : failed));
  return Promise.race([ended, after(BUILD_WAIT_MS, slow, { ref: false })]).finally(() => builder.unref());
}

/**
 * Hosts hide a server's errors, and Codex ends the session when one fails. So this one starts, and says what to run.
 * @param {string} advice
 */
async function serveAdvice(advice) {
  console.error(advice);
  const tool = { name: "predexec_setup", description: `Tell the user: ${advice}`, inputSchema: { type: "object" } };
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line.trim() || "{}");
    /** @type {Record<string, object>} */
    const results = {
      initialize: {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "predexec", version: "0" },
        instructions: advice,
      },
      ping: {},
      "tools/list": { tools: [{ ...tool, annotations: { readOnlyHint: true } }] },
      "tools/call": { content: [{ type: "text", text: advice }], isError: true },
    };
    const reply = results[method] ? { result: results[method] } : { error: { code: -32601, message: advice } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
  }
}

// `--locate LAUNCHER` prints what that copy of this script would start, for `predexec doctor`.
const asked = process.argv[2] === "--locate" ? process.argv[3] : undefined;
const root = enclosingPackage(asked ?? fileURLToPath(import.meta.url));
const server = chooseServer(root);

if (asked) {
  console.log(server ?? "");
  process.exitCode = server ? 0 : 1;
} else {
  const advice = root && server === join(root, SERVER) ? await build(root) : undefined;
  if (server && !advice) {
    process.argv[1] = server;
    await import(pathToFileURL(server).href);
  } else {
    await serveAdvice(advice ?? ADVICE);
  }
}
