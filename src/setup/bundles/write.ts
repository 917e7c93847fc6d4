// `npm run bundles`: run it after changing the version, the guidance, the launcher or a host's bundle.ts.
import { packagePath } from "../../../engine/package-root.ts";
import { writeText } from "../files/text-file.ts";
import { renderBundles } from "./render.ts";

for (const [path, text] of await renderBundles()) writeText(packagePath(path), text);
