import { loadBuilt } from "../../setup/plugin/load-built.mjs";

/** @param {unknown} pi */
export default async function predexec(pi) {
  const built = await loadBuilt("pi.js");
  if (built.advice !== undefined) throw new Error(built.advice);
  return /** @type {(pi: unknown) => void} */ (built.plugin)(pi);
}
