// Loads the command line's bundle with the bytecode that the build made of it, which spares a third of a short run.
// Bytecode suits one version of V8 with one set of flags. Without it, or if V8 refuses it, the source is compiled.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

const DIST = __dirname;
const BYTECODE = join(DIST, `v8-${process.versions.v8}-${process.platform}-${process.arch}`);

const external = createRequire(__filename);
const loaded = new Map<string, { exports: object }>();

/** The exports of a file of the bundle. */
export function load(name: string): object {
  let module = loaded.get(name);
  if (module) return module.exports;
  module = { exports: {} };
  loaded.set(name, module);
  const bytecode = join(BYTECODE, `${name}.bin`);
  const script = scriptOf(name, existsSync(bytecode) ? readFileSync(bytecode) : undefined);
  const require = (id: string) => (id.startsWith("./") ? load(id.slice(2)) : external(id));
  script.runInThisContext()(module, module.exports, require, join(DIST, name), DIST);
  return module.exports;
}

/** Saves the bytecode of all of a file's functions. Left alone, V8 would compile each only at its first call. */
export function precompile(name: string): void {
  setFlagsFromString("--no-lazy");
  const script = scriptOf(name);
  setFlagsFromString("--lazy");
  mkdirSync(BYTECODE, { recursive: true });
  writeFileSync(join(BYTECODE, `${name}.bin`), script.createCachedData());
}

function scriptOf(name: string, cachedData?: Buffer): Script {
  const filename = join(DIST, name);
  const source = `(function (module, exports, require, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`;
  return new Script(source, { filename, cachedData });
}
