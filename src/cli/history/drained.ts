import { once } from "node:events";

/** Waits for a slow reader of stdout, so that a long timeline does not pile up in memory. */
export async function drained(): Promise<void> {
  if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
}
