/** Each file of `dist/`, by name, and the source it starts from. */
export const ENTRIES: Readonly<Record<string, string>> = {
  cli: "src/cli/main.ts",
  "predexec-mcp": "src/cli/predexec-mcp.ts",
  engine: "engine/index.ts",
  gate: "src/gate/index.ts",
  opencode: "src/hosts/opencode/plugin.ts",
  pi: "src/hosts/pi/extension.ts",
  "pi-gate": "src/hosts/pi/gate.ts",
  "regex-worker": "engine/regex/worker.ts",
};
