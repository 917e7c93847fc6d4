import { type Instance, render } from "ink";
import { App } from "../components/app.tsx";
import type { Ui } from "../store/state.ts";
import type { Theme } from "../text/theme.ts";

export function mount(ui: Ui, theme: Theme): Instance {
  return render(<App ui={ui} theme={theme} />, {
    alternateScreen: true,
    exitOnCtrlC: false,
    incrementalRendering: true,
    interactive: true,
    patchConsole: false,
  });
}
