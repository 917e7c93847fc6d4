import { compareRunFile } from "../compare/open.ts";
import type { KeyGroup } from "../keys/binding.ts";
import { isShowing } from "../store/store.ts";
import { openNewPlan } from "../workbench/open.ts";
import { openSelected, refreshHome, startFilter } from "./actions.ts";
import { selectedItem } from "./state.ts";

export const HOME_KEYS: readonly KeyGroup[] = [
  {
    title: "Home",
    applies: (state) => isShowing(state, "home"),
    bindings: [
      {
        keys: ["enter", "l", "right"],
        does: "Open a plan, or replay or follow a run",
        hint: (state) => selectedItem(state)?.verb,
        run: openSelected,
      },
      { keys: ["/"], does: "Filter the list", hint: "filter", run: startFilter },
      { keys: ["a"], does: "Start a new plan", hint: "new plan", run: openNewPlan },
      {
        keys: ["="],
        does: "Compare the selected run with another",
        hint: "compare",
        blocked: (state) => !selectedItem(state)?.runFile && "Select a run first.",
        run: (ui) => compareRunFile(ui, selectedItem(ui.getState())?.runFile ?? ""),
      },
      {
        keys: ["d"],
        does: "Discard the selected draft",
        hint: "discard",
        blocked: (state) => !selectedItem(state)?.discard && "Only a draft can be discarded here.",
        async run(ui) {
          await selectedItem(ui.getState())?.discard?.(ui);
          refreshHome(ui);
        },
      },
      { keys: ["r"], does: "Read the lists again", run: refreshHome },
    ],
  },
];
