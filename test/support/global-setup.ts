import { execFileSync } from "node:child_process";

export default function buildWhenStale() {
  execFileSync(process.execPath, ["src/build/bootstrap.mjs"], { stdio: "inherit" });
}
