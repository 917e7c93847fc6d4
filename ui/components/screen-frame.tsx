import { Box } from "ink";
import type { ReactNode } from "react";
import { bodySize } from "../dialogs/prompt-view.ts";
import type { State } from "../store/state.ts";
import { gap, type Line, spread, truncate } from "../text/line.ts";
import { Rows } from "./rows.tsx";

type Props = {
  readonly state: State;
  readonly title: Line;
  readonly aside?: Line;
  /** The row below the panes. A prompt or a notice covers it. */
  readonly status: Line;
  readonly children: ReactNode;
};

/** What every screen has: a header, a body of panes and a status row. */
export function ScreenFrame({ state, title, aside = [], status, children }: Props) {
  const body = bodySize(state);
  return (
    <Box flexDirection="column">
      <Rows lines={[[gap(1), ...spread(title, aside, body.width - 2)]]} />
      <Box {...body} flexShrink={0}>
        {children}
      </Box>
      <Rows lines={[[gap(1), ...truncate(status, body.width - 2)]]} />
    </Box>
  );
}
