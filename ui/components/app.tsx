import { Box, useApp, useInput, usePaste, useStdout } from "ink";
import { useEffect, useMemo } from "react";
import { useStore } from "zustand";
import { keystrokes } from "../input/keystrokes.ts";
import { createInputQueue } from "../keys/dispatch.ts";
import { SCREENS } from "../screens.ts";
import type { Ui } from "../store/state.ts";
import { currentScreen } from "../store/store.ts";
import { clipboardSequence } from "../terminal/clipboard.ts";
import { paragraph } from "../text/line.ts";
import type { Theme } from "../text/theme.ts";
import { ThemeContext } from "./context.ts";
import { Foot, Popup } from "./overlays.tsx";
import { Rows } from "./rows.tsx";

const SMALLEST = { width: 24, height: 8 };

function useTerminal(ui: Ui): void {
  const { exit, suspendTerminal } = useApp();
  const { stdout } = useStdout();
  const enqueue = useMemo(() => createInputQueue(ui), [ui]);
  useInput((input, key) => enqueue(keystrokes(input, key)));
  usePaste((pasted) => enqueue([{ pasted }]));
  useEffect(() => {
    ui.terminal = {
      copy: (text) => stdout.write(clipboardSequence(text)),
      handOver: suspendTerminal,
      exit: () => exit(),
    };
  }, [ui, exit, suspendTerminal, stdout]);
}

export function App({ ui, theme }: { readonly ui: Ui; readonly theme: Theme }) {
  useTerminal(ui);
  const state = useStore(ui);
  const { width, height } = state.size;
  const name = currentScreen(state);
  const hasPopup = state.dialog !== undefined && state.dialog.kind !== "prompt";
  const Screen = name && SCREENS[name].View;
  return (
    <ThemeContext value={theme}>
      <Box width={width} height={height} flexDirection="column">
        {width < SMALLEST.width || height < SMALLEST.height ? (
          <Rows lines={paragraph("Too small to draw in.", width).slice(0, height)} />
        ) : (
          <>
            <ThemeContext value={hasPopup ? { ...theme, isDimmed: true } : theme}>
              {Screen && <Screen state={state} />}
            </ThemeContext>
            <Popup state={state} />
            <Foot state={state} />
          </>
        )}
      </Box>
    </ThemeContext>
  );
}
