import type { ModelRequest, ReadOptions, TranscriptEntry } from "../conversation.ts";
import type { Fields } from "./fields.ts";
import type { Source } from "./source.ts";
import { createTimeline, type Timeline } from "./timeline.ts";

/** Takes one record, and says whether it is of a kind that the reader knows. */
export type RecordReader = (record: Fields) => boolean;

/** Sessions that are no files. Each has an address that stands for a path. */
export type SessionStore = {
  list(folder: string, env: NodeJS.ProcessEnv): Promise<Omit<TranscriptEntry, "host">[]>;
  /** The way to a session's records, or `undefined` when `address` is none of this store's. */
  open(address: string): Promise<((options: ReadOptions) => AsyncIterable<Fields>) | undefined>;
};

/** All that is particular to one host's transcripts. */
export type TranscriptFormat = {
  readonly bestEffort?: boolean;
  records(source: Source): AsyncIterable<Fields>;
  /** Whether only this host writes such a record. */
  recognizes(record: Fields): boolean;
  createReader(timeline: Timeline): RecordReader;
  /** Files that may hold conversations in `folder`. Those that turn out to name another folder are dropped. */
  locate(folder: string, env: NodeJS.ProcessEnv): Promise<readonly string[]>;
  readonly store?: SessionStore;
};

const RECORDS_TO_RECOGNIZE = 1000;

export async function hasFormat(source: Source, format: TranscriptFormat): Promise<boolean> {
  let seen = 0;
  for await (const record of format.records(source)) {
    if (format.recognizes(record)) return true;
    if (++seen === RECORDS_TO_RECOGNIZE) break;
  }
  return false;
}

export async function* readRequests(
  records: AsyncIterable<Fields>,
  format: TranscriptFormat,
  { onSkip }: ReadOptions,
): AsyncGenerator<ModelRequest> {
  const timeline = createTimeline();
  const read = format.createReader(timeline);
  for await (const record of records) {
    if (!read(record)) onSkip?.("unknown");
    for (const request of timeline.takeComplete()) yield request;
  }
  yield* timeline.takeAll();
}

/** What the first records say about a conversation. */
export async function readOpening(
  source: Source,
  format: TranscriptFormat,
): Promise<{ readonly folder?: string; readonly prompt?: string }> {
  const opening: { folder?: string; prompt?: string } = {};
  let answered = false;
  const timeline = createTimeline();
  const read = format.createReader({
    ...timeline,
    enter(folder) {
      opening.folder ??= folder;
    },
    prompt(text) {
      opening.prompt = text;
    },
    request(identity) {
      answered = true;
      return timeline.request(identity);
    },
  });
  for await (const record of format.records(source)) {
    read(record);
    if (answered) break;
  }
  return opening;
}
