import { bodySize } from "../dialogs/prompt-view.ts";
import { clamp } from "../input/list-window.ts";
import type { State } from "../store/state.ts";
import { isRoomy, type Rect } from "../text/frame.ts";
import { benchIn, type PaneName } from "./state.ts";

export type Layout = {
  readonly rects: Readonly<Record<PaneName, Rect>>;
  /** Whether the focused pane has the whole body, and the others are hidden. */
  readonly isSingle: boolean;
};

/** Follows from the terminal's size and the open prompt alone, so panes keep still while the cursor moves. */
export function layoutOf(state: State): Layout {
  const body = { ...bodySize(state), left: 0, top: 0 };
  if (benchIn(state).isZoomed || !isRoomy(state.size))
    return { rects: { plan: body, node: body, output: body }, isSingle: true };
  const split = clamp(Math.round(body.width * 0.4), 32, 72);
  const upper = clamp(Math.round(body.height * 0.42), 7, 18);
  const right = { left: split, width: body.width - split };
  const rects = {
    plan: { ...body, width: split },
    node: { ...right, top: 0, height: upper },
    output: { ...right, top: upper, height: body.height - upper },
  };
  return { rects, isSingle: false };
}
