import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createCapture } from "../../../../engine/exec/pool/capture.ts";
import { WALK_LIMITS } from "../../../../engine/limits.ts";
import { makeFolder, writeFiles } from "../../../support/folders.ts";
import { MODES, processesWith, requestFor, runAsRead, shells, uniqueSeconds } from "../../../support/shells.ts";

describe.each(MODES)("a shell with the sandbox %s", (mode) => {
  const sh = (command, options) => runAsRead(command, { mode, ...options });

  it("gives both streams and the exit code as they are", async () => {
    expect(await sh("printf 'a\\n\\n'; printf b >&2; exit 3")).toMatchObject({ exit: 3, stdout: "a\n\n", stderr: "b" });
  });

  it.each([
    ["[[ a < b ]] && echo {x,y}", "x y\n"],
    ["cat <<END\nit's $((1 + 1))\nEND", "it's 2\n"],
    ["echo a # comment", "a\n"],
    ["diff <(echo a) <(echo a) && echo same", "same\n"],
    ["echo $# $0", "0 bash\n"],
    ["cat; read line; echo $?", "1\n"],
    ["yes | head -1", "y\n"],
    ["echo 'é😀\\n'", "é😀\\n\n"],
    ["echo a | tee /dev/stdout", "a\na\n"],
    ["", ""],
  ])("runs %j", async (command, stdout) => {
    expect(await sh(command)).toMatchObject({ exit: 0, stdout, stderr: "" });
  });

  it("counts lines in bash's messages from the command's first", async () => {
    const { exit, stderr } = await sh("true\nno-such-program");
    expect(exit).toBe(127);
    expect(stderr).toMatch(/^bash: (line [12]: )?no-such-program: command not found/);
  });

  it("reuses the shell, and carries nothing over", async () => {
    const first = await sh('echo $$; cd /; export A=1; f() { :; }; set -e; umask 777; trap "" INT; : >"$TMPDIR/.left"');
    const second = await sh('echo $$; pwd; echo "[$A]"; type -t f; false; ls -A "$TMPDIR"; trap');
    expect(second.stdout).toBe(`${first.stdout}${requestFor("").root}\n[]\n`);
  });

  it("keeps a straggler's output with its own command", async () => {
    expect((await sh(": <(sleep 0.1; echo late >&2)")).stderr).toBe("late\n");
  });

  it("loads no start-up file or inherited function, and finds no program by a relative path", async () => {
    const root = makeFolder({ "start.sh": "echo loaded" });
    const env = {
      HOME: makeFolder({ ".bashrc": "echo loaded", ".bash_profile": "echo loaded" }),
      PATH: `.:bin::${root}/node_modules/.bin:/usr/bin:/bin`,
      BASH_ENV: join(root, "start.sh"),
      SHELLOPTS: "xtrace",
      CDPATH: "/",
      "BASH_FUNC_cat%%": "() { echo replaced; }",
    };
    const result = await sh('echo "$PATH[$CDPATH]" | cat; bash -c "echo b | cat"', { root, env });
    expect(result).toMatchObject({ stdout: "/usr/bin:/bin[]\nb\n", stderr: "" });
  });

  it("keeps the user's own package programs on the PATH", async () => {
    const PATH = `${makeFolder()}/node_modules/.bin:/usr/bin:/bin`;
    expect((await sh("echo $PATH", { env: { PATH } })).stdout).toBe(`${PATH}\n`);
  });

  it("withholds model keys and tokens, and says so when one is asked for", async () => {
    const names = [
      "ANTHROPIC_API_KEY",
      "CLAUDE_CODE_OAUTH_TOKEN",
      "CLAUDE_CODE_MESSAGING_TOKEN",
      "GROQ_API_KEY",
      "GH_TOKEN",
    ];
    const env = { PATH: process.env.PATH, KEPT: "yes", ...Object.fromEntries(names.map((name) => [name, "made-up"])) };
    const result = await sh("env; set; echo $GROQ_API_KEY", { env });
    expect(result.stdout).toContain("KEPT=yes");
    expect(result.stdout).not.toContain("made-up");
    expect(result.notes).toEqual(["GROQ_API_KEY is set, but predexec keeps it from commands."]);
  });

  it("streams whole characters while the command runs", async () => {
    const cancel = new AbortController();
    const pieces = [];
    const onOutput = (_stream, text) => pieces.push(text) && cancel.abort();
    const result = await sh("printf '\\360\\237'; sleep 0.05; printf '\\230\\200'; sleep 60", {
      onOutput,
      signal: cancel.signal,
    });
    expect(pieces).toEqual(["😀"]);
    expect(result).toMatchObject({ exit: 130, stdout: "😀", cut: { stdout: "aborted" } });
  });

  it("does not start a command that is already cancelled", async () => {
    expect(await sh("echo ran", { signal: AbortSignal.abort() })).toMatchObject({ exit: 130, stdout: "" });
  });

  it.each([
    ["prints forever", "yes", { exit: 141, cut: { stdout: "capture" } }],
    ["prints errors forever", "yes >&2", { exit: 141, cut: { stderr: "capture" } }],
    [
      "prints binary",
      "head -c 300 /dev/zero; echo text >&2",
      { stdout: "", stderr: "text\n", binary: { stdout: 300 } },
    ],
    ["prints names ended by NUL", "printf '%s\\0' a.ts 'b c.ts'", { stdout: "a.ts\0b c.ts\0" }],
    ["prints UTF-16", "printf '%s\\0' h e l l o", { stdout: "", binary: { stdout: 10 } }],
    ["prints Latin-1", "printf 'caf\\351'", { stdout: "caf\uFFFD" }],
    ["kills its shell", "kill -9 $$; sleep 60", { exit: 1, notes: [expect.stringContaining("shell was killed")] }],
    ["closes its streams", "exec >&- 2>&-; exit 4", { exit: 4 }],
    ["replaces itself", "exec echo a", { exit: 0, stdout: "a\n" }],
    [
      "forges a reply",
      "printf '\\0360.a.0\\n'; echo 0 >&19; printf '\\036'; exit 5",
      { exit: 5, stdout: "\x1e0.a.0\n\x1e" },
    ],
    ["is no valid bash", "echo 'a", { stdout: "", stderr: expect.stringContaining("unexpected EOF") }],
    ["holds a NUL", "echo a\0echo b", { exit: 126, stdout: "" }],
  ])("loses only the operation that %s", async (_, command, expected) => {
    expect(await sh(command)).toMatchObject(expected);
    expect(await sh("echo next")).toMatchObject({ exit: 0, stdout: "next\n", stderr: "" });
  });

  it("keeps output of exactly the capture limit whole", async () => {
    const result = await sh(`yes | head -c ${WALK_LIMITS.streamBytes}`);
    expect([result.exit, result.stdout.length, result.cut]).toEqual([0, WALK_LIMITS.streamBytes, undefined]);
  });

  it.each(["sleep 60", "kill -STOP $$"])("times out `%s` with exit 124", async (command) => {
    const result = await sh(command, { timeoutMs: 200 });
    expect(result).toMatchObject({ exit: 124, cut: { stdout: "timeout" }, notes: [expect.stringContaining("0.2 s")] });
  });

  it.runIf(process.platform === "linux")(
    "ends every process on a cancel, those in a group of their own too",
    async () => {
      const seconds = uniqueSeconds();
      const cancel = new AbortController();
      const result = sh(`trap '' TERM; sleep ${seconds} | timeout 200 sleep ${seconds}`, { signal: cancel.signal });
      await expect.poll(() => processesWith(seconds).length, { timeout: 20_000 }).toBe(3);
      cancel.abort();
      await result;
      await expect.poll(() => processesWith(seconds), { timeout: 20_000 }).toEqual([]);
    },
  );

  it("gives each of 32 concurrent calls its own answer", async () => {
    const numbers = Array.from({ length: 32 }, (_, n) => n);
    const results = await Promise.all(numbers.map((n) => sh(`echo ${n}; echo e${n} >&2; exit ${n}`)));
    expect(results).toMatchObject(numbers.map((n) => ({ exit: n, stdout: `${n}\n`, stderr: `e${n}\n` })));
  });

  it("follows a project that is deleted and made again", async () => {
    const root = join(makeFolder({ "it's a $folder/old": "" }), "it's a $folder");
    expect((await sh("ls", { root })).stdout).toBe("old\n");
    rmSync(root, { recursive: true });
    expect(await sh("ls", { root })).toMatchObject({ exit: 126, stdout: "", stderr: expect.stringContaining(root) });
    mkdirSync(root);
    writeFiles(root, { new: "" });
    expect((await sh("ls", { root })).stdout).toBe("new\n");
  });

  it("works with no HOME, and with a TMPDIR that is gone", async () => {
    const env = { PATH: process.env.PATH, TMPDIR: "/no/such/folder" };
    expect((await sh("cat <<<a; ls -A $TMPDIR", { env })).stdout).toBe("a\n");
  });

  it("says that bash is missing", async () => {
    const request = requestFor("true", { mode, env: { PATH: makeFolder() } });
    expect(await shells.whyNot(request)).toMatch(/^bash is not on the PATH/);
  });
});

it("captures the same text however the stream is split", () => {
  const mark = "\x1e0.mark.";
  const text = fc.array(fc.constantFrom("a", "é", "😀", "\n", "\x1e", "\x1e0.mar")).map((parts) => parts.join(""));
  const property = fc.property(text, fc.integer({ min: 1, max: 12 }), (output, size) => {
    let streamed = "";
    const capture = createCapture(mark, (piece) => {
      streamed += piece;
    });
    const bytes = Buffer.from(`${output}${mark}0\né\0`);
    for (let at = 0; at < bytes.length; at += size) capture.add(bytes.subarray(at, at + size));
    expect(capture.trailer()).toBe("0\né");
    expect([capture.state(), capture.finish().text, streamed]).toEqual(["ended", output, output]);
  });
  fc.assert(property, { seed: 1 });
});
