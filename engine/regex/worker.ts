// The entry of dist/regex-worker.js: answers each task with one outcome.
import { parentPort } from "node:worker_threads";
import type { Job, Outcome } from "./job.ts";
import { runNativeTimed } from "./native.ts";

export type Task = { readonly job: Job; readonly tryNative: boolean };

async function answer({ job, tryNative }: Task): Promise<Outcome> {
  const outcome = tryNative ? runNativeTimed(job) : undefined;
  return outcome ?? { kind: "unknown", reason: "the regex ran out of time" };
}

parentPort?.on("message", async (task: Task) => parentPort?.postMessage(await answer(task)));
