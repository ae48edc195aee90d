// A project's tests and their recordings, as they are on disk. The files are read, and not the spec, so that this is what runs.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Lock, readProjectText } from "../write/index.js";
import { BETA_FOLDER } from "./beta.js";

/** As `templates/go/internal/acctest/record.go` has it. */
const RECORDINGS = "internal/provider/testdata/recordings";

export interface GeneratedTest {
  /** The Go function. */
  test: string;
  resource: string;
  fingerprint?: string;
}

/** The folder is empty, or that of the beta provider with a slash. */
export function testsIn(dir: string, lock: Lock | undefined, folder: string): GeneratedTest[] {
  const isTest = (path: string) => path.startsWith(`${folder}internal/`) && path.endsWith("_gen_test.go");
  return [...(lock?.files.keys() ?? [])].filter(isTest).flatMap((path) => {
    const text = readProjectText(dir, path) ?? "";
    const [, test, resource] = /^func (Test\w+)\(.*\s+.*\s+Resource: +"(\w+)"/m.exec(text) ?? [];
    return test && resource ? { test, resource, fingerprint: /^\t\tFingerprint: +"(\w+)"/m.exec(text)?.[1] } : [];
  });
}

export interface Recording {
  resource: string;
  isBeta: boolean;
  /** The fingerprint of the resource's test, if it still has one. */
  tested?: string;
  isStale: boolean;
}

export function recordingsIn(dir: string, lock: Lock | undefined): Recording[] {
  return ["", `${BETA_FOLDER}/`].flatMap((folder) => {
    const place = folder + RECORDINGS;
    if (!existsSync(join(dir, place))) return [];
    const tests = new Map(testsIn(dir, lock, folder).map(({ resource, fingerprint }) => [resource, fingerprint]));
    const files = readdirSync(join(dir, place)).filter((name) => name.endsWith(".json"));
    return files.sort().map((file) => {
      const resource = file.slice(0, -".json".length);
      const recorded = /"fingerprint": *"(\w+)"/.exec(readProjectText(dir, `${place}/${file}`) ?? "")?.[1];
      const tested = tests.get(resource);
      return { resource, isBeta: folder !== "", tested, isStale: !tested || tested !== recorded };
    });
  });
}

/** What a regeneration has to say about the recordings whose tests it has changed or removed. */
export function staleNotes(before: readonly Recording[], after: readonly Recording[]): string[] {
  const nameOf = ({ resource, isBeta }: Recording) => (isBeta ? `${resource} (beta)` : resource);
  const earlier = new Map(before.map((one) => [nameOf(one), one.tested]));
  const made = after.filter((one) => one.isStale && one.tested !== earlier.get(nameOf(one)));
  const changed = made.filter(({ tested }) => tested).map(nameOf);
  const unused = made.filter(({ tested }) => !tested).map(nameOf);
  return [
    changed.length > 0 &&
      `These recordings are now stale: ${changed.join(", ")}. "tfsmith verify" shows whether the requests still ` +
        'match them, and "tfsmith verify --live --record" records them again.',
    unused.length > 0 &&
      `These recordings no longer have a resource, and no test uses them: ${unused.join(", ")}. They are in ${RECORDINGS}.`,
  ].filter((note) => note !== false);
}
