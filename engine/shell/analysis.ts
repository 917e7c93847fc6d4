/** `script` is an unknown program, repository code, or anything that cannot be seen through. Only `read` runs. */
export type Effect = "read" | "script" | "write";

/** Offsets into a command line; `end` is exclusive. */
export type Span = { readonly start: number; readonly end: number };

export type ShellWord = {
  /** As written. */
  readonly text: string;
  /** What the program receives, when that is one word known before anything runs. */
  readonly value?: string;
};

export type SimpleCommand = {
  /** As written, with its leading assignments and its redirects. */
  readonly source: string;
  /** The program and its arguments. */
  readonly words: readonly ShellWord[];
  /** The program's name, without a system folder before it. Absent when it is computed, or there is none. */
  readonly program?: string;
  /**
   * Each folder it may run in after the `cd`s before it: absolute, starting with `~`, or relative to where the line
   * starts (`.`). Absent when that depends on data.
   */
  readonly folders?: readonly string[];
  readonly paths: readonly PathOperand[];
  /** Set for a reader that talks to the network or a daemon, with the stored login it needs, if any. */
  readonly network?: { readonly login?: "gh" | "docker" | "kubectl" | "npm" };
  /** The user's setting that lets it run. */
  readonly allowedBy?: "readOnlyHeads" | "allowScripts";
  /** Set when git may print content from the object store rather than the work tree, as `log -p` and `show` do. */
  readonly readsHistory?: boolean;
};

/** A file or folder that a command reads, relative to each of its `folders`. A leading `~` stands for home. */
export type PathOperand = {
  readonly text: string;
  /** `names` is a listing or a `stat`; `content` shows or digests what a file holds. */
  readonly reads: "content" | "names";
  /** Whether a folder's whole tree is read. */
  readonly recursive: boolean;
} & (
  | { readonly kind: "literal"; readonly path: string }
  /** Quoted parts of `pattern` are escaped with backslashes, and braces are already expanded. */
  | { readonly kind: "glob"; readonly pattern: string }
  /** Built from data: a substitution, a loop over one, or what `xargs` reads. */
  | { readonly kind: "data" }
);

export type Analysis = {
  /** The strongest effect of any part of the line. */
  readonly effect: Effect;
  /** A clause that names the word at fault, or says why the line only reads. */
  readonly reason: string;
  /** The program at fault, when a user setting could allow it. */
  readonly allowWith?: { readonly setting: "readOnlyHeads" | "allowScripts"; readonly program: string };
  /** Every simple command that could run. A wrapper and what it runs are listed separately. */
  readonly commands: readonly SimpleCommand[];
};

export type AnalyzeOptions = {
  readonly readOnlyHeads?: readonly string[];
  readonly allowScripts?: readonly string[];
  /** Where bound text was inserted. It counts as data in a network reader's arguments. */
  readonly boundText?: readonly Span[];
};
