import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

// A relative value would name another folder in every project, and one that the project controls. So it counts as none.

function absolute(path: string | undefined): string | undefined {
  return path && isAbsolute(path) ? resolve(path) : undefined;
}

/** `HOME`, or the account's own home folder when that is not set. */
export function homeFolder(env: NodeJS.ProcessEnv = process.env): string | undefined {
  if (env.HOME) return absolute(env.HOME);
  try {
    return absolute(homedir());
  } catch {
    // An account with no entry in the user database, as in many containers.
    return undefined;
  }
}

/** The folder that `variable` names, else `belowHome`. */
export function folderFrom(env: NodeJS.ProcessEnv, variable: string, belowHome: string): string | undefined {
  if (env[variable]) return absolute(env[variable]);
  const home = homeFolder(env);
  return home && join(home, belowHome);
}

/** Where the user's settings and saved plans are. It need not exist. */
export function configFolder(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const base = folderFrom(env, "XDG_CONFIG_HOME", ".config");
  return base && join(base, "predexec");
}

/** Where recordings and statistics are. It need not exist. */
export function stateFolder(env: NodeJS.ProcessEnv = process.env): string | undefined {
  if (env.PREDEXEC_STATE_DIR) return absolute(env.PREDEXEC_STATE_DIR);
  const base = folderFrom(env, "XDG_STATE_HOME", ".local/state");
  return base && join(base, "predexec");
}
