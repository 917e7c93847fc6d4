import type { KeyGroup } from "../../keys/binding.ts";
import { AUTHORING } from "./authoring.ts";
import { DEBUGGING, WHILE_A_STEP_RUNS } from "./debugging.ts";
import { LOOKING, NODE_PANE, OUTPUT_PANE, PLAN_PANE } from "./panes.ts";

export const WORKBENCH_KEYS: readonly KeyGroup[] = [
  WHILE_A_STEP_RUNS,
  PLAN_PANE,
  NODE_PANE,
  OUTPUT_PANE,
  DEBUGGING,
  AUTHORING,
  LOOKING,
];
