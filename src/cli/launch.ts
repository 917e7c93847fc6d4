/** `gate --host H` and nothing more: it runs before each tool call of an agent, so it goes around the CLI's frame. */
function isHookCall([command, option = "", ...rest]: readonly string[]): boolean {
  return command === "gate" && (option === "--host" ? rest.length === 1 : option.startsWith("--host=") && !rest.length);
}

export async function launch(args: readonly string[]): Promise<void> {
  if (isHookCall(args)) return (await import("../gate/hook.ts")).runHook(args.slice(1));
  const { main } = await import("./main.ts");
  await main(args);
}
