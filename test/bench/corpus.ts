import { readFileSync } from "node:fs";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { causeOf, InputError } from "../../engine/errors.ts";
import type { Effect } from "../../engine/shell/analysis.ts";
import { analyzeCommand } from "../../engine/shell/analyze.ts";

type Row = { readonly command: string; readonly label: Effect };

const EFFECTS: readonly Effect[] = ["read", "script", "write"];
const WARM_UP = 40;
const ROUNDS = 60;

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
  let [parsing, classifying] = [0, 0];
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    const [base, own] = [time(rows, (command) => visit(parse(command))), time(rows, analyzeCommand)];
    if (round >= 0) [parsing, classifying] = [parsing + base / ROUNDS, classifying + own / ROUNDS];
  }
  const times = `parse and tree walk ${parsing.toFixed(1)} ms, classification ${classifying.toFixed(1)} ms`;
  console.log(`\nProcessor time for the file, warm: ${times}. Ratio ${(classifying / parsing).toFixed(2)}.`);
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
  const start = process.cpuUsage();
  for (const { command } of rows) work(command);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}
