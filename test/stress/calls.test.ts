import { expect, test } from "vitest";
import { makeRepo } from "../support/folders.ts";
import { connectMcp } from "../support/mcp.ts";
import { IS_STRESS, STRESS_TIMEOUT, scaled } from "../support/scale.ts";
import { footprint, lacksProc } from "./processes.ts";

const AT_ONCE = 32;

function planFor(number, isSlow) {
  const first = isSlow ? `echo call-${number}; sleep 30` : `echo call-${number}`;
  return {
    nodes: [
      { id: "a", commands: [first], edges: [{ when: "stdout =~ /call-(?<n>\\d+)/", to: "b" }] },
      { id: "b", parallel: true, commands: [{ tool: "read", path: "a.txt" }, "echo answer-{{n}}"] },
    ],
  };
}

/** Every tenth call is cancelled once it is under way. Gives the calls whose answer was not their own. */
async function makeCalls(server, count) {
  const wrong = [];
  let next = 0;
  const caller = async () => {
    for (let number = next++; number < count; number = next++) {
      const isCancelled = number % 10 === 9;
      const controller = new AbortController();
      const onprogress = () => isCancelled && setTimeout(() => controller.abort(), number % 70);
      const text = await server
        .call({ plan: planFor(number, isCancelled) }, { signal: controller.signal, onprogress })
        .then(
          ({ content }) => content[0].text,
          (error) => (controller.signal.aborted ? "cancelled" : String(error)),
        );
      const own = isCancelled
        ? /^cancelled$/
        : new RegExp(`^# stop: leaf.*\ncall-${number}\n.*\nanswer-${number}$`, "s");
      if (!own.test(text)) wrong.push({ number, text });
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, caller));
  return wrong;
}

test.skipIf(lacksProc()).each(["auto", "off"])(
  "under many calls with the sandbox %s, each answer belongs to its call and nothing piles up",
  STRESS_TIMEOUT,
  async (mode) => {
    const server = await connectMcp(makeRepo({ "a.txt": "text\n" }), { env: { PREDEXEC_SANDBOX: mode } });
    // Eight commands at once fill the pool of warm shells, which is the state that every round must return to.
    const settle = () =>
      server.call({ plan: { nodes: [{ id: "a", parallel: true, commands: Array(8).fill("sleep 1") }] } });
    try {
      expect(await makeCalls(server, scaled(40, 2000))).toEqual([]);
      await settle();
      const before = footprint(server.pid);
      expect(await makeCalls(server, scaled(120, 10_000))).toEqual([]);
      await settle();
      await expect.poll(() => footprint(server.pid).children, { timeout: 20_000 }).toBeLessThanOrEqual(before.children);
      const after = footprint(server.pid);
      expect(after.descriptors).toBeLessThanOrEqual(before.descriptors);
      if (!IS_STRESS) return;
      console.log(`sandbox ${mode}`, { before, after });
      expect(after.megabytes).toBeLessThan(before.megabytes * 1.25);
    } finally {
      await server.client.close();
    }
  },
);
