import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { causeOf, InputError } from "../../engine/errors.ts";
import { makeFolders } from "../../engine/make-folder.ts";
import { readPlanFile } from "../../engine/plan/plan-file.ts";
import { decodeText } from "../../engine/text/decode.ts";

const SETTLE_MS = 80;

export function readPlanText(file: string): string {
  return decodeText(readPlanFile(file));
}

export function readIfPresent(file: string): string | undefined {
  return fs.existsSync(file) ? readPlanText(file) : undefined;
}

/** In the encoding of the file that it replaces, byte order mark included. */
function encodeLike(old: Uint8Array, text: string): Buffer {
  const mark = old[0] === 0xef || old[0] === 0xff || old[0] === 0xfe ? "\uFEFF" : "";
  if (old[0] === 0xfe || old[0] === 0) return Buffer.from(mark + text, "utf16le").swap16();
  return Buffer.from(mark + text, old[0] === 0xff || old[1] === 0 ? "utf16le" : "utf8");
}

/** A reader sees the old content or the new, never a part. */
export function replaceFile(file: string, content: string | Buffer, mode?: number): void {
  const temporary = join(dirname(file), `.${randomUUID()}.tmp`);
  try {
    fs.writeFileSync(temporary, content, { mode, flag: "wx", flush: true });
    if (mode !== undefined) fs.chmodSync(temporary, mode);
    fs.renameSync(temporary, file);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** Writes through a link, and keeps the file's mode and encoding. */
export function writePlanText(file: string, text: string): void {
  try {
    if (fs.existsSync(file)) {
      const target = fs.realpathSync(file);
      fs.accessSync(target, fs.constants.W_OK);
      if (!fs.statSync(target).isFile()) throw new Error("it is not a regular file");
      replaceFile(target, encodeLike(readPlanFile(target), text), fs.statSync(target).mode);
    } else {
      makeFolders(dirname(file));
      replaceFile(file, text);
    }
  } catch (error) {
    throw new InputError(`Cannot save ${file}: ${causeOf(error)}. Your edits are kept; press S to save elsewhere.`);
  }
}

/** Calls back once writes to the file have paused. Editors replace files, so it is the folder that is watched. */
export function watchFile(file: string, signal: AbortSignal, onChange: () => void): void {
  let timer: NodeJS.Timeout | undefined;
  signal.addEventListener("abort", () => clearTimeout(timer));
  try {
    const target = fs.realpathSync(file);
    const watcher = fs.watch(dirname(target), { signal }, (_, name) => {
      if (name !== null && name !== basename(target)) return;
      clearTimeout(timer);
      timer = setTimeout(onChange, SETTLE_MS);
    });
    watcher.on("error", () => watcher.close());
  } catch {
    // Where the system cannot watch, saving still compares the file with what was loaded.
  }
}
