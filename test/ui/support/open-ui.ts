import { onTestFinished } from "vitest";
import { PREDEXEC } from "../../support/cli.ts";
import { makeFolder } from "../../support/folders.ts";
import { openTerminal } from "./terminal.ts";

/** A state folder of its own, so that one test's runs and drafts never show in another's. */
export function freshState() {
  return { PREDEXEC_STATE_DIR: makeFolder() };
}

export function openForTest(command, options) {
  const terminal = openTerminal(command, options);
  onTestFinished(() => terminal.close());
  return terminal;
}

/** The built program in tmux, once it has drawn its first frame. */
export async function openUi(args, { env = freshState(), ...options }) {
  const terminal = openForTest([process.execPath, PREDEXEC, ...args], { env, ...options });
  await terminal.sees(/\? help|Esc c|Esc cancel/);
  return terminal;
}

/** The pieces of the screen that are drawn as a match. */
export function highlights(terminal) {
  return Array.from(terminal.styledScreen().matchAll(/\x1b\[(?:\d+;)*103m([^\x1b]+)/g), (match) => match[1]);
}
