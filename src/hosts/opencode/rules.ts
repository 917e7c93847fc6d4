import type { HostRules } from "../../../engine/policy/host-rules.ts";

export function loadRules(): HostRules {
  return { warnings: ["opencode has no on-disk rules to read: only a running opencode can give its verdicts."] };
}
