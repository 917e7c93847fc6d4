// Loaded into the UI's process by the benchmark: it reports each frame, and on request the CPU time and memory.
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = (chunk, ...rest) => {
  if (/[│╭]/.test(chunk)) process.send({ type: "frame" });
  return write(chunk, ...rest);
};

// Ink listens for keys once it has drawn.
process.stdin.on("newListener", (event) => event === "readable" && process.send({ type: "ready" }));

process.on("message", (request) => {
  if (request === "memory") globalThis.gc();
  const { user, system } = process.cpuUsage();
  const { heapUsed, external } = process.memoryUsage();
  process.send({ type: request, value: request === "cpu" ? (user + system) / 1000 : (heapUsed + external) / 2 ** 20 });
});
