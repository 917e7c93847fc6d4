import { Box, Text } from "ink";
import { memo, use } from "react";
import type { Line } from "../text/line.ts";
import { paint } from "../text/theme.ts";
import { ThemeContext } from "./context.ts";

/** One `Text` for a whole row is Ink's cheapest shape, and a row that did not change is not measured again. */
const Row = memo(({ painted }: { readonly painted: string }) => <Text wrap="truncate">{painted || " "}</Text>);

export function Rows({ lines }: { readonly lines: readonly Line[] }) {
  const theme = use(ThemeContext);
  return (
    <Box flexDirection="column" flexShrink={0}>
      {lines.map((line, row) => (
        <Row key={row} painted={paint(line, theme)} />
      ))}
    </Box>
  );
}
