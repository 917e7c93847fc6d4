import { describe, expect, it } from "vitest";
import { search, searchInBackground } from "../../../engine/regex/search.ts";

const RUNAWAY = `${"a".repeat(50)}!`;
const request = (source, text, more = {}) => ({ source, flags: "", text, maxMatches: 1, ...more });

describe.each([
  ["search", search],
  ["searchInBackground", searchInBackground],
])("%s", (_, run) => {
  it("gives the first matches with their groups", async () => {
    expect(await run(request("(?<file>\\w+):(\\d)?", "a:1 b: c:3", { maxMatches: 2 }))).toEqual({
      kind: "matches",
      matches: [
        { index: 0, text: "a:1", groups: ["a", "1"], named: { file: "a" } },
        { index: 4, text: "b:", groups: ["b", undefined], named: { file: "b" } },
      ],
    });
  });

  it("steps over empty matches by whole characters under the u flag", async () => {
    const { matches } = await run(request("", "😀a", { flags: "u", maxMatches: 9 }));
    expect(matches.map((match) => match.index)).toEqual([0, 2, 3]);
  });

  it("finds a match at the end of 8 MiB", async () => {
    const text = `${"some words\n".repeat(760_000)}3 failed\n`;
    expect((await run(request("^(\\d+) failed$", text, { flags: "m" }))).matches[0].groups).toEqual(["3"]);
  });

  it("answers a regex that would backtrack for ever", async () => {
    expect(await run(request("^(a+)+$", RUNAWAY))).toEqual({ kind: "matches", matches: [] });
    expect((await run(request(`^${"\\(?".repeat(45)}x`, "(".repeat(45)))).matches).toEqual([]);
    expect((await run(request("(a*)*b|(?<end>!)", RUNAWAY))).matches[0].named).toEqual({ end: "!" });
  });

  it("is unknown when such a regex has a lookahead", async () => {
    expect(await run(request("^(?=a)(a+)+$", RUNAWAY))).toEqual({
      kind: "unknown",
      reason: expect.stringContaining("lookahead"),
    });
  });

  it("is unknown for an invalid regex", async () => {
    expect((await run(request("(", "a"))).reason).toContain("Unterminated group");
  });

  it("ends on an abort, and leaves other searches alone", async () => {
    const controller = new AbortController();
    // Seconds of work for either engine, so the abort comes first.
    const cancelled = run(request("(a+)+b|(a+)+!", `${"a".repeat(8_000_000)}!`), controller.signal);
    const other = run(request("^(a+)+$|!", RUNAWAY));
    setImmediate(() => controller.abort());
    expect(await cancelled).toEqual({ kind: "unknown", reason: "the search was cancelled" });
    expect((await other).matches[0].index).toBe(50);
  });
});
