import type { Table } from "./reader.ts";

export const INTERPRETERS: Table = {};
