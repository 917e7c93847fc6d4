import type { ShellWord } from "../analysis.ts";
import { type Call, type Verdict, writes } from "../verdict.ts";
import { named } from "../words.ts";

const FIXING_OPTION = /^--(?:fix|write|in-place|apply|update-?[sS]napshots?)(?:=|$)/;

export function fixingOption({ args }: Call): ShellWord | undefined {
  return args.find((word) => FIXING_OPTION.test(word.value ?? ""));
}

/** A task runner, a test runner or a linter. It writes when it is told to mend files. */
export function runsCode({ name, args }: Call): Verdict {
  const fixing = fixingOption({ name, args });
  if (fixing) return writes(`${named(`${name} ${fixing.value}`)} rewrites files`);
  const task = / run(?:-script)?$/.test(name) ? args[0]?.value : undefined;
  const entry = task === undefined ? name : `${name} ${task}`;
  return { effect: "script", reason: `${named(entry)} runs code that is not examined`, entry, runsScript: true };
}
