// The whole of `predexec/engine`. It stands alone, so that no internal type becomes a promise.

export type RunResult = {
  readonly stoppedReason: "leaf" | "noEdgeMatch" | "maxDepth" | "mutationStop" | "policyStop" | "error" | "aborted";
  /** The nodes that ran. */
  readonly pathTaken: readonly string[];
  /** Of the last node reached. The root is at 0. */
  readonly depthReached: number;
  /** The edges that were tried in turn, up to each one that decided. */
  readonly edgesEvaluated: number;
  readonly edgesMatched: number;
  /** True for every stop but `leaf`. */
  readonly fellBack: boolean;
  /** A leaf with exit 0. */
  readonly terminal: boolean;
  /** What a model reads. */
  readonly transcript: string;
  readonly runId: string;
  readonly sandbox: "bwrap" | "seatbelt" | "none";
};

export type RunPlanOptions = {
  /** The project's folder. Default: the current one. */
  readonly root?: string;
  /** Values for the plan's parameters. */
  readonly args?: Readonly<Record<string, unknown>>;
  readonly signal?: AbortSignal;
};

/**
 * Walks a plan, given as an object, as JSON text or as `{use: name}`, under the user's settings.
 * An invalid plan is a result with the stop reason `error`.
 */
export function runPlan(plan: unknown, options?: RunPlanOptions): Promise<RunResult>;

/** The effect of a bash command line, and why. Nothing runs. */
export function classify(command: string): { readonly effect: "read" | "script" | "write"; readonly reason: string };
