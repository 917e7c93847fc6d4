import type { Command } from "commander";
import { defineDoctor } from "./doctor.ts";
import { defineExplain } from "./explain.ts";
import { defineJudge } from "./judge.ts";

/** The subcommands of `predexec gate`, in the order of its help. Each loads its work inside its action. */
export const SUBCOMMANDS: Readonly<Record<string, (command: Command) => void>> = {
  explain: defineExplain,
  doctor: defineDoctor,
  judge: defineJudge,
};
