import type { Transcript } from "../../../engine/history/conversation.ts";
import { type RunLinks, runLinks } from "../../../engine/history/plan-calls.ts";
import { NO_COUNTS, type Step, type StepCall, withStep } from "../../../engine/history/steps.ts";
import { bestEffortNotes, countSkips, type Skips, skipNotes, skipTotal } from "../../../engine/history/words.ts";
import { clip } from "../../../engine/text/plain-text.ts";
import { printError, printJsonText } from "../output.ts";
import { drained } from "./drained.ts";
import type { StepSource } from "./import-transcript.ts";

/** Prompts, replies and results are cut to this, so that the JSON stays a fraction of the transcript. */
const LONGEST_TEXT = 1000;

/** One pass counts and a second prints, since the counts come first and the steps may not fit in memory. */
export async function printTimelineJson(transcript: Transcript, steps: StepSource): Promise<void> {
  const skips: Skips = new Map();
  let counts = NO_COUNTS;
  for await (const step of steps({ onSkip: countSkips(skips) })) counts = withStep(counts, step);

  const marks = { skipped: skipTotal(skips) || undefined, bestEffort: transcript.bestEffort || undefined };
  const head = JSON.stringify({ host: transcript.host, ...counts, ...marks });
  const links = runLinks();
  let separator = "";
  printJsonText(`${head.slice(0, -1)},"steps":[`);
  for await (const step of steps()) {
    printJsonText(separator + JSON.stringify(stepJson(step, links)));
    separator = ",";
    await drained();
  }
  printJsonText("]}\n");
  for (const note of [...skipNotes(skips), ...bestEffortNotes([transcript])]) printError(note);
}

function stepJson({ number, prompt, text, model, tokens, placeInRun, calls }: Step, links: RunLinks) {
  return {
    request: number,
    prompt: prompt && clip(prompt, LONGEST_TEXT),
    text: clip(text, LONGEST_TEXT),
    model,
    tokens,
    readOnly: placeInRun > 0,
    calls: calls.map((call) => callJson(call, links)),
  };
}

function callJson(call: StepCall, links: RunLinks) {
  const { tool, effect, action, result } = call;
  const { runId, file } = links(call);
  return {
    tool,
    effect,
    operation: action.kind === "operation" ? action.op : undefined,
    plan: action.kind === "plan" ? action.input : undefined,
    runId,
    recording: file,
    exit: result?.exit,
    failed: result?.failed,
    output: result && clip(result.text, LONGEST_TEXT),
  };
}
