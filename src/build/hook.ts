import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { HOOK_BUNDLE, HOOK_CODE_CACHE, loadHookBundle } from "../gate/hook-bundle.ts";

/** V8 caches only the functions that have run, so the build judges some everyday calls first. It runs none. */
const EVERYDAY_CALLS = [
  ["Bash", { command: 'cd src && ls -la *.ts | head -20; grep -rn "a b" . 2>/dev/null || echo "$HOME $(pwd)"' }],
  ["Bash", { command: "git status --short && git log -3 && npm test > /tmp/out 2>&1; sed -n 1,9p README.md" }],
  ["Bash", { command: "for f in a b; do cat $f; done; find . -name x; rm -rf dist; cat > a <<'END'\ntext\nEND" }],
  ["Read", { file_path: "README.md" }],
  ["Write", { file_path: "src/new-file.ts", content: "export {};" }],
  ["Edit", { file_path: "README.md", old_string: "a", new_string: "b" }],
] as const;

/** jsonc-parser's formatter fills large tables as it loads, and the hook only parses. */
const WITHOUT_JSON_FORMATTER: esbuild.Plugin = {
  name: "without-json-formatter",
  setup(build) {
    build.onResolve({ filter: /^\.\/string-intern(\.js)?$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, "string-intern.js"),
      sideEffects: false,
    }));
  },
};

/** esbuild leaves other characters in regexes as they are, and a single one doubles the size of the text in memory. */
function asAscii(source: string): string {
  return source.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Builds the executable, and the hook that it starts without loading anything else. */
export async function buildHook(root: string, shared: esbuild.BuildOptions): Promise<void> {
  const dist = join(root, "dist");
  await esbuild.build({
    ...shared,
    entryPoints: ["src/cli/predexec.ts"],
    outfile: join(dist, "predexec.cjs"),
    format: "cjs",
  });
  const { outputFiles } = await esbuild.build({
    ...shared,
    entryPoints: ["src/gate/hook.ts"],
    write: false,
    plugins: [WITHOUT_JSON_FORMATTER],
    format: "cjs",
    minify: true,
    // A script that `node:vm` runs has no module loader.
    supported: { "dynamic-import": false },
    banner: { js: '(function (require) { "use strict"; const module = {};' },
    footer: { js: "return module.exports; })" },
  });
  writeFileSync(join(dist, HOOK_BUNDLE), asAscii(outputFiles[0]?.text ?? ""));

  const { hook, script } = loadHookBundle(dist, createRequire(import.meta.url));
  for (const [tool_name, tool_input] of EVERYDAY_CALLS) {
    const input = JSON.stringify({ tool_name, tool_input, session_id: "build" });
    await hook.answerHook("claude-code", input, { cwd: root, env: { HOME: dist }, dryRun: true });
  }
  writeFileSync(join(dist, HOOK_CODE_CACHE), script.createCachedData());
}
