/** The commands by their heading in `--help`. Each is `commands/NAME.ts`, loaded only when it is called. */
export const COMMAND_GROUPS: Readonly<Record<string, readonly string[]>> = {
  "Plans:": ["tui", "run", "check", "plans", "classify"],
  "Recorded runs:": ["runs", "replay", "export", "test", "stats"],
  "Coding agents:": ["install", "uninstall", "install-skill", "doctor", "mcp", "import", "savings"],
  "The gate:": ["gate", "summarize"],
};
