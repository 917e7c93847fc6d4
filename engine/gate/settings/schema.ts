import { isAbsolute } from "node:path";
import { isJsonObject } from "../../config/settings-file.ts";
import {
  absolutePath,
  both,
  either,
  field,
  flag,
  group,
  integer,
  intersection,
  listOf,
  oneOf,
  type Shape,
  text,
  union,
} from "./field.ts";

/** In the order that their results are shown. */
export const RULE_SET_NAMES = [
  "filesystem",
  "git",
  "secrets",
  "environment",
  "network",
  "parallel",
  "naming",
  "scope",
  "session",
] as const;

export type RuleSetName = (typeof RULE_SET_NAMES)[number];

const DEFAULT_RULE_SETS: readonly RuleSetName[] = RULE_SET_NAMES;

/** From the loosest to the strictest. `shadow` is another name for `audit-only`. */
const MODES = ["off", "shadow", "audit-only", "warn-only", "enforce"] as const;

export type Mode = (typeof MODES)[number];

const MAX_TRUSTED_PATHS = 256;

export type JudgeModel = { readonly provider: string; readonly id: string };

export const judgeModel: Shape<JudgeModel> = {
  expected: 'an object with "provider" and "id"',
  fits: (value): value is JudgeModel =>
    isJsonObject(value) && Object.keys(value).length === 2 && text.fits(value.provider) && text.fits(value.id),
};

export type Provider = {
  readonly type: "anthropic" | "openai-compatible";
  readonly model?: string;
  readonly baseUrl?: string;
  readonly apiKeyEnvVar: string;
};

const provider: Shape<Provider> = {
  expected:
    'an object with "type" (anthropic or openai-compatible), "apiKeyEnvVar" (the name of a variable, never the key) ' +
    'and at most "model" and "baseUrl" (http or https)',
  fits(value): value is Provider {
    if (!isJsonObject(value)) return false;
    const { type, model, baseUrl, apiKeyEnvVar, ...unknown } = value;
    return (
      oneOf(["anthropic", "openai-compatible"]).fits(type) &&
      (model === undefined || text.fits(model)) &&
      (baseUrl === undefined || (text.fits(baseUrl) && /^https?:\/\//.test(baseUrl) && URL.canParse(baseUrl))) &&
      text.fits(apiKeyEnvVar) &&
      /^[A-Za-z_]\w*$/.test(apiKeyEnvVar) &&
      Object.keys(unknown).length === 0
    );
  },
};

const homeOrAbsolutePath: Shape<string> = {
  expected: "an absolute path or one that starts with ~/",
  fits: (value): value is string => typeof value === "string" && (isAbsolute(value) || /^~(\/|$)/.test(value)),
};

const texts = listOf(text);

function stricterMode(user: Mode, project: Mode): Mode {
  return user !== "off" && MODES.indexOf(project) > MODES.indexOf(user) ? project : user;
}

/** Every key of `gate.json`: its shape, its default, and how a project may tighten it. */
export const SETTINGS = group({
  mode: field(oneOf(MODES), "enforce", stricterMode),
  profile: field(oneOf(["guard", "strict"]), "guard", (user, project) => (project === "strict" ? project : user)),
  enabledRuleSets: field(listOf(oneOf(RULE_SET_NAMES)), DEFAULT_RULE_SETS, union),
  stackAutoDetect: field(flag, false, both),
  approveReads: field(flag, false, both),
  protectedBranches: field(texts, ["main", "master"], union),
  destructiveRequireToken: field(flag, true, either),
  autoPatchAllowedRules: field(
    texts,
    ["force-push-protection", "platform-path-sep", "onedrive-redirect"],
    intersection,
  ),
  scope: group({ allowPaths: field(listOf(homeOrAbsolutePath), [], intersection) }),
  secretsChecks: group({
    ignoreGlobs: field(
      texts,
      ["*.test.*", "*.spec.*", "fixtures/", "__fixtures__/", "__mocks__/", "data/evals/", "data/test/"],
      intersection,
    ),
    additionalIgnoreGlobs: field(texts, [], intersection),
  }),
  naming: group({ strict: field(flag, false, either), lowercase: field(flag, false, either) }),
  manifestPath: field(absolutePath, undefined),

  largeReadGuard: field(flag, true, either),
  threshold: group({ minChars: field(integer(1), 32_000, Math.min) }),
  readCommands: field(texts, ["cat", "head", "tail", "less", "more", "bat"], union),
  provider: field(provider, undefined),
  shortenOutput: field(flag, false),
  mcp: group({ excludeTools: field(texts, [], union) }),

  shell: field(text, "bash"),
  trustedExecutablePaths: field(listOf(absolutePath, MAX_TRUSTED_PATHS), undefined, intersection),
  permissionJudge: group({
    enabled: field(flag, false, both),
    model: field(judgeModel, undefined),
    timeoutMs: field(integer(1000, 120_000), 15_000, Math.min),
  }),
  logPath: field(absolutePath, undefined),
});

export type Settings = typeof SETTINGS.fallback;

export function onlyLogs(mode: Mode): boolean {
  return mode === "audit-only" || mode === "shadow";
}
