import { Box } from "ink";
import { framePane, type PaneContent, type Rect } from "../text/frame.ts";
import { Rows } from "./rows.tsx";

type Props = { readonly rect: Rect; readonly content: PaneContent; readonly focused?: boolean };

/** A bordered pane at a fixed place in its parent. It covers whatever was drawn there before. */
export function Pane({ rect, content, focused = false }: Props) {
  return (
    <Box position="absolute" flexDirection="column" {...rect}>
      <Rows lines={framePane(content, rect, focused)} />
    </Box>
  );
}
