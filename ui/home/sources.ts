import { TRANSCRIPTS } from "../transcript/home-items.ts";
import { DRAFTS, PLANS } from "./plan-items.ts";
import { RUNS } from "./run-items.ts";
import type { Source } from "./state.ts";

/** The parts of Home's list, from the top. */
export const SOURCES: readonly Source[] = [DRAFTS, RUNS, TRANSCRIPTS, PLANS];
