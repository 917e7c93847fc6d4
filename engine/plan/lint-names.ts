import { nearMiss } from "../text/near-miss.ts";
import { quoted } from "../text/plain-text.ts";
import { declaredNames, namesBoundBy, placeholdersOf } from "./placeholders.ts";
import type { Plan } from "./plan.ts";
import { type JsonPath, type Problem, warning } from "./problem.ts";

type Use = { readonly name: string; readonly node: string; readonly path: JsonPath };

export function lintNames(plan: Plan): Problem[] {
  const declared = declaredNames(plan);
  const sure = surelyBound(plan);
  const uses = usesIn(plan);
  const unbound = uses
    .filter(({ name, node }) => declared.has(name) && sure.get(node)?.has(name) === false)
    .map(({ name, node, path }) =>
      warning(
        path,
        `{{${name}}} is unbound on some path to node ${quoted(node)}. Bind it on every edge that leads here.`,
      ),
    );
  const unused = Object.keys(plan.params ?? {})
    .filter((param) => !uses.some(({ name }) => name === param))
    .map((param) => warning(["params", param], `The parameter "${param}" is never used. Insert it as {{${param}}}.`));
  return [...undeclaredNames(plan), ...unbound, ...unused];
}

/** Placeholders that stay as written. With `onlyNearMisses`, those that look like a slip for a declared name. */
export function undeclaredNames(plan: Plan, { onlyNearMisses = false } = {}): Problem[] {
  const declared = declaredNames(plan);
  return usesIn(plan)
    .filter(({ name }) => !declared.has(name) && !TEMPLATE_WORDS.has(name))
    .slice(0, 100)
    .flatMap(({ name, path }) => {
      const likely = nearMiss(name, declared);
      if (!likely && onlyNearMisses) return [];
      const advice = likely ? `Did you mean {{${likely}}}?` : 'To insert a value, declare it in "params" or bind it.';
      return warning(path, `{{${name}}} is unbound: the plan declares no such name, so it stays as written. ${advice}`);
    });
}

/** The bare words of Go templates, which docker, gh and kubectl take. */
const TEMPLATE_WORDS = new Set(["end", "else", "break", "continue", "println", "tablerender"]);

function usesIn(plan: Plan): Use[] {
  return plan.nodes.flatMap((node, index) => {
    const parts = [
      ...node.commands.map((part, at) => ({ part, path: ["nodes", index, "commands", at] })),
      ...node.edges.map((edge, at) => ({ part: edge.when, path: ["nodes", index, "edges", at, "when"] })),
    ];
    return parts.flatMap(({ part, path }) =>
      [...new Set(placeholdersOf(part).map(({ name }) => name))].map((name) => ({ name, node: node.id, path })),
    );
  });
}

/** For each node that can be reached, the names that every path to it binds. */
export function surelyBound(plan: Plan): Map<string, ReadonlySet<string>> {
  const byId = new Map(plan.nodes.map((node) => [node.id, node]));
  const sure = new Map<string, ReadonlySet<string>>([[plan.root, new Set(Object.keys(plan.params ?? {}))]]);
  const pending = new Set([plan.root]);
  for (const id of pending) {
    pending.delete(id);
    for (const { when, to } of byId.get(id)?.edges ?? []) {
      const binds = "negate" in when && when.negate ? [] : namesBoundBy(when);
      const known = sure.get(to);
      const common = new Set([...(sure.get(id) ?? []), ...binds].filter((name) => !known || known.has(name)));
      if (known?.size === common.size) continue;
      sure.set(to, common);
      pending.add(to);
    }
  }
  return sure;
}
