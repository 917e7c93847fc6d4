import { join } from "node:path";
import { configFolder, homeFolder } from "../../config/folders.ts";
import { type JsonObject, parseSettings, readSettingsText } from "../../config/settings-file.ts";
import { isInside, realPath } from "../../policy/real-path.ts";
import { SETTINGS, type Settings } from "./schema.ts";

export type LoadedSettings = {
  readonly settings: Settings;
  /** Why a file was set aside, with its name. */
  readonly problems: readonly string[];
  /** The keys of the project's file that have no effect, since they would loosen the user's settings. */
  readonly ignored: readonly string[];
};

type SettingsFile = { readonly given: JsonObject; readonly problem?: string };

/** A damaged file still counts for its choice of the strict profile: one typo must not open an unattended run. */
const ASKS_FOR_STRICT = /profile["']?\s*:\s*["']strict/;

function readFile(path: string | undefined): SettingsFile {
  if (path === undefined) return { given: {} };
  const text = readSettingsText(path);
  const parsed = text.kind === "loaded" ? parseSettings(text.value) : text;
  if (parsed.kind === "absent") return { given: {} };
  const problems = parsed.kind === "loaded" ? SETTINGS.problems(parsed.value, "") : [parsed.problem];
  if (parsed.kind === "loaded" && problems.length === 0) return { given: parsed.value };
  const isStrict = text.kind === "loaded" && ASKS_FOR_STRICT.test(text.value);
  return { given: isStrict ? { profile: "strict" } : {}, problem: `${path}: ${problems.join("; ")}` };
}

export function userSettingsPath(env: NodeJS.ProcessEnv): string | undefined {
  const folder = configFolder(env);
  return folder && join(folder, "gate.json");
}

/** A settings folder inside a repository is that repository's word, unless the project is home itself. */
function isProjectsWord(path: string | undefined, project: string, env: NodeJS.ProcessEnv): boolean {
  const home = homeFolder(env);
  if (path === undefined || (home !== undefined && isInside(realPath(home), project))) return false;
  return isInside(realPath(path), project);
}

function ignoredKeys(user: Settings, given: JsonObject): string[] {
  const same = (a: Settings, b: Settings) => JSON.stringify(a) === JSON.stringify(b);
  return Object.keys(given).filter((key) => {
    const alone = { [key]: given[key] };
    return same(SETTINGS.tighten(user, alone), user) && !same(SETTINGS.override(user, alone), user);
  });
}

/** The defaults, then the user's file, then a caller's `overrides`, then what the project's file tightens. */
export function loadGateSettings(project: string, env: NodeJS.ProcessEnv, overrides: JsonObject = {}): LoadedSettings {
  const userPath = userSettingsPath(env);
  const userFile = readFile(userPath);
  const projectFile = readFile(join(project, ".predexec", "gate.json"));
  const merge = isProjectsWord(userPath, project, env) ? SETTINGS.tighten : SETTINGS.override;
  const user = SETTINGS.override(merge(SETTINGS.fallback, userFile.given), overrides);
  return {
    settings: SETTINGS.tighten(user, projectFile.given),
    problems: [userFile.problem, projectFile.problem].filter((problem) => problem !== undefined),
    ignored: ignoredKeys(user, projectFile.given),
  };
}
