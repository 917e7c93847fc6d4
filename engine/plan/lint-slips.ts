import { lintConditions } from "./lint-conditions.ts";
import { needlessEaches } from "./lint-edges.ts";
import { mistakenNames } from "./lint-names.ts";
import { unlinkedNodes } from "./lint-reach.ts";
import type { Plan } from "./plan.ts";
import { problemText } from "./problem.ts";

/** The part of lint that every transcript carries: slips after which a walk ends well, and did not do what was meant. */
export function lintSlips(plan: Plan): string[] {
  const slips = [lintConditions, mistakenNames, needlessEaches, unlinkedNodes].flatMap((lint) => lint(plan));
  return slips.map((problem) => problemText(problem));
}
