// What an agent waits on, call after call, is also built as one file of ASCII with V8's compiled code beside it.
// As ES modules the same code takes more than twice as long to start.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

type QuickModules = {
  readonly hook: typeof import("../gate/hook.ts");
  readonly run: typeof import("./run.ts");
  readonly mcp: typeof import("./mcp.ts");
};

export type QuickName = keyof QuickModules;

export function bundleFiles(dist: string, name: QuickName): { readonly source: string; readonly cache: string } {
  return { source: join(dist, `quick-${name}.js`), cache: join(dist, `quick-${name}.cache`) };
}

/** V8 sets aside a cache that another version of Node made, and compiles the source. */
export function compileBundle(dist: string, name: QuickName): Script {
  const { source, cache } = bundleFiles(dist, name);
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  return new Script(readFileSync(source, "latin1"), { filename: source, cachedData });
}

export function loadBundle<Name extends QuickName>(
  dist: string,
  name: Name,
  requireBuiltIn: (id: string) => unknown,
): { readonly exports: QuickModules[Name]; readonly script: Script } {
  const script = compileBundle(dist, name);
  const url = pathToFileURL(bundleFiles(dist, name).source).href;
  return { exports: script.runInThisContext()(requireBuiltIn, url), script };
}
