// How opencode's rules spell paths.
import { isAbsolute, parse, relative, resolve, sep } from "node:path";
import { escapeGlob } from "../../../engine/policy/globs.ts";
import type { ReadDeny } from "../../../engine/policy/host-rules.ts";
import { isInside, realPath } from "../../../engine/policy/real-path.ts";
import { describeRule, type Rule, type Ruleset, rulesInForce } from "./ruleset.ts";
import type { Session } from "./session.ts";

/** Each star doubles the number of globs, so later ones stay within a name. */
const MAX_CROSSING_STARS = 4;

export function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

function workspaceOf({ directory, project }: Session): string[] {
  const folders = project === parse(project).root ? [directory] : [directory, project];
  return folders.flatMap((folder) => [folder, realPath(folder)]);
}

export function isExternal(path: string, session: Session): boolean {
  return !workspaceOf(session).some((folder) => isInside(path, folder));
}

/** The text that `read` rules are matched against. */
export function readResource(path: string, session: Session): string {
  if (session.spellsOutsideAbsolute && isExternal(path, session)) return withSlashes(path);
  const base = isInside(path, session.readBase) ? session.readBase : realPath(session.readBase);
  return withSlashes(relative(base, path)) || ".";
}

/** In a rule `*` also crosses folders, which takes two globs to say. */
function globsOf(pattern: string): string[] {
  const [first = "", ...pieces] = pattern.split(/\*+/).map((piece) => piece.split("?").map(escapeGlob).join("?"));
  return pieces.reduce(
    (globs, piece, index) => {
      if (index === 0 && first === "") return [`**/*${piece}`];
      const stars = index < MAX_CROSSING_STARS ? ["*", "*/**/*"] : ["*"];
      return globs.flatMap((glob) => stars.map((star) => glob + star + piece));
    },
    [first],
  );
}

/** A pattern as a folder and the rest below it. */
function anchored(pattern: string, readBase: string): { readonly base: string; readonly rest: string } {
  const [start = ""] = isAbsolute(pattern) ? [parse(pattern).root] : (/^(\.\.\/)+/.exec(pattern) ?? []);
  return { base: resolve(readBase, start), rest: pattern.slice(start.length).replaceAll("\\", "/") };
}

/** A denied folder covers all below it, so the folders that lead to an exemption are exempt too. */
function exemptionsFor(pattern: string): string[] {
  const names = pattern
    .replace(/[*?].*/s, "")
    .split("/")
    .slice(0, -1);
  return [...globsOf(pattern), ...names.map((_, depth) => escapeGlob(names.slice(0, depth + 1).join("/")))];
}

/** The files that a `read` rule decides. */
export function filesOf(rule: Rule, rules: Ruleset, session: Session): ReadDeny[] {
  const { base, rest } = anchored(rule.pattern, session.readBase);
  const inForce = rulesInForce(rules, "read");
  const except = inForce
    .slice(inForce.indexOf(rule) + 1)
    .filter(({ effect }) => effect !== rule.effect)
    .map(({ pattern }) => anchored(pattern, session.readBase))
    .flatMap((later) => (later.base === base ? exemptionsFor(later.rest) : []));
  const source = describeRule(rule, session.agent);
  // A leading star also matches the way from `base` up to the rest of the project.
  const bases = rest.startsWith("*") ? [base, ...workspaceOf(session).filter((one) => !isInside(one, base))] : [base];
  return [...new Set(bases)].flatMap((folder) =>
    globsOf(rest).map((pattern) => ({ source, base: folder, pattern, except })),
  );
}
