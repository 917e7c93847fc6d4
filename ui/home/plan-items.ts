import { type DescribedPlan, describePlans } from "../../engine/plan/describe-plans.ts";
import { choose } from "../dialogs/menu.ts";
import { type Draft, listDrafts, removeDraft } from "../document/drafts.ts";
import { readPlanText } from "../document/plan-file.ts";
import { fit, gap, paragraph, span, spread } from "../text/line.ts";
import { age, shortPath } from "../text/words.ts";
import { openDraft, openNewPlan, openPlanFile } from "../workbench/open.ts";
import { planPreview } from "./plan-preview.ts";
import type { Item, Source } from "./state.ts";

const NAME_COLUMN = 18;

const NEW_PLAN: Item = {
  key: "new plan",
  title: "New plan",
  text: "new plan",
  verb: "start",
  row: () => [span("+ ", "accent"), span("new plan")],
  open: openNewPlan,
  preview: (show) =>
    show((width) =>
      paragraph("Start from nothing: add a node, run it, and turn what it prints into edges. No JSON needed.", width),
    ),
};

function planItem({ name, file, source, description, error }: DescribedPlan): Item {
  const about = error ? span("! has errors", "bad") : span(description, "faint");
  return {
    key: file,
    title: name,
    text: `${name} ${description} ${source}`,
    verb: "open",
    row: (width) =>
      spread(
        [gap(2), ...fit([span(name)], Math.max(NAME_COLUMN, name.length)), gap(1), about],
        source === "shipped" ? [] : [span(source, "value")],
        width,
        { keep: 0 },
      ),
    open: (ui) => openPlanFile(ui, file),
    preview: (show) => show(planPreview(readPlanText(file))),
  };
}

export const PLANS: Source = {
  title: "Plans",
  items: (ui) => [...describePlans(ui.environment.root).map(planItem), NEW_PLAN],
};

function draftItem(draft: Draft): Item {
  const { id, name, file, root, writtenAt, text } = draft;
  return {
    key: id,
    title: `Draft of ${name}`,
    text: `draft ${name}`,
    verb: "recover",
    row: (width) =>
      spread(
        [span("~ ", "warn"), span(name), gap(2), span(shortPath(file ?? root), "faint")],
        [span(age(writtenAt, Date.now()), "faint")],
        width,
        { keep: 0 },
      ),
    open: (ui) => openDraft(ui, draft),
    preview: (show) => show(planPreview(text)),
    async discard(ui) {
      const choices = [
        { key: "n", label: "No, keep it", value: false },
        { key: "y", label: "Yes, discard it", value: true },
      ];
      if (
        await choose(ui, { title: "Discard the draft?", text: `The unsaved edits to ${name} will be lost.`, choices })
      )
        removeDraft(id);
    },
  };
}

export const DRAFTS: Source = { title: "Unsaved drafts", shownAtFirst: 3, items: () => listDrafts().map(draftItem) };
