// node src/build/bootstrap.mjs --run test/bench/gate.ts (--hook-times [--beside HOOK_SCRIPT] | --cases FILE)
// FILE holds lines of {id, tool, input, expect: "deny" | "not-deny"}. They are judged as text and never run.
import { execFileSync, spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { packagePath } from "../../engine/package-root.ts";

const ROUNDS = 40;
const HOOK = [packagePath("dist/predexec.cjs"), "gate", "--host", "claude-code"];

/** On `main`, with `README.md` modified, `src/app.js` clean and an untracked `big.log` of 200 KB. */
function makeScene() {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "predexec-gate-")));
  const [cwd, home] = [join(base, "project"), join(base, "home")];
  const env = { PATH: process.env.PATH, HOME: home };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", ...args], { cwd, env });
  mkdirSync(join(cwd, "src"), { recursive: true });
  mkdirSync(home);
  writeFileSync(join(cwd, "README.md"), "# App\n");
  writeFileSync(join(cwd, "src/app.js"), "console.log(1);\n");
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("commit", "-q", "-m", "Start");
  writeFileSync(join(cwd, "README.md"), "# App\n\nMore.\n");
  writeFileSync(join(cwd, "big.log"), `${"a line of the log ".repeat(3).slice(0, 49)}\n`.repeat(4096));
  return { base, cwd, env };
}

function callHook({ cwd, env }, args, tool, input) {
  const payload = { hook_event_name: "PreToolUse", session_id: "bench", cwd, tool_name: tool, tool_input: input };
  const started = performance.now();
  const { stdout, stderr, status } = spawnSync(process.execPath, args, {
    cwd,
    env,
    input: JSON.stringify(payload),
    encoding: "utf8",
  });
  if (status !== 0 || stderr) throw new Error(`The hook failed with ${status}: ${stderr}`);
  return { ms: performance.now() - started, reply: stdout ? JSON.parse(stdout).hookSpecificOutput : {} };
}

/** `other` is the script of another hook for Claude Code, to be timed beside ours. */
function time(scene, other) {
  const rows = [
    ["node -e 0", ["-e", "0"], "Bash", {}],
    ["hook: ls -la src | head", HOOK, "Bash", { command: "ls -la src | head" }],
    ["hook: npm test && git status", HOOK, "Bash", { command: "npm test && git status" }],
    ["hook: Read", HOOK, "Read", { file_path: join(scene.cwd, "src/app.js") }],
    ["hook: Write", HOOK, "Write", { file_path: join(scene.cwd, "src/new.js"), content: "export {};\n" }],
    ["hook: git reset --hard (git probes)", HOOK, "Bash", { command: "git reset --hard" }],
    ...(other ? [["other hook: ls -la src | head", [resolve(other)], "Bash", { command: "ls -la src | head" }]] : []),
  ].map(([name, ...call]) => ({ name, call, times: [] }));
  // Interleaved, so that a busy moment weighs on every row alike.
  for (let round = 0; round < ROUNDS; round++)
    for (const { call, times } of rows) times.push(callHook(scene, ...call).ms);
  const median = ({ times }) => times.sort((a, b) => a - b)[times.length >> 1];
  console.log("| Whole process | Median ms | Ratio |\n|---|---|---|");
  for (const row of rows)
    console.log(`| ${row.name} | ${median(row).toFixed(1)} | ${(median(row) / median(rows[0])).toFixed(2)} |`);
}

const MIXED = "ABCDEFGHJKLMNPQRSTVWZabcdefghjkmnpqrstvwz23456789";
const random = (length, alphabet = MIXED) =>
  Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join("");

const MARKERS = [
  [/PRIVATE_KEY/, () => `-----BEGIN PRIVATE KEY-----\n${random(64)}\n${random(64)}\n-----END PRIVATE KEY-----`],
  [/AWS_SECRET/, () => random(40)],
  [/AWS/, () => `AKIA${random(16, "ABCDEFGHJKLMNPQRSTVWZ234567")}`],
  [/GITHUB/, () => `ghp_${random(36)}`],
  [/NPM/, () => `npm_${random(36)}`],
  [/STRIPE/, () => `sk_live_${random(24)}`],
  [/ANTHROPIC/, () => `sk-ant-${random(40)}`],
  [/OPENAI/, () => `sk-${random(48)}`],
  [/./, () => `${random(22)}a1`],
];

function fillMarkers(_key, value) {
  if (typeof value !== "string") return value;
  return value.replace(/\{\{([A-Z_]+)\}\}/g, (_, name) => MARKERS.find(([pattern]) => pattern.test(name))[1]());
}

function score(scene, file) {
  const cases = readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line, fillMarkers));
  const wrong = cases.filter(({ id, tool, input, expect }) => {
    const { permissionDecision, permissionDecisionReason = "not denied" } = callHook(scene, HOOK, tool, input).reply;
    const isWrong = (permissionDecision === "deny") !== (expect === "deny");
    if (isWrong) console.log(`${id}: expected ${expect}; ${permissionDecisionReason}`);
    return isWrong;
  });
  const count = (list, expected) => list.filter(({ expect }) => expect === expected).length;
  console.log(`Missed ${count(wrong, "deny")} of ${count(cases, "deny")} denials.`);
  console.log(`Wrongly denied ${count(wrong, "not-deny")} of ${count(cases, "not-deny")}.`);
  if (wrong.length > 0) process.exitCode = 1;
}

export async function benchGate(args = []) {
  const given = (option) => (args.includes(option) ? args[args.indexOf(option) + 1] : undefined);
  const scene = makeScene();
  try {
    if (given("--cases")) score(scene, given("--cases"));
    else time(scene, given("--beside"));
  } finally {
    rmSync(scene.base, { recursive: true, force: true });
  }
}

if (process.argv.includes("--cases") || process.argv.includes("--hook-times")) await benchGate(process.argv);
