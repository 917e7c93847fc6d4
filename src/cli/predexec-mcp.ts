#!/usr/bin/env node
import { launch } from "./launch.ts";

await launch(["mcp", ...process.argv.slice(2)]);
