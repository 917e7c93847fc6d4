import fc from "fast-check";
import { expect, it } from "vitest";
import { makeFolder } from "../../support/folders.ts";
import { judge } from "./support.ts";

const cwd = makeFolder({ "a.txt": "a" });
const setup = { dryRun: true, exec: () => "" };
const faults = ({ results }) => results.filter(({ message }) => /could not be (applied|checked):/.test(message));

const FRAGMENTS =
  `git push commit checkout clean stash rm find sed head tail curl tee cd sudo bash eval xargs python3 del cp chmod echo
  printf -f -r -c -n -C -e -exec -delete -- - + : . .. / ~ * [ {} {a,b} $X "$X" $( ) ; && | > < <<< ' " \\ a.txt main 1,5p constructor`.split(
    /\s+/,
  );

it("no command line makes a rule throw", async () => {
  const lines = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 9 }).map((words) => words.join(" "));
  await fc.assert(
    fc.asyncProperty(lines, async (command) => {
      expect(faults(await judge(cwd, "Bash", { command }, setup))).toEqual([]);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

it("no parameter of the wrong kind makes a rule throw", async () => {
  const tools = fc.constantFrom(
    "Bash",
    "Read",
    "Write",
    "MultiEdit",
    "apply_patch",
    "move_file",
    "WebFetch",
    "toString",
  );
  const names = fc.constantFrom(
    "command",
    "file_path",
    "content",
    "edits",
    "offset",
    "limit",
    "url",
    "headers",
    "workdir",
  );
  const params = fc.dictionary(names, fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.string({ unit: "binary-ascii" })));
  await fc.assert(
    fc.asyncProperty(tools, params, async (tool, given) => {
      expect(faults(await judge(cwd, tool, given, setup))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
