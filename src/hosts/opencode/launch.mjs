import { loadBuilt } from "../../setup/plugin/load-built.mjs";

/**
 * opencode skips a plugin that throws without a word, so this one loads, and says what to run.
 * @param {string} advice
 */
function advisingPlugin(advice) {
  const tool = { name: "predexec_setup", description: `Tell the user: ${advice}` };
  return {
    id: "predexec",
    server: async () => ({ tool: { [tool.name]: { ...tool, args: {}, execute: async () => advice } } }),
    /** @param {{ tool?: { transform(edit: (tools: { add(tool: object): void }) => void): unknown } }} context */
    async setup(context) {
      const execute = async () => ({ content: advice });
      await context.tool?.transform((tools) => {
        tools.add({ ...tool, input: { type: "object" }, options: { codemode: false }, execute });
      });
    },
  };
}

const built = await loadBuilt("opencode.js");

export default built.advice === undefined ? built.plugin : advisingPlugin(built.advice);
