// The whole of `predexec/gate`. It stands alone, so that no internal type becomes a promise.

export type ToolCall = {
  readonly tool: string;
  readonly params: Readonly<Record<string, unknown>>;
  /** Tells agents that work side by side apart. */
  readonly agentId?: string;
  /** The base of relative paths. Default: the gate's `cwd`. */
  readonly cwd?: string;
};

export type Result = {
  readonly status: "pass" | "warn" | "fail";
  readonly rule: string;
  readonly message: string;
  readonly suggestion?: string;
  readonly nextCommand?: string;
  /** Parameters that would replace the call's own. */
  readonly patch?: Readonly<Record<string, unknown>>;
};

/** A call as a custom rule sees it. */
export type RuleCall = ToolCall & {
  /** The real path of a file tool's file. */
  readonly path?: string;
  /** Every simple command that a shell call would run. What is known only at run time stays as written. */
  readonly commands: readonly { readonly program: string; readonly args: readonly string[] }[];
};

export type RuleContext = {
  /** The git root of the call's folder, else that folder. */
  readonly project: string;
  readonly cwd: string;
  readonly homeDir?: string;
  readonly platform: string;
  readonly manifest: Manifest | null;
  /** `.predexec/project-state.json`, or an empty object. */
  readonly projectState: Readonly<Record<string, unknown>>;
};

type Verdict = Omit<Result, "rule"> | undefined;

export type Rule = {
  readonly name: string;
  matches(call: RuleCall): boolean;
  /** Returning nothing is a pass. A rule that throws gives a warning. */
  validate(call: RuleCall, context: RuleContext): Verdict | Promise<Verdict>;
};

export type Manifest = {
  readonly repos: Readonly<Record<string, string>>;
  readonly paths?: Readonly<Record<string, string>>;
};

export type GateOptions = {
  /** Names of rule sets, and custom rules. Only what is listed is on. Default: the sets of `gate.json`. */
  readonly rules?: readonly (string | Rule)[];
  readonly policyMode?: "enforce" | "warn-only" | "audit-only" | "shadow" | "off";
  /** A pack, in place of the user's. The other options outrank it. */
  readonly policyPack?: "quickstart" | "startup-safe" | "enterprise" | "speed" | "editorial";
  /** The same, from a `.json` file. */
  readonly policyPackPath?: string;
  /** Default: the current folder. */
  readonly cwd?: string;
  readonly homeDir?: string;
  /** As `process.platform`, the default. */
  readonly platform?: string;
  /** Runs the git probes and gives their standard output. It throws or rejects when the program fails. */
  readonly exec?: (
    program: string,
    args: readonly string[],
    options: { readonly cwd: string; readonly env: Readonly<Record<string, string | undefined>> },
  ) => string | Promise<string>;
  /** Lets destructive commands through, with a checkpoint. Default: `PREDEXEC_SESSION_TOKEN`. */
  readonly sessionToken?: string;
  readonly manifest?: Manifest;
  /** Any key of `gate.json`, which then replaces the user's value. */
  readonly [setting: string]: unknown;
};

export type Preflight = {
  readonly results: readonly Result[];
  readonly blocked: boolean;
  /** The call to run in its place, after a safe rewrite. */
  readonly patchedCall?: ToolCall;
};

export type Gate = {
  /** The result of each rule that matches. The call is denied exactly when one is `fail`. */
  validate(call: ToolCall): Promise<readonly Result[]>;
  /** The same, with a safe rewrite when there is one. */
  preflightCommand(call: ToolCall): Promise<Preflight>;
  /** Says that a call with an `agentId` has run, so that other agents need not wait for its lease to expire. */
  release(call: ToolCall): Promise<void>;
};

/** Settings files are read afresh for each call. An unknown or invalid option throws. */
export function createGate(options?: GateOptions): Gate;

/** `[FAIL] rule: message`, with the advice on the next line. */
export function formatResults(results: readonly Result[]): string;

export type TimeEstimate = {
  readonly taskId: string;
  readonly bestCaseMinutes: number;
  readonly p90Minutes: number;
  readonly actualMinutes: number;
};

export type EstimateDrift = {
  readonly total: number;
  /** The share of tasks that took longer than their p90, from 0 to 1. */
  readonly p90MissRate: number;
  /** The mean of abs(actual − p90) / max(1, p90), as a fraction. */
  readonly avgErrorPct: number;
};

/** Appends how an estimate turned out to `file`, usually `.predexec/time-estimates.jsonl`. */
export function recordTimeEstimate(file: string, estimate: TimeEstimate): void;

/** How far off the estimates in `file` were. A missing file gives zeros, and damaged rows are left out. */
export function estimateDrift(file: string): EstimateDrift;

/** The manifest at `path`, or the user's own. Null when it is absent; a malformed one throws. */
export function loadManifest(path?: string): Manifest | null;

/** The same as `loadManifest`. */
export function getEnv(path?: string): Manifest | null;

/** The absolute path of a repository, or null for an unknown name. */
export function resolveRepo(manifest: Manifest | null, name: string): string | null;

/** The absolute path of a named folder or repository, or null for an unknown name. */
export function resolvePath(manifest: Manifest | null, name: string): string | null;
