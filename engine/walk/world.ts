import type { Effect, Span } from "../shell/analysis.ts";

export type ShellOp = {
  readonly tool: "bash";
  readonly command: string;
  /** Where bound values other than integers were inserted into `command`. */
  readonly boundText?: readonly Span[];
};

export type ReadOp = {
  readonly tool: "read";
  readonly path: string;
  readonly offset?: number;
  readonly limit?: number;
};

export type GrepOp = {
  readonly tool: "grep";
  readonly pattern: string;
  readonly path?: string;
  readonly glob?: string;
  readonly ignoreCase?: boolean;
  readonly literal?: boolean;
  readonly context?: number;
  readonly before?: number;
  readonly after?: number;
  readonly limit?: number;
};

export type FindOp = {
  readonly tool: "find";
  readonly pattern: string;
  readonly path?: string;
  readonly limit?: number;
};
export type LsOp = { readonly tool: "ls"; readonly path?: string; readonly limit?: number };
export type FileOp = ReadOp | GrepOp | FindOp | LsOp;

/** Valid in a plan, and never run. */
export type WriteOp = { readonly tool: "edit" | "write"; readonly path: string };

/** An operation with its values inserted: what is judged, run and recorded. */
export type Op = ShellOp | FileOp | WriteOp;

export type Stream = "stdout" | "stderr";

/**
 * Why a stream is not all there was: it passed the capture limit, an op stopped at its default `limit`,
 * or the operation was ended early. A `limit` that the plan set is no cut.
 */
export type Cut = "capture" | "limit" | "timeout" | "aborted";

export type OpResult = {
  readonly exit: number;
  /** Decoded as UTF-8, and otherwise as the operation wrote it. */
  readonly stdout: string;
  readonly stderr: string;
  readonly cut?: Readonly<Partial<Record<Stream, Cut>>>;
  /** The size in bytes of each stream that was binary. Its text is then empty. */
  readonly binary?: Readonly<Partial<Record<Stream, number>>>;
  /** The whole file, when a `read` with no window stopped at its default limit and the file fits the capture limit. */
  readonly wholeFile?: string;
  /** What the engine has to say about the run, such as a timeout or a rehearsal. Conditions do not see it. */
  readonly notes?: readonly string[];
  readonly ms: number;
};

export type Refusal = {
  readonly stop: "mutationStop" | "policyStop";
  /** A clause that names the word at fault, or the rule and its file. */
  readonly reason: string;
  /** The program that a user setting could allow, and that setting. */
  readonly allowWith?: { readonly setting: "readOnlyHeads" | "allowScripts" | "rehearse"; readonly program: string };
  /** What else is known about the stopped step. */
  readonly findings?: readonly string[];
};

/** Whether an operation may run. */
export type Clearance = { readonly effect: Effect; readonly refusal?: Refusal };

export type FileAnswer =
  | { readonly kind: "known"; readonly exists: boolean }
  | { readonly kind: "unknown"; readonly reason: string }
  | { readonly kind: "denied"; readonly reason: string };

export type RunOptions = {
  readonly signal: AbortSignal;
  readonly timeoutMs: number;
  /** Output as it arrives. The result holds all of it again. */
  readonly onOutput?: (stream: Stream, text: string) => void;
};

export type SandboxName = "bwrap" | "seatbelt" | "none";

/** The folder that a walk runs in, and the conditions there. */
export type Place = {
  /** Absolute. The base for commands, file operations and file conditions. */
  readonly cwd: string;
  readonly sandbox: SandboxName;
  readonly warnings: readonly string[];
  /** Set when nothing can run here. */
  readonly refusal?: { readonly stop: "error" | "policyStop"; readonly reason: string };
};

/** All that a walk learns from outside. One world serves one walk, and `enter` comes first. */
export type World = {
  /** `cwd` is the plan's own, relative to the root. */
  enter(cwd: string | undefined): Promise<Place>;
  judge(op: Op): Promise<Clearance>;
  /** Only for an operation that `judge` cleared. A failure is a result, never a rejection. */
  run(op: Op, options: RunOptions): Promise<OpResult>;
  fileExists(path: string): Promise<FileAnswer>;
};
