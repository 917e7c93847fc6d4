import { isJsonObject } from "../../engine/config/settings-file.ts";
import { InputError } from "../../engine/errors.ts";
import { type GateSetup, RAW_HOST } from "../../engine/gate/context.ts";
import { decide } from "../../engine/gate/decide.ts";
import { afterToolCall } from "../../engine/gate/host-call.ts";
import * as manifests from "../../engine/gate/manifest.ts";
import * as report from "../../engine/gate/report.ts";
import { SETTINGS } from "../../engine/gate/settings/schema.ts";
import type * as api from "./api.d.ts";
import { adoptRule, isCustomRule } from "./custom-rule.ts";

function setupFrom(options: api.GateOptions): GateSetup {
  const { rules, policyMode, cwd, homeDir, platform, exec, sessionToken, manifest, ...settings } = options;
  const overrides = {
    ...settings,
    mode: policyMode ?? settings.mode,
    enabledRuleSets: rules?.filter((rule) => !isCustomRule(rule)) ?? settings.enabledRuleSets,
  };
  const problems = SETTINGS.problems(overrides, "");
  if (problems.length > 0) throw new InputError(`Cannot create the gate: ${problems.join("; ")}.`);
  const env = homeDir === undefined ? process.env : { ...process.env, HOME: homeDir };
  const customRules = rules?.filter(isCustomRule).map(adoptRule);
  return { host: RAW_HOST, cwd, env, platform, exec, sessionToken, manifest, overrides, customRules };
}

function checked(call: api.ToolCall): api.ToolCall {
  if (isJsonObject(call) && typeof call.tool === "string" && isJsonObject(call.params)) return call;
  throw new InputError('A call needs a "tool" name and a "params" object.');
}

export const createGate: typeof api.createGate = (options = {}) => {
  const setup = setupFrom(options);
  return {
    validate: async (call) => (await decide(checked(call), setup, { rewrites: false })).results,
    async preflightCommand(call) {
      const { results, blocked, patchedCall } = await decide(checked(call), setup);
      return { results, blocked, ...(patchedCall && { patchedCall }) };
    },
    async release(call) {
      await afterToolCall(checked(call), setup);
    },
  };
};

export const formatResults: typeof api.formatResults = report.formatResults;
export const loadManifest: typeof api.loadManifest = (path) => manifests.readManifest(path, process.env);
export const getEnv: typeof api.getEnv = loadManifest;
export const resolveRepo: typeof api.resolveRepo = manifests.resolveRepo;
export const resolvePath: typeof api.resolvePath = manifests.resolvePath;
