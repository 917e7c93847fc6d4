import { basename } from "node:path";
import { MOST_PLAN_BYTES, readPlanFile } from "../../engine/plan/plan-file.ts";
import { planFileFor } from "../../engine/plan/saved-plans.ts";

export type PlanSource = {
  readonly bytes: Uint8Array;
  /** For messages. */
  readonly file: string;
  readonly name?: string;
};

/** A command line's PLAN: a file, a saved name, or `-` for stdin. */
export async function readPlanArgument(argument: string, root: string): Promise<PlanSource> {
  if (argument === "-") return { bytes: await readStdin(), file: "stdin" };
  const file = planFileFor(argument, root);
  return { bytes: readPlanFile(file), file, name: basename(file).replace(/\.jsonc?$/, "") };
}

async function readStdin(): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let total = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    total += chunk.length;
    if (total > MOST_PLAN_BYTES) break;
  }
  return Buffer.concat(chunks);
}
