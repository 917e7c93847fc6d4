import type { Comparison } from "../plan/plan.ts";

const COMPARISONS: Readonly<Record<Comparison, (a: number, b: number) => boolean>> = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

export function compare(a: number, op: Comparison, b: number): boolean {
  return COMPARISONS[op](a, b);
}
