import { describe, expect, it } from "vitest";
import { git, writeFiles } from "../../support/folders.ts";
import { lacksSandbox, makeUser, SECRET } from "../../support/live-walk.ts";

describe.each((await lacksSandbox()) ? ["off"] : ["off", "auto"])("with the sandbox mode %s", (mode) => {
  const sandbox = { denyRead: [".env"] };

  describe("a denied file that is committed and changed", () => {
    const user = makeUser({ mode, sandbox, files: { "conf/.env": `${SECRET}\n` } });
    writeFiles(user.root, { "conf/.env": `${SECRET} 2\n` });
    git(user.root, "add", "-A");
    writeFiles(user.root, { "conf/.env": `${SECRET} 3\n` });
    const blob = git(user.root, "rev-parse", "HEAD:conf/.env").trim();

    it.each([
      ...["git log -p", "git show", "git show HEAD", "git diff", "git diff --cached", "git diff HEAD", "git diff conf"],
      ...[
        "git show HEAD:conf/.env",
        "git show :conf/.env",
        "cd conf && git show HEAD:./.env",
        "git -C conf log -p -- .",
      ],
      ...["git cat-file -p HEAD:conf/.env", `git cat-file blob ${blob}`, `git show ${blob} -- README.md`],
      ...["git cat-file --batch-all-objects --batch", "echo HEAD:conf/.env | git cat-file --batch", "git grep s3 HEAD"],
      ...["git grep --cached s3", "git log -p --full-diff -- README.md", "git log -p -- '*env'", "git blame conf/.env"],
      ...["git log -L1,1:conf/.env", "git log -p -S README.md", "git status -v", "git log -p -- ':!src'", "git log -u"],
      ...["git show HEAD:README.md HEAD", "git diff-tree -p --root HEAD"],
      ...[`git show -s ${blob}`, `git show --name-only ${blob}`],
      ...["grep -r a .git", "find .git/objects -type f | xargs cat"],
      `cat .git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`,
    ])("stops `%s`", async (command) => {
      expect(await user.refusal(command)).toMatchObject({
        stop: "policyStop",
        reason: expect.stringContaining(".env"),
      });
    });

    it.each([
      ...[
        "git log --oneline",
        "git log --stat",
        "git status",
        "git diff --stat",
        "git diff --name-only",
        "git ls-files",
      ],
      ...["git show HEAD:README.md", "git log -p -- src README.md", "git diff README.md", "git blame README.md"],
      ...["git show HEAD -- src", "git show --stat", "git -C src log -p -- ."],
    ])("runs `%s`", async (command) => {
      const outcome = await user.attempt(command);
      expect(outcome).toMatchObject({ exit: 0 });
      expect(outcome.stdout).not.toContain(SECRET);
    });
  });

  it.each([":/", ":(top)conf", "../*"])("shows nothing denied above the folder to git grep -- %s", async (pathspec) => {
    const user = makeUser({ mode, sandbox, files: { "conf/.env": SECRET } });
    expect(JSON.stringify(await user.attempt(`cd src && git grep s3 -- '${pathspec}'`))).not.toContain(SECRET);
  });

  it("stops for a denied file that only history holds, from the moment it does", async () => {
    const user = makeUser({ mode, sandbox });
    expect(await user.refusal("git log -p")).toBeUndefined();
    writeFiles(user.root, { ".env": SECRET });
    git(user.root, "add", "-A");
    git(user.root, "commit", "-qm", "Add");
    git(user.root, "reset", "-q", "--hard", "HEAD~");
    expect(await user.refusal("git log -p --reflog")).toMatchObject({ stop: "policyStop" });
    expect(await user.refusal("git diff HEAD")).toBeUndefined();
  });
});
