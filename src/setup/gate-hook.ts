// The gate's entry in a list of hook groups, `[{matcher, hooks: [{type, command, timeout}]}]`, which three hosts share.
import { existsSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { parse } from "unbash";
import type { HostName } from "../hosts/hosts.ts";
import { broken, type Check, note, ok } from "./check.ts";
import { commandLine, setupCommand } from "./command-line.ts";
import { type KeyPath, listAt, stringAt, valueAt } from "./files/data.ts";
import type { FileEdit } from "./files/file-edit.ts";
import { addJsonItem, parseJson, readJson, removeJson, setJson } from "./files/json.ts";
import type { Scope } from "./host-setup.ts";
import { findProgram, isSameFile, type Machine } from "./machine.ts";

const TIMEOUT_SECONDS = 30;

/** Where a host keeps the hooks of one event. */
export interface HookList {
  readonly host: HostName;
  readonly scope: Scope;
  readonly file: string;
  readonly path: KeyPath;
  /** The tools that the gate must see; absent for an event that has none. */
  readonly matcher?: string;
}

interface GateHook {
  readonly group: KeyPath;
  readonly handler: KeyPath;
  readonly isAlone: boolean;
  readonly words: readonly string[];
}

/** An existing hook is updated where it stands, because Codex ties the user's trust in each hook to its position. */
export function addGateHook({ host, file, path, matcher }: HookList, { installation }: Machine): FileEdit {
  const command = commandLine([installation.node, installation.cli, "gate", "--host", host]);
  const change = (text: string) => {
    const [existing] = gateHooksIn(parseJson(text), path);
    if (existing) return setJson(text, [...existing.handler, "command"], command);
    const hooks = [{ type: "command", command, timeout: TIMEOUT_SECONDS }];
    return addJsonItem(text, path, { ...(matcher && { matcher }), hooks });
  };
  return { path: file, subject: "gate hook", change };
}

export function removeGateHook({ file, path }: HookList): FileEdit {
  const change = (text: string): string => {
    const [hook] = gateHooksIn(parseJson(text), path);
    return hook ? change(removeJson(text, hook.isAlone ? hook.group : hook.handler)) : text;
  };
  return { path: file, subject: "gate hook", change };
}

export function hasGateHook({ file, path }: HookList): boolean {
  return gateHooksIn(readJson(file), path).length > 0;
}

/** `whyIdle` says why the host would skip a hook that is in order. */
export async function checkGateHooks(
  lists: readonly HookList[],
  machine: Machine,
  whyIdle: (list: HookList) => Check | undefined | Promise<Check | undefined>,
): Promise<readonly Check[]> {
  const distinct = lists.filter((list) => lists.find(({ file }) => file === list.file) === list);
  const found = distinct.flatMap((list) => gateHooksIn(readJson(list.file), list.path).map((hook) => ({ list, hook })));
  return Promise.all(
    found.map(async ({ list, hook }, index) => {
      const removal = setupCommand("uninstall", list.host, list.scope);
      const working =
        index === 0
          ? ok(`the gate is on in ${list.file}`)
          : note(`the gate runs a second time from ${list.file}`, removal);
      return faultOf(hook, list, machine) ?? (await whyIdle(list)) ?? working;
    }),
  );
}

function faultOf({ words }: GateHook, { host, scope, file }: HookList, machine: Machine): Check | undefined {
  const repair = `${setupCommand("install", host, scope)} --gate`;
  const [program = ""] = words;
  const executable = findProgram(program, machine.env);
  const word = words[words.indexOf("gate") - 1] ?? "";
  const script = isAbsolute(word) ? word : findProgram(word, machine.env);
  if (!executable || !script || !existsSync(script)) {
    return broken(`the gate hook in ${file} starts ${executable ? word : program}, which is not there`, repair);
  }
  if (isSameFile(script, machine.installation.cli)) return undefined;
  return note(`the gate hook in ${file} starts ${script}, not this installation`, repair);
}

function gateHooksIn(data: unknown, path: KeyPath): readonly GateHook[] {
  return listAt(data, ...path).flatMap((_, groupIndex) => {
    const group = [...path, groupIndex];
    const handlers = listAt(valueAt(data, ...group), "hooks");
    return handlers.flatMap((handler, index) => {
      const words = gateWords(stringAt(handler, "command") ?? "");
      return words ? { group, handler: [...group, "hooks", index], isAlone: handlers.length === 1, words } : [];
    });
  });
}

/** The words of a line that only runs the gate. A line that does more is the user's own. */
export function gateWords(line: string): readonly string[] | undefined {
  const [statement, ...others] = parse(line).commands;
  const command = statement?.command;
  if (command?.type !== "Command" || !command.name || others.length > 0) return undefined;
  const words = [command.name, ...command.suffix].map((word) => (word.type === "Word" ? word.value : ""));
  const at = words.indexOf("gate");
  const isGate = /^predexec(\.js)?$/.test(basename(words[at - 1] ?? "")) && words[at + 1]?.startsWith("--host");
  return isGate ? words : undefined;
}
