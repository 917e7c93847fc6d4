import { fileURLToPath } from "node:url";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { RootsListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";

const ANSWER_MS = 2000;

/** The client's workspace folders, asked for once and again when it says that they changed. */
export function createRootsLister(server: Server): () => Promise<readonly string[]> {
  let known: Promise<readonly string[]> | undefined;
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    known = undefined;
  });
  const ask = async (): Promise<readonly string[]> => {
    if (!server.getClientCapabilities()?.roots) return [];
    const { roots } = await server.listRoots(undefined, { timeout: ANSWER_MS });
    return roots.map(({ uri }) => fileURLToPath(uri));
  };
  return () => {
    // Fewer roots only make the rules stricter, so a client that does not answer has none.
    known ??= ask().catch(() => []);
    return known;
  };
}
