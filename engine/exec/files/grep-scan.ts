import { causeOf, codeOf } from "../../errors.ts";
import { WALK_LIMITS } from "../../limits.ts";
import type { Pattern } from "../../regex/job.ts";
import { createLineSearch } from "../../regex/search.ts";
import { FileOpError, type Scope } from "./scope.ts";
import { NotTextError, readLines } from "./text-file.ts";
import type { TreeFile } from "./tree.ts";

export type Line = { readonly file: TreeFile; readonly number: number; readonly text: string };

export type Scan = {
  readonly pattern: Pattern;
  readonly files: Iterable<readonly TreeFile[]>;
  readonly wanted: number;
  /** Told of a file that is binary or cannot be opened. None of its lines count. */
  readonly onSkip: (file: TreeFile, error: unknown) => void;
};

/** A time limit on a regex costs a thread, so the lines of many small files are matched in one go. */
const BATCH_LENGTH = 200_000;

/** The first matching lines, in the order of the files. It stops early once they pass the capture limit. */
export async function scanFiles({ pattern, files, wanted, onSkip }: Scan, scope: Scope): Promise<Line[]> {
  const searchLines = createLineSearch(pattern, scope.signal);
  let matches: Line[] = [];
  let batch = emptyBatch();

  async function matchBatch(): Promise<void> {
    const { texts, runs } = batch;
    batch = emptyBatch();
    const outcome = await searchLines(texts, wanted - matches.length);
    if (outcome.kind === "unknown") throw new FileOpError(`${outcome.reason}. Simplify the pattern.`);
    for (const { of } of outcome.hits) {
      const run = runs.findLast(({ start }) => start <= of);
      // A copy, for a slice would keep its whole piece of the file in memory.
      const text = Buffer.from(texts[of] ?? "").toString();
      if (run) matches.push({ file: run.file, number: run.number + of - run.start, text });
    }
  }

  /** Whether to go on to the next file. */
  async function scanFile(file: TreeFile): Promise<boolean> {
    let number = 1;
    for (const lines of readLines(file.real)) {
      batch.runs.push({ file, number, start: batch.texts.length });
      number += lines.length;
      for (const line of lines) {
        batch.texts.push(line);
        batch.length += line.length + 1;
      }
      if (batch.length >= BATCH_LENGTH) {
        await matchBatch();
        if (matches.length >= wanted || lengthOf(matches) > WALK_LIMITS.streamBytes) return false;
      }
      await scope.breathe();
    }
    return true;
  }

  async function skip(file: TreeFile, error: unknown): Promise<void> {
    if (error instanceof RangeError) throw new FileOpError(`${file.path} cannot be searched: ${causeOf(error)}.`);
    if (!(error instanceof NotTextError) && codeOf(error) === undefined) throw error;
    onSkip(file, error);
    batch.texts.length = batch.runs.find((run) => run.file === file)?.start ?? batch.texts.length;
    batch.runs = batch.runs.filter((run) => run.file !== file);
    matches = matches.filter((match) => match.file !== file);
    await scope.breathe();
  }

  for (const group of files) {
    for (const file of group) {
      try {
        if (!file.isLink && !(await scanFile(file))) return matches;
      } catch (error) {
        await skip(file, error);
      }
    }
    await scope.breathe();
  }
  await matchBatch();
  return matches;
}

type Batch = {
  readonly texts: string[];
  /** From `texts[start]` on, the lines are those of `file` from line `number`. */
  runs: { readonly file: TreeFile; readonly number: number; readonly start: number }[];
  length: number;
};

function emptyBatch(): Batch {
  return { texts: [], runs: [], length: 0 };
}

function lengthOf(lines: readonly Line[]): number {
  return lines.reduce((sum, line) => sum + line.text.length, 0);
}
