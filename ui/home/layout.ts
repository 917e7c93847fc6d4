import { bodySize } from "../dialogs/prompt-view.ts";
import type { State } from "../store/state.ts";
import { isRoomy, type Rect } from "../text/frame.ts";

const SIDE_BY_SIDE_FROM = 120;

/** A run's row needs most of 80 columns, so the preview goes beside the list only in a wide terminal. */
export function homeLayout(state: State): { readonly list: Rect; readonly preview?: Rect } {
  const body = { ...bodySize(state), left: 0, top: 0 };
  if (!isRoomy(state.size)) return { list: body };
  if (body.width >= SIDE_BY_SIDE_FROM) {
    const split = Math.round(body.width * 0.55);
    return { list: { ...body, width: split }, preview: { ...body, left: split, width: body.width - split } };
  }
  const split = Math.round(body.height * 0.67);
  return { list: { ...body, height: split }, preview: { ...body, top: split, height: body.height - split } };
}
