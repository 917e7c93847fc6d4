#!/usr/bin/env node
// Built alone, as CommonJS: `gate --host H` runs before each tool call of an agent, and merely starting Node's loader
// of ES modules would take a third of its time budget.
import { loadHookBundle } from "../gate/hook-bundle.ts";

const args = process.argv.slice(2);

if (/^gate --host[ =][\w-]+$/.test(args.join(" "))) {
  // Leaving at once skips a last garbage collection and the teardown of the heap.
  loadHookBundle(__dirname, require)
    .hook.runHook(args.slice(1))
    .then(() => process.exit());
} else {
  // `src/cli/main.ts`, built as an ES module beside this file.
  const cli = "./cli.js";
  import(cli).then(({ main }: typeof import("./main.ts")) => main(args));
}
