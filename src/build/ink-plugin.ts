import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "esbuild";

const INK = /node_modules[\\/](?:ink|widest-line)[\\/]/;

/** Makes Ink cheaper to start and to draw with. It draws the same without this. */
export function inkPlugin(root: string): Plugin {
  return {
    name: "ink",
    setup(build) {
      build.onResolve({ filter: /^(?:string-width|@alcalzone\/ansi-tokenize)$/ }, ({ importer }) =>
        INK.test(importer) ? { path: join(root, "ui/terminal/ink-caches.ts") } : undefined,
      );
      // Yoga looks for `fetch` though its code is inline, and the mere look makes Node load its HTTP client.
      build.onLoad({ filter: /yoga-wasm-base64-esm\.js$/ }, ({ path }) => ({
        contents: `const fetch = undefined;\n${readFileSync(path, "utf8")}`,
      }));
    },
  };
}
