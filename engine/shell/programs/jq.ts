import { READS, unproven } from "../verdict.ts";
import { CONTENT, dataWord, named, pathOperand } from "../words.ts";
import type { Reader } from "./reader.ts";

/** jq cannot write or run anything, but `import` and `include` read further files. */
export const JQ: Reader = {
  open: true,
  style: "exact",
  options: "-L= --arg== --argjson== --indent= --library-path=",
  files: "--slurpfile== --rawfile== --argfile==",
  check: ({ options, operands }) => {
    const readsFilter = options.some(({ name }) => name === "-f" || name === "--from-file");
    const [filter] = operands;
    const files = readsFilter || filter?.isMany ? [...operands] : operands.slice(1);
    const mayImport = readsFilter || (filter && /(?:^|[\s;])(?:import|include)\s*["#]/.test(filter.value ?? 'import"'));
    if (mayImport) files.push(dataWord(filter?.text ?? "import"));
    const paths = files.filter((word) => word.value !== "-").map((word) => pathOperand(word, CONTENT));
    return { effect: "read", paths, code: filter && !readsFilter ? [filter] : undefined };
  },
};

/** Two programs go by this name; the options are those that only read in both. */
export const YQ: Reader = {
  style: "exact",
  options: `-cejCMNnPrSyY -I= -o= -p= --indent= --output-format= --input-format= --prettyPrint --no-colors --no-doc
    --colors --null-input --exit-status --raw-output --unwrapScalar=? --tojson --yaml-output --compact-output`,
  writes: "-i -s= --inplace --in-place --split-exp=",
  check: ({ operands }) => {
    const words = /^(?:e|ea|eval|eval-all)$/.test(operands[0]?.value ?? "") ? operands.slice(1) : operands;
    const [filter] = words;
    if (!filter) return READS;
    if (/(?<![.\w])(?:load\w*|\w+_?load|eval|system|import|include)\b/.test(filter.value ?? "eval")) {
      return unproven(`the yq expression ${named(filter.text)} may read further files or run a program`);
    }
    // A lone operand may be the file.
    return {
      effect: "read",
      code: words.length > 1 ? [filter] : undefined,
      paths: words.map((word) => pathOperand(word, CONTENT)),
    };
  },
};
