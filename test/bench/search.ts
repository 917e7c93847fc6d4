import { spawnSync } from "node:child_process";
import { runIn } from "../support/file-ops.ts";
import { medians, printRatios, runProgram, sourceTree } from "./measure.ts";

const CASES = [
  ["`grep`, a rare word", { tool: "grep", pattern: "class Needle" }, ["-n", "class Needle", "."]],
  ["`grep`, a regex", { tool: "grep", pattern: "^class\\s+\\w+ \\{" }, ["-n", "^class\\s+\\w+ \\{", "."]],
  ["`grep`, a common word", { tool: "grep", pattern: "compute" }, ["-l", "compute", "."]],
  ["`find`, a rare name", { tool: "find", pattern: "*.spec.ts" }, ["--files", "-g", "*.spec.ts"]],
  ["`find`, a common name", { tool: "find", pattern: "*.ts" }, ["--files", "-g", "*.ts"]],
];

async function operation(root, op, path) {
  const usual = process.env.PATH;
  process.env.PATH = path ?? usual;
  const result = await runIn(root, op);
  process.env.PATH = usual;
  if (result.exit !== 0) throw new Error(`${JSON.stringify(op)} gave exit ${result.exit}: ${result.stderr}`);
}

/** The searches on 50,000 files beside rg, with rg on the PATH and without. */
export async function benchSearch() {
  if (spawnSync("rg", ["--version"]).status !== 0) return console.warn("Left out: rg is not installed.\n");
  const root = sourceTree(50_000);
  const rows = [];
  for (const [name, op, args] of CASES) {
    const works = [
      () => runProgram(["rg", ...args], { cwd: root }),
      () => operation(root, op),
      () => operation(root, op, ""),
    ];
    const [theirs, ours, fallback] = await medians(works, { rounds: 11 });
    rows.push({ work: `${name}, 50,000 files`, ours, baseline: "`rg`", theirs, target: 1.2 });
    rows.push({ work: "… without `rg` installed", ours: fallback, baseline: "`rg`", theirs });
  }
  printRatios(rows);
}
