import { spawn, spawnSync } from "node:child_process";
import { on, once } from "node:events";
import { closeSync, constants, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { openTerminal } from "../ui/support/terminal.ts";

const STARTS = 9;
const ROUNDS = 5;
const KEYS_PER_ROUND = 20;
const MEMORY_KEYS = 5000;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Every node has two children, as far as the nodes go. The root prints a file. */
function planOf(size, file) {
  const edgeTo = (child) => ({ when: `stdout =~ /needle ${child}/`, to: `node${child}` });
  const nodes = Array.from({ length: size }, (_, index) => ({
    id: `node${index}`,
    commands: [index === 0 ? `cat ${file}` : `echo ${index}`],
    edges: [2 * index + 1, 2 * index + 2].filter((child) => child < size).map(edgeTo),
  }));
  return JSON.stringify({ nodes }, null, 2);
}

function prepare(cwd) {
  const line = "a line of output, of the kind that a build might print, 0123456\n";
  writeFileSync(join(cwd, "small.txt"), `${line.repeat(100)}needle 1\n`);
  writeFileSync(join(cwd, "large.txt"), `${line.repeat(2 ** 17 - 1)}needle 1\n`);
  writeFileSync(join(cwd, "small.json"), planOf(3, "small.txt"));
  writeFileSync(join(cwd, "large.json"), planOf(256, "large.txt"));
}

/** The program is this process's child, on the terminal of a tmux pane that does not read it. */
async function start(args, { cwd, env }) {
  const terminal = openTerminal(["sleep", "3600"], { cwd, columns: 120, rows: 40 });
  const tty = openSync(terminal.ask("#{pane_tty}"), constants.O_RDWR | constants.O_NOCTTY);
  const node = ["--expose-gc", "--import", resolve("test/bench/tui-probe.mjs"), resolve("dist/predexec.cjs")];
  const began = performance.now();
  const child = spawn(process.execPath, [...node, ...args], { cwd, env, stdio: [tty, tty, tty, "ipc"] });
  async function next(type) {
    for await (const [message] of on(child, "message", { signal: AbortSignal.timeout(60_000) })) {
      if (message.type === type) return message.value;
    }
  }
  await next("frame");
  const firstFrameMs = performance.now() - began;
  const measure = (type) => child.send(type) && next(type);
  async function cpuPerKey(keys) {
    const before = await measure("cpu");
    for (const key of keys) {
      terminal.type(key);
      await next("frame");
      // A typist's pace, which also lets the work that the key began come to its end.
      await pause(80);
    }
    return ((await measure("cpu")) - before) / keys.length;
  }
  async function close() {
    child.kill();
    await once(child, "exit");
    closeSync(tty);
    await terminal.close();
  }
  return { terminal, firstFrameMs, measure, cpuPerKey, close };
}

async function firstFrames(place) {
  const times = { bare: [], home: [], plan: [] };
  for (let round = 0; round < STARTS; round++) {
    const began = performance.now();
    spawnSync(process.execPath, ["-e", "0"], place);
    times.bare.push(performance.now() - began);
    for (const [name, args] of Object.entries({ home: [], plan: ["tui", "find-tests"] })) {
      const ui = await start(args, place);
      times[name].push(ui.firstFrameMs);
      await ui.close();
    }
  }
  const bare = median(times.bare);
  console.log("| First frame | ms | Times `node -e 0` (target 10) |\n|---|---|---|");
  for (const [label, name] of Object.entries({ "`node -e 0`": "bare", Home: "home", "A plan": "plan" })) {
    console.log(`| ${label} | ${median(times[name]).toFixed(0)} | ${(median(times[name]) / bare).toFixed(1)} |`);
  }
}

/** The keys that lead to each activity from the one before, and the keys that it repeats. */
const ACTIVITIES = [
  { label: "Moving in the tree", enter: "", keys: "jjkk" },
  { label: "Stepping back and forth", enter: "", keys: "pn" },
  { label: "Scrolling the output", enter: "\t\t", keys: "\x15\x04" },
  { label: "Typing a condition", enter: "\tje\x02", keys: "x\x7f" },
];

async function keyCosts(small, large) {
  console.log("\n| CPU per key, ms | 3 nodes | 256 nodes, 8 MiB | Ratio (target 1.3) |\n|---|---|---|---|");
  for (const { label, enter, keys } of ACTIVITIES) {
    const costs = [[], []];
    for (const ui of enter ? [small, large] : []) ui.terminal.type(enter);
    // The first round only warms up.
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [index, ui] of [small, large].entries()) {
        costs[index].push(await ui.cpuPerKey(keys.repeat(KEYS_PER_ROUND / keys.length)));
      }
    }
    const [base, own] = costs.map((each) => median(each.slice(1)));
    console.log(`| ${label} | ${base.toFixed(1)} | ${own.toFixed(1)} | ${(own / base).toFixed(2)} |`);
  }
}

async function memory({ terminal, measure }) {
  const burst = `${"j".repeat(38)}g\t\t${"\x04".repeat(5)}g\t`.padEnd(49, "]");
  const readings = [];
  terminal.type("\x03");
  for (let keys = 0; keys <= MEMORY_KEYS + 500; keys += burst.length + 1) {
    if (keys % 1000 === 500) readings.push(await measure("memory"));
    terminal.type(`${burst}?`);
    await terminal.sees("Esc close");
    terminal.type("?");
    await terminal.sees("q quit");
  }
  console.log(
    `\nMemory in use, MiB, at each 1,000 of ${MEMORY_KEYS} keys: ${readings.map((mib) => mib.toFixed(1)).join(", ")}.`,
  );
}

export async function benchTui() {
  const cwd = mkdtempSync(join(tmpdir(), "predexec-bench-"));
  // A certificate bundle would add its loading time to both sides, and flatter the ratio.
  const env = {
    ...process.env,
    LC_ALL: "C.UTF-8",
    TERM: "tmux-256color",
    PREDEXEC_STATE_DIR: join(cwd, "state"),
    NODE_EXTRA_CA_CERTS: undefined,
  };
  const open = [];
  try {
    prepare(cwd);
    await firstFrames({ cwd, env });
    for (const plan of ["small.json", "large.json"]) {
      const ui = await start(["tui", plan], { cwd, env });
      open.push(ui);
      ui.terminal.type("n");
      await ui.terminal.sees("step 1");
    }
    await keyCosts(...open);
    await memory(open[1]);
    await pause(1000);
    const before = await open[1].measure("cpu");
    await pause(5000);
    console.log(`CPU in 5 s idle: ${((await open[1].measure("cpu")) - before).toFixed(1)} ms.`);
  } finally {
    for (const ui of open) await ui.close();
    rmSync(cwd, { recursive: true, force: true });
  }
}
