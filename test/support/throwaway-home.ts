// Runs before each test file, so no test and no process that it starts sees the real home or settings.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const home = realpathSync(mkdtempSync(join(tmpdir(), "predexec-home-")));

for (const name of Object.keys(process.env)) {
  if (/^(PREDEXEC_|XDG_|CLAUDE|CODEX_|OPENCODE_|PI_|GIT_|ANTHROPIC_|OPENAI_)/.test(name)) delete process.env[name];
}
// Tests that install packages use the machine's npm settings and cache.
process.env.npm_config_userconfig ??= join(homedir(), ".npmrc");
process.env.npm_config_cache ??= join(homedir(), ".npm");
process.env.HOME = home;

afterAll(() => rmSync(home, { recursive: true, force: true }));
