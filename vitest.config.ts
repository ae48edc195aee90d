import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    maxWorkers: 2,
    globalSetup: "test/setup/compile.ts",
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/e2e/**", "test/servers/**", "test/long/**"],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        test: {
          name: "e2e",
          include: ["test/{e2e,servers}/**/*.test.ts"],
          globalSetup: "test/setup/end-to-end.ts",
          // The first provider that is built compiles all of its dependencies.
          testTimeout: 600_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
});
