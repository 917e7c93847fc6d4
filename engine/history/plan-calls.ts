import { runFiles } from "../record/run-folder.ts";
import type { ToolCall } from "./conversation.ts";
import { planOutcome } from "./words.ts";

/** The run that a call to predexec names, and its recording if this machine still has it. */
export type RunLinks = (call: ToolCall) => { readonly runId?: string; readonly file?: string };

/** Lists the recordings once, and only when a call names a run. */
export function runLinks(): RunLinks {
  let files: ReadonlyMap<string, string> | undefined;
  return (call) => {
    const { runId } = planOutcome(call);
    if (runId === undefined) return {};
    files ??= new Map(runFiles().map(({ id, file }) => [id, file]));
    return { runId, file: files.get(runId) };
  };
}
