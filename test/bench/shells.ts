import { spawn } from "node:child_process";
import { once } from "node:events";
import { createShells } from "../../engine/exec/shells.ts";
import { analyzeCommand } from "../../engine/shell/analyze.ts";

const RUNS = 40;
const COMMANDS = [
  "true",
  "cat package.json",
  "ls -la",
  "sed -n 1,40p README.md",
  "grep -rn createShells engine | head",
  "git branch --show-current",
  "git log --oneline -5",
  "git status --short",
  "git diff --stat",
];

async function spawnSh(command) {
  const child = spawn("sh", ["-c", command], { stdio: ["ignore", "pipe", "pipe"] });
  child.stdout.resume();
  child.stderr.resume();
  await once(child, "close");
}

function row(times) {
  const [sh, auto, off] = times;
  const round = (value) => +value.toFixed(2);
  return {
    "spawn sh, ms": round(sh),
    "sandbox, ms": round(auto),
    "no sandbox, ms": round(off),
    ratio: round(auto / sh),
  };
}

/** Everyday reads of this checkout in a warm shell, beside a fresh unsandboxed `sh`. Medians of interleaved runs. */
export async function benchShells() {
  const shells = createShells();
  const root = process.cwd();
  const rows = {};
  const totals = [0, 0, 0];
  for (const command of COMMANDS) {
    const request = { root, cwd: root, hidden: [], command, analysis: analyzeCommand(command) };
    const warm = (mode) => async () => {
      const options = { signal: new AbortController().signal, timeoutMs: 10_000 };
      const result = await shells.run({ ...request, mode }, options);
      if (result.exit !== 0) throw new Error(`\`${command}\` gave exit ${result.exit}: ${result.stderr}`);
    };
    const sides = [() => spawnSh(command), warm("required"), warm("off")];
    const times = sides.map(() => []);
    for (let run = 0; run < RUNS; run++) {
      for (const [side, work] of sides.entries()) {
        const started = performance.now();
        await work();
        times[side].push(performance.now() - started);
      }
    }
    const medians = times.map((list) => list.sort((a, b) => a - b)[RUNS / 2]);
    for (const [side, median] of medians.entries()) totals[side] += median;
    rows[command] = row(medians);
  }
  await shells.close();
  console.table({ ...rows, "all nine": row(totals) });
}
