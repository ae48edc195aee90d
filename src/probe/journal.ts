import { appendFileSync, chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../shared/errors.js";
import { isRunning } from "../write/claim.js";
import type { Fields, Snapshot } from "./driver.js";

export const JOURNAL_FILE = ".tfsmith-probe.jsonl";
/** An entry of version 1 is one of version 2 that has none of the optional parts. */
const FORMAT_VERSION = 2;

/** An object that the probe has made or changed, or is about to. It holds no secret but a key. */
export interface Entry {
  id: string;
  /** The random text that was put into the object's names. */
  mark: string;
  resource: string;
  at: Fields;
  /** `sent` is written before the create, whose answer may never be seen. A `changed` object is somebody else's. */
  state: "sent" | "made" | "changed" | "gone";
  /** Whether the object shows the mark. */
  isMarked: boolean;
  /** Whether it goes with a parent that the probe made. */
  isBelowOwn: boolean;
  /** Set while it is `sent`, if the create could land on somebody else's object. */
  needsProof?: boolean;
  /** While it is `sent`: the ids in the list just before, and the old values of some of those objects. */
  existing?: string[];
  snapshots?: Record<string, Snapshot>;
  /** The old values of a `changed` object. */
  snapshot?: Snapshot;
}

export interface Journal {
  /** What has not been removed, from this run or an earlier one, the newest first. */
  open(): Entry[];
  write(entry: Entry): void;
  /** Deletes the file, unless something is still open. */
  close(): void;
}

export function openJournal(dir: string, endpoint: string): Journal {
  const path = join(dir, JOURNAL_FILE);
  const entries = new Map<string, Entry>();
  const open = () => [...entries.values()].filter(({ state }) => state !== "gone").reverse();
  // Each line starts with its break, so that one which a kill cut short spoils no other.
  const append = (line: object) => appendFileSync(path, `\n${JSON.stringify(line)}`, { mode: 0o600 });

  let run: { version: number; endpoint: string; pid?: number } | undefined;
  for (const line of existsSync(path) ? readFileSync(path, "utf8").split("\n") : []) {
    const record = parsed(line);
    if (record?.version) run = record;
    else if (record?.id) entries.set(record.id, record);
  }
  if (run && run.version > FORMAT_VERSION)
    throw new InputError(`${path} is from a newer tfsmith. Probe with that one.`);
  if (run?.pid && isRunning(run.pid))
    throw new InputError(`Another probe of this project is running, as process ${run.pid}.`);
  if (run && run.endpoint !== endpoint && open().length > 0) {
    throw new InputError(
      `An earlier probe left objects or changes on ${run.endpoint}. Probe that again to undo them, or delete ${path}.`,
    );
  }
  append({ version: FORMAT_VERSION, endpoint, pid: process.pid });
  chmodSync(path, 0o600);

  return {
    open,
    write({ needsProof, existing, snapshots, snapshot, ...rest }) {
      const parts = { sent: { needsProof, existing, snapshots }, changed: { snapshot }, made: {}, gone: {} };
      const entry = { ...rest, ...parts[rest.state] };
      append(entry);
      entries.set(entry.id, entry);
    },
    close() {
      if (open().length === 0) rmSync(path, { force: true });
      else append({ version: FORMAT_VERSION, endpoint });
    },
  };
}

function parsed(line: string) {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
