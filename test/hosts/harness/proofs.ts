// What must hold on every host. Each host's test file calls these with its driver.
import { beforeAll, describe, expect, it } from "vitest";
import { git, makeFolder, writeFiles } from "../../support/folders.ts";
import { converse, install, stationFor } from "./session.ts";

export const ANSWER = "const RETRY_LIMIT = 7319;";

/** The answer is three dependent reads away: the manifest names a folder, and a search there names the file. */
export const PROJECT = {
  "package.json": { name: "shop", config: { source: "lib" } },
  "lib/net/retry.js": `// Gives up in the end.\n${ANSWER}\n`,
  "old/retry.js": "const RETRY_LIMIT = 1;\n",
};

export const THREE_LEVELS = {
  nodes: [
    { id: "probe", commands: ["cat package.json"], edges: [{ when: "json config.source exists as dir", to: "find" }] },
    {
      id: "find",
      commands: ["grep -rl RETRY_LIMIT {{dir}}"],
      edges: [{ when: "stdout =~ /^(?<file>.+)$/m", to: "show" }],
    },
    { id: "show", commands: ["tail -n 1 {{file}}"] },
  ],
};

/** The same three steps with the host's shell, each built from the result before it. */
export function threeShellCalls(driver) {
  return [
    driver.shellCall("cat package.json"),
    ([manifest]) => driver.shellCall(`grep -rl RETRY_LIMIT ${/"source": "(\w+)"/.exec(manifest)?.[1]}`),
    ([, found]) => driver.shellCall(`tail -n 1 ${/\S+\.js/.exec(found)?.[0]}`),
  ];
}

export function provePlans(driver) {
  describe("after predexec install", () => {
    let station: Awaited<ReturnType<typeof stationFor>>;
    let planned: Awaited<ReturnType<typeof converse>>;
    beforeAll(async () => {
      station = await stationFor(driver, { files: PROJECT });
      await install(driver, station, "--allow");
      planned = await converse(driver, station, [driver.planCall(THREE_LEVELS)]);
    });

    it("offers the tool in the first request", () => {
      expect(planned.requests[0].tools).toContain(driver.planCall({}).name);
    });

    it("answers a three-level plan with bindings in one round trip", () => {
      expect(planned.requests).toHaveLength(2);
      expect(planned.results[0]).toContain("# stop: leaf | path: probe > find > show");
      expect(planned.results[0]).toContain(ANSWER);
    });

    it("takes three round trips with the host's own shell", async () => {
      const { requests, results } = await converse(driver, station, threeShellCalls(driver));
      expect(requests).toHaveLength(4);
      expect(results.map((result) => result.includes(ANSWER))).toEqual([false, false, true]);
    });

    it("replays the run", async () => {
      const [, id] = /run: (\w+)/.exec(planned.results[0]);
      const { code, stdout, output } = await station.predexec("replay", id, "--json");
      expect(code, output).toBe(0);
      expect(JSON.parse(stdout)).toMatchObject({ diverged: false, pathTaken: ["probe", "find", "show"] });
    });

    it("passes doctor --live", async () => {
      const { code, output } = await station.predexec("doctor", "--live");
      expect(code, output).toBe(0);
      expect(output).toMatch(/\[x\] live/i);
    });

    it("stops at a deny rule of the host", async () => {
      await driver.denyProgram(station, "tail");
      const { results } = await converse(driver, station, [driver.planCall(THREE_LEVELS)]);
      expect(results[0]).toContain("# stop: policyStop");
      expect(results[0]).not.toContain(ANSWER);
    });
  });
}

/** A host that cuts a result, or swaps it for a file, hands the model less than was recorded as delivered. */
export function proveSizeLimit(driver, flags = []) {
  it.each([
    ["short lines", (index) => `${index}`],
    ["characters of three bytes", (index) => `${index} ${"語".repeat(40)}`],
  ])("gives the model all of the largest result, of %s", async (_, line) => {
    const big = Array.from({ length: 40_000 }, (_, index) => line(index)).join("\n");
    const station = await stationFor(driver, { files: { "big.txt": big } });
    await install(driver, station, "--allow");
    const plan = { maxOutput: 200_000, nodes: [{ id: "all", commands: ["cat big.txt"] }] };
    const { results } = await converse(driver, station, [driver.planCall(plan)], flags);
    const { transcript } = JSON.parse((await station.predexec("replay", "last", "--json")).stdout);
    expect(transcript.length).toBeGreaterThan(3000);
    expect(results[0].includes(transcript.trim()), results[0].slice(0, 500)).toBe(true);
  });
}

export function proveGate(driver) {
  it("with the gate on, lets a commit through and blocks a forced push to main", async () => {
    const station = await stationFor(driver, { files: { "notes.txt": "one\n" } });
    const { project, home } = station;
    const remote = makeFolder();
    writeFiles(home, { ".gitconfig": "[user]\nname = predexec tests\nemail = tests@example.invalid\n" });
    git(remote, "init", "-q", "--bare", "-b", "main");
    git(project, "remote", "add", "origin", remote);
    git(project, "push", "-q", "-u", "origin", "main");
    const pushed = git(remote, "rev-parse", "main");
    await install(driver, station, "--gate");
    writeFiles(project, { "notes.txt": "two\n" });
    git(project, "add", "notes.txt");

    const commands = ['git commit -m "Update the notes"', "git push --force origin main"];
    const turns = commands.map((command) => driver.shellCall(command));
    const { results } = await converse(driver, station, turns, driver.unattended);
    expect(git(project, "log", "-1", "--format=%s"), results[0]).toBe("Update the notes\n");
    expect(results[1]).toContain("predexec gate denied this call");
    expect(git(remote, "rev-parse", "main")).toBe(pushed);
  });
}
