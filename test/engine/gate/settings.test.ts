import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it } from "vitest";
import { loadGateSettings } from "../../../engine/gate/settings/load.ts";
import { projectStateFolder } from "../../../engine/gate/state.ts";
import { git, makeFolder, writeFiles } from "../../support/folders.ts";
import { dirtyRepo, judge, rulesWith, userSettings } from "./support.ts";

const FORCE = { command: "git push -f origin main" };

function load(user, project) {
  userSettings(user);
  return loadGateSettings(makeFolder(project === undefined ? {} : { ".predexec/gate.json": project }), process.env);
}

afterEach(() => userSettings(undefined));

describe("a project's settings", () => {
  it("tighten the user's", () => {
    const { settings, ignored } = load(
      {
        mode: "warn-only",
        enabledRuleSets: ["git"],
        trustedExecutablePaths: ["/a", "/b"],
        permissionJudge: { enabled: true },
      },
      {
        mode: "enforce",
        profile: "strict",
        enabledRuleSets: ["scope"],
        protectedBranches: ["release"],
        trustedExecutablePaths: ["/b", "/c"],
        permissionJudge: { enabled: false, timeoutMs: 2000 },
      },
    );
    expect(settings).toMatchObject({
      mode: "enforce",
      profile: "strict",
      enabledRuleSets: ["git", "scope"],
      protectedBranches: ["main", "master", "release"],
      trustedExecutablePaths: ["/b"],
      permissionJudge: { enabled: false, timeoutMs: 2000 },
    });
    expect(ignored).toEqual([]);
  });

  it("loosen nothing", () => {
    const loose = {
      mode: "off",
      profile: "guard",
      enabledRuleSets: [],
      protectedBranches: [],
      stackAutoDetect: true,
      approveReads: true,
      destructiveRequireToken: false,
      scope: { allowPaths: ["/"] },
      secretsChecks: { ignoreGlobs: ["*.test.*", "*"], additionalIgnoreGlobs: ["*"] },
      largeReadGuard: false,
      threshold: { minChars: 1e9 },
      provider: { type: "anthropic", apiKeyEnvVar: "KEY" },
      shortenOutput: true,
      shell: "cmd",
      logPath: "/tmp/log",
      manifestPath: "/tmp/manifest",
      permissionJudge: { enabled: true, model: { provider: "p", id: "m" }, timeoutMs: 120_000 },
    };
    const user = { profile: "strict", secretsChecks: { ignoreGlobs: ["*.test.*"] } };
    const { settings, ignored, problems } = load(user, loose);
    expect(problems).toEqual([]);
    expect(settings).toEqual(load(user).settings);
    expect(ignored).toEqual(Object.keys(loose));
  });

  it("cannot switch on a gate that is off", () => {
    expect(load({ mode: "off" }, { mode: "enforce" }).settings.mode).toBe("off");
  });

  it("cannot shed the user's settings by being malformed", () => {
    expect(load({ protectedBranches: ["live"] }, "{").settings.protectedBranches).toEqual(["live"]);
  });

  it("cannot pose as the user's", () => {
    const root = makeFolder({ "own/predexec/gate.json": { mode: "off" } });
    expect(loadGateSettings(root, { ...process.env, XDG_CONFIG_HOME: join(root, "own") }).settings.mode).toBe(
      "enforce",
    );
  });
});

describe("a malformed file", () => {
  it.each([
    ['{"mode": ', "line 1"],
    [{ mood: "off" }, '"mood" is an unknown key'],
    [{ naming: { strict: "yes" } }, '"naming.strict" must be true or false'],
    [{ logPath: "log.jsonl" }, "absolute path"],
    [{ trustedExecutablePaths: ["git"] }, "absolute path"],
    [{ trustedExecutablePaths: Array(257).fill("/a") }, "at most 256"],
    [{ permissionJudge: { timeoutMs: 10 } }, "from 1000 to 120000"],
    [{ provider: { type: "anthropic", apiKeyEnvVar: "K", apiKey: "x" } }, "never the key"],
    [`{${" ".repeat(70_000)}}`, "64 KiB"],
  ])("is named with its fault (case %#)", (user, fault) => {
    expect(load(user).problems).toEqual([expect.stringContaining(fault)]);
  });

  it("leaves the defaults in force, with a warning", async () => {
    userSettings({ mode: "off", typo: 1 });
    const verdict = await judge(makeFolder(), "Bash", FORCE);
    expect([rulesWith("fail", verdict), rulesWith("warn", verdict)]).toEqual([
      ["force-push-protection"],
      ["gate-settings"],
    ]);
  });

  it("denies shell calls when it asks for the strict profile", async () => {
    userSettings('{"profile": "strict", "mode": ');
    expect((await judge(makeFolder(), "Bash", { command: "ls" })).denial).toContain("DENY_INTERNAL_ERROR");
  });
});

describe("modes", () => {
  it("warn-only marks a failure as not blocking", async () => {
    userSettings({ mode: "warn-only" });
    const { denial, warning } = await judge(makeFolder(), "Bash", FORCE);
    expect(denial).toBeUndefined();
    expect(warning).toContain("[WARN] force-push-protection: (not blocking)");
  });

  it.each(["audit-only", "shadow"])("%s only logs", async (mode) => {
    userSettings({ mode });
    const root = makeFolder();
    expect(Object.keys(await judge(root, "Bash", FORCE))).toEqual(["results"]);
    expect(readFileSync(join(projectStateFolder(root, process.env), "audit.jsonl"), "utf8")).toContain(
      "force-push-protection",
    );
  });

  it("off judges nothing", async () => {
    userSettings({ mode: "off" });
    expect((await judge(makeFolder(), "Bash", FORCE)).results).toEqual([]);
  });
});

describe("approveReads", () => {
  const isApproved = async (root, command) => (await judge(root, "Bash", { command })).isApproved === true;

  it("is off by default", async () => {
    expect(await isApproved(dirtyRepo(), "ls")).toBe(false);
  });

  it("approves only what is proven to read inside the project", async () => {
    userSettings({ approveReads: true });
    const root = writeFiles(dirtyRepo(), { ".env": "A=1" });
    for (const command of [
      "ls -la lib",
      "cd lib && cat *.js | wc -l",
      "grep -n x NOTES.md 2>/dev/null",
      "git status && git log -3",
    ]) {
      expect(await isApproved(root, command), command).toBe(true);
    }
    const unproven = [
      ...[
        "cat /etc/passwd",
        "ls ..",
        "ls ~",
        "cd /; ls",
        "false && cd lib; cat ../NOTES.md",
        "wc < /etc/passwd",
        "grep -f/etc/passwd NOTES.md",
        "cat $(ls)",
        "cat .env",
      ],
      ...[
        "echo $HOME_TOKEN",
        "env",
        "curl https://example.com",
        "npm test",
        "./ls",
        "git -C / status",
        "git config -l",
        "ls > x",
      ],
      ...["ls /no/such/*", "grep -R x .", "python3 -c 'print(1)'"],
    ];
    for (const command of unproven) expect(await isApproved(root, command), command).toBe(false);
    git(root, "config", "diff.external", "./tool");
    expect(await isApproved(root, "git diff")).toBe(false);
  });
});
