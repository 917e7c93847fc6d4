// Runs inside a network namespace: serves the model's port there from its Unix socket, around one command.
import { spawn } from "node:child_process";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

const [port, socket, program, ...args] = process.argv.slice(2);

createServer((client) => pipeline(client, connect(socket), client, () => client.destroy())).listen(
  Number(port),
  "127.0.0.1",
  () => spawn(program, args, { stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1)),
);
