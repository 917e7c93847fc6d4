import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../engine/errors.ts";
import type { Ui } from "../store/state.ts";

const IS_WINDOWS = process.platform === "win32";

async function runEditor(file: string): Promise<void> {
  const editor = process.env.VISUAL || process.env.EDITOR || (IS_WINDOWS ? "notepad" : "vi");
  // The variable may hold arguments, as in `code --wait`, so a shell reads it. The file name stays an argument.
  const child = IS_WINDOWS
    ? spawn(`${editor} "${file}"`, { stdio: "inherit", shell: true })
    : spawn("sh", ["-c", `${editor} "$1"`, "sh", file], { stdio: "inherit" });
  const [exit] = await once(child, "exit");
  if (exit === 127) throw new InputError(`The editor ${editor} was not found. Set $EDITOR to one that is installed.`);
  if (exit !== 0) throw new InputError(`The editor ${editor} ended with an error, so nothing was changed.`);
}

/** Opens a private copy of `text` in the user's editor, and gives back what was saved there. */
export async function editInEditor(ui: Ui, text: string, fileName: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "predexec-edit-"));
  const file = join(folder, fileName);
  try {
    await writeFile(file, text);
    await ui.terminal.handOver(() => runEditor(file));
    return await readFile(file, "utf8");
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** In raw mode Ctrl-Z is only a key, so the job stops itself. The call returns once the shell has resumed it. */
export function suspendJob(ui: Ui): Promise<void> {
  return ui.terminal.handOver(async () => void process.kill(0, "SIGTSTP"));
}
