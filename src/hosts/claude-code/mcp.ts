import type { McpProfile } from "../../mcp/profile.ts";

export const profile: McpProfile = {
  toolMeta: { "anthropic/alwaysLoad": true },
  // Near 50,000 characters the model gets a file's path in place of the result.
  limit: () => ({ characters: 48_000 }),
};
