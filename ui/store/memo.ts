/** Remembers the last answer, for as long as the arguments are the same values. */
export function memoLast<Args extends readonly unknown[], Result>(compute: (...args: Args) => Result) {
  let last: { readonly args: Args; readonly result: Result } | undefined;
  return (...args: Args): Result => {
    if (last?.args.length !== args.length || !last.args.every((arg, index) => Object.is(arg, args[index])))
      last = { args, result: compute(...args) };
    return last.result;
  };
}

/** Remembers an answer for as long as its subject lives. */
export function memoBy<Subject extends object, Result>(compute: (subject: Subject) => Result) {
  const known = new WeakMap<Subject, { readonly result: Result }>();
  return (subject: Subject): Result => {
    const entry = known.get(subject) ?? { result: compute(subject) };
    known.set(subject, entry);
    return entry.result;
  };
}

/** Remembers the answers for at least the last `count` texts, and at most twice as many. */
export function memoRecent<Result>(count: number, compute: (text: string) => Result) {
  let [older, newer] = [new Map<string, Result>(), new Map<string, Result>()];
  return (text: string): Result => {
    const result = newer.get(text) ?? older.get(text) ?? compute(text);
    if (newer.size >= count) [older, newer] = [newer, new Map()];
    newer.set(text, result);
    return result;
  };
}
