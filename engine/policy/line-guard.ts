import type { SimpleCommand } from "../shell/analysis.ts";
import type { DeniedFile } from "./denied-files.ts";
import { type Exposed, exposureRefusal, isOpenEnded } from "./exposure.ts";
import { gitFolders } from "./git-call.ts";
import { historyRefusal } from "./git-history.ts";
import { repositoryTop, trackedPaths } from "./git-queries.ts";
import { findHiding, type Hiding, type Reach } from "./hidden-paths.ts";
import { isInside } from "./real-path.ts";
import { isOpaque, type Scene, type Target } from "./targets.ts";

export type Line = {
  readonly commands: readonly SimpleCommand[];
  readonly targets: readonly Target[];
  /** Whether it runs in a sandbox that hides files. */
  readonly isConfined: boolean;
};

export type Cover = {
  readonly hidden: readonly DeniedFile[];
  /** Tells the reader that the output passes over something. */
  readonly note?: string;
  /** Set when files have appeared since the line was judged that cannot be hidden. */
  readonly refusal?: string;
};

/** Keeps denied files from a command line that names none of them, by hiding them or by stopping it. */
export type LineGuard = {
  refusal(line: Line): Promise<string | undefined>;
  /** What to hide, at the moment that the line runs. */
  cover(line: Line): Promise<Cover>;
};

/** Whether only hiding keeps the line from denied files. */
function reliesOnHiding({ commands, targets }: Line): boolean {
  return targets.some(isOpenEnded) || commands.some((command) => isOpaque(command) || command.code !== undefined);
}

function reachOf({ commands, targets }: Line, root: string): Reach {
  const open = targets.filter(isOpenEnded);
  if (commands.some(isOpaque) || open.some(({ path }) => path === undefined)) return "everywhere";
  const outside = open.flatMap(({ path, outside }) => (outside && path) || []);
  return { trees: [root, ...new Set(outside)], followsLinks: open.some(({ followsLinks }) => followsLinks) };
}

async function unhiddenRefusal(line: Line, { unhidden }: Hiding, scene: Scene): Promise<string | undefined> {
  const logins = line.commands.flatMap(({ network }) => network?.login ?? []);
  const inUse = scene.rules.filter(({ deny }) => deny.login !== undefined && logins.includes(deny.login));
  const exposed: Exposed[] = [
    { rules: unhidden, why: "that rule covers too many files to hide" },
    { rules: inUse, why: `it stays visible for ${logins[0]} in the same command line` },
  ];
  const anything = line.commands
    .filter(isOpaque)
    .map((command): Target => ({ text: command.source, command, reads: "content", recursive: true, outside: false }));
  for (const each of exposed) {
    const refusal = await exposureRefusal([...line.targets, ...anything], each, scene);
    if (refusal) return refusal;
  }
  return undefined;
}

/** The hidden files that git tracks. To git they would look changed. */
async function trackedAmong(hidden: readonly DeniedFile[], { commands }: Line, scene: Scene): Promise<DeniedFile[]> {
  const folders = commands.flatMap((command) =>
    command.program === "git" ? (gitFolders(command, scene) ?? scene.cwd) : [],
  );
  const tracked: DeniedFile[] = [];
  for (const top of new Set(hidden.length > 0 ? folders.flatMap((folder) => repositoryTop(folder) ?? []) : [])) {
    const inRepository = hidden.filter(({ path }) => isInside(path, top));
    const paths = inRepository.length > 0 ? await trackedPaths({ top, env: scene.env }) : [];
    tracked.push(...inRepository.filter((file) => paths?.some((path) => isInside(path, file.path))));
  }
  return tracked;
}

function noteOn(hidden: readonly DeniedFile[], { targets }: Line, root: string): string | undefined {
  const trees = targets.filter(isOpenEnded).map(({ path }) => path ?? root);
  const passed = hidden.filter(({ path }) => trees.some((tree) => isInside(path, tree)));
  if (!passed[0]) return undefined;
  const what = passed.length === 1 ? "1 path was" : `${passed.length} paths were`;
  return `${what} hidden from this command, ${passed.length === 1 ? "by" : "the first by"} ${passed[0].rule.deny.source}.`;
}

export function createLineGuard(scene: Scene): LineGuard {
  const { root, rules } = scene;
  // Searching a large tree for every `cat` would cost more than the command. A line that names all it reads is safe
  // by those names, so the walk's last search will do for it. Any other gets a new one before it runs.
  let lastSearch: Promise<Hiding> | undefined;

  function hidingFor(line: Line, { fresh }: { fresh: boolean }): Promise<Hiding> {
    const reach = reachOf(line, root);
    if (reach === "everywhere" || reach.trees.length > 1) return findHiding(rules, reach);
    if (fresh || !lastSearch) lastSearch = findHiding(rules, reach);
    return lastSearch;
  }

  return {
    async refusal(line) {
      const refusal = await historyRefusal(line.commands, line.targets, scene);
      if (refusal || !reliesOnHiding(line)) return refusal;
      if (!line.isConfined) return exposureRefusal(line.targets, { rules, why: "no sandbox hides it" }, scene);
      return unhiddenRefusal(line, await hidingFor(line, { fresh: false }), scene);
    },

    async cover(line) {
      if (!line.isConfined) return { hidden: [] };
      const relies = reliesOnHiding(line);
      const hiding = await hidingFor(line, { fresh: relies });
      const tracked = await trackedAmong(hiding.hidden, line, scene);
      if (!relies) return { hidden: hiding.hidden.filter((file) => !tracked.includes(file)) };
      const notes = [
        noteOn(hiding.hidden, line, root),
        tracked.length > 0 && "Git takes a hidden file for a changed one.",
      ];
      const note = notes.filter(Boolean).join(" ") || undefined;
      return { hidden: hiding.hidden, note, refusal: await unhiddenRefusal(line, hiding, scene) };
    },
  };
}
