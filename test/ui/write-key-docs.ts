// Run with `node src/build/bootstrap.mjs --run test/ui/write-key-docs.ts` after changing a key.
import { readFileSync, writeFileSync } from "node:fs";
import { withGeneratedParts } from "./support/key-docs.ts";

writeFileSync("docs/tui.md", withGeneratedParts(readFileSync("docs/tui.md", "utf8")));
