import type { Result } from "./rule.ts";

/** File and branch names may hold anything. In a report they stay text on one line. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) =>
    JSON.stringify(character)
      .slice(1, -1)
      .replace(/\p{Cc}/u, "?"),
  );
}

/** `[FAIL] rule: message`, with the advice on the next line. */
export function formatResult({ status, rule, message, suggestion, nextCommand }: Result): string {
  const advice = [suggestion, nextCommand && `Next: ${nextCommand}`].filter(Boolean).join(" ");
  const adviceLines = advice ? advice.split("\n").map((line) => `  ${oneLine(line)}`) : [];
  return [`[${status.toUpperCase()}] ${rule}: ${oneLine(message)}`, ...adviceLines].join("\n");
}

/** Failures, then warnings. */
export function objections(results: readonly Result[]): Result[] {
  return ["fail", "warn"].flatMap((wanted) => results.filter(({ status }) => status === wanted));
}

export function formatResults(results: readonly Result[]): string {
  return results.map(formatResult).join("\n");
}
