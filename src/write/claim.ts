import { createHash, randomUUID } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../shared/errors.js";
import { writeError } from "./journal.js";
import { hasCode, nearestExisting, RUN_FOLDER } from "./project-files.js";

/** A claim is held only while files are made and moved. One that is older has outlived its run, whoever has its process id now. */
const LONGEST_CLAIM_MS = 60_000;
const HOST = createHash("sha256").update(hostname()).digest("hex").slice(0, 8);

/**
 * Does `work` while no other run may write to the project. Each run puts down a claim under a name of its own,
 * and goes on only if it then sees no other. So no run ever has to take over another's file, which could race.
 */
export async function withClaim<Result>(dir: string, work: () => Result | Promise<Result>): Promise<Result> {
  const folder = join(dir, RUN_FOLDER);
  const existing = nearestExisting(dir);
  const name = `claim-${HOST}-${process.pid}-${randomUUID()}`;
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new InputError(`${folder} must be a folder of tfsmith's own. Delete it.`);
  }
  try {
    while (!tryClaim(folder, name)) await sleep(20 + Math.random() * 80);
    return await work();
  } finally {
    rmSync(join(folder, name), { force: true });
    // A run that wrote nothing leaves not even the folders that it made.
    for (let made = folder; made !== existing && removeIfEmpty(made); ) made = dirname(made);
  }
}

function tryClaim(folder: string, name: string): boolean {
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, name), "");
  } catch (error) {
    // Another run has just finished, and taken the folder away.
    if (hasCode(error, "ENOENT") && lstatSync(dirname(folder), { throwIfNoEntry: false })?.isDirectory()) return false;
    throw writeError(error, "Nothing was changed.");
  }
  for (const other of readdirSync(folder).filter((entry) => entry.startsWith("claim-") && entry !== name)) {
    const isHeld = isAlive(folder, other);
    rmSync(join(folder, isHeld ? name : other), { force: true });
    if (isHeld) return false;
  }
  return true;
}

function isAlive(folder: string, claim: string): boolean {
  const made = statSync(join(folder, claim), { throwIfNoEntry: false })?.mtimeMs;
  if (made === undefined || Math.abs(Date.now() - made) > LONGEST_CLAIM_MS) return false;
  const [, host, pid] = claim.split("-");
  if (host !== HOST) return true;
  return isRunning(Number(pid));
}

/** Whether another process has this id. This one may have inherited it from an earlier run, as happens in containers. */
export function isRunning(pid: number): boolean {
  if (pid === process.pid) return false;
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}
