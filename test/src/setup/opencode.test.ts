import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { makeFolder, writeFiles } from "../../support/folders.ts";
import { makeAccount, read, readData, snapshot } from "./account.ts";

const ROOT = resolve(".");
const CONFIG = ".config/opencode/opencode.json";

describe("install opencode", () => {
  it("adds the plugin and no permission, twice over, and uninstall leaves nothing", () => {
    const { home, predexec } = makeAccount();
    for (const _ of [1, 2]) expect(predexec("install", "opencode").code).toBe(0);
    expect(readData(home, CONFIG)).toEqual({ plugin: [ROOT] });
    predexec("uninstall", "opencode");
    expect(snapshot(home)).toEqual({});
  });

  it("keeps comments and other plugins, in the file that already lists them", () => {
    const text = '{\n  // Mine.\n  "plugin": ["other", ["@team/predexec", {"a": 1}]],\n}\n';
    const { home, predexec } = makeAccount({ home: { [CONFIG]: text, [`${CONFIG}c`]: "{}\n" } });
    const before = snapshot(home);
    predexec("install", "opencode", "--allow", "--gate");
    expect(read(home, CONFIG)).toMatch(/\/\/ Mine\..*"@team\/predexec".*"gate": ?true.*"predexec": "allow"/s);
    predexec("uninstall", "opencode");
    expect(snapshot(home)).toEqual(before);
  });

  it("puts its allow rule after a rule for all tools", () => {
    const { home, predexec } = makeAccount({ home: { [CONFIG]: { permission: "ask" } } });
    predexec("install", "opencode", "--allow");
    expect(JSON.stringify(readData(home, CONFIG).permission)).toBe('{"*":"ask","predexec":"allow"}');
  });

  it("keeps a gate that is on, and repeats it in a project's entry", () => {
    const { home, project, predexec } = makeAccount();
    for (const flags of [["--gate"], [], ["--project"]]) predexec("install", "opencode", ...flags);
    for (const file of [join(home, CONFIG), join(project, "opencode.json")]) {
      expect(readData(file)).toEqual({ plugin: [[ROOT, { gate: true }]] });
    }
  });

  it("takes the place of other entries of our name, in the form of their list", () => {
    const { home, predexec } = makeAccount({ home: { [CONFIG]: { plugins: ["predexec@0.2.0", "/gone/predexec"] } } });
    expect(predexec("install", "opencode", "--gate").stdout).toContain('replaces the entry "predexec@0.2.0"');
    expect(readData(home, CONFIG)).toEqual({ plugins: [{ package: ROOT, options: { gate: true } }] });
  });

  it.each(['{"plugin": [', '{"plugin": "other"}', "[]"])("refuses %s and leaves it as it is", (text) => {
    const { home, predexec } = makeAccount({ home: { [CONFIG]: text } });
    expect(predexec("install", "opencode")).toMatchObject({ code: 2, stderr: expect.stringContaining(CONFIG) });
    expect(read(home, CONFIG)).toBe(text);
  });
});

describe("doctor on opencode", () => {
  const other = makeFolder({ "package.json": { name: "predexec" } });

  it.each([
    [[], 0, /note: not registered -> predexec install opencode/],
    [[`file://${ROOT}`], 0, /ok: registered in .*\(user scope\)/],
    [[other], 0, /note: .*not this installation/],
    [["/gone/predexec"], 1, /broken: .*not there/],
    [["predexec"], 1, /broken: .*another project of the same name/],
    [[other, ROOT], 1, /broken: a duplicate registration/],
  ])("reports the plugins %j", (plugin, code, finding) => {
    const { doctor } = makeAccount({ home: { [CONFIG]: { plugin } } });
    expect(doctor("opencode")).toEqual({ code, text: expect.stringMatching(finding) });
  });

  it("finds a project's entry that switches the gate off", () => {
    const { predexec, doctor } = makeAccount();
    predexec("install", "opencode", "--project");
    expect(predexec("install", "opencode", "--gate").stdout).toContain("overrides this");
    expect(doctor("opencode").text).toMatch(
      /broken: the gate does not run.* -> predexec install opencode --project --gate/,
    );
    predexec("install", "opencode", "--project", "--gate");
    expect(doctor("opencode")).toEqual({ code: 0, text: expect.stringContaining("ok: the gate is on") });
  });

  it("finds a skill that conflicts with the plugin's own", () => {
    const { home, predexec, doctor } = makeAccount();
    predexec("install", "opencode");
    writeFiles(home, { ".agents/skills/predexec/SKILL.md": "Something else.\n" });
    expect(doctor("opencode").text).toContain("broken: conflicting skills");
  });
});
