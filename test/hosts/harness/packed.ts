// The global set-up: installs the packed tarball as a user would, so the tests see only what is shipped.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function installPacked({ provide }) {
  const prefix = realpathSync(mkdtempSync(join(tmpdir(), "predexec-packed-")));
  const npm = (...args) => execFileSync("npm", [...args, "--loglevel=error"], { stdio: ["ignore", "ignore", 2] });
  execFileSync(process.execPath, ["src/build/bootstrap.mjs"], { stdio: "inherit" });
  npm("pack", "--ignore-scripts", "--pack-destination", prefix);
  const [tarball] = readdirSync(prefix);
  npm("install", "--global", "--prefix", prefix, "--offline", "--no-audit", "--no-fund", join(prefix, tarball));
  provide("packed", { bin: join(prefix, "bin"), root: join(prefix, "lib/node_modules/predexec") });
  return () => rmSync(prefix, { recursive: true, force: true });
}
