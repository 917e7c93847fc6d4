import type { Network, PathOperand, ShellWord } from "../analysis.ts";
import { type OptionSyntax, optionSyntax, type ParsedArguments, type ParsedOption, parseOptions } from "../options.ts";
import {
  type Call,
  type Judge,
  mayBecomeOption,
  READS,
  stronger,
  unknownOption,
  unproven,
  type Verdict,
  writes,
} from "../verdict.ts";
import { type Access, CONTENT, dataWord, literalWord, named, nameSet, pathOperand } from "../words.ts";

/** One row of a table: a program, or a verb of one. Options are listed as `optionSyntax` reads them. */
export type Reader = {
  /** Its harmless options. Any other stops, unless the row is `open`. */
  readonly options?: string;
  /** No option of it writes or runs anything, so only those that take a value or name a file need listing. */
  readonly open?: boolean;
  /** Options that write. */
  readonly writes?: string;
  /** Options that run a program. */
  readonly runs?: string;
  /** Options whose value is a file that it reads. */
  readonly files?: string;
  /** Options whose value is a file that lists more files to read. */
  readonly lists?: string;
  /** `exact` takes no abbreviations; `negatable` is `exact` with `--no-` forms; `go` has long options with one dash. */
  readonly style?: "exact" | "negatable" | "go";
  /** What it reads of its operands. Absent when they are no paths. */
  readonly operands?: "content" | "names";
  /** Its first operand is a pattern or a program, unless one of these options gives that. */
  readonly patternUnless?: string;
  /** Whether it reads whole trees: always, or with one of these options. */
  readonly recursive?: true | string;
  /** Options with which it follows links in a tree. */
  readonly follows?: true | string;
  /** Options with which it shows only the names of files. */
  readonly namesWith?: string;
  /** When it reads the current folder for want of an operand. */
  readonly readsHere?: "always" | "when recursive" | "unless fed";
  /** A further operand is a file that it writes, or a setting that it changes. */
  readonly maxOperands?: number;
  readonly network?: Network;
  /** Its first operand chooses one of these. A name may have aliases, parted by blanks. */
  readonly verbs?: Table;
  readonly writeVerbs?: string;
  /** Verbs that run the repository's code; `*` stands for any that is not listed. */
  readonly scriptVerbs?: string;
  /** How to judge it when it has verbs and none is given. Without this it only prints help or a version. */
  readonly bare?: Reader | Judge;
  /** What a row cannot say. Its verdict is laid over the row's. */
  readonly check?: (parsed: ParsedArguments, call: Call) => Verdict;
};

/** Rows by name. One key may hold several names, parted by blanks. */
export type Table = Readonly<Record<string, Reader | Judge>>;

export function indexTable(table: Table): Map<string, Reader | Judge> {
  return new Map(Object.entries(table).flatMap(([names, row]) => [...nameSet(names)].map((name) => [name, row])));
}

type Compiled = Readonly<Record<"writes" | "runs" | "files" | "lists", Pick<ReadonlySet<string>, "has">>> & {
  readonly syntax: OptionSyntax;
  readonly verbs: ReadonlyMap<string, Reader | Judge>;
};

const compiledRows = new WeakMap<Reader, Compiled>();

/** Rows are compiled on first use, which keeps start-up short. */
function compile(row: Reader): Compiled {
  const cached = compiledRows.get(row);
  if (cached) return cached;
  const style = { abbreviates: !row.style, singleDash: row.style === "go", stopsAtOperand: hasVerbs(row) };
  const names = (list = "") => optionSyntax(list, style).arities;
  const compiled = {
    syntax: optionSyntax([row.options, row.writes, row.runs, row.files, row.lists].join(" "), style),
    writes: names(row.writes),
    runs: names(row.runs),
    files: names(row.files),
    lists: names(row.lists),
    verbs: indexTable(row.verbs ?? {}),
  };
  compiledRows.set(row, compiled);
  return compiled;
}

function hasVerbs(row: Reader): boolean {
  return (row.verbs ?? row.writeVerbs ?? row.scriptVerbs) !== undefined;
}

export function judgeRow(row: Reader | Judge, call: Call): Verdict {
  if (typeof row === "function") return row(call);
  const compiled = compile(row);
  const parsed = parseOptions(call.args, compiled.syntax);
  const verb = hasVerbs(row) ? judgeVerb(row, parsed, call) : undefined;
  const fault = optionFault(row, parsed, call);
  const checked = row.check?.(parsed, call) ?? READS;
  const worst = stronger(stronger(fault ?? READS, checked), verb ?? READS);
  const code = checked.code ?? verb?.code;
  if (worst.effect !== "read") return code ? { ...worst, code } : worst;
  const paths = checked.paths ?? verb?.paths ?? operandPaths(row, parsed, call);
  return {
    effect: "read",
    paths: row.files || row.lists ? optionPaths(compiled, parsed).concat(paths) : paths,
    code,
    network: checked.network ?? verb?.network ?? row.network,
    readsHistory: checked.readsHistory ?? verb?.readsHistory,
  };
}

function optionFault(row: Reader, parsed: ParsedArguments, { name, args }: Call): Verdict | undefined {
  const compiled = compile(row);
  let unknown: string | undefined;
  let running: string | undefined;
  for (const option of parsed.options) {
    if (compiled.writes.has(option.name)) return writes(`${named(`${name} ${option.name}`)} writes`);
    if (compiled.runs.has(option.name)) running ??= option.name;
    if (option.value?.value?.[0] === "-" && isDisguised(row, option, args)) unknown ??= option.value.text;
    if (!option.isKnown && !isHarmless(row, option.name)) unknown ??= option.name;
  }
  if (running) return unproven(`${named(`${name} ${running}`)} can run another program`);
  if (unknown) return unknownOption(name, unknown);
  if (parsed.unsure && !row.open) return mayBecomeOption(name, parsed.unsure);
  if (row.maxOperands === undefined) return undefined;
  const extra = parsed.operands[row.maxOperands];
  if (extra) return writes(`${named(name)} would write to or set ${named(extra.text)}`);
  const many = parsed.operands.find((word) => word.isMany);
  return many && unproven(`${named(many.text)} could expand to an operand that ${named(name)} writes to`);
}

/** A separate value that spells a refused option. Some versions of a program may not take it as a value. */
function isDisguised(row: Reader, { name, value }: ParsedOption, args: readonly ShellWord[]): boolean {
  if (!value || !args.includes(value) || isListed(row.patternUnless, name)) return false;
  const { syntax, writes, runs } = compile(row);
  const spelt = parseOptions([value], syntax).options[0]?.name ?? "";
  return writes.has(spelt) || runs.has(spelt);
}

function isHarmless(row: Reader, option: string): boolean {
  if (row.open || option === "--help" || option === "--version") return true;
  const positive = option.replace(/^--no-/, "--");
  return row.style === "negatable" && positive !== option && compile(row).syntax.arities.has(positive);
}

function judgeVerb(row: Reader, parsed: ParsedArguments, call: Call): Verdict {
  const [verb, ...args] = parsed.operands;
  if (!verb) return row.bare ? judgeRow(row.bare, call) : READS;
  if (verb.value === undefined) return unproven(`the verb of ${named(call.name)}, ${named(verb.text)}, is computed`);
  const name = `${call.name} ${verb.value}`;
  const verbRow = compile(row).verbs.get(verb.value);
  if (verbRow) return judgeRow(verbRow, { name, args });
  if (isListed(row.writeVerbs, verb.value))
    return { effect: "write", reason: `${named(name)} makes changes`, entry: name };
  if (isListed(row.scriptVerbs, verb.value) || isListed(row.scriptVerbs, "*")) return runsCode({ name, args });
  return { effect: "script", reason: `${named(name)} is not a known read-only command`, entry: name };
}

const FIXING_OPTION = /^--(?:fix|write|in-place|apply|update-?[sS]napshots?)(?:=|$)/;

export function fixingOption({ args }: Call): ShellWord | undefined {
  return args.find((word) => FIXING_OPTION.test(word.value ?? ""));
}

/** A task runner, a test runner or a linter. It writes when it is told to mend files. */
export function runsCode({ name, args }: Call): Verdict {
  const fixing = fixingOption({ name, args });
  if (fixing) return writes(`${named(`${name} ${fixing.value}`)} rewrites files`);
  const task = / run(?:-script)?$/.test(name) ? args[0]?.value : undefined;
  const entry = task === undefined ? name : `${name} ${task}`;
  return { effect: "script", reason: `${named(entry)} runs code that is not examined`, entry, runsScript: true };
}

const cells = new Map<string, ReadonlySet<string>>();

/** Whether a cell of blank-separated names holds `name`. */
export function isListed(cell: string | undefined, name: string): boolean {
  if (cell === undefined) return false;
  const names = cells.get(cell) ?? nameSet(cell);
  cells.set(cell, names);
  return names.has(name);
}

export function usesAny(parsed: ParsedArguments, cell: true | string | undefined): boolean {
  return cell === true || (cell !== undefined && parsed.options.some((option) => isListed(cell, option.name)));
}

function optionPaths(compiled: Compiled, parsed: ParsedArguments): PathOperand[] {
  const paths: PathOperand[] = [];
  for (const { name, value } of parsed.options) {
    const isList = compiled.lists.has(name);
    if (value && value.value !== "-" && (isList || compiled.files.has(name))) paths.push(pathOperand(value, CONTENT));
    if (isList) paths.push(pathOperand(dataWord(name), CONTENT));
  }
  return paths;
}

function operandPaths(row: Reader, parsed: ParsedArguments, call: Call): PathOperand[] {
  if (!row.operands) return [];
  const hasPattern = row.patternUnless !== undefined && !usesAny(parsed, row.patternUnless);
  const operands: ShellWord[] = parsed.operands.slice(hasPattern && !parsed.operands[0]?.isMany ? 1 : 0);
  // An expansion may turn out to be `-r`, or an option that names a file.
  const { unsure } = parsed;
  if (unsure?.isMany && !operands.includes(unsure)) operands.push(unsure);
  const recursive = usesAny(parsed, row.recursive) || (row.recursive !== undefined && unsure !== undefined);
  const access: Access = { reads: usesAny(parsed, row.namesWith) ? "names" : row.operands, recursive };
  const reach = recursive && usesAny(parsed, row.follows) ? { ...access, followsLinks: true } : access;
  const readsHere =
    row.readsHere === "always" ||
    (row.readsHere === "when recursive" && recursive) ||
    (row.readsHere === "unless fed" && (!call.isFed || usesAny(parsed, row.namesWith)));
  if (operands.length === 0 && readsHere) operands.push(literalWord("."));
  return operands.filter((word) => word.value !== "-").map((word) => pathOperand(word, reach));
}
