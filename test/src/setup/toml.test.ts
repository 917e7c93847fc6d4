import { expect, it } from "vitest";
import { mergeToml, parseToml, removeToml } from "../../../src/setup/files/toml.ts";

const PATH = ["servers", "ours"];
const ENTRY = { command: "C:\\a b\\node", args: ["#x", 'q"'], required: true };

it.each([
  ["no file", ""],
  ["comments", '# top\nmodel = "m" # why\n\n[servers.other]\ncommand = "x"\n# end\n'],
  ["no final line break", 'model = "m" # why'],
  ["CRLF and a byte order mark", '\uFEFFmodel = "m"\r\n'],
  ["our header inside a string", 'text = """\n[servers.ours]\ncommand = "no"\n"""\n'],
  ["a list whose rows look like headers", "rows = [\n  [1],\n  [2]\n]\n"],
  ["an inline table", 'servers = { other = { command = "x" } } # inline\n'],
  ["dotted keys", 'servers.other.command = "x"\n'],
  ["a parent header", '[servers]\nother = { command = "x" }\n'],
  ["lists of tables, dates and large numbers", "id = 9007199254740993\n[[a]]\nat = 2020-01-01\n[[a]]\nf = nan\n"],
])("adds a table and gives back every byte: %s", (_, text) => {
  const added = mergeToml(text, PATH, ENTRY);
  expect(parseToml(added).servers.ours).toEqual(ENTRY);
  expect(mergeToml(added, PATH, ENTRY)).toBe(added);
  expect(removeToml(added, PATH)).toBe(text);
});

it("changes a value in place, with its comment and the user's other keys", () => {
  const text = '[servers."ours"]  # mine\n  command   =  "a#b"  # old\n  timeout = 5\n\n[servers.ours.env]\nA = "1"\n';
  expect(mergeToml(text, PATH, { command: "new", required: true })).toBe(
    '[servers."ours"]  # mine\n  command   =  "new"  # old\n  timeout = 5\nrequired = true\n\n[servers.ours.env]\nA = "1"\n',
  );
});

it.each([
  'servers.ours.command = "old"\nother = 1',
  '[servers]\nours.command = "old"',
  '[servers]\nours = { command = "old" }',
  '[servers.ours.env]\nA = "1"',
  '[servers.ours]\nargs = [\n  "a", # first\n  "b",\n]',
])("updates and removes the table written as %j", (text) => {
  const merged = mergeToml(text, PATH, ENTRY);
  expect(parseToml(merged).servers.ours).toMatchObject(ENTRY);
  expect(removeToml(merged, PATH)).not.toContain("ours");
});

it("removes the tables below, and keeps the comment of the next one", () => {
  const text = '[servers.ours]\na = 1\n[servers.ours.env]\nA = "1"\n\n# theirs\n[servers.ours2]\nb = 2\n';
  expect(removeToml(text, PATH)).toBe("\n# theirs\n[servers.ours2]\nb = 2\n");
});

it("refuses an edit that would drop a comment inside an inline table", () => {
  const text = 'servers = { other = { args = [\n  "a", # keep me\n] } }\n';
  expect(() => mergeToml(text, PATH, ENTRY)).toThrow("cannot be edited safely");
});

it.each([
  ["a = 1\nb = \n", "line 2"],
  ["servers = 5\n", '"servers" is not a table'],
])("refuses %j", (text, message) => {
  expect(() => mergeToml(text, PATH, ENTRY)).toThrow(message);
});
