import { causeOf, messageOf } from "../errors.ts";
import { applyRules, isBlocked, type Review } from "./apply-rules.ts";
import type { Call } from "./call.ts";
import { type GateSetup, type OpenGate, openGate } from "./context.ts";
import type { Result, Rule } from "./rule.ts";
import { activeRules } from "./rule-sets.ts";
import { kindOfTool, type ToolCall } from "./tool-call.ts";

export type Decision = {
  readonly results: readonly Result[];
  readonly blocked: boolean;
  /** The call to run in its place, after a safe rewrite. */
  readonly patchedCall?: ToolCall;
  /** The call as the rules saw it. */
  readonly calls: readonly Call[];
  readonly gate: OpenGate;
};

type PatchedReview = Review & { readonly patchedCall?: ToolCall };

function notice(rule: string, message: string): Result {
  return { status: "warn", rule, message };
}

async function review(call: ToolCall, rules: readonly Rule[], gate: OpenGate): Promise<Review> {
  try {
    return await applyRules(call, rules, gate);
  } catch (error) {
    const results = [notice("gate-error", `The call could not be checked: ${messageOf(error)}`)];
    return { calls: [], results, admissions: [], hasFault: true };
  }
}

/** Applies the first allowed rewrite, and judges its outcome like any other call. */
async function reviewWithPatch(call: ToolCall, rules: readonly Rule[], gate: OpenGate): Promise<PatchedReview> {
  const first = await review(call, rules, gate);
  const cause = first.results.find(({ rule, patch }) => patch && gate.settings.autoPatchAllowedRules.includes(rule));
  const isWhole = first.calls[0]?.params === call.params;
  if (!cause || !isWhole || isBlocked(first.results)) return first;
  const patchedCall = { ...call, params: { ...call.params, ...cause.patch } };
  const second = await review(patchedCall, rules, gate);
  const others = second.results.filter(({ rule, status }) => rule !== cause.rule || status !== "pass");
  return { ...second, results: [cause, ...others], patchedCall: isBlocked(others) ? undefined : patchedCall };
}

function softened(result: Result): Result {
  return result.status === "fail" ? { ...result, status: "warn", message: `(not blocking) ${result.message}` } : result;
}

async function admit({ admissions }: Review): Promise<Result[]> {
  try {
    for (const store of admissions) await store();
    return [];
  } catch (error) {
    return [notice("gate-state", `The gate could not store its state: ${causeOf(error)}.`)];
  }
}

async function strictResults(call: ToolCall, reviewed: Review, gate: OpenGate, setup: GateSetup): Promise<Result[]> {
  if (gate.settings.profile !== "strict" || (kindOfTool(call.tool) !== "shell" && call.tool !== "")) return [];
  const { judgeStrictly } = await import("./strict/profile.ts");
  return [await judgeStrictly({ call, review: reviewed, gate, setup })];
}

/** The one way in: rules, rewrite, strict profile, mode, then what a call that is let through leaves behind. */
export async function decide(call: ToolCall, setup: GateSetup, { rewrites = true } = {}): Promise<Decision> {
  const gate = openGate(setup, call.cwd);
  const { settings, context, problems } = gate;
  if (settings.mode === "off") return { results: [], blocked: false, calls: [], gate };

  const rules = [...activeRules(settings, context.project), ...(setup.customRules ?? [])];
  const reviewed: PatchedReview = await (rewrites ? reviewWithPatch : review)(call, rules, gate);
  const found = [
    ...problems.map((problem) => notice("gate-settings", `A settings file is ignored: ${problem}.`)),
    ...reviewed.results,
    ...(await strictResults(call, reviewed, gate, setup)),
  ];
  const results = settings.mode === "enforce" ? found : found.map(softened);
  const blocked = isBlocked(results);
  if (!blocked && !context.dryRun) results.push(...(await admit(reviewed)));
  return { results, blocked, patchedCall: blocked ? undefined : reviewed.patchedCall, calls: reviewed.calls, gate };
}
