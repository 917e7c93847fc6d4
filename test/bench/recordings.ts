import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { freshEnv, medians, PREDEXEC, printRatios, runProgram, scratchFolder } from "./measure.ts";

const predexec = (env, ...args) => runProgram([process.execPath, PREDEXEC, ...args], { env });

/** A user who has `count` recordings of a nine-node walk that captured `megabytes`. */
async function userWith(count, megabytes) {
  const line = "src/some/file.ts:12:a line of output\n";
  const edges = [
    { when: "stdout =~ /^(?<file>\\S+) is missing/m", to: "a" },
    { when: "exit == 0", to: "a" },
  ];
  const root = scratchFolder({
    output: line.repeat((megabytes * 1e6) / 9 / line.length),
    "p.json": JSON.stringify({ maxDepth: 8, nodes: [{ id: "a", commands: ["cat output"], edges }] }),
  });
  const env = { ...freshEnv(), PREDEXEC_STATE_DIR: scratchFolder() };
  await runProgram(["bash", "-c", '"$0" "$1" run p.json; [ $? = 1 ]', process.execPath, PREDEXEC], { cwd: root, env });
  const folder = join(env.PREDEXEC_STATE_DIR, "runs");
  const [name] = readdirSync(folder);
  for (let copy = 1; copy < count; copy++)
    copyFileSync(join(folder, name), join(folder, name.replace(".", `${copy}.`)));
  return env;
}

export async function benchRecordings() {
  const users = [await userWith(1, 3), await userWith(1, 30), await userWith(50, 0.1), await userWith(500, 0.1)];
  const works = users.map((env, index) => () => (index < 2 ? predexec(env, "replay", "last") : predexec(env, "runs")));
  const [small, large, few, many] = await medians(works, { rounds: 7 });
  printRatios([
    { work: "`replay`, 30 MB of output", ours: large, baseline: "3 MB", theirs: small, target: 12 },
    { work: "`runs`, 500 recordings", ours: many, baseline: "50 recordings", theirs: few, target: 12 },
  ]);
}
