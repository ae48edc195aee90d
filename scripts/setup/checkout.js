// Makes a fresh clone runnable. It may import nothing but Node itself, since it runs before the first install.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "bin", "tfsmith.js");

/** A failure that the user can act on, shown without a stack trace. */
export class SetupError extends Error {}

export function progress(message) {
  process.stderr.write(`${message}\n`);
}

/** Runs a script's body, which returns the exit code. */
export async function runScript(body) {
  try {
    process.exitCode = await body();
  } catch (error) {
    if (!(error instanceof SetupError) && error.name !== "TfsmithError") throw error;
    progress(`error: ${error.message}`);
    process.exitCode = 1;
  }
}

export function prepareCheckout() {
  installDependencies();
  compile();
}

/** Whether a package that the lockfile asks for is absent, or is there in another version. */
export function dependenciesAreStale(root) {
  const { packages } = readJson(join(root, "package-lock.json"));
  return Object.entries(packages).some(([folder, { version, optional }]) => {
    if (folder === "") return false;
    const manifest = join(root, folder, "package.json");
    // Optional packages include the binaries of every other platform.
    return existsSync(manifest) ? readJson(manifest).version !== version : !optional;
  });
}

export function installDependencies() {
  if (!dependenciesAreStale(ROOT)) return;
  progress("Installing dependencies");
  const install = existsSync(join(ROOT, "node_modules")) ? ["install", "--no-save"] : ["ci"];
  const quietly = ["--no-audit", "--no-fund", "--loglevel=error"];
  // An npm that has started this hands its own flags down.
  const args = [...install, "--include=dev", "--ignore-scripts", "--global=false", "--dry-run=false", ...quietly];
  // npm is a .cmd file on Windows, which only a shell can start.
  step("npm", args, { shell: process.platform === "win32" });
}

/** Builds dist/ if src/ has changed. Types are left to `npm run build`. */
export function compile({ always = false } = {}) {
  const sources = readdirSync(join(ROOT, "src"), { recursive: true }).map((file) => join("src", file));
  const state = [...sources.sort(), join("scripts", "bundle.js"), "package-lock.json"]
    .map((file) => `${file} ${statSync(join(ROOT, file)).mtimeMs}`)
    .join("\n");
  const stamp = join(ROOT, "node_modules", ".tfsmith-compiled");
  if (!always && existsSync(join(ROOT, "dist")) && existsSync(stamp) && readFileSync(stamp, "utf8") === state) return;
  step(process.execPath, [join(ROOT, "scripts", "bundle.js")]);
  writeFileSync(stamp, state);
}

/** The script behind a dependency's command, which Node can run on any platform. */
export function packageBin(name, command) {
  const folder = join(ROOT, "node_modules", name);
  return join(folder, readJson(join(folder, "package.json")).bin[command]);
}

export function step(command, args, options = {}) {
  // Standard input and output belong to the command that the user asked for.
  const { status, error } = spawnSync(command, args, { cwd: ROOT, stdio: ["ignore", 2, 2], ...options });
  if (status !== 0) throw new SetupError(`${[command, ...args].join(" ")} failed${error ? `: ${error.message}` : ""}`);
}

function readJson(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}
