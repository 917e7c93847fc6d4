import { existsSync, readdirSync, readFileSync } from "node:fs";
import { missing } from "../support/programs.ts";

export const lacksProc = () => !existsSync("/proc/self/status") && missing("there is no /proc");

function statusOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/status`, "utf8");
  } catch {
    return "";
  }
}

const field = (status, name) => new RegExp(`^${name}:\\s+(\\S+)`, "m").exec(status)?.[1];

export function isAlive(pid) {
  return ![undefined, "Z"].includes(field(statusOf(pid), "State"));
}

/** Every living process below `pid`, parents first. */
export function descendants(pid) {
  const all = readdirSync("/proc")
    .filter((entry) => /^\d+$/.test(entry))
    .map((entry) => ({ pid: Number(entry), status: statusOf(entry) }))
    .map(({ pid, status }) => ({ pid, parent: Number(field(status, "PPid")), name: field(status, "Name") }));
  const below = (parent) => all.filter((each) => each.parent === parent).flatMap((each) => [each, ...below(each.pid)]);
  return below(pid).filter((each) => isAlive(each.pid));
}

export function footprint(pid) {
  return {
    megabytes: Math.round(Number(field(statusOf(pid), "VmRSS")) / 1024),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    children: descendants(pid).length,
  };
}
