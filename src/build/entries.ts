/** Each file of `dist/`, by name, and the source it starts from. */
export const ENTRIES: Readonly<Record<string, string>> = {
  "regex-worker": "engine/regex/worker.ts",
};
