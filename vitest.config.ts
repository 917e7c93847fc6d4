import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,tsx}"],
    exclude: ["test/fixtures/**", "test/hosts/**"],
    globalSetup: "test/support/global-setup.ts",
    setupFiles: "test/support/throwaway-home.ts",
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
