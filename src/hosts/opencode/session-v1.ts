import type { CallV1, InputV1 } from "./api-v1.ts";
import type { Answer, Session } from "./session.ts";

const REFUSALS = ["PermissionDeniedError", "PermissionRejectedError", "PermissionCorrectedError"];
const TOAST_MS = 30_000;

function refusalIn(error: unknown): Answer {
  const { _tag, feedback } = Object(error);
  if (!REFUSALS.includes(_tag)) throw error;
  return { kind: "refused", remark: feedback };
}

export function sessionV1({ client }: InputV1, call: CallV1): Session {
  const { agent, directory, worktree } = call;
  return {
    agent,
    directory,
    project: worktree,
    shell: "bash",
    readBase: worktree,
    spellsOutsideAbsolute: false,
    signal: call.abort,

    async rules() {
      const [agents, session] = await Promise.all([
        client.app.agents(),
        client.session.get({ path: { id: call.sessionID } }),
      ]);
      const own = agents.data?.find(({ name }) => name === agent)?.permission;
      if (!own || !session.data) return undefined;
      const rules = [...own, ...(session.data.permission ?? [])];
      return rules.map(({ permission, pattern, action }) => ({ permission, pattern, effect: action }));
    },

    async ask({ permission, patterns }, expectsPrompt) {
      if (expectsPrompt) {
        // The terminal's prompt takes its text from the tool's arguments, and finds none that it knows in a plan.
        const title = `predexec asks for ${permission}`;
        await client.tui.showToast({
          body: { title, message: patterns.join("\n"), variant: "info", duration: TOAST_MS },
        });
      }
      return call
        .ask({ permission, patterns, always: patterns, metadata: {} })
        .then(() => ({ kind: "allowed" }), refusalIn);
    },
  };
}
