import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CHECKOUT, predexec, startPredexec } from "../support/cli.ts";
import { makeFolder, writeFiles } from "../support/folders.ts";
import { branching } from "../support/plans.ts";

/** A project with the plan `p.json`, and a state folder of its own. */
function project(plan, files = {}) {
  const [cwd, state] = [makeFolder({ "p.json": plan, ...files }), makeFolder()];
  const env = { PREDEXEC_STATE_DIR: state };
  const recordings = () =>
    (existsSync(join(state, "runs")) ? readdirSync(join(state, "runs")) : []).map((name) => join(state, "runs", name));
  return { cwd, state, env, recordings, cli: (...args) => predexec(args, { cwd, env }) };
}

const PLAN = branching(["cat a.txt"], "stdout =~ /alpha/");
const FILES = { "a.txt": "alpha\n" };

describe("recording", () => {
  test("a run replays as it was delivered, with the repository gone and no program to start", () => {
    const { cli, cwd, env, recordings } = project(PLAN, FILES);
    const live = cli("run", "p.json", "--json").json();
    expect(statSync(recordings()[0]).mode & 0o777).toBe(0o600);
    rmSync(cwd, { recursive: true });
    for (const run of [live.runId, live.runId.slice(0, 3), "last", recordings()[0]]) {
      const replayed = predexec(["replay", run, "--json"], { env: { ...env, PATH: "/nonexistent" } });
      expect([replayed.status, replayed.json()]).toEqual([0, { ...live, diverged: false }]);
    }
    expect(predexec(["replay", "last"], { env }).stdout).toBe(`${live.transcript}\n`);
  });

  test("a killed run opens up to its last whole event", async () => {
    const plan = branching(["echo done"], "always");
    plan.nodes[1].commands = ["sleep 50"];
    const { cli, cwd, env, recordings } = project(plan);
    const { child, ended } = startPredexec(["run", "p.json"], { cwd, env });
    await expect
      .poll(
        () =>
          recordings()
            .map((file) => readFileSync(file, "utf8"))
            .join(),
        { timeout: 30_000 },
      )
      .toMatch(/"judged".*sleep 50/);
    expect(cli("runs", "--json").json()[0].status).toBe("running");
    child.kill("SIGKILL");
    await ended;
    appendFileSync(recordings()[0], '{"type":"resu');
    expect(cli("runs", "--json").json()[0].status).toBe("killed");
    expect(cli("replay", "last", "--json").json()).toMatchObject({
      stoppedReason: "aborted",
      pathTaken: ["probe"],
      transcript: expect.stringContaining("stdout:\ndone"),
      diverged: false,
    });
  });

  test("many processes record at once", async () => {
    const { cli, cwd, env } = project(PLAN, FILES);
    await Promise.all(Array.from({ length: 6 }, () => startPredexec(["run", "p.json"], { cwd, env }).ended));
    expect(
      cli("runs", "--json")
        .json()
        .map(({ stoppedReason }) => stoppedReason),
    ).toEqual(Array(6).fill("leaf"));
    expect(cli("stats", "--json").json()).toMatchObject({ runs: 6, skippedLines: 0 });
  });

  test("a state folder that cannot be written is a warning, and the run succeeds", () => {
    const { cwd } = project(PLAN, FILES);
    const { status, stdout } = predexec(["run", "p.json"], {
      cwd,
      env: { PREDEXEC_STATE_DIR: join(makeFolder({ file: "" }), "file/state") },
    });
    expect([status, stdout]).toEqual([0, expect.stringMatching(/# warning: This run is not fully recorded.*alpha/s)]);
  });

  test("record: false turns it off", () => {
    const { cwd, env, recordings } = project(PLAN, FILES);
    const XDG_CONFIG_HOME = makeFolder({ "predexec/config.json": { record: false } });
    expect(predexec(["run", "p.json"], { cwd, env: { ...env, XDG_CONFIG_HOME } }).status).toBe(0);
    expect(recordings()).toEqual([]);
  });

  test.each([
    ["500 runs", 520, 0, 500],
    ["256 MB", 5, 100_000_000, 3],
  ])("the newest are kept within %s", (_name, count, size, kept) => {
    const { cli, state, recordings } = project(PLAN, FILES);
    mkdirSync(join(state, "runs"));
    const old = Array.from({ length: count }, (_, n) =>
      join(state, "runs", `20200101T000000${String(n).padStart(3, "0")}Z-old${n}.jsonl`),
    );
    for (const file of old) {
      writeFileSync(file, "");
      truncateSync(file, size);
    }
    cli("run", "p.json");
    expect(recordings().slice(0, -1)).toEqual(old.slice(1 - kept));
  });

  test.each([
    ["a newer version", (text) => text.replace('"version":1', '"version":2'), "newer format version 2"],
    ["a damaged line", (text) => text.replace('{"type":"judged"', "{oops"), "line 4 is damaged"],
    [
      "a field of the wrong type",
      (text) => text.replace('"stdout":"alpha\\n"', '"stdout":5'),
      "line 5 is damaged: result.stdout",
    ],
    ["another kind of file", () => JSON.stringify(PLAN), "not a predexec recording"],
  ])("%s is refused by name", (_name, change, message) => {
    const { cli, recordings } = project(PLAN, FILES);
    cli("run", "p.json");
    writeFileSync(recordings()[0], change(readFileSync(recordings()[0], "utf8")));
    expect(cli("replay", "last")).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(cli("runs").status).toBe(0);
  });

  test("a recording of format version 1 opens and replays", () => {
    const replayed = predexec(["replay", join(CHECKOUT, "test/fixtures/recording-v1.jsonl"), "--json"]).json();
    expect(replayed).toMatchObject({ stoppedReason: "mutationStop", pathTaken: ["find", "show"], diverged: false });
  });
});

test("runs filters by host, folder and stop reason", () => {
  const { cli, cwd } = project(PLAN, { ...FILES, "sub/q.json": branching(["rm x"], "always") });
  const first = cli("run", "p.json", "--json").json().runId;
  const second = cli("run", "sub/q.json", "--cwd", "sub", "--host", "codex", "--json").json().runId;
  const ids = (...filter) =>
    cli("runs", "--json", ...filter)
      .json()
      .map(({ id }) => id);
  expect([ids(), ids("--host", "codex"), ids("--stop", "leaf"), ids("--cwd", join(cwd, "sub"))]).toEqual([
    [second, first],
    [second],
    [first],
    [second],
  ]);
  expect(cli("runs").stdout).toMatch(new RegExp(`^${first} .* cli +leaf .* p: probe > yes$`, "m"));
});

describe("what if", () => {
  function edited(plan) {
    const { cli, cwd } = project(PLAN, FILES);
    cli("run", "p.json");
    writeFiles(cwd, { "q.json": plan, "a.txt": "changed since\n" });
    return cli("replay", "last", "--plan", "q.json");
  }

  test("an edit that keeps the path exits 0", () => {
    expect(edited(branching(["cat a.txt"], "stdout =~ /^a/"))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Same path"),
    });
  });

  test("a changed verdict is shown, with the place where the path leaves", () => {
    const { status, stdout } = edited(branching(["cat a.txt"], "stdout =~ /beta/"));
    expect(status).toBe(1);
    expect(stdout).toContain('at node "probe": it went to "yes" then, and went to "no" now');
    expect(stdout).toContain("probe → yes: stdout =~ /beta/: was true, now false");
  });

  test.each([
    ["an operation", branching(["cat b.txt"], "always")],
    ["a file's existence", branching(["cat a.txt"], "file exists a.txt")],
    ["another folder", { ...PLAN, cwd: "sub" }],
  ])("%s that was not recorded is never invented", (_name, plan) => {
    expect(edited(plan)).toMatchObject({ status: 1, stdout: expect.stringMatching(/Diverged.*not in the recording/) });
  });

  test("the answers for edges that lost are recorded too", () => {
    const plan = branching(["true"], "always");
    plan.nodes[0].edges[1].when = "file exists a.txt";
    const { cli, cwd } = project(plan, FILES);
    cli("run", "p.json");
    plan.nodes[0].edges.reverse();
    writeFiles(cwd, { "q.json": plan });
    expect(cli("replay", "last", "--plan", "q.json", "--json").json().pathTaken).toEqual(["probe", "no"]);
  });
});

describe("--live", () => {
  test("shows what differs now, and fails only on a different path", () => {
    const { cli, cwd } = project(PLAN, FILES);
    const { runId } = cli("run", "p.json", "--json").json();
    writeFiles(cwd, { "a.txt": "alpha\nmore\n" });
    expect(cli("replay", runId, "--live")).toMatchObject({ status: 0, stdout: expect.stringContaining("+more") });
    writeFiles(cwd, { "a.txt": "beta\n" });
    expect(cli("replay", runId, "--live")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/was true, now false.*-alpha/s),
    });
  });

  test("trusts nothing in a recording from someone else", () => {
    const { cli, cwd, recordings } = project(PLAN, FILES);
    cli("run", "p.json");
    const forged = readFileSync(recordings()[0], "utf8")
      .replaceAll("cat a.txt", "touch made")
      .replace("# stop", "\\u001b]0;x\\u0007# stop");
    const elsewhere = makeFolder({ "theirs.jsonl": forged });
    expect(predexec(["replay", "theirs.jsonl"], { cwd: elsewhere }).stdout).toMatch(/^# stop: leaf/);
    const live = predexec(["replay", "theirs.jsonl", "--live", "--json"], { cwd: elsewhere }).json();
    expect(live).toMatchObject({
      stoppedReason: "mutationStop",
      transcript: expect.stringContaining(`# cwd: ${elsewhere}`),
    });
    expect([cwd, elsewhere].some((folder) => existsSync(join(folder, "made")))).toBe(false);
  });
});

describe("export", () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const secrets = {
    "a.txt": `GITHUB=${token}\nDB_PASSWORD=hunter22\nurl=postgres://app:s3cr3t@db/x\nat ${process.env.HOME}/work\n`,
  };

  test("masks secrets, also where a binding carried them, and the export replays", () => {
    const plan = branching(["cat a.txt"], "stdout =~ /GITHUB=(?<start>.{8})/");
    plan.nodes[1].commands = ["echo {{start}} | wc -c"];
    const { cli, cwd } = project(plan, secrets);
    cli("run", "p.json");
    expect(cli("export", "last", "-o", "out.jsonl").stderr).not.toContain("warning");
    const exported = readFileSync(join(cwd, "out.jsonl"), "utf8") + cli("export", "last", "--format", "md").stdout;
    for (const secret of ["ghp_a1B2", "hunter22", "s3cr3t", process.env.HOME]) expect(exported).not.toContain(secret);
    expect(exported).toContain("at ~/work");
    expect(cli("replay", "out.jsonl", "--json").json()).toMatchObject({ pathTaken: ["probe", "yes"], diverged: false });
  });

  test("an export that a shell saved as UTF-16 replays", () => {
    const { cli, cwd } = project(PLAN, FILES);
    cli("run", "p.json");
    writeFiles(cwd, { "wide.jsonl": Buffer.from(`\uFEFF${cli("export", "last").stdout}`, "utf16le") });
    expect(cli("replay", "wide.jsonl")).toMatchObject({ status: 0, stderr: "" });
  });

  test("warns when masking makes a saved test fail", () => {
    const { cli } = project(branching([`echo ${token}`], "exit == 0"), FILES);
    expect(cli("run", "p.json", "--save-test", "a").stderr).toContain("Once masked, this test fails");
  });

  test("warns when masking changes a verdict", () => {
    const { cli } = project(branching(["cat a.txt"], "stdout =~ /=ghp_/"), secrets);
    cli("run", "p.json");
    expect(cli("export", "last").stderr).toMatch(
      /warning: Masking changes a verdict at node "probe".*was true and is now false/,
    );
  });

  test("a report has a picture of the path, and quoted text stays text", () => {
    const { cli } = project(branching(["cat a.txt"], 'stdout =~ /<b>|"/'), { "a.txt": "<b>\n```\n" });
    cli("run", "p.json");
    const { stdout } = cli("export", "last", "--format", "md");
    expect(stdout).toMatch(
      /```mermaid\nflowchart TD\n.*n0 ==>\|"stdout =~ \/#60;b#62;#124;#34;\/"\| n1\n {2}n0 -\.->/s,
    );
    expect(stdout).toContain('| stdout =\\~ /&lt;b>\\|"/ | yes | true, taken |');
    expect(stdout).toContain("````text\n# stop: leaf");
  });
});

test("a saved test holds a plan to its path, and edge coverage is reported", () => {
  const { cli, cwd } = project(PLAN, FILES);
  expect(cli("test")).toMatchObject({ status: 2, stderr: expect.stringContaining("--save-test") });
  expect(cli("run", "p.json", "--save-test", "../up").status).toBe(2);
  cli("run", "p.json", "--save-test", "alpha");
  expect(cli("test")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/coverage 1\/2.*not covered: probe → no: always/s),
  });
  writeFiles(cwd, { "p.json": branching(["cat a.txt"], "stdout =~ /beta/") });
  expect(cli("test", "p.json")).toMatchObject({ status: 1, stdout: expect.stringContaining("FAIL alpha") });
});

test("stats add our runs to the original's file, and name what stops walks", () => {
  const { cli, state } = project(PLAN, { ...FILES, "q.json": branching(["frobnicate x"], "always") });
  expect(cli("stats")).toMatchObject({ status: 0, stdout: expect.stringContaining("No runs yet") });
  writeFiles(state, { "stats.jsonl": readFileSync(join(CHECKOUT, "test/fixtures/stats-v1.jsonl")) });
  cli("run", "p.json");
  cli("run", "q.json");
  expect(cli("stats", "--json").json()).toMatchObject({
    runsByHost: { pi: 1, codex: 1, cli: 2 },
    operations: 8,
    edgesEvaluated: 4,
    edgesMatched: 3,
    requestsSaved: { low: 2, high: 5 },
    stopsByReason: { leaf: 2, mutationStop: 2 },
    skippedLines: 2,
  });
  expect(cli("stats").stdout).toMatch(/2 to 5, an estimate.*75% \(3\/4\).*frobnicate +1 +"readOnlyHeads"/s);
});
