import type { Plan } from "../../../engine/plan/plan.ts";
import { newRunHeader } from "../../../engine/record/recording.ts";
import { openRunLog } from "../../../engine/record/run-log.ts";
import { type Retraced, retrace, stepsOf } from "../../../engine/walk/retrace.ts";
import type { Trace } from "../../../engine/walk/trace.ts";
import type { Stream } from "../../../engine/walk/world.ts";
import type { Ui } from "../../store/state.ts";
import { notify } from "../../store/store.ts";
import { selectNode } from "../selection.ts";
import { benchOf, change } from "../state.ts";
import { walkOptions } from "./rewalk.ts";
import { nextVisit, traceIn } from "./timeline.ts";
import { fileAnswers, openLiveWorld } from "./worlds.ts";

/** Progress is drawn this often at most, and a step that is over sooner is never drawn as running. */
const REDRAW_MS = 100;
const STREAMED_TAIL = 32_768;

function createProgress(ui: Ui, signal: AbortSignal) {
  const node = nextVisit(benchOf(ui))?.node;
  const output = { stdout: "", stderr: "" };
  let trace = traceIn(benchOf(ui));
  let timer: NodeJS.Timeout | undefined;
  function draw(): void {
    timer = undefined;
    if (signal.aborted) return;
    const running = { trace, output: { ...output } };
    if (benchOf(ui).running) change(ui, { running });
    else selectNode(ui, node, { running });
  }
  function schedule(): void {
    timer ??= setTimeout(draw, REDRAW_MS);
  }
  schedule();
  return {
    onProgress(latest: Trace) {
      trace = latest;
      schedule();
    },
    onOutput(_task: number, stream: Stream, text: string) {
      output[stream] = (output[stream] + text).slice(-STREAMED_TAIL);
      schedule();
    },
    end: () => clearTimeout(timer),
  };
}

/** A walk that has stopped is a run like any other. Gives its id. */
function logRun(ui: Ui, plan: Plan, { events, trace }: Retraced, record: boolean): string {
  const { root, name } = benchOf(ui);
  const args = trace.visits[0]?.values ?? {};
  const log = openRunLog(newRunHeader({ host: "tui", root, name: name.replace(/\.jsonc?$/, ""), plan, args }), {
    record,
  });
  for (const event of events) log.append(event);
  const { outcome, recordingWarning } = log.finish();
  if (recordingWarning) notify(ui, recordingWarning, "warn");
  return outcome.runId;
}

/** Runs the node that the walk is paused before, under every check. Tells whether that made a step. */
export async function runLiveStep(ui: Ui, plan: Plan, signal: AbortSignal): Promise<boolean> {
  const bench = benchOf(ui);
  const { work } = bench;
  const tape = { ...bench.tape, cwd: plan.cwd, visits: stepsOf(traceIn(bench)) };
  const options = { ...walkOptions(ui, plan), tape, fileExists: fileAnswers(ui, { ...bench, tape }), signal };
  const { end, ...progress } = createProgress(ui, signal);
  work.isStepping = true;
  try {
    const live = await openLiveWorld(ui);
    const retraced = await retrace(plan, { ...options, ...progress, live });
    const { trace } = retraced;
    const refusal = trace.place?.refusal;
    if (signal.aborted || refusal) {
      notify(ui, refusal ? `Nothing can run: ${refusal.reason}.` : "Cancelled. Press n to run it again.", "warn");
      return false;
    }
    const visits = stepsOf(trace);
    selectNode(ui, visits.at(-1)?.node, {
      tape: { cwd: plan.cwd, place: trace.place ?? tape.place, visits },
      walked: { plan, trace },
      cursor: visits.length,
      recordedSteps: Math.min(bench.recordedSteps, tape.visits.length),
      running: undefined,
      runId: trace.stop && logRun(ui, plan, retraced, live.settings.record),
    });
    return visits.length > tape.visits.length;
  } finally {
    end();
    work.isStepping = false;
    if (!work.signal.aborted && benchOf(ui).running) change(ui, { running: undefined });
  }
}
