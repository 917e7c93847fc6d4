// What must hold on the hosts that run predexec in their own process.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { git, makeFolder, writeFiles } from "../../support/folders.ts";
import { chatWithJudge } from "./chat.ts";
import { converse, install, stationFor } from "./session.ts";

const verdict = (word) => JSON.stringify({ protocol: "predexec-judge/v1", verdict: word });

/** The classifier does not know this to be a read, and the judge may be asked about it. */
export const UNRESOLVED = "git log --oneline --ext-diff -1";

export function proveGateInProcess(driver) {
  describe("the gate in the host's process", () => {
    it("is off until it is installed", async () => {
      const station = await stationFor(driver, { files: { "notes.txt": "one\n" } });
      await install(driver, station);
      writeFiles(station.project, { "notes.txt": "two\n" });
      await converse(driver, station, [driver.shellCall("git reset --hard")]);
      expect(readFileSync(join(station.project, "notes.txt"), "utf8")).toBe("one\n");
    });

    describe("under the default profile", () => {
      let results: string[];
      let remote: string;
      let station: Awaited<ReturnType<typeof stationFor>>;
      beforeAll(async () => {
        station = await stationFor(driver, { files: { "big.log": "a line of the log\n".repeat(5000) } });
        remote = makeFolder();
        git(remote, "init", "-q", "--bare");
        git(station.project, "remote", "add", "origin", remote);
        git(station.project, "switch", "-q", "-c", "topic");
        writeFiles(station.project, { ".git/hooks/.keep": "" });
        await install(driver, station, "--gate");
        ({ results } = await converse(driver, station, [
          driver.shellCall("git push --force origin topic"),
          driver.writeCall(".git/hooks/note", "text\n"),
          driver.readCall("big.log"),
          driver.writeCall("src/new/note.txt", "text\n"),
        ]));
      });

      it("rewrites a forced push to another branch, and says so in the result", () => {
        expect(results[0]).toContain("predexec gate rewrote this call");
        expect(git(remote, "rev-parse", "topic")).toBe(git(station.project, "rev-parse", "topic"));
      });

      it("checks the host's file tools", () => {
        expect(results[1]).toContain("[FAIL] scope-protected-path");
        expect(results[2]).toContain("[FAIL] large-read");
        expect(readFileSync(join(station.project, "src/new/note.txt"), "utf8"), results[3]).toBe("text\n");
      });

      it("releases its leases once the tools have run", () => {
        expect(station.filesIn(".local/state/predexec", /\/inflight\/./)).toEqual([]);
      });
    });
  });
}

/** `hasJudge` is false for a host that cannot put an isolated question to a model. */
export function proveStrictProfile(driver, { hasJudge }) {
  describe("the strict profile", () => {
    const heard = [];
    let results: string[];
    let log: { code: string }[];
    beforeAll(async () => {
      const station = await stationFor(driver, { files: { "notes.txt": "one\n" } });
      const logPath = join(station.home, "decisions.jsonl");
      const permissionJudge = { enabled: true, model: { provider: "fake", id: "judge" }, timeoutMs: 60_000 };
      writeFiles(station.home, { ".config/predexec/gate.json": { profile: "strict", logPath, permissionJudge } });
      await install(driver, station, "--gate");
      await station.predexec("gate", "judge", "thinking", "low");
      const protocol = chatWithJudge([verdict("allow"), verdict("deny"), "Looks fine to me."], heard);
      const commands = [
        "cat notes.txt",
        "touch new.txt",
        UNRESOLVED,
        UNRESOLVED.replace("-1", "-2"),
        `${UNRESOLVED} HEAD`,
      ];
      ({ results } = await converse({ ...driver, protocol }, station, commands.map(driver.shellCall)));
      log = readFileSync(logPath, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    });

    it("runs a proven read and denies a write", () => {
      expect(results[0]).toContain("one");
      expect(results[1]).toContain("DENY_DANGEROUS_COMMAND");
      expect(log.slice(0, 2).map(({ code }) => code)).toEqual(["ALLOW_SAFE_COMMAND", "DENY_DANGEROUS_COMMAND"]);
    });

    if (!hasJudge) {
      it("denies what only a judge could allow", () => {
        expect(results[2]).toContain("DENY_JUDGE_UNAVAILABLE");
        expect(heard).toEqual([]);
      });
      return;
    }

    it("follows the judge on the rest, and denies when its reply is not a verdict", () => {
      expect(log.slice(2).map(({ code }) => code)).toEqual([
        "ALLOW_JUDGE",
        "DENY_JUDGE",
        "DENY_JUDGE_INVALID_RESPONSE",
      ]);
      expect(results[2]).toContain("First commit");
      expect(results.slice(3).join()).not.toContain("First commit");
    });

    it("asks at the thinking level that the user saved", () => {
      expect(heard[0]).toMatchObject({ reasoning_effort: "low" });
    });

    it("shows the judge no tools, no history and no word of the command", () => {
      expect(heard).toHaveLength(3);
      for (const request of heard) {
        expect(request.tools ?? []).toEqual([]);
        expect(request.messages.length).toBeLessThanOrEqual(2);
        expect(JSON.stringify(request)).not.toMatch(/oneline|notes\.txt/);
      }
    });
  });
}
