import type { FindOptions, Transcript, TranscriptEntry } from "../../engine/history/conversation.ts";
import type { HostRules } from "../../engine/policy/host-rules.ts";

/** All that the UI knows of hosts. `src` passes it in. */
export type Hosts = {
  /** The host whose permission rules apply to live steps: the one that the user named, else the one that made a run. */
  rulesFor(recordedBy?: string): string | undefined;
  loadRules(host: string, root: string): Promise<HostRules | undefined>;
  findTranscripts(root: string, options: FindOptions): Promise<TranscriptEntry[]>;
  openTranscript(path: string): Promise<Transcript>;
  /** `undefined` for a file of another kind. */
  detectTranscript(path: string): Promise<Transcript | undefined>;
};

export type Environment = {
  /** Absolute: the folder that plans run in. */
  readonly root: string;
  readonly hosts: Hosts;
};

export type Terminal = {
  copy(text: string): void;
  /** Leaves the terminal to `work`, and redraws afterwards. */
  handOver(work: () => Promise<void>): Promise<void>;
  exit(): void;
};
