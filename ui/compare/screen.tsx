import { counted } from "../../engine/text/plain-text.ts";
import { Pane } from "../components/pane.tsx";
import { ScreenFrame } from "../components/screen-frame.tsx";
import { bodySize } from "../dialogs/prompt-view.ts";
import { settle } from "../input/list-window.ts";
import type { State } from "../store/state.ts";
import { inside, isRoomy, type PaneContent, type Size } from "../text/frame.ts";
import { sliceLine, span } from "../text/line.ts";
import { type CompareState, compareIn } from "./state.ts";

function sidePane({ pairs, position, titles, left }: CompareState, side: 0 | 1, { height }: Size): PaneContent {
  const { index, top } = settle(position, pairs.length, height);
  return {
    title: [span(titles[side])],
    lines: pairs
      .slice(top, top + height)
      .map(({ sides, differs }) => [span(differs ? "≠ " : "  ", "warn"), ...sliceLine(sides[side], left, Infinity)]),
    selected: (row) => top + row === index,
    scroll: { top, length: pairs.length },
  };
}

export function CompareScreen({ state }: { readonly state: State }) {
  const compare = compareIn(state);
  const body = { ...bodySize(state), left: 0, top: 0 };
  const half = Math.floor(body.width / 2);
  const panes = isRoomy(state.size)
    ? ([
        { side: 0, rect: { ...body, width: half } },
        { side: 1, rect: { ...body, left: half, width: body.width - half } },
      ] as const)
    : [{ side: compare.side, rect: body }];
  const total = [span(counted(compare.differences.length, "difference"), "faint")];
  return (
    <ScreenFrame state={state} title={[span("Compare", "strong")]} aside={total} status={[span(compare.summary)]}>
      {panes.map(({ side, rect }) => (
        <Pane
          key={side}
          rect={rect}
          content={sidePane(compare, side, inside(rect))}
          focused={side === compare.side && !state.dialog}
        />
      ))}
    </ScreenFrame>
  );
}
