import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/long/*.test.ts"],
    globalSetup: ["test/setup/compile.ts", "test/setup/end-to-end.ts"],
    testTimeout: 1_200_000,
    hookTimeout: 1_200_000,
  },
});
