import { basename } from "node:path";
import { attach, expandHome } from "../../policy/real-path.ts";
import type { Effect, ShellRedirect, ShellWord, SimpleCommand } from "../../shell/analysis.ts";
import { analyzeCommand } from "../../shell/analyze.ts";
import type { Places } from "../places.ts";
import { hiddenCommands } from "./hidden-commands.ts";
import { rememberVariables, settle } from "./settle.ts";
import type { Step } from "./step.ts";

export type Trace = { readonly steps: readonly Step[]; readonly effect: Effect; readonly unparsed?: string };

/** Where a line starts: at the call's folder, or inside the step that runs it. */
type Origin = { readonly cwd?: string; readonly parent?: Step; readonly depth: number };

/** Agents write whole files through heredocs, far past the limits on a plan. */
const MAX_LINE_LENGTH = 4 * 1024 * 1024;
const MAX_DEPTH = 4;
const STANDARD_STREAM = /^\/dev\/(std(out|err)|tty|fd\/[12])$/;

function outputOf(redirects: readonly ShellRedirect[], otherwise: Step["output"]): Step["output"] {
  const last = redirects.findLast(({ operator, descriptor = 1 }) => descriptor === 1 && /^&?>/.test(operator));
  if (!last) return otherwise;
  const { target, opensForWriting } = last;
  if (target.text.startsWith(">(")) return "program";
  if (opensForWriting && !STANDARD_STREAM.test(target.value ?? "")) return target;
  return /^(2|.*err|.*tty)$/.test(target.value ?? "") ? "conversation" : otherwise;
}

function folderAfter({ program, args, cwd }: Step): string | undefined {
  const target = program === "popd" ? undefined : args.at(-1)?.value;
  if (target === undefined || /^[-+]/.test(target)) return undefined;
  return cwd === undefined && !target.startsWith("/") ? undefined : attach(cwd ?? "/", target);
}

function traceLine(line: string, origin: Origin, places: Places): Trace {
  const analysis = analyzeCommand(line, { maxLength: MAX_LINE_LENGTH });
  const made = new Map<SimpleCommand | undefined, Step>();
  const parents = new Set(analysis.commands.map(({ parent }) => parent));
  const variables = new Map<string, ShellWord>();
  const steps: Step[] = [];
  // The classifier gives up on `cd "$(mktemp -d)"` and the like, where the gate can still follow.
  let followed: string | undefined;

  for (const parsed of analysis.commands) {
    const folder = parsed.folders?.[0] && expandHome(parsed.folders[0], places.home);
    const cwd =
      folder === undefined ? followed : folder === "." ? origin.cwd : origin.cwd && attach(origin.cwd, folder);
    const around = { ...places, cwd, variables };
    const [head, ...args] = parsed.words.map((word) => settle(word, around));
    const settled = (redirect: ShellRedirect) => ({ ...redirect, target: settle(redirect.target, around) });
    const redirects = parsed.redirects.map(settled);
    const parent = made.get(parsed.parent) ?? origin.parent;
    const inherited = outputOf(parsed.outerRedirects?.map(settled) ?? [], origin.parent?.output ?? "conversation");
    const step: Step = {
      parsed,
      program: basename(head?.value ?? ""),
      args,
      redirects,
      cwd,
      parent,
      pipedFrom: made.get(parsed.pipedFrom),
      input: parsed.input && settle(parsed.input, around),
      output: outputOf(redirects, parsed.isPiped || parsed.isSubstituted ? "program" : inherited),
    };
    made.set(parsed, step);
    steps.push(step);
    rememberVariables(step, variables, around);
    if (["cd", "pushd", "popd"].includes(step.program)) followed = folderAfter(step) ?? returnFolder(steps);
    if (parents.has(parsed) || origin.depth >= MAX_DEPTH) continue;
    for (const inner of hiddenCommands(step)) {
      steps.push(...traceLine(inner, { cwd, parent: step, depth: origin.depth + 1 }, places).steps);
    }
  }
  return { steps, effect: analysis.effect, unparsed: analysis.isParsed ? undefined : analysis.reason };
}

/** Where `cd -` or `popd`, as the last of `steps`, leads back to. */
function returnFolder(steps: readonly Step[]): string | undefined {
  const last = steps.at(-1);
  const leaves = last?.program === "popd" ? ["pushd"] : last?.args[0]?.value === "-" ? ["cd", "pushd"] : [];
  return steps.slice(0, -1).findLast(({ program }) => leaves.includes(program))?.cwd;
}

/** Every simple command that a line would run when it starts in `cwd`. */
export function traceCommand(line: string, cwd: string, places: Places): Trace {
  return traceLine(line, { cwd, depth: 0 }, places);
}
