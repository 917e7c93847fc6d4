import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

// The hook is one file of ASCII with V8's compiled code beside it. As ES modules it takes twice as long to start.

export const HOOK_BUNDLE = "gate-hook.js";
export const HOOK_CODE_CACHE = "gate-hook.cache";

type Loaded = { readonly hook: typeof import("./hook.ts"); readonly script: Script };

/** V8 sets aside a cache that another version of Node made, and compiles the source. */
export function loadHookBundle(dist: string, requireBuiltIn: (name: string) => unknown): Loaded {
  const [filename, cache] = [join(dist, HOOK_BUNDLE), join(dist, HOOK_CODE_CACHE)];
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  return { hook: script.runInThisContext()(requireBuiltIn), script };
}
