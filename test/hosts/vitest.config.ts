import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/hosts/**/*.test.ts"],
    globalSetup: "test/hosts/harness/packed.ts",
    setupFiles: "test/support/throwaway-home.ts",
    // A host that starts on a busy core misses its own deadlines.
    maxWorkers: 2,
    testTimeout: 300_000,
    // The first run downloads the hosts.
    hookTimeout: 900_000,
  },
});
