import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { toolsFolder } from "../../../src/setup/account.ts";
import { predexec, startPredexec } from "../../../support/cli.ts";
import { git, makeFolder, writeFiles } from "../../../support/folders.ts";
import { lacksSandbox } from "../../../support/shells.ts";
import { makeTeam } from "./support.ts";

/** The paths that a sandboxed command could create. A script keeps the gate's own rules out of it. */
function created(team, paths, cwd = team.root) {
  const script = join(makeFolder({ try: 'for path; do mkdir -p "${path%/*}"; echo new >"$path"; done' }), "try");
  const words = ["bash", script, ...paths].flatMap((word) => ["--arg", word]);
  const { stderr } = predexec(["gate", "exec", "--sandbox", ...words], { cwd, env: team.env });
  expect(stderr).not.toContain("predexec:");
  return paths.filter((path) => existsSync(path));
}

const sandboxed = (team, command) => team.gate("exec", "--sandbox", "--command", command);

describe.skipIf(lacksSandbox)("gate exec --sandbox", () => {
  it("writes only where the policy says", () => {
    const team = makeTeam({ env: { GOPATH: "", GOMODCACHE: "", CARGO_HOME: "" } });
    writeFiles(team.home, { "go/x": "", ".cargo/x": "" });
    rmSync(join(team.root, ".git/hooks"), { recursive: true, force: true });
    const inHome = (...names) => names.map((name) => join(team.home, name, "new"));
    const inRoot = (...names) => names.map((name) => join(team.root, name, "new"));
    const open = [
      ...inRoot(".", ".git"),
      join(makeFolder(), "new"),
      ...inHome(".cache", ".npm", "go/pkg/mod", ".cargo/registry", ".cargo/git"),
    ];
    const closed = [...inRoot(".predexec", ".git/hooks"), ...inHome(".", ".config/predexec", ".cargo/bin", "go/bin")];
    expect(created(team, [...open, ...closed])).toEqual(open);
  });

  it("takes a grant, which opens neither our configuration nor what denyRead hides", () => {
    const team = makeTeam({ files: { "keys/a.pem": "secret" } });
    const file = ".config/predexec/sandbox.json";
    writeFiles(team.home, { [file]: '// Mine\n{ "denyRead": ["*.pem"] }\n', ".aws/credentials": "secret" });
    expect(team.gate("allow-writes", "~").stdout).toContain("Granted");
    expect(team.gate("allow-writes", team.home).stdout).toContain("already");
    expect(readFileSync(join(team.home, file), "utf8")).toContain("// Mine");
    expect(team.gate("allow-writes", "--json").json().writable).toContain(team.home);
    const paths = ["new", ".config/predexec/new", ".aws/new"].map((name) => join(team.home, name));
    expect(created(team, paths)).toEqual([paths[0]]);
    const { stdout } = sandboxed(team, "cat keys/a.pem ~/.aws/credentials; echo open > ~/notes; cat ~/notes");
    expect(stdout).toBe("open\n");
  });

  it("lets no folder around a guarded one be moved aside", () => {
    const team = makeTeam();
    sandboxed(team, `mv .git old; mv .predexec older; mv ${team.root} ${team.root}-moved`);
    expect([team.has(".git/hooks"), team.has("old"), team.has("older")]).toEqual([true, false, false]);
  });

  it("lets a worktree commit to its main checkout, and not touch its hooks", () => {
    const team = makeTeam();
    const tree = join(team.home, "tree");
    git(team.root, "worktree", "add", "-q", tree);
    const closed = [join(team.root, ".git/hooks/new"), join(team.root, ".predexec/new"), join(tree, ".predexec/new")];
    expect(created(team, [join(tree, "new"), ...closed], tree)).toEqual([join(tree, "new")]);
    const commit = "git add new && git -c user.name=t -c user.email=t@example.invalid commit -qm Sandboxed";
    expect(team.gate("exec", "--sandbox", "--cwd", tree, "--command", commit).status).toBe(0);
    expect(git(team.root, "log", "-1", "--format=%s", "tree")).toBe("Sandboxed\n");
  });

  it("has the network, and Unix sockets only when asked", async () => {
    const socket = join(makeFolder(), "socket");
    const servers = [{ port: 0, host: "127.0.0.1" }, socket].map((at) => createServer((peer) => peer.end()).listen(at));
    await Promise.all(servers.map((server) => once(server, "listening")));
    onTestFinished(() => void servers.map((server) => server.close()));
    const reaches = async (target, ...flags) => {
      const words = ["node", "-e", `net.connect(${JSON.stringify(target)}).resume()`].flatMap((word) => [
        "--arg",
        word,
      ]);
      return (await startPredexec(["gate", "exec", "--sandbox", ...flags, ...words]).ended).status === 0;
    };
    expect(await reaches({ port: servers[0].address().port, host: "127.0.0.1" })).toBe(true);
    expect([await reaches(socket), await reaches(socket, "--allow-sockets")]).toEqual([false, true]);
  });

  it("refuses a guarded folder that is a link", () => {
    const team = makeTeam();
    mkdirSync(join(team.root, "real"));
    symlinkSync("real", join(team.root, ".predexec"));
    expect(sandboxed(team, "touch ran")).toMatchObject({ status: 1, stderr: expect.stringContaining("is a link") });
    expect(team.has("ran")).toBe(false);
  });
});

it.each([
  ["missing", () => ({ PATH: toolsFolder("bash", "git", "touch") })],
  ["off", () => ({ PREDEXEC_SANDBOX: "off" })],
])("refuses to run when the sandbox is %s", (kind, env) => {
  if (kind === "missing" && process.platform !== "linux") return;
  const team = makeTeam({ env: env() });
  expect(sandboxed(team, "touch ran")).toMatchObject({ status: 1, stderr: expect.stringContaining("did not run") });
  expect(team.has("ran")).toBe(false);
});

it("allow-writes refuses what it must not grant, and leaves a malformed file alone", () => {
  const team = makeTeam();
  for (const path of ["/", ".git/hooks", "~/.aws"]) expect(team.gate("allow-writes", path).status, path).toBe(2);
  const file = join(writeFiles(team.home, { ".config/predexec/sandbox.json": '{"write": "x"}' }), ".config/predexec");
  const refusal = { status: 2, stderr: expect.stringContaining('"write" must be a list') };
  expect(team.gate("allow-writes", "out")).toMatchObject(refusal);
  expect(sandboxed(team, "true")).toMatchObject(refusal);
  expect(readFileSync(join(file, "sandbox.json"), "utf8")).toBe('{"write": "x"}');
});
