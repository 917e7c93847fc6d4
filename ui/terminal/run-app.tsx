import { render } from "ink";
import { App } from "../components/app.tsx";
import type { Ui } from "../store/state.ts";
import { endAllWork } from "../store/store.ts";
import type { Size } from "../text/frame.ts";
import { detectTheme } from "../text/theme.ts";

const SIGNAL_EXITS = { SIGHUP: 129, SIGTERM: 143, SIGQUIT: 131 } as const;

export function terminalSize(): Size {
  // Windows repaints a frame whole when it fills the last row.
  const spare = process.platform === "win32" ? 1 : 0;
  return { width: process.stdout.columns || 80, height: (process.stdout.rows || 24) - spare };
}

/** Holds the terminal until the user quits, and gives it back as it was however the program ends. */
export async function runApp(ui: Ui): Promise<void> {
  const resize = () => ui.setState({ size: terminalSize() });
  // Ahead of Ink's own listener, so that it never draws a frame of the old size.
  process.stdout.prependListener("resize", resize);
  const app = render(<App ui={ui} theme={detectTheme(process.env)} />, {
    alternateScreen: true,
    exitOnCtrlC: false,
    incrementalRendering: true,
    interactive: true,
    patchConsole: false,
  });
  // Ending the screens' work writes the draft and stops running commands. Ink restores the terminal on exit.
  const leave = (code: number) => () => {
    endAllWork(ui);
    process.exit(code);
  };
  for (const [signal, code] of Object.entries(SIGNAL_EXITS)) process.on(signal, leave(code));
  for (const stream of [process.stdin, process.stdout]) stream.on("error", leave(SIGNAL_EXITS.SIGHUP));
  process.stdin.on("end", leave(SIGNAL_EXITS.SIGHUP));
  // While an editor has the terminal, Ctrl-C is meant for the editor.
  process.on("SIGINT", () => process.stdin.isRaw && leave(130)());
  process.on("exit", () => endAllWork(ui));
  process.on("uncaughtException", (error) => {
    app.unmount();
    console.error(error);
    leave(1)();
  });
  try {
    await app.waitUntilExit();
  } finally {
    process.stdout.off("resize", resize);
    endAllWork(ui);
  }
}
