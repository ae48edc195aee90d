// Builds dist/. To load some 400 small modules one by one would take longer than most commands do.
import { readFileSync } from "node:fs";

const { dependencies } = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
const licenceOf = (name) => readFileSync(new URL(`node_modules/${name}/LICENSE`, import.meta.url), "utf8");

/** The dependencies that every run needs, and that come in many files. */
const BUNDLED = ["yaml", "zod"];

export default {
  input: { index: "src/index.ts", cli: "src/cli/main.ts" },
  platform: "node",
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  output: { dir: "dist", chunkFileNames: "[name]-[hash].js", cleanDir: true },
  plugins: [
    {
      name: "licences",
      generateBundle() {
        const source = BUNDLED.map((name) => `This folder holds code of ${name}:\n\n${licenceOf(name)}`).join("\n");
        this.emitFile({ type: "asset", fileName: "LICENSES.txt", source });
      },
    },
  ],
};
