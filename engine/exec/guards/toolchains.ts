/** A settings file, looked for in the folder of a command and each one above it. */
export type SettingsFile = {
  readonly names: readonly string[];
  /** Matches a setting that names a program. Absent when the file is code itself. */
  readonly setting?: RegExp;
};

export type Toolchain = {
  readonly programs: RegExp;
  /** Variables that keep a read from fetching, logging or updating anything. Values are bash words. */
  readonly env?: Readonly<Record<string, string>>;
  /** The same, for a call that uses the network. */
  readonly onlineEnv?: Readonly<Record<string, string>>;
  readonly files?: readonly SettingsFile[];
};

/*
 * These patterns parse nothing. They look for a key's name anywhere in the file, and for any escape that could spell
 * one, so they err towards stopping.
 */
function mentions(keys: string): RegExp {
  return new RegExp(String.raw`(?<![\w-])(?:${keys})(?=["'\s]*[=:.\]\[ ])|\\[uUx][\da-fA-F]{2}`, "i");
}

const TOOLCHAINS: readonly Toolchain[] = [
  {
    programs: /^(npm|pnpm|yarn|corepack)$/,
    env: {
      npm_config_logs_max: "0",
      npm_config_update_notifier: "false",
      npm_config_timing: "false",
      COREPACK_ENABLE_NETWORK: "0",
      COREPACK_ENABLE_AUTO_PIN: "0",
      COREPACK_ENV_FILE: "0",
    },
    onlineEnv: { npm_config_cache: "$TMPDIR/npm" },
    files: [{ names: [".npmrc"], setting: /^[\s"']*(git|onload-script)["'\s]*=/im }],
  },
  {
    programs: /^pnpm$/,
    env: { npm_config_manage_package_manager_versions: "false", pnpm_config_manage_package_manager_versions: "false" },
    files: [
      { names: [".pnpmfile.cjs", ".pnpmfile.mjs", "pnpmfile.js"] },
      {
        names: [".npmrc", "pnpm-workspace.yaml"],
        setting: mentions("(global-?)?pnpmfile|config-?Dependencies|npm-?Path|token-?Helper"),
      },
      { names: ["package.json"], setting: /"(configDependencies|pnpmfile)"/ },
    ],
  },
  {
    programs: /^yarn$/,
    files: [{ names: [".yarnrc.yml", ".yarnrc", ".npmrc"], setting: mentions("yarn-?Path|plugins|(--)?use-yarnrc") }],
  },
  {
    programs: /^(cargo|cargo-.*|rustc|rustdoc|rustfmt|rustup|rust-analyzer)$/,
    env: { RUSTUP_AUTO_INSTALL: "0" },
    files: [
      { names: ["rust-toolchain.toml", "rust-toolchain"], setting: mentions("path") },
      { names: ["rust-toolchain.toml", "rust-toolchain"], setting: /^[^#\n]*\/.*/m },
    ],
  },
  {
    programs: /^cargo$/,
    files: [
      {
        names: [".cargo/config.toml", ".cargo/config"],
        setting: mentions("rustc|rustdoc|rustc(-workspace)?-wrapper|(global-)?credential-providers?|include"),
      },
    ],
  },
  { programs: /^go$/, env: { GOTOOLCHAIN: "local" } },
  { programs: /^(pip|python|pypy)[\d.]*$/, env: { PYTHONDONTWRITEBYTECODE: "1", PIP_DISABLE_PIP_VERSION_CHECK: "1" } },
  { programs: /^brew$/, env: { HOMEBREW_NO_AUTO_UPDATE: "1", HOMEBREW_NO_ANALYTICS: "1" } },
  { programs: /^gh$/, env: { GH_NO_UPDATE_NOTIFIER: "1", GH_PROMPT_DISABLED: "1" } },
];

export function toolchainsOf(program: string | undefined): Toolchain[] {
  return TOOLCHAINS.filter(({ programs }) => programs.test(program ?? ""));
}
