import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { analyzeCommand } from "../../../engine/shell/analyze.ts";

const last = (command, options) => analyzeCommand(command, options).commands.at(-1);
const programs = (command) => analyzeCommand(command).commands.map(({ program }) => program);
const values = (command) => last(command).words.map(({ value }) => value);

/** Each path as `what:path`, with `/**` after a recursive one. */
function paths(command) {
  return last(command).paths.map(
    (path) =>
      `${path.reads}:${path.path ?? (path.pattern ? `glob ${path.pattern}` : "data")}${path.recursive ? "/**" : ""}`,
  );
}

describe("the list of commands", () => {
  it("looks through wrappers, substitutions and called functions, also past a write", () => {
    expect(programs("rm a; sudo env A=1 xargs bash -c 'cat $(ls)'")).toEqual([
      "rm",
      "sudo",
      "env",
      "xargs",
      "bash",
      "ls",
      "cat",
    ]);
    expect(values('f() { git push "$@"; }; f -f origin')).toEqual(["git", "push", "-f", "origin"]);
    expect(programs("f() { f; }; g() { rm a; }; f")).toEqual(["f", "f"]);
  });

  it("resolves quotes, braces, variables and loops", () => {
    expect(values(`x='b c'; /bin/echo a{1,2} $x "$x" $'\\t' ''`)).toEqual([
      "/bin/echo",
      "a1",
      "a2",
      "b",
      "c",
      "b c",
      "\t",
      "",
    ]);
    expect(analyzeCommand("for f in a b; do cat $f; done").commands.map(({ words }) => words[1].value)).toEqual([
      "a",
      "b",
    ]);
    expect(last('d=$(mktemp -d); rm -r "$d/a"').words[2].pieces).toMatchObject([
      { outputOf: "mktemp" },
      { text: "/a" },
    ]);
  });

  it("gives each command its place, redirects and effect", () => {
    const [ls, , grep, tee] = analyzeCommand("ls && { grep a <<E | A=1 tee f; } 2>log\nbody\nE").commands;
    expect(ls).toMatchObject({ effect: "read", follows: undefined });
    expect(grep).toMatchObject({ follows: "&&", isPiped: true, input: { value: "body\n" } });
    expect(tee).toMatchObject({
      effect: "write",
      pipedFrom: grep,
      assignments: [{ name: "A", value: { value: "1" } }],
    });
    expect(tee.outerRedirects).toMatchObject([
      { operator: ">", descriptor: 2, target: { value: "log" }, opensForWriting: true },
    ]);
  });

  it.each([
    ["cd a && cd ../b && ls", ["b"]],
    ["cd a; ls", ["a", "."]],
    ["cd a || exit 1; ls", ["a"]],
    ["cd a || ls", ["."]],
    ["(cd a); cd b | cat; env cd c; ls", ["."]],
    ["command cd /a && ls", ["/a"]],
    ["cd && cd .ssh && ls", ["~/.ssh"]],
    ['cd "$HOME"/../x && ls', ["~/../x"]],
    ["cd '~' && ls", ["./~"]],
    ["env -C a ls", ["a"]],
    ["cd $x && ls", undefined],
    ["cd - && ls", undefined],
    ["while true; do cd ..; done; ls", undefined],
  ])("follows the folder of %s", (command, folders) => expect(last(command).folders).toEqual(folders));

  it("says whether it saw everything", () => {
    expect(analyzeCommand("npm test > f")).toMatchObject({ isParsed: true, isComplete: true });
    expect(analyzeCommand("$x a")).toMatchObject({ isParsed: true, isComplete: false });
    expect(analyzeCommand("bash -c 'if'")).toMatchObject({ isParsed: false, isComplete: false });
  });
});

describe("path operands", () => {
  it.each([
    ["head -n 5 a ~/b - < c", ["content:a", "content:~/b", "content:c"]],
    ["cat '~/a' src/*.ts 'a*'? $x", ["content:./~/a", "content:glob src/*.ts", "content:glob a\\*?", "content:data"]],
    ['for f in a/*; do cat "$f"; done', ["content:glob a/*"]],
    ["ls", ["names:."]],
    ["[[ -f a ]]", ["names:a"]],
    ["grep a b", ["content:b"]],
    ["grep -f p -r", ["content:p", "content:./**"]],
    ["grep --recur a b", ["content:b/**"]],
    ["rg a", ["content:./**"]],
    ["ls | rg a", []],
    ["rg --files src", ["names:src/**"]],
    ["wc --files0-from=list", ["content:list", "content:data"]],
    ["sha256sum -c sums", ["content:data", "content:sums"]],
    ["jq --rawfile a b . c", ["content:b", "content:c"]],
    ["awk 1 n=1 f", ["content:f"]],
    ["git show HEAD:.env", ["content:.env/**"]],
    ["git -C a diff -- b", ["names:a", "content:a/b/**"]],
    ["git diff --stat", ["names:./**"]],
    ["git diff --no-index /a /b", ["content:/a/**", "content:/b/**"]],
    ["python3 -c 'open(\"a\"); open(x)'", ["content:a", "content:data"]],
    ["node -p 'require(\"./a.json\")'", ["content:./a.json"]],
  ])("%s", (command, expected) => expect(paths(command)).toEqual(expected));

  it.each([
    "git ls-files | head | xargs cat",
    "cat $(git ls-files | head)",
    'for f in $(git ls-files | head); do cat "$f"; done',
    'git ls-files | head | while read -r f; do cat "$f"; done',
  ])("names the pipeline behind %s", (command) => {
    expect(last(command).paths[0].namedBy.map(({ program }) => program)).toEqual(["git", "head"]);
  });

  it("names no pipeline for an operand that holds more", () => {
    expect(last('cat "$(ls)/../a"').paths[0].namedBy).toBeUndefined();
    expect(last("ls | xargs -a list cat").paths[0].namedBy).toBeUndefined();
  });

  it("marks what shows content from history", () => {
    for (const command of ["git log -p", "git show", "git cat-file -p a"])
      expect(last(command).readsHistory).toBe(true);
    for (const command of ["git log", "git show --stat", "git status"]) expect(last(command).readsHistory).toBeFalsy();
  });
});

describe("network readers", () => {
  it.each([
    ["curl https://example.invalid", {}],
    ["gh pr list", { login: "gh" }],
    ["gh api user", { login: "gh" }],
    ["docker compose ps", { login: "docker" }],
    ["kubectl get pods", { login: "kubectl" }],
    ["npm view a", { login: "npm" }],
    ["git ls-remote", {}],
    ["git remote show origin", {}],
    ["npm ls", undefined],
    ["git log", undefined],
    ["gh --version", undefined],
  ])("%s", (command, network) => expect(last(command).network).toEqual(network));

  it.each([
    "gh pr view VALUE",
    "x=VALUE; gh pr view $x",
    "bash -c 'gh pr view VALUE'",
    "echo `gh pr view \\\\VALUE`",
    "for x in VALUE; do env gh pr view $x; done",
  ])("stops bound text in %s", (command) => {
    const start = command.indexOf("VALUE");
    expect(analyzeCommand(command).effect).toBe("read");
    expect(analyzeCommand(command, { boundText: [{ start, end: start + 5 }] }).reason).toContain("over the network");
  });

  it("lets bound text reach another command of the line", () => {
    expect(analyzeCommand("gh pr list | grep VALUE", { boundText: [{ start: 18, end: 23 }] }).effect).toBe("read");
  });
});

describe("the user's settings", () => {
  it.each([
    ["timeout 5 env A=1 bd show 1", { readOnlyHeads: ["bd show"] }, "readOnlyHeads"],
    ["touch f", { readOnlyHeads: ["touch"] }, "readOnlyHeads"],
    ["git fetch -n", { readOnlyHeads: ["git fetch"] }, "readOnlyHeads"],
    ["npm run lint -s", { allowScripts: ["npm run lint"] }, "allowScripts"],
    ["python3 tools/a.py", { allowScripts: ["tools/a.py"] }, "allowScripts"],
    ["./tools/a.sh", { allowScripts: ["tools/a.sh"] }, "allowScripts"],
    ["bash a.sh", { allowScripts: ["bash a.sh"] }, "allowScripts"],
  ])("allow %s", (command, options, setting) => {
    expect(analyzeCommand(command, options).effect).toBe("read");
    expect(last(command, options).allowedBy).toBe(setting);
  });

  it.each([
    ["bd close 1", { readOnlyHeads: ["bd show", "b", ""] }],
    ["./bd", { readOnlyHeads: ["bd"] }],
    ["bd > f", { readOnlyHeads: ["bd"] }],
    ["PATH=. bd", { readOnlyHeads: ["bd"] }],
    ["sed -i p f", { readOnlyHeads: ["sed"] }],
    ["git push", { readOnlyHeads: ["git"] }],
    ["rm f", { allowScripts: ["rm"] }],
    ["bash a.sh", { allowScripts: ["a.sh"] }],
    ["python3 -c 'import x'", { allowScripts: ["python3"] }],
    ["source a.sh", { allowScripts: ["source a.sh"] }],
  ])("do not allow %s", (command, options) => expect(analyzeCommand(command, options).effect).not.toBe("read"));

  it("are suggested only when they would help", () => {
    expect(analyzeCommand("ls | bd").allowWith).toEqual({ setting: "readOnlyHeads", program: "bd" });
    expect(analyzeCommand("npm run lint").allowWith).toEqual({ setting: "allowScripts", program: "npm run lint" });
    for (const command of ["sort -o f", "rm f", "git push"]) expect(analyzeCommand(command).allowWith).toBeUndefined();
  });
});

describe("bad input", () => {
  it("names the word at fault", () => {
    expect(analyzeCommand("ls | sort -ro f").reason).toBe("`sort -o` writes");
    expect(analyzeCommand(`${"x".repeat(500)}`).reason.length).toBeLessThan(120);
  });

  it.each([
    ["a long line", "ls;".repeat(30_000), "longer than 65536"],
    ["a long word", `ls ${"a".repeat(40_000)}`, "longer than 32768"],
    ["nested substitutions", `${"echo $(".repeat(3000)}${")".repeat(3000)}`, /nested|not valid/],
    ["nested groups", `${"{ ".repeat(5000)}ls${"; }".repeat(5000)}`, /nest/],
    ["nested wrappers", `${"env ".repeat(5000)}ls`, "nested"],
    ["nested loops", `${"for a in 1 2 3 4; do ".repeat(20)}ls${"; done".repeat(20)}`, "expands to more"],
    ["a doubling variable", `a=xx; ${"a=$a$a; ".repeat(60)}`, "longer than"],
    ["a NUL", "ls\0", "control character"],
  ])("refuses %s", (_, command, reason) => {
    expect(analyzeCommand(command)).toMatchObject({ effect: "script", isComplete: false });
    expect(analyzeCommand(command).reason).toMatch(reason);
  });

  it("examines a longer line when asked to", () => {
    expect(analyzeCommand(`cat <<E\n${"a\n".repeat(100_000)}E\nrm f`, { maxLength: 1_000_000 }).effect).toBe("write");
  });

  it("never throws", () => {
    const bits = [
      ..."$(){}[]<>|&;'\"`\\\n #=~*!-,",
      "ls",
      "sed",
      "for",
      "in",
      "do",
      "done",
      "<<E",
      "E",
      "((",
      "[[",
      "]]",
      "x",
      "1",
    ];
    const lines = fc.array(fc.constantFrom(...bits), { maxLength: 25, size: "max" }).map((parts) => parts.join(""));
    fc.assert(
      fc.property(lines, (line) => analyzeCommand(line).reason.length > 0),
      { seed: 1, numRuns: 3000 },
    );
  });
});
