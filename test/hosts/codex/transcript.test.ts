import { test } from "vitest";
import { proveTranscript } from "../harness/transcript-proof.ts";
import { codex } from "./driver.ts";

/** The same driver, with a model that makes every shell call from a code-mode script. */
const inCodeMode = {
  ...codex,
  shellCall: (cmd) => ({ script: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output)` }),
  protocol: {
    ...codex.protocol,
    events(call, context) {
      if (!call?.script) return codex.protocol.events(call, context);
      const item = { type: "custom_tool_call", call_id: `call_${context.turn}`, name: "exec", input: call.script };
      const completed = codex.protocol.events(undefined, context).at(-1);
      return [`data: ${JSON.stringify({ type: "response.output_item.done", item })}\n\n`, completed];
    },
  },
};

test.each([
  ["direct", codex],
  ["code-mode", inCodeMode],
])("Codex's own rollout of %s calls is imported, counted and drafted from", async (_mode, driver) => {
  await proveTranscript(driver);
});
