import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import lockfile from "proper-lockfile";

export function cacheFolder(env = process.env): string {
  if (env.TFSMITH_CACHE) return resolve(env.TFSMITH_CACHE);
  const native: Record<string, string | undefined> = {
    win32: env.LOCALAPPDATA,
    darwin: join(homedir(), "Library", "Caches"),
  };
  return join(env.XDG_CACHE_HOME || native[process.platform] || join(homedir(), ".cache"), "tfsmith");
}

export function isFilled(folder: string): boolean {
  return existsSync(join(folder, ".complete"));
}

/**
 * Has `fill` create a folder, once, however many processes ask for it. It is filled in place, because a conda
 * environment cannot be moved, so a marker tells a whole folder from what an interrupted run left.
 */
export async function fillOnce(folder: string, fill: () => Promise<unknown>): Promise<void> {
  if (isFilled(folder)) return;
  await mkdir(dirname(folder), { recursive: true });
  const release = await lockfile.lock(folder, {
    realpath: false,
    stale: 60_000,
    retries: { retries: 7200, factor: 1, minTimeout: 250 },
  });
  try {
    if (isFilled(folder)) return;
    await rm(folder, { recursive: true, force: true });
    await fill();
    await writeFile(join(folder, ".complete"), "");
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  } finally {
    await release();
  }
}
