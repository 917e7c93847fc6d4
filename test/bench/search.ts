import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runIn } from "../support/file-ops.ts";

const GITIGNORE = ["dist/", "coverage/", "*.log", "*.tmp", ".env", ".cache/", "/out", "*.tsbuildinfo"].join("\n");
const FILES_PER_FOLDER = 20;

/** A repository of 2 KB source files. One file in 2,500, and the first, holds a rare word and has a rare name. */
function makeRepository(fileCount) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "predexec-bench-")));
  execFileSync("git", ["init", "-q", root]);
  writeFileSync(join(root, ".gitignore"), GITIGNORE);
  for (let index = 0; index < fileCount; index++) {
    const folderIndex = Math.floor(index / FILES_PER_FOLDER);
    const folder = join(root, `package-${Math.floor(folderIndex / 50)}`, `module-${folderIndex % 50}`);
    if (index % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
    const isRare = index % 2500 === 0;
    const body = `export const value${index} = compute(${index}, "text");\n`.repeat(40);
    writeFileSync(
      join(folder, `file-${index}.${isRare ? "spec.ts" : "ts"}`),
      isRare ? `${body}class Needle {}\n` : body,
    );
  }
  return root;
}

async function command(cwd, program, ...args) {
  const child = spawn(program, args, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  child.stdout.resume();
  await once(child, "close");
}

async function operation(root, op, path = process.env.PATH) {
  const usual = process.env.PATH;
  process.env.PATH = path;
  const result = await runIn(root, op);
  process.env.PATH = usual;
  if (result.exit !== 0) throw new Error(`${JSON.stringify(op)} gave exit ${result.exit}: ${result.stderr}`);
}

/** Medians of interleaved runs, after one that warms up. */
async function compare(runs, ours, baseline) {
  const times = [[], []];
  for (let run = 0; run <= runs; run++) {
    for (const [side, work] of [ours, baseline].entries()) {
      const started = performance.now();
      await work();
      if (run > 0) times[side].push(performance.now() - started);
    }
  }
  const [a, b] = times.map((list) => list.sort((x, y) => x - y)[Math.floor(runs / 2)]);
  return { "ours, ms": +a.toFixed(2), "baseline, ms": +b.toFixed(2), ratio: +(a / b).toFixed(2) };
}

async function smallRows(root) {
  const file = "package-0/module-0/file-1.ts";
  const cases = [
    [{ tool: "read", path: file }, `cat ${file}`],
    [{ tool: "ls", path: "package-0/module-0" }, "ls -A package-0/module-0"],
    [{ tool: "find", pattern: "*.spec.ts" }, "find . -name '*.spec.ts' -not -path './.git/*'"],
    [{ tool: "grep", pattern: "class Needle" }, "grep -rn --exclude-dir=.git 'class Needle' ."],
  ];
  const rows = {};
  for (const [op, shell] of cases) {
    rows[`${op.tool}, 60 files / sh -c`] = await compare(
      41,
      () => operation(root, op),
      () => command(root, "sh", "-c", shell),
    );
  }
  return rows;
}

async function largeRows(root) {
  const cases = [
    ["grep, rare word", { tool: "grep", pattern: "class Needle" }, ["-n", "class Needle", "."]],
    ["grep, regex", { tool: "grep", pattern: "^class\\s+\\w+ \\{" }, ["-n", "^class\\s+\\w+ \\{", "."]],
    ["grep, common word", { tool: "grep", pattern: "compute" }, ["-l", "compute", "."]],
    ["find, rare name", { tool: "find", pattern: "*.spec.ts" }, ["--files", "-g", "*.spec.ts"]],
    ["find, common name", { tool: "find", pattern: "*.ts" }, ["--files", "-g", "*.ts"]],
  ];
  const rows = {};
  for (const [name, op, args] of cases) {
    const baseline = () => command(root, "rg", ...args);
    rows[`${name}, 50,000 files / rg`] = await compare(9, () => operation(root, op), baseline);
    if (op.tool === "find") continue;
    rows[`${name}, the same without rg`] = await compare(3, () => operation(root, op, ""), baseline);
  }
  return rows;
}

async function onRepository(fileCount, measure) {
  const root = makeRepository(fileCount);
  try {
    return await measure(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** The file operations beside a shell on a small repository, and beside rg on a large one. */
export async function benchSearch() {
  const hasRipgrep = spawnSync("rg", ["--version"]).status === 0;
  if (!hasRipgrep) console.warn("rg is not installed, so the rows on 50,000 files are left out.");
  console.table({ ...(await onRepository(60, smallRows)), ...(hasRipgrep && (await onRepository(50_000, largeRows))) });
}
