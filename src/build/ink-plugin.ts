import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "esbuild";

const INK = /node_modules[\\/](?:ink|widest-line)[\\/]/;

/** What `styledCharsFromTokens` of ink-caches.ts has done already. */
const INVISIBLES_FILTER = String.raw`.filter(character => !/^\p{Default_Ignorable_Code_Point}+$/u.test(character.value))`;

/** string-width builds these as it loads, which takes longer than Node's own start. Most text needs neither. */
function withLazyTables(source: string): string {
  const lazy = (method: string, make: string) =>
    `{ ${method}(text) { return (this.made ??= ${make}).${method}(text); } }`;
  return source
    .replace("new Intl.Segmenter()", (make) => lazy("segment", make))
    .replace(String.raw`/^\p{RGI_Emoji}$/v`, () => lazy("test", String.raw`new RegExp("^\\p{RGI_Emoji}$", "v")`));
}

/** Makes Ink cheaper to start and to draw with. It draws the same without this. */
export function inkPlugin(root: string): Plugin {
  return {
    name: "ink",
    setup(build) {
      build.onResolve({ filter: /^(?:string-width|@alcalzone\/ansi-tokenize)$/ }, ({ importer }) =>
        INK.test(importer) ? { path: join(root, "ui/terminal/ink-caches.ts") } : undefined,
      );
      build.onLoad({ filter: /string-width[\\/]index\.js$/ }, ({ path }) => ({
        contents: withLazyTables(readFileSync(path, "utf8")),
      }));
      build.onLoad({ filter: /[\\/]ink[\\/]build[\\/]output\.js$/ }, ({ path }) => ({
        contents: readFileSync(path, "utf8").replace(INVISIBLES_FILTER, ""),
      }));
      // Yoga looks for `fetch` though its code is inline, and the mere look makes Node load its HTTP client.
      build.onLoad({ filter: /yoga-wasm-base64-esm\.js$/ }, ({ path }) => ({
        contents: `const fetch = undefined;\n${readFileSync(path, "utf8")}`,
      }));
    },
  };
}
