import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createLiveWorld } from "../../engine/exec/live-world.ts";

const FILES_PER_FOLDER = 20;
const RUNS = 7;
const PATTERNS = ["**/.env", "**/.env.*", "**/*.pem", "**/*.key", "**/secrets/**", "**/config/*.token", "build/*.map"];

function makeTree(fileCount) {
  const root = mkdtempSync(join(tmpdir(), "predexec-bench-"));
  for (let index = 0; index < fileCount / FILES_PER_FOLDER; index++) {
    const folder = join(root, `package-${Math.floor(index / 50)}`, `module-${index % 50}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < FILES_PER_FOLDER; file++) writeFileSync(join(folder, `file-${file}.ts`), "");
  }
  return root;
}

/** One walk of one operation. No file is denied, so every search for one goes through the whole tree. */
async function walk(root, op, env) {
  const readDenies = PATTERNS.map((pattern) => ({ source: pattern, base: root, pattern, ignoreCase: true }));
  const started = performance.now();
  const world = createLiveWorld({ root, env, rules: { readDenies } });
  await world.enter(undefined);
  const { refusal } = await world.judge(op);
  if (refusal) throw new Error(refusal.reason);
  await world.run(op, { signal: new AbortController().signal, timeoutMs: 60_000 });
  return performance.now() - started;
}

function median(times) {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];
}

/** Seven glob rules on a tree of 50,000 files, beside the same on 5,000. The target is a ratio of 12 or less. */
export async function benchDenyRules() {
  const [home, usual, large] = [makeTree(0), makeTree(5000), makeTree(50_000)];
  const cases = [
    ["cat, sandbox", "auto", { tool: "bash", command: "cat package-0/module-0/file-0.ts" }],
    ["grep -r, sandbox", "auto", { tool: "bash", command: "grep -r word ." }],
    ["grep -r, no sandbox", "off", { tool: "bash", command: "grep -r word ." }],
    ["find operation", "auto", { tool: "find", pattern: "*.md" }],
  ];
  try {
    const rows = {};
    for (const [name, mode, op] of cases) {
      const env = { PATH: process.env.PATH, HOME: home, PREDEXEC_SANDBOX: mode };
      const runs = [];
      for (let run = 0; run <= RUNS; run++) runs.push([await walk(usual, op, env), await walk(large, op, env)]);
      const [small, big] = [0, 1].map((side) => median(runs.slice(1).map((times) => times[side])));
      rows[name] = {
        "5,000 files, ms": +small.toFixed(1),
        "50,000, ms": +big.toFixed(1),
        ratio: +(big / small).toFixed(1),
      };
    }
    console.table(rows);
  } finally {
    for (const folder of [home, usual, large]) rmSync(folder, { recursive: true, force: true });
  }
}
