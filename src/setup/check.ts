/** `broken` is set up but cannot work, and alone fails doctor. `note` is a step that remains, or a remark. */
export type CheckState = "ok" | "broken" | "note" | "absent";

export interface Check {
  readonly state: CheckState;
  readonly message: string;
  /** The command, or the edit, that settles it. */
  readonly fix?: string;
}

export function ok(message: string): Check {
  return { state: "ok", message };
}

export function note(message: string, fix?: string): Check {
  return fix === undefined ? { state: "note", message } : { state: "note", message, fix };
}

export function broken(message: string, fix: string): Check {
  return { state: "broken", message, fix };
}

export function absent(message: string): Check {
  return { state: "absent", message };
}
