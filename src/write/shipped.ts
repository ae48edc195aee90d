import { existsSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import type { Lock } from "./lock.js";
import { hashOf, hashOfProjectFile } from "./project-files.js";

const isShipped = (path: string) =>
  /^(beta\/)?(docs\/.*\.md|(internal\/.*|[^/]*)\.go)$/.test(path) &&
  !/_test\.go$|^(beta\/)?internal\/(mock|acctest)\//.test(path);

/** The code and docs in a project that were not generated. */
export function usersFiles(dir: string, lock: Lock | undefined): string[] {
  const below = (folder: string) =>
    existsSync(join(dir, folder))
      ? readdirSync(join(dir, folder), { recursive: true, encoding: "utf8" }).map(
          (path) => `${folder}/${path.split(sep).join("/")}`,
        )
      : [];
  return [...readdirSync(dir), ...below("internal"), ...below("docs")].filter(
    (path) => isShipped(path) && !lock?.files.has(path),
  );
}

/** Sums up all that a release ships: the rendered code and docs, and the user's own. */
export function digestOf(
  dir: string,
  rendered: readonly { path: string; content: string }[],
  lock: Lock | undefined,
): string {
  const shipped = rendered.filter(({ path }) => isShipped(path));
  return sumUp(dir, new Map(shipped.map(({ path, content }) => [path, hashOf(content)])), lock);
}

/** The same for the project as it was last generated. */
export function digestOfLocked(dir: string, lock: Lock): string {
  return sumUp(dir, new Map([...lock.files].filter(([path]) => isShipped(path))), lock);
}

function sumUp(dir: string, hashes: Map<string, string>, lock: Lock | undefined): string {
  for (const path of [...usersFiles(dir, lock), "go.mod"]) hashes.set(path, hashOfProjectFile(dir, path) ?? "");
  return hashOf(
    [...hashes]
      .map((entry) => entry.join(" "))
      .sort()
      .join("\n"),
  );
}
