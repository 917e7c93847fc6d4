/** Remembers the last answer, for as long as the arguments are the same values. */
export function memoLast<Args extends readonly unknown[], Result>(compute: (...args: Args) => Result) {
  let last: { readonly args: Args; readonly result: Result } | undefined;
  return (...args: Args): Result => {
    if (!last?.args.every((arg, index) => Object.is(arg, args[index]))) last = { args, result: compute(...args) };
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
