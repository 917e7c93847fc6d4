export type History<T> = { readonly past: readonly T[]; readonly future: readonly T[] };

const DEPTH = 200;

export const NO_HISTORY: History<never> = { past: [], future: [] };

export function remember<T>(history: History<T>, replaced: T): History<T> {
  return { past: [...history.past.slice(1 - DEPTH), replaced], future: [] };
}

/** The entry one step back or forward, and the history once `present` has been left for it. */
export function travel<T>(
  { past, future }: History<T>,
  direction: "undo" | "redo",
  present: T,
): { readonly entry: T; readonly history: History<T> } | undefined {
  const entry = (direction === "undo" ? past : future).at(-1);
  if (entry === undefined) return undefined;
  return direction === "undo"
    ? { entry, history: { past: past.slice(0, -1), future: [...future, present] } }
    : { entry, history: { past: [...past, present], future: future.slice(0, -1) } };
}
