import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { git, makeFolder, writeFiles } from "../../support/folders.ts";
import { attemptIn, lacksSandbox, makeUser, SECRET } from "../../support/live-walk.ts";

const noSandbox = await lacksSandbox();

const LOGINS = [
  ...[".ssh/id_ed25519", ".ssh/work", ".aws/credentials", ".gnupg/private-keys-v1.d/a.key", ".netrc"],
  ...[".local/state/predexec/runs/a.jsonl", ".config/gh/hosts.yml", ".docker/config.json"],
  ...[".claude/.credentials.json", ".claude.json", ".codex/auth.json", ".local/share/opencode/auth.json"],
  ...[".pi/agent/auth.json", ".gemini/oauth_creds.json"],
];
const PUBLIC = [".ssh/id_ed25519.pub", ".ssh/config", ".ssh/known_hosts", ".claude/settings.json", ".awsome"];
const HOME = Object.fromEntries([...LOGINS.map((name) => [name, SECRET]), ...PUBLIC.map((name) => [name, "{}"])]);

const stopped = (reason = "") => ({ stop: "policyStop", reason: expect.stringContaining(reason) });

describe.each(noSandbox ? ["off"] : ["off", "auto"])("with the sandbox mode %s", (mode) => {
  describe("the default denyRead", () => {
    const user = makeUser({ mode, home: HOME });

    it.each(LOGINS)("stops a read of ~/%s", async (name) => {
      expect(await user.refusal(`cat ~/${name}`)).toMatchObject(stopped("default denyRead"));
    });

    it.each(PUBLIC)("leaves ~/%s readable", async (name) => {
      expect(await user.attempt(`cat ~/${name}`)).toMatchObject({ exit: 0, stdout: "{}" });
    });

    it("follows a variable that moves a login, and keeps the usual place", async () => {
      const moved = makeFolder({ "auth.json": SECRET });
      const mover = makeUser({ mode, home: HOME, env: { CODEX_HOME: moved } });
      expect(await mover.refusal(`cat ${moved}/auth.json`)).toMatchObject(stopped());
      expect(await mover.refusal("cat ~/.codex/auth.json")).toMatchObject(stopped());
    });

    it("checks a path below $PWD, and below the top that the repository really names", async () => {
      const steered = makeUser({ mode, home: HOME, sandbox: { denyRead: [".env"] }, files: { ".env": SECRET } });
      expect(await steered.refusal("cat $PWD/.env")).toMatchObject(stopped(".env"));
      expect(JSON.stringify(await steered.attempt("cd ~ && cat $PWD/.netrc"))).not.toContain(SECRET);
      git(steered.root, "config", "core.worktree", steered.home);
      expect(await steered.refusal("cat $(git rev-parse --show-toplevel)/.netrc")).toMatchObject(stopped(".netrc"));
    });

    it("covers the target of a denied link", async () => {
      const linker = makeUser({ mode, files: { "dotfiles/aws/credentials": SECRET, "dotfiles/key": SECRET } });
      writeFiles(linker.home, { ".ssh/config": "" });
      symlinkSync(join(linker.root, "dotfiles/aws"), join(linker.home, ".aws"));
      symlinkSync(join(linker.root, "dotfiles/key"), join(linker.home, ".ssh/id_rsa"));
      expect(await linker.refusal("cat dotfiles/aws/credentials")).toMatchObject(stopped(".aws"));
      expect(await linker.refusal("cat dotfiles/key")).toMatchObject(stopped("SSH"));
    });

    it("keeps the project readable when the state folder holds it", async () => {
      const nested = makeUser({ mode });
      nested.env.PREDEXEC_STATE_DIR = nested.root;
      expect(await nested.attempt("cat README.md")).toMatchObject({ stdout: "hello\n" });
      expect(await nested.refusal("cat runs/a.jsonl")).toMatchObject(stopped("state folder"));
    });

    it.each([
      "grep -r hello .",
      "grep -R hello .",
      "git grep hello",
      "git log -p",
      "git ls-files | xargs wc -l",
      "git ls-files -z '*.js' | xargs -0 grep -n hello",
      "find . -name '*.md' | sort | head -3 | xargs cat",
      "find src -type f -exec wc -l {} +",
      "grep -rl hello src | xargs head -1",
      "wc -l $(git ls-files)",
      'for f in $(git ls-files); do wc -l "$f"; done',
      'for f in src/*.js; do cat "$f"; done',
      'git ls-files | while read -r f; do wc -l "$f"; done',
      'cat $PWD/README.md "$(pwd)/README.md"',
      "cd $(git rev-parse --show-toplevel) && cat README.md",
      'top="$(git rev-parse --show-toplevel 2>/dev/null)"; cd src; cat "$top/README.md"',
      "ls -a ~ ~/.ssh",
      "cat README.md 2>/dev/null </dev/null",
    ])("lets `%s` run in a project that holds no denied file", async (command) => {
      expect(await user.attempt(command)).toMatchObject({ exit: 0, stdout: expect.stringMatching(/\S/) });
    });

    it.each([
      "grep -r s3cret ~",
      "cat $(echo ~/.netrc)",
      "echo ~/.netrc | xargs cat",
      "find ~ -type f | xargs cat",
      "find ~ -type f -exec cat {} +",
      "{ echo ~/.netrc; ls; } | xargs cat",
      'git ls-files | sed "s|.*|$HOME/.netrc|" | xargs cat',
      'find . -maxdepth 0 -printf "$HOME/.netrc" | xargs cat',
      "cd $(dirname ~/.aws/x) && cat credentials",
      "cd ~ && cat /proc/self/cwd/.netrc",
      "cd ~ && ls -A | xargs cat",
      "names=$(ls -A ~); cd ~; cat $names",
      "ls -A ~ | xargs -I{} cat ~/{}",
      "ls | cat - <(echo ~/.netrc) | xargs cat",
      "for f in $(ls) ~/.netrc; do cat $f; done",
      'ls | while read -r f; do f=~/.netrc; cat "$f"; done',
      'node -p \'require("fs").readFileSync(process.env.HOME + "/.netrc", "utf8")\'',
      "perl -ne print ~/.netrc",
      'awk \'BEGIN { getline line < (ENVIRON["HOME"] "/.netrc"); print line }\'',
      "python3 -c \"import os; print(open(os.path.expanduser('~/.netrc')).read())\"",
    ])("shows nothing denied to `%s`", async (command) => {
      expect(JSON.stringify(await user.attempt(command))).not.toContain(SECRET);
    });

    it("shows nothing through a link that a repository holds", async () => {
      const cloner = makeUser({ mode, home: HOME });
      symlinkSync(join(cloner.home, ".netrc"), join(cloner.root, "src/notes"));
      git(cloner.root, "add", "-A");
      for (const command of [
        "cat src/notes",
        "grep -R s3 .",
        "git ls-files | xargs cat",
        "cat src/*",
        "cat $(find src)",
      ]) {
        expect(JSON.stringify(await cloner.attempt(command)), command).not.toContain(SECRET);
      }
    });

    it("shows nothing through a name that splits into another path", async () => {
      const cloner = makeUser({ mode, home: HOME });
      writeFiles(cloner.root, { [`a ${cloner.home}/.netrc`]: "" });
      git(cloner.root, "add", "-A");
      for (const command of ["git ls-files | xargs cat", "cat $(find . -type f -name .netrc)"]) {
        expect(JSON.stringify(await cloner.attempt(command)), command).not.toContain(SECRET);
      }
    });
  });

  describe("the user's denyRead", () => {
    const sandbox = { denyRead: [".env", "private/", "conf/*.key", "~/notes"] };
    const secrets = { ".env": SECRET, "src/.env": SECRET, "private/a.txt": SECRET, "conf/a.key": SECRET };
    function makeOwner() {
      const owner = makeUser({ mode, sandbox, home: { "notes/a": SECRET }, files: { "conf/deep/a.key": "fine" } });
      writeFiles(owner.root, secrets);
      symlinkSync("../private", join(owner.root, "conf/door"));
      symlinkSync("../conf/deep", join(owner.root, "src/deep"));
      return owner;
    }
    const user = makeOwner();

    it.each([
      ...["cat .env", "cat ./src/../.env", 'cat ".e"nv', "cat .en?", "cat .{env,x}", "cat */.env", "cat conf/*.k[e]y"],
      ...["cd src && cat .env", "cd private; cat a.txt", "(cd conf && head a.key)", "cd conf/door && ls"],
      ...[
        "cat conf/door/a.txt",
        "cat src/deep/../a.key",
        "cat ~/notes/a",
        'cat "$HOME"/notes/*',
        "cd ~ && cat notes/a",
      ],
      ...["wc -l < .env", "echo $(< .env)", "while read l; do echo $l; done < .env", "diff README.md <(cat .env)"],
      ...["f=.env; cat $f", "for f in README.md .env; do cat $f; done", "timeout 5 cat .env", "bash -c 'cat .env'"],
      ...[
        "grep -f .env README.md",
        "sed -n p .env",
        "ls private",
        "test -f .env",
        "git diff --no-index README.md .env",
      ],
      ...[
        "env -C conf cat a.key",
        "python3 -c \"print(open('.env').read())\"",
        "jq -n --rawfile a .env '$a'",
        "git -C conf diff --no-index /dev/null a.key",
      ],
      { tool: "read", path: ".env" },
      { tool: "read", path: "conf/door/a.txt" },
      { tool: "read", path: "~/notes/a" },
      { tool: "grep", pattern: ".", path: "private" },
      { tool: "find", pattern: "*", path: "private" },
      { tool: "ls", path: "conf/door" },
    ])("stops %j, naming the rule and its file", async (op) => {
      expect(await user.refusal(op)).toMatchObject(stopped("sandbox.json"));
    });

    it.each(["cat conf/deep/a.key", "ls -a", "cat *.md", "grep -c .env README.md || true", "grep -r fine conf/deep"])(
      "lets `%s` run",
      async (command) => expect(await user.attempt(command)).toMatchObject({ exit: 0 }),
    );

    it("lets a read of tracked files run when the denied ones are not tracked", async () => {
      for (const command of ["git grep hello", "git ls-files | xargs cat", "git log -p", "git diff"]) {
        expect(await user.attempt(command), command).toMatchObject({ exit: 0 });
      }
    });

    it("denies fileExists, whether the file is there or not", async () => {
      const { world } = await user.enter();
      expect(await world.fileExists(".env")).toMatchObject({ kind: "denied" });
      expect(await world.fileExists("conf/none.key")).toMatchObject({ kind: "denied" });
      expect(await world.fileExists("README.md")).toEqual({ kind: "known", exists: true });
    });

    it("leaves denied files out of the grep operation", async () => {
      const { stdout } = await user.attempt({ tool: "grep", pattern: "s3cret|hello" });
      expect(stdout).toContain("README.md");
      expect(stdout).not.toContain(SECRET);
    });

    it("refuses a cwd that is denied", async () => {
      expect((await user.enter("private")).place.refusal).toMatchObject(stopped("private/"));
    });

    it.each(["grep -rE 's3cret|hello' .", "find . -type f -not -path './.git/*' | xargs cat"])(
      mode === "off" ? "stops `%s`" : "hides the files from `%s`, and says so",
      async (command) => {
        const outcome = await user.attempt(command);
        expect(JSON.stringify(outcome)).not.toContain(SECRET);
        const hidden = {
          exit: 0,
          stdout: expect.stringContaining("hello"),
          notes: [expect.stringContaining("not see 4 paths")],
        };
        expect(outcome).toMatchObject(mode === "off" ? stopped("no sandbox hides it") : hidden);
      },
    );

    it("sees a denied file that appears, or is replaced, during a walk", async () => {
      const owner = makeOwner();
      const { world } = await owner.enter();
      await attemptIn(world, "grep -r s3cret conf/deep");
      writeFiles(owner.root, { "conf/deep/.env": SECRET, saved: SECRET });
      renameSync(join(owner.root, "saved"), join(owner.root, ".env"));
      expect(JSON.stringify(await attemptIn(world, "grep -r s3cret conf/deep"))).not.toContain(SECRET);
      expect(JSON.stringify(await attemptIn(world, "grep -r s3cret ."))).not.toContain(SECRET);
    });
  });
});

describe.skipIf(noSandbox)("in a sandbox", () => {
  it("runs a read of paths from data, which would stop without one", async () => {
    const files = { list: "README.md\n" };
    expect(await makeUser({ files }).attempt("xargs cat < list")).toMatchObject({ stdout: "hello\n" });
    expect(await makeUser({ files, mode: "off" }).attempt("xargs cat < list")).toMatchObject(stopped("no sandbox"));
  });

  it("stops only the reads that need it when a rule covers too many files to hide", async () => {
    const user = makeUser({ sandbox: { denyRead: ["*.log"] } });
    writeFiles(user.root, Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`logs/${n}.log`, SECRET])));
    expect(await user.attempt("grep -r s3cret .")).toMatchObject(stopped("too many files"));
    expect(await user.attempt("grep -r hello src")).toMatchObject({ exit: 0 });
    expect(await user.attempt("cat README.md")).toMatchObject({ exit: 0 });
  });

  it("keeps a login from the rest of a line that uses it", async () => {
    const user = makeUser({ home: HOME });
    expect(await user.refusal("gh pr list; grep -r s3cret ~/.config")).toMatchObject(stopped("stays visible for gh"));
    expect(await user.refusal("gh pr list; grep -r hello .")).toBeUndefined();
  });

  it("keeps git status right about a tracked file that is denied", async () => {
    const user = makeUser({ sandbox: { denyRead: [".env", "private"] }, files: { ".env": "", "private/a": "" } });
    expect(await user.attempt("git status --short")).toMatchObject({ exit: 0, stdout: "" });
  });
});
