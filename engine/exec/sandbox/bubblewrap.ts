import type { Backend, Confinement, Hidden } from "./backend.ts";
import { overlayMounts } from "./bubblewrap-overlay.ts";
import { probeFiles } from "./scratch.ts";
import { socketFilter } from "./seccomp.ts";

/** The sandbox's own /dev is the one place where a mount point can be made without covering anything. */
const SCRATCH = "/dev/predexec";

const ISOLATION = [
  "--die-with-parent",
  "--new-session",
  // Root needs it too: without it, /proc/PID/root of a process outside leads to the writable machine.
  "--unshare-user",
  // /proc stays the machine's, so `ps` sees every process while `kill` reaches none.
  "--unshare-pid",
  "--unshare-ipc",
  ...["--cap-drop", "ALL"],
];

function hide({ path, isFolder }: Hidden): string[] {
  // A device on a mount without devices cannot be opened, so both kinds answer "Permission denied".
  return isFolder ? ["--perms", "000", "--tmpfs", path, "--remount-ro", path] : ["--ro-bind", "/dev/null", path];
}

function mounts({ hidden, overlays, writes }: Confinement, overlayArgs: readonly string[]): string[] {
  return [
    ...["--ro-bind", "/", "/", "--dev", "/dev"],
    ...(overlays || writes ? ["--tmpfs", "/dev/shm"] : ["--ro-bind-try", "/dev/shm", "/dev/shm"]),
    ...["--tmpfs", SCRATCH, "--dir", `${SCRATCH}/tmp`],
    ...overlayArgs,
    ...(writes?.allow ?? []).flatMap((path) => ["--bind", path, path]),
    ...(writes?.except ?? []).flatMap((path) => ["--ro-bind", path, path]),
    ...hidden.flatMap(hide),
    ...["--remount-ro", "/dev"],
  ];
}

export function bubblewrap(program: string, bash: string): Backend {
  return {
    name: "bwrap",
    launch(confinement) {
      const overlay = overlayMounts({ bwrap: program, bash }, confinement.overlays ?? []);
      const args = [
        ...ISOLATION,
        ...(confinement.network ? [] : ["--unshare-net"]),
        ...(confinement.sockets ? [] : ["--seccomp", "5"]),
        ...mounts(confinement, overlay.args),
      ];
      return {
        // Through a descriptor, the hidden paths stay out of `ps`.
        wrapper: [...overlay.wrapper, program, "--args", "4"],
        inputs: [Buffer.from(`${args.join("\0")}\0`), ...(confinement.sockets ? [] : [socketFilter()])],
        scratch: SCRATCH,
        temporary: false,
        probes: probeFiles(confinement),
      };
    },
  };
}
