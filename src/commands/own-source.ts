import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { publishSchema } from "../config/publish-settings.js";
import { PACKAGE } from "../package.js";

const FOLDER = fileURLToPath(PACKAGE);

/** Where this very tfsmith can be had from another machine, if that is known. */
export function ownSource(): string | undefined {
  // A login in the address is this user's, and no part of the project.
  const source = (installedFrom() ?? clonedFrom())?.replace(/^((?:git\+)?https:\/\/)[^/@]*@/, "$1");
  return publishSchema.shape.tfsmith.safeParse(source).data;
}

function installedFrom(): string | undefined {
  try {
    const { packages } = JSON.parse(readFileSync(join(FOLDER, "..", ".package-lock.json"), "utf8"));
    // GitHub's repositories are recorded with SSH, for which a workflow has no key.
    return packages["node_modules/tfsmith"].resolved.replace("git+ssh://git@github.com/", "git+https://github.com/");
  } catch {
    return undefined;
  }
}

function clonedFrom(): string | undefined {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: FOLDER, encoding: "utf8", stdio: "pipe" }).trim();
  try {
    if (!existsSync(join(FOLDER, ".git"))) return undefined;
    const origin = git("remote", "get-url", "origin").replace(/^git@([^:/]+):/, "https://$1/");
    return `git+${origin}#${git("rev-parse", "HEAD")}`;
  } catch {
    return undefined;
  }
}
