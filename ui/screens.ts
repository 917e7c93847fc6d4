import type { ComponentType } from "react";
import { COMPARE_KEYS, moveInCompare } from "./compare/keys.ts";
import { CompareScreen } from "./compare/screen.tsx";
import { backOutInHome, moveInHome, refreshHome } from "./home/actions.ts";
import { HOME_KEYS } from "./home/keys.ts";
import { HomeScreen } from "./home/screen.tsx";
import type { Motion } from "./input/list-window.ts";
import type { KeyGroup } from "./keys/binding.ts";
import type { ScreenName, State, Ui } from "./store/state.ts";
import { TRANSCRIPT_KEYS } from "./transcript/keys.ts";
import { backOutInTranscript, moveInTranscript } from "./transcript/navigation.ts";
import { TranscriptScreen } from "./transcript/screen.tsx";
import { settleEdits } from "./workbench/edit/saving.ts";
import { WORKBENCH_KEYS } from "./workbench/keys.ts";
import { backOutInWorkbench, moveInWorkbench } from "./workbench/navigation.ts";
import { WorkbenchScreen } from "./workbench/view/screen.tsx";

export type Screen = {
  readonly View: ComponentType<{ readonly state: State }>;
  readonly keys: readonly KeyGroup[];
  readonly move: (ui: Ui, motion: Motion) => void;
  /** Undoes one level of filter, zoom or focus for Esc, and tells whether there was one. */
  readonly backOut?: (ui: Ui) => boolean;
  /** Asked before the screen closes, or the program ends. */
  readonly mayClose?: (ui: Ui) => Promise<boolean>;
  /** Called when the screen above it has closed. */
  readonly onReturn?: (ui: Ui) => void;
};

/** A screen is a slice in `Slices` and a line here. */
export const SCREENS: Readonly<Record<ScreenName, Screen>> = {
  home: { View: HomeScreen, keys: HOME_KEYS, move: moveInHome, backOut: backOutInHome, onReturn: refreshHome },
  workbench: {
    View: WorkbenchScreen,
    keys: WORKBENCH_KEYS,
    move: moveInWorkbench,
    backOut: backOutInWorkbench,
    mayClose: settleEdits,
  },
  compare: { View: CompareScreen, keys: COMPARE_KEYS, move: moveInCompare },
  transcript: { View: TranscriptScreen, keys: TRANSCRIPT_KEYS, move: moveInTranscript, backOut: backOutInTranscript },
};
