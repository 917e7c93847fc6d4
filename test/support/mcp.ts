import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CHECKOUT, programEnv } from "./cli.ts";

/** The SDK's client, connected to the built server. */
export async function connectMcp(cwd, { args = [], env = {} } = {}) {
  const client = new Client({ name: "predexec-tests", version: "0" });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [join(CHECKOUT, "dist/predexec-mcp.js"), ...args],
    cwd,
    env: programEnv(env),
  });
  await client.connect(transport);
  const call = (input, options) => client.callTool({ name: "predexec", arguments: input }, undefined, options);
  return { client, call, pid: transport.pid };
}
