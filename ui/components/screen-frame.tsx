import { Box } from "ink";
import type { Size } from "../text/frame.ts";
import { headerRow, type ScreenView, statusRow } from "../text/screen-view.ts";
import { Pane } from "./pane.tsx";
import { Rows } from "./rows.tsx";

export function ScreenFrame({ view, body }: { readonly view: ScreenView; readonly body: Size }) {
  return (
    <Box flexDirection="column">
      <Rows lines={[headerRow(view, body.width)]} />
      <Box {...body} flexShrink={0}>
        {view.panes.map(({ name, ...pane }) => (
          <Pane key={name} {...pane} />
        ))}
      </Box>
      <Rows lines={[statusRow(view, body.width)]} />
    </Box>
  );
}
