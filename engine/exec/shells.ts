import type { Analysis } from "../shell/analysis.ts";
import type { OpResult, RunOptions, SandboxName } from "../walk/world.ts";
import { quote } from "./bash-text.ts";
import { withheldFrom } from "./environment.ts";
import { guardSetup, unguardedProgram } from "./guards/guards.ts";
import { createPlacement } from "./placement.ts";
import { createPool } from "./pool/pool.ts";
import { cancelledOutcome, type Outcome, runOperation } from "./pool/run-operation.ts";
import { REHEARSAL_SETUP, rehearsalNotes } from "./sandbox/rehearsal.ts";
import { needsOf, type Site } from "./shell-spec.ts";

export type { HiddenPath, SandboxMode, Site } from "./shell-spec.ts";

export type ShellRequest = Site & {
  readonly command: string;
  readonly analysis: Analysis;
  /** Absolute. */
  readonly cwd: string;
  /** The user's `rehearse` setting. */
  readonly rehearse?: boolean;
};

/** `reason` is a clause that says why there is no sandbox. */
export type SandboxStatus = { readonly name: SandboxName; readonly reason?: string };

/** The warm shells of a process. They never keep it running, and never outlive it. */
export type Shells = {
  /** The sandbox that passed its self-test. The shell that took the test stays warm for the first command. */
  sandbox(site: Site): Promise<SandboxStatus>;
  /** Why no script can be rehearsed here, or nothing if one can. */
  whyNoOverlay(site: Site): Promise<string | undefined>;
  /**
   * Why the command must not run here, as a clause, or nothing if it may. It covers a program named by the repository
   * that cannot be neutralised, a script that needs an overlay and has none, and a required sandbox that is missing.
   */
  whyNot(request: ShellRequest): Promise<string | undefined>;
  /** For a request that `whyNot` cleared. A failure is a result, never a rejection. */
  run(request: ShellRequest, options: RunOptions): Promise<OpResult>;
  close(): Promise<void>;
};

function notRun(reason: string): Outcome {
  return { exit: 126, stdout: "", stderr: `predexec: the command did not run: ${reason}\n` };
}

export function createShells(): Shells {
  const pool = createPool();
  const placement = createPlacement(pool);

  async function outcomeOf(request: ShellRequest, options: RunOptions): Promise<Outcome> {
    const { command, cwd } = request;
    if (command.includes("\0")) return notRun("it holds a NUL character");
    const place = await placement.place(request);
    if ("reason" in place) return notRun(place.reason);
    const started = await pool.take(place.spec);
    if ("failure" in started) return notRun(`its shell did not start: ${started.failure}`);

    const setup = [
      `cd -- ${quote(cwd)} || exit 126; unset OLDPWD`,
      place.kind === "rehearsal" ? REHEARSAL_SETUP : "",
      guardSetup(request, { bash: place.spec.bash, isReadOnly: place.kind === "read-only" }),
    ].join("\n");
    const operation = { setup, command, reuseShell: !needsOf(request.analysis).isForeign };
    const outcome = options.signal.aborted ? cancelledOutcome() : await runOperation(started.shell, operation, options);
    // An overlay is a view of the project as it was, so its shell is not kept even when nothing ran in it.
    if (place.kind === "rehearsal") started.shell.kill();
    pool.giveBack(place.spec, started.shell);

    const withheld = withheldFrom(command, request.env ?? process.env, place.spec.env);
    const notes = [
      ...(outcome.notes ?? []),
      ...(place.kind === "rehearsal" ? rehearsalNotes(outcome.exit) : []),
      ...(place.note ? [place.note] : []),
      ...withheld.map((name) => `${name} is set, but predexec keeps it from commands.`),
    ];
    return notes.length > 0 ? { ...outcome, notes } : outcome;
  }

  return {
    sandbox: placement.sandbox,
    whyNoOverlay: placement.whyNoOverlay,
    async whyNot(request) {
      return (await placement.whyNowhere(request)) ?? unguardedProgram(request);
    },
    async run(request, options) {
      const start = performance.now();
      const outcome = await outcomeOf(request, options);
      return { ...outcome, ms: Math.round(performance.now() - start) };
    },
    close: pool.close,
  };
}
