import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { SetupError } from "./checkout.js";

/** Where the user ran npm. */
export const CWD = process.env.INIT_CWD ?? process.cwd();

/** The specs that some paths name. In a folder, they are the files that declare a version. */
export function findSpecs(paths, usage) {
  const specs = paths.flatMap((path) => specsIn(resolve(CWD, path)));
  if (specs.length === 0) throw new SetupError(`no specs found. Usage: ${usage}`);
  return specs;
}

function specsIn(path) {
  if (!existsSync(path)) throw new SetupError(`${path} does not exist`);
  if (!statSync(path).isDirectory()) return [path];
  const declaresVersion = /\b(openapi|swagger)["']?\s*:\s*["']?[23]/;
  return readdirSync(path, { recursive: true })
    .sort()
    .map((file) => join(path, file))
    .filter((file) => /\.(json|ya?ml)$/i.test(file) && statSync(file).isFile())
    .filter((file) => declaresVersion.test(readFileSync(file, "latin1").replaceAll("\0", "")));
}
