import { counted } from "../../engine/text/plain-text.ts";
import { compareWithAnother } from "../compare/open.ts";
import { keyOf, type Part } from "../document/part.ts";
import { isBlank, partOfProblem } from "../document/plan-document.ts";
import type { Binding, KeyGroup } from "../keys/binding.ts";
import type { State, Ui } from "../store/state.ts";
import { isShowing, notify } from "../store/store.ts";
import { fork, restart, toggleBreakpoint, toggleForce } from "./debug/steering.ts";
import {
  cancelMoves,
  continueBack,
  continueForward,
  jumpToStop,
  runToCursor,
  step,
  stepBack,
} from "./debug/stepping.ts";
import { cursorOf, reachedStop, selectedNode, stepCount, traceIn } from "./debug/timeline.ts";
import { add } from "./edit/add.ts";
import { editOptions, editPart } from "./edit/edit-field.ts";
import { editAsText } from "./edit/outside-changes.ts";
import { duplicate, remove, rename, reorder } from "./edit/restructure.ts";
import { undoOrRedo } from "./edit/revisions.ts";
import { save, saveAs } from "./edit/saving.ts";
import {
  copyOutput,
  copySelection,
  cycleTab,
  edgeFromOutput,
  panOutput,
  showTab,
  spotUnderCursor,
} from "./output/actions.ts";
import { outputOf } from "./output/content.ts";
import { findAgain, startSearch } from "./output/search.ts";
import { activePart, foldOrClimb, select, unfoldOrDescend } from "./selection.ts";
import { type Bench, benchIn, benchOf, change, isEdited, PANES } from "./state.ts";

type Rule = (state: State) => string | false | undefined;

const when =
  (holds: (bench: Bench) => unknown, text: string): Rule =>
  (state) =>
    Boolean(holds(benchIn(state))) && text;
const anyOf =
  (...rules: readonly Rule[]): Rule =>
  (state) =>
    rules.map((rule) => rule(state)).find(Boolean);

const isOpen = (state: State) => isShowing(state, "workbench");
const hasFocus = (pane: Bench["focus"]) => (state: State) => isOpen(state) && benchIn(state).focus === pane;
const canStep = (bench: Bench) =>
  bench.document.plan &&
  !bench.running &&
  (cursorOf(bench) < stepCount(bench) || (bench.mode === "live" && !reachedStop(bench)));
const hasFailed = (bench: Bench) => (traceIn(bench).stop?.reason ?? "leaf") !== "leaf";

const WHILE_RUNNING = when(({ work }) => work.isStepping, "A step is running. Ctrl-C cancels it.");
const UNEDITABLE = anyOf(
  WHILE_RUNNING,
  when(({ document }) => document.json === undefined, "The text is not valid JSON. Press E to fix it in your editor."),
);
const needs = (kinds: readonly Part["kind"][], what: string) =>
  when((bench) => !kinds.includes(activePart(bench).kind), `Select ${what} first.`);
const NO_NODE = when((bench) => !selectedNode(bench), "Select a node first.");
const NO_SEARCH = when(({ search }) => !search, "Press / to search first.");

const onPart = (action: (ui: Ui, part: Part) => unknown) => (ui: Ui) => action(ui, activePart(benchOf(ui)));

function cycleFocus(ui: Ui, direction: 1 | -1): void {
  change(ui, { focus: PANES.at((PANES.indexOf(benchOf(ui).focus) + direction) % PANES.length) });
}

function goToNextProblem(ui: Ui): void {
  const { document, selection } = benchOf(ui);
  const worst = document.plan ? document.problems : document.problems.filter(({ severity }) => severity === "error");
  const parts = worst.map((problem) => partOfProblem(document, problem));
  const index = (parts.findLastIndex((part) => keyOf(part) === keyOf(selection)) + 1) % parts.length;
  select(ui, parts[index] ?? selection);
  notify(ui, `${index + 1} of ${counted(parts.length, "finding")}: ${worst[index]?.message}`, "warn");
}

const edit: Binding = {
  keys: ["e"],
  does: "Edit the command, condition or value under the cursor",
  blocked: UNEDITABLE,
  run: onPart(editPart),
};

const PLAN_PANE: KeyGroup = {
  title: "Plan pane",
  applies: hasFocus("plan"),
  isLocal: true,
  bindings: [
    { keys: ["h", "left"], does: "Fold, or climb to the parent", run: foldOrClimb },
    { keys: ["l", "right"], does: "Unfold, or follow an edge to its target", run: unfoldOrDescend },
    { keys: ["enter"], does: "Go into the node pane", run: (ui) => change(ui, { focus: "node" }) },
  ],
};

const NODE_PANE: KeyGroup = {
  title: "Node pane",
  applies: hasFocus("node"),
  isLocal: true,
  bindings: [
    { ...edit, keys: ["enter"], does: "Edit the row under the cursor" },
    { keys: ["h", "left"], does: "Go back to the plan pane", run: (ui) => change(ui, { focus: "plan" }) },
    {
      keys: ["l", "right"],
      does: "Follow an edge to its target",
      blocked: needs(["edge"], "an edge"),
      run: unfoldOrDescend,
    },
  ],
};

const OUTPUT_PANE: KeyGroup = {
  title: "Output pane",
  applies: hasFocus("output"),
  isLocal: true,
  bindings: [
    {
      keys: ["enter"],
      does: "Turn the line or JSON value under the cursor into an edge",
      hint: "make an edge",
      blocked: anyOf(
        UNEDITABLE,
        (state) => !spotUnderCursor(state) && "Move to a line of a node's stdout or stderr first.",
      ),
      run: edgeFromOutput,
    },
    { keys: ["h", "left"], does: "Scroll left", run: (ui) => panOutput(ui, -1) },
    { keys: ["l", "right"], does: "Scroll right", run: (ui) => panOutput(ui, 1) },
    { keys: ["0"], does: "Scroll to the start of the line", run: (ui) => panOutput(ui, -Infinity) },
    { keys: ["$"], does: "Scroll to the end of the longest line", run: (ui) => panOutput(ui, Infinity) },
  ],
};

const DEBUGGING: KeyGroup = {
  title: "Debugging",
  applies: isOpen,
  bindings: [
    { keys: ["n"], does: "Step: run the next node and test its edges", hint: when(canStep, "step"), run: step },
    { keys: ["p"], does: "Step back", hint: when(cursorOf, "back"), run: stepBack },
    {
      keys: ["c"],
      does: "Continue to the stop or a breakpoint",
      hint: when(canStep, "continue"),
      run: continueForward,
    },
    { keys: ["P"], does: "Continue backwards, to a breakpoint or the start", run: continueBack },
    { keys: ["t"], does: "Run to the node under the cursor", blocked: NO_NODE, run: runToCursor },
    {
      keys: ["x"],
      does: "Jump to the stop, and select what caused it",
      hint: when((bench) => hasFailed(bench) && !(reachedStop(bench) && bench.selection.kind !== "node"), "go to stop"),
      run: jumpToStop,
    },
    {
      keys: ["f"],
      does: "Fork a replay: go on live from the cursor",
      hint: when((bench) => !canStep(bench) || isEdited(bench), "fork"),
      blocked: when(({ mode }) => mode === "live", "This walk is live already. Press r to start it again."),
      run: fork,
    },
    {
      keys: ["="],
      does: "Compare this walk with its recording, or another run",
      hint: when(({ mode, recording, runId }) => mode === "live" && recording && runId, "compare"),
      blocked: when((bench) => stepCount(bench) === 0, "Take a step first, so that there is something to compare."),
      run: compareWithAnother,
    },
    {
      keys: ["r"],
      does: "Restart. A live walk runs its commands again",
      hint: when(({ mode, runId }) => mode === "live" && runId, "restart"),
      run: restart,
    },
    {
      keys: ["b"],
      does: "Set or remove a breakpoint",
      hint: "break",
      isMinor: true,
      blocked: NO_NODE,
      run: toggleBreakpoint,
    },
    {
      keys: ["F"],
      does: "Force the edge under the cursor, or stop forcing it",
      hint: "force",
      isMinor: true,
      blocked: needs(["edge"], "an edge"),
      run: toggleForce,
    },
  ],
};

const AUTHORING: KeyGroup = {
  title: "Authoring",
  applies: isOpen,
  bindings: [
    {
      keys: ["w"],
      does: "Go to the next error or lint finding",
      hint: when(({ document }) => !document.plan && document.json !== undefined, "next error"),
      blocked: when(
        ({ document }) => document.problems.length === 0 || isBlank(document),
        "There are no errors or lint findings.",
      ),
      run: goToNextProblem,
    },
    { ...edit, hint: when(({ document }) => !isBlank(document), "edit") },
    {
      keys: ["a"],
      does: "Add an edge, fallback, operation, node or parameter",
      hint: "add",
      blocked: UNEDITABLE,
      run: add,
    },
    {
      keys: ["s"],
      does: "Save",
      hint: when((bench) => isEdited(bench) || (bench.recording && !bench.file), "save"),
      run: save,
    },
    { keys: ["S"], does: "Save under another name", run: saveAs },
    {
      keys: ["u"],
      does: "Undo",
      hint: "undo",
      blocked: anyOf(
        WHILE_RUNNING,
        when(({ history }) => history.past.length === 0, "There is nothing to undo."),
      ),
      run: (ui) => undoOrRedo(ui, "undo"),
    },
    {
      keys: ["U", "ctrl+r"],
      does: "Redo",
      hint: "redo",
      blocked: anyOf(
        WHILE_RUNNING,
        when(({ history }) => history.future.length === 0, "There is nothing to redo."),
      ),
      run: (ui) => undoOrRedo(ui, "redo"),
    },
    {
      keys: ["o"],
      does: "Set any field of the plan, node, operation, edge or parameter",
      hint: "options",
      isMinor: true,
      blocked: UNEDITABLE,
      run: onPart(editOptions),
    },
    {
      keys: ["R"],
      does: "Rename a node or parameter. References follow",
      blocked: anyOf(UNEDITABLE, needs(["node", "operation", "edge", "param"], "a node")),
      run: onPart(rename),
    },
    {
      keys: ["D"],
      does: "Duplicate a node, operation or edge",
      blocked: anyOf(UNEDITABLE, NO_NODE),
      run: onPart(duplicate),
    },
    {
      keys: ["d"],
      does: "Delete what is under the cursor",
      hint: "delete",
      isMinor: true,
      blocked: anyOf(
        UNEDITABLE,
        when(({ focus }) => focus === "output", "Press Tab to select something of the plan first."),
        needs(["node", "operation", "edge", "param"], "a node"),
      ),
      run: onPart(remove),
    },
    {
      keys: ["J"],
      does: "Move an edge or operation down",
      blocked: anyOf(UNEDITABLE, needs(["edge", "operation"], "an edge or operation")),
      run: onPart((ui, part) => reorder(ui, part, 1)),
    },
    {
      keys: ["K"],
      does: "Move an edge or operation up",
      blocked: anyOf(UNEDITABLE, needs(["edge", "operation"], "an edge or operation")),
      run: onPart((ui, part) => reorder(ui, part, -1)),
    },
    {
      keys: ["E"],
      does: "Edit the plan's text in $EDITOR",
      hint: when(({ document }) => !document.plan && !isBlank(document), "editor"),
      blocked: WHILE_RUNNING,
      run: editAsText,
    },
  ],
};

const LOOKING: KeyGroup = {
  title: "Panes and search",
  applies: isOpen,
  bindings: [
    {
      keys: [";"],
      does: "Go to the next match",
      hint: when(({ search }) => search?.isFound, "next match"),
      blocked: NO_SEARCH,
      run: (ui) => findAgain(ui, 1),
    },
    { keys: [","], does: "Go to the previous match", blocked: NO_SEARCH, run: (ui) => findAgain(ui, -1) },
    {
      keys: ["m"],
      does: "Show what the model reads, or go back to the output",
      hint: when((bench) => reachedStop(bench) && bench.tab !== "model", "model's view"),
      run: (ui) => showTab(ui, outputOf(benchOf(ui)).tab === "model" ? "stdout" : "model"),
    },
    { keys: ["tab"], does: "Go to the next pane", hint: "pane", run: (ui) => cycleFocus(ui, 1) },
    { keys: ["shift+tab"], does: "Go to the previous pane", run: (ui) => cycleFocus(ui, -1) },
    {
      keys: ["/"],
      does: "Search the plan, and the output of every step",
      hint: "search",
      run: startSearch,
    },
    {
      keys: ["]"],
      does: "Show the next tab of the output pane",
      hint: "tab",
      isMinor: true,
      run: (ui) => cycleTab(ui, 1),
    },
    { keys: ["["], does: "Show the previous tab", run: (ui) => cycleTab(ui, -1) },
    {
      keys: ["z"],
      does: "Zoom the pane, or go back",
      hint: "zoom",
      isMinor: true,
      run: (ui) => change(ui, { isZoomed: !benchOf(ui).isZoomed }),
    },
    { keys: ["y"], does: "Copy the line, command or condition under the cursor", run: copySelection },
    { keys: ["Y"], does: "Copy all that the output pane holds", run: copyOutput },
  ],
};

const WHILE_A_STEP_RUNS: KeyGroup = {
  title: "While a step runs",
  applies: (state) => isOpen(state) && benchIn(state).work.isStepping === true,
  isLocal: true,
  bindings: [
    {
      keys: ["ctrl+c"],
      does: "Cancel the running command",
      hint: when(({ running }) => running, "cancel"),
      run: cancelMoves,
    },
  ],
};

export const WORKBENCH_KEYS: readonly KeyGroup[] = [
  WHILE_A_STEP_RUNS,
  PLAN_PANE,
  NODE_PANE,
  OUTPUT_PANE,
  DEBUGGING,
  AUTHORING,
  LOOKING,
];
