import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { execa } from "execa";
import { parse, stringify } from "yaml";
import { CLI } from "../../scripts/setup/checkout.js";
import { goBuild, SHARED_MODULE } from "../../scripts/setup/go-build.js";
import { cacheFolder, fillOnce } from "../../src/tools/cache.js";
import { type Fields, toJson } from "./json.js";
import { scratchFolder } from "./scratch.js";

const BINARIES = join(cacheFolder(), "test-providers");
const KEEP_MS = 3 * 60 * 60 * 1000;

export interface ProviderSource {
  name: string;
  /** The path of a single-file spec, or the document itself. */
  spec: string | Fields;
  /** What to put in tfsmith.yaml, as YAML or as data. The version, spec and provider's identity are filled in. */
  config?: string | Fields;
  /** Files of the user's, such as hooks, by their paths in the project. */
  files?: Record<string, string>;
}

export interface Provider {
  name: string;
  /** The generated project. It belongs to this caller, who may change it and call `compileProvider` again. */
  dir: string;
  /** The folder that holds the binary. */
  binDir: string;
}

/** Runs the real CLI. It does not throw: look at `exitCode`. */
export function tfsmith(args: string[], options: { cwd?: string; env?: Record<string, string>; input?: string } = {}) {
  return execa(process.execPath, [CLI, ...args], { input: "", ...options, all: true, reject: false });
}

/** Generates a provider with the real CLI, taking the recommended answers, and builds it. */
export async function buildProvider(source: ProviderSource): Promise<Provider> {
  return compileProvider(source.name, await generateProject(source));
}

/** Generates a project, without building it, and returns its folder. */
export async function generateProject({ name, spec, config = {}, files = {} }: ProviderSource): Promise<string> {
  const dir = scratchFolder(name);
  const specFile = `spec${typeof spec === "string" ? extname(spec) : ".json"}`;
  await writeFile(join(dir, specFile), typeof spec === "string" ? await readFile(spec) : toJson(spec));

  const settings = typeof config === "string" ? parse(config) : config;
  const provider = { name, namespace: "example", module: SHARED_MODULE, ...settings?.provider };
  await writeFile(join(dir, "tfsmith.yaml"), stringify({ version: 1, spec: specFile, ...settings, provider }));
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), content);
  }

  const { exitCode, all } = await tfsmith(["generate", "--dir", dir, "--yes", "--no-build"]);
  if (exitCode !== 0) throw new Error(`tfsmith generate exited ${exitCode} for ${name}:\n${all}`);
  return dir;
}

/** Builds a generated project, unless one with the same Go sources was built before, by any worker or run. */
export async function compileProvider(name: string, dir: string): Promise<Provider> {
  const binDir = join(BINARIES, `${name}-${await hashOfSources(dir)}`);
  await fillOnce(binDir, () => goBuild(dir, name, binDir));
  await utimes(binDir, new Date(), new Date());
  return { name, dir, binDir };
}

async function hashOfSources(dir: string): Promise<string> {
  const hash = createHash("sha256");
  for (const path of (await readdir(dir, { recursive: true })).sort()) {
    // Anything under internal/ may be embedded.
    if (!/^internal[/\\]|\.go$|^go\.(mod|sum)$/.test(path) || !(await stat(join(dir, path))).isFile()) continue;
    hash.update(`\0${path}\0`).update(await readFile(join(dir, path)));
  }
  return hash.digest("hex").slice(0, 20);
}

/** Removes the binaries that no run has used lately: every change to the runtime leaves a full set behind. */
export async function pruneProviders(): Promise<void> {
  for (const entry of existsSync(BINARIES) ? await readdir(BINARIES) : []) {
    const path = join(BINARIES, entry);
    // Another run may be removing it too.
    const used = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
    if (Date.now() - used > KEEP_MS) await rm(path, { recursive: true, force: true });
  }
}
