import { nameSet } from "../words.ts";

/** What may be taken from each module or global. None is ever used as a value, so nothing else of it can be reached. */
export const NAMESPACES: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    fs: "readFileSync existsSync readdirSync statSync lstatSync realpathSync",
    path: "join resolve basename dirname extname relative normalize parse sep",
    os: "platform arch homedir tmpdir cpus totalmem freemem release type hostname EOL",
    util: "inspect format",
    process: "argv env version versions platform arch cwd exit exitCode execPath pid stdin stdout stderr",
    console: "log error warn info table dir",
    Object: "keys values entries fromEntries hasOwn groupBy",
    Buffer: "from concat byteLength",
  }).map(([name, members]) => [name, nameSet(members)]),
);

export const MODULES = nameSet("fs path os util process");

/** Capitalised globals that compute and nothing else. */
export const CLASSES =
  nameSet(`JSON Math Array String Number Boolean Date RegExp Map Set Error BigInt URL URLSearchParams
  Infinity NaN Intl Uint8Array TypeError RangeError TextDecoder TextEncoder`);

/** Lower-case globals and keywords that reach the machine. `node -e` makes every built-in module a global. */
export const REFUSED_NAMES =
  nameSet(`eval global globalThis self window this super arguments import export module exports
  with class fetch navigator localStorage sessionStorage performance crypto assert async_hooks buffer child_process
  cluster constants dgram diagnostics_channel dns domain events ffi http http2 https inspector net perf_hooks punycode
  querystring quic readline repl sea sqlite stream string_decoder sys test timers tls trace_events tty url v8 vm wasi
  worker_threads zlib setTimeout setInterval setImmediate`);

/** The ways from a plain value to `Function`, or to the frames of Node's own code. */
export const REFUSED_MEMBERS = nameSet(
  "constructor prototype caller callee arguments prepareStackTrace captureStackTrace",
);

export const WRITING_MEMBER = /^(?:write|append|rm|unlink|mkdir|rename|copy|cp|truncate|chmod|symlink|createWrite)/;
