import type { HostRules } from "../../../engine/policy/host-rules.ts";

export function loadRules(): HostRules {
  return { warnings: ["pi has no on-disk rules to read."] };
}
