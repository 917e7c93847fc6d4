import type { Command } from "commander";
import { jsonOption, rootFolder } from "../../cli/options.ts";
import { print, printJson } from "../../cli/output.ts";

export function defineDoctor(command: Command): void {
  command
    .description("check the gate's hooks, settings and state files")
    .addOption(jsonOption())
    .action(async (flags: { json?: boolean }) => {
      const { checkGateFiles, checkGateHooks } = await import("../checks.ts");
      const { renderSection } = await import("../../setup/doctor/doctor.ts");
      const checks = [...(await checkGateHooks()), ...(await checkGateFiles(rootFolder()))];
      const isWell = checks.every(({ state }) => state !== "broken");
      if (flags.json) printJson({ ok: isWell, checks });
      else print(renderSection({ title: "Gate", checks }));
      if (!isWell) process.exitCode = 1;
    });
}
