import { runPlan } from "../../engine/index.ts";
import { makeFolder } from "./folders.ts";

/** A plan whose first node runs `commands` and goes to "yes" on `when`, and else to "no". */
export function branching(commands, when, extra = {}) {
  const edges = [
    { when, to: "yes" },
    { when: "always", to: "no" },
  ];
  return {
    nodes: [
      { id: "probe", commands, edges, ...extra },
      { id: "yes", commands: [] },
      { id: "no", commands: [] },
    ],
  };
}

/** Walks a plan in a throwaway folder that holds `files`. */
export function walkIn(files, plan, options = {}) {
  return runPlan(plan, { root: makeFolder(files), ...options });
}

/** "yes", "no", or the stop reason when neither was reached. */
export async function branchOf(commands, when, files = {}) {
  const { stoppedReason, pathTaken } = await walkIn(files, branching(commands, when));
  return stoppedReason === "leaf" ? pathTaken.at(-1) : stoppedReason;
}

export function numberedLines(count, prefix = "line ") {
  return Array.from({ length: count }, (_, index) => `${prefix}${index + 1}\n`).join("");
}
