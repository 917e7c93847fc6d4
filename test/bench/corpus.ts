import { readFileSync } from "node:fs";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { causeOf, InputError } from "../../engine/errors.ts";
import type { Effect } from "../../engine/shell/analysis.ts";
import { analyzeCommand } from "../../engine/shell/analyze.ts";

type Row = { readonly command: string; readonly label: Effect };

const EFFECTS: readonly Effect[] = ["read", "script", "write"];
const ROUNDS = 21;

/** Prints how a file of `{command, label}` lines is classified, and what that costs. No command is run. */
export async function benchCorpus(file: string): Promise<void> {
  const rows = readRows(file).map((row) => ({ ...row, effect: analyzeCommand(row.command).effect }));
  console.log("| Label | Rows | As read | As script | As write | Run |\n|---|---|---|---|---|---|");
  for (const label of EFFECTS) {
    const labelled = rows.filter((row) => row.label === label);
    const counts = EFFECTS.map((effect) => labelled.filter((row) => row.effect === effect).length);
    const share = (100 * (counts[0] ?? 0)) / Math.max(labelled.length, 1);
    console.log(`| ${label} | ${labelled.length} | ${counts.join(" | ")} | ${share.toFixed(1)}% |`);
  }
  const parsing: number[] = [];
  const classifying: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    parsing.push(time(rows, (command) => visit(parse(command))));
    classifying.push(time(rows, analyzeCommand));
  }
  const [base, own] = [median(parsing), median(classifying)];
  console.log(
    `\nParse and tree walk ${base.toFixed(1)} ms, classification ${own.toFixed(1)} ms: ${(own / base).toFixed(2)} times.`,
  );
}

function readRows(file: string): Row[] {
  return readText(file)
    .split("\n")
    .flatMap((line, index) => (line.trim() ? [readRow(line, `${file}:${index + 1}`)] : []));
}

function readText(file: string): string {
  try {
    return readFileSync(file, "utf8").replace(/^\uFEFF/, "");
  } catch (error) {
    throw new InputError(`Cannot read ${file}: ${causeOf(error)}.`);
  }
}

function readRow(line: string, place: string): Row {
  try {
    const row = JSON.parse(line);
    if (typeof row?.command === "string" && EFFECTS.includes(row.label)) return row;
  } catch (error) {
    throw new InputError(`${place} is not JSON: ${causeOf(error)}`);
  }
  throw new InputError(`${place} needs a "command" and a "label" of read, script or write.`);
}

function visit(node: SyntaxNode): void {
  forEachChild(node, visit);
}

function time(rows: readonly Row[], work: (command: string) => unknown): number {
  const start = performance.now();
  for (const { command } of rows) work(command);
  return performance.now() - start;
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}
