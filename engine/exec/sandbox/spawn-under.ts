import { type ChildProcess, type IOType, type SpawnOptions, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Launch } from "./backend.ts";

export type SpawnUnderOptions = Omit<SpawnOptions, "stdio"> & {
  /** Descriptors 0 to 3 of the program. */
  readonly stdio: readonly [IOType, IOType, IOType, IOType];
};

/** Starts `argv` under a launch's confinement. A sandbox that cannot be set up is an `error` event of the child. */
export function spawnUnder(launch: Launch, argv: readonly string[], options: SpawnUnderOptions): ChildProcess {
  const [program = "", ...args] = [...launch.wrapper, ...argv];
  const stdio = [...options.stdio, ...Array<IOType>(launch.handshake?.pipes ?? 0).fill("pipe")];
  const child = spawn(program, args, { ...options, stdio });
  if (child.pid === undefined) return child;
  const pipes = child.stdio.slice(options.stdio.length) as Socket[];
  // A pipe breaks only when the wrapper has ended, which the child's own events report.
  for (const pipe of pipes) pipe.on("error", () => {});
  launch.handshake?.serve(pipes).catch((error) => {
    child.emit("error", error);
    child.kill("SIGKILL");
  });
  return child;
}
