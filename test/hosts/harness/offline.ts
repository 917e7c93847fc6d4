import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const BRIDGE = fileURLToPath(new URL("bridge.mjs", import.meta.url));
const RAISE_LOOPBACK = ["sh", "-c", '(PATH="$PATH:/usr/sbin:/sbin"; ip link set lo up) && exec "$@"', "sh"];

const namespace = [["--net"], ["--net", "--map-root-user"]]
  .map((flags) => ["unshare", ...flags, ...RAISE_LOOPBACK])
  .find(([program, ...args]) => spawnSync(program, [...args, "true"]).status === 0);

if (!namespace) console.warn("This system allows no network namespace, so the hosts run with the machine's network.");

/** The command line that runs `argv` with loopback as its only network, and `model` on it. */
export function offline(argv, model) {
  if (!namespace) return argv;
  return [...namespace, ...(model ? [process.execPath, BRIDGE, String(model.port), model.socket] : []), ...argv];
}
