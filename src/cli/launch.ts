export async function launch(args: readonly string[]): Promise<void> {
  const { main } = await import("./main.ts");
  await main(args);
}
