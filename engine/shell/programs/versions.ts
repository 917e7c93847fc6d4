import type { ShellWord } from "../analysis.ts";
import { nameSet } from "../words.ts";

/**
 * Installed tools that print their version and exit, by the argument that asks for it. Left out are those that load a
 * project's files even then, such as pytest, mvn, gradle and bundle.
 */
const VERSION_ARGUMENTS: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  [
    "--version",
    nameSet(`node npm pnpm yarn npx bun deno tsc python python2 python3 pip pip3 pipx uv poetry conda ruff black mypy ruby gem
      perl php java javac rustc cargo rustup gcc g++ cc c++ clang clang++ ld make gmake cmake ninja just bash zsh fish git gh
      docker podman docker-compose aws terraform psql mysql sqlite3 redis-cli redis-server pandoc shellcheck curl wget
      rsync tar zip awk gawk sed find vim nvim brew dotnet swift bwrap pkg-config protoc R rm cp mv mkdir patch dd`),
  ],
  ["-v", nameSet("node npm pnpm yarn npx bun tsc ruby gem perl php lua gcc clang make docker git nginx")],
  ["-V", nameSet("python python2 python3 pip pip3 uv rustc cargo rustup deno tmux ssh psql curl")],
  ["-vV", nameSet("rustc cargo")],
  ["-dumpmachine", nameSet("gcc g++ cc clang")],
  ["-dumpversion", nameSet("gcc g++ cc clang")],
  ["-version", nameSet("java javac ffmpeg ffprobe")],
  ["version", nameSet("openssl terraform helm zig")],
]);

export function asksVersion(name: string, args: readonly ShellWord[]): boolean {
  if (args.length !== 1) return false;
  const programs = VERSION_ARGUMENTS.get(args[0]?.value ?? "");
  return programs?.has(name) ?? false;
}
