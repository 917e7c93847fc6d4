import type { HostSetup } from "../setup/host-setup.ts";
import type { HostName } from "./hosts.ts";

export async function loadSetup(host: HostName): Promise<HostSetup> {
  const module: { setup: HostSetup } = await import(`./${host}/setup.ts`);
  return module.setup;
}
