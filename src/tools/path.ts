// The programs on PATH, and their versions.
import { accessSync, constants, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, resolve } from "node:path";
import { execa } from "execa";
import semver from "semver";
import type { Tool } from "./catalog.js";

export const EXE = process.platform === "win32" ? ".exe" : "";

export function programsIn(folders: readonly string[], command: string): string[] {
  return folders
    .map((folder) => resolve(folder, command + EXE))
    .filter((path) => {
      try {
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      } catch {
        return false;
      }
    });
}

export function programsOnPath(command: string, env = process.env): string[] {
  return programsIn((env.PATH ?? "").split(delimiter).filter(Boolean), command);
}

/** The first program on PATH whose version suits. */
export async function suitableOnPath(tool: Tool, env = process.env): Promise<string | undefined> {
  const range = `>=${tool.minimum}${tool.below ? ` <${tool.below}` : ""}`;
  for (const path of programsOnPath(tool.command, env)) {
    if (!tool.versionArgs || semver.satisfies((await versionOf(path, tool)) ?? "", range)) return path;
  }
  return undefined;
}

export async function versionOf(path: string, { versionArgs = [] }: Tool): Promise<string | undefined> {
  // The exit code is no guide: some programs print their version and fail.
  const { all = "" } = await execa(path, versionArgs, {
    // Outside any module, so that no go.mod makes Go fetch another toolchain.
    cwd: tmpdir(),
    all: true,
    reject: false,
    stdin: "ignore",
    timeout: 60_000,
    env: { CHECKPOINT_DISABLE: "1" },
  });
  // Some start with the date, so the first number is not always the version.
  return semver.coerce(/\d+\.\d+\S*/.exec(all)?.[0])?.version;
}

/** Makes a program the one that this process and its children get by name. */
export function putFirstOnPath(command: string, path: string): void {
  if (programsOnPath(command)[0] === path) return;
  process.env.PATH = `${dirname(path)}${delimiter}${process.env.PATH ?? ""}`;
  // It would name the Go that has just been passed over.
  if (command === "go") delete process.env.GOROOT;
}
