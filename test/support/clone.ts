import { cpSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../../scripts/setup/checkout.js";
import { scratchFolder } from "./scratch.js";

/** A repository with the checkout's files as they are now, in which nothing has been run. */
export async function freshClone(): Promise<string> {
  const cwd = scratchFolder("clone");
  for (const path of [
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    ".gitignore",
    "bin",
    "scripts",
    "src",
    "templates",
    "schema",
  ]) {
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  }
  const git = (...args: string[]) =>
    execa("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd });
  for (const command of ["init", "add .", "commit --no-gpg-sign -m All"]) await git(...command.split(" "));
  return cwd;
}
