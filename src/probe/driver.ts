// The provider's own runtime, as a child process: `templates/go/internal/probe` is the other end.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { goBuild } from "../build/go.js";
import type { ProviderModel } from "../model/provider-model.js";
import { copiedGo, goFiles } from "../render/go/files.js";
import { fill } from "../render/templates.js";
import { InputError } from "../shared/errors.js";
import { EXE } from "../tools/path.js";
import type { Lock } from "../write/index.js";

/** An object's values by attribute, as Terraform would see them. */
export type Fields = Record<string, unknown>;

export interface Order {
  /**
   * `browse` reads a data source's list. `settings` gives the provider's shared parameters. `keep` makes a snapshot of
   * the object at `at`, or else of `values`, and `restore` puts one back.
   */
  do: "create" | "read" | "update" | "delete" | "list" | "browse" | "settings" | "redact" | "keep" | "restore";
  /** Of the resource or the data source. */
  name?: string;
  at?: Fields;
  /** What to send, or for a read, what was sent. */
  values?: Fields;
  /** For a read: what the object held before the write. */
  before?: Fields;
  changed?: string[];
  omitted?: string[];
  nulled?: string[];
  /** For an update: it is not repeated after a server's error. */
  once?: boolean;
  texts?: string[];
  /** The test values that the user gave, which may be real secrets. The probe has made up all others. */
  stated?: string[];
  snapshot?: Snapshot;
  /** For a delete: the place of a mark that counts as gone, as the setting `gone` would have it. */
  goneAt?: readonly string[];
  /** Asks for the `answer`. */
  raw?: boolean;
}

/** Somebody else's object as it was, with no secret in it. `templates/go/internal/snapshot` explains its parts. */
export interface Snapshot {
  at: Fields;
  absent?: boolean;
  values: Fields;
  hidden: string[];
  risk?: string;
}

/** What a server made of a value, as the provider judges it. */
export type Verdict = "kept" | "respelled" | "rewritten" | "masked" | "ignored" | "absent";

export interface Reply {
  error?: string;
  /** Of a refusal: its status, the server's words, and the attribute that it names. */
  status: number;
  complaint: string;
  blamed: string;
  /** Its whole body, if that is JSON, without its secrets. */
  refusal?: unknown;
  /** The body of the last response, envelope and all. */
  answer?: unknown;
  gone: boolean;
  /** Set when a write that failed may have been carried out. */
  doubtful: boolean;
  /** Of a read: the address, with the keys as the server spells them. */
  at: Fields | null;
  values: Fields | null;
  document: unknown;
  /** Of a create whose key had to be looked for: the place in its response that held it. */
  keyAt: string[] | null;
  verdicts: Record<string, Verdict> | null;
  objects: Fields[] | null;
  snapshot: Snapshot | null;
  texts: string[] | null;
  exchanges: { method: string; path: string; status: number; writes: boolean }[];
}

/** Stands for the answer to a request that is not sent. */
export function unsent(why: string): Reply {
  const empty = { at: null, values: null, document: null, keyAt: null, verdicts: null, objects: null, snapshot: null };
  return {
    ...empty,
    texts: null,
    error: why,
    status: 0,
    complaint: "",
    blamed: "",
    gone: false,
    doubtful: false,
    exchanges: [],
  };
}

export interface Driver {
  ask(order: Order): Promise<Reply>;
  /** Puts the provider of another model in this one's place. */
  rebuild(model: ProviderModel): Promise<void>;
  stop(): Promise<void>;
}

/** Builds the model's provider, with the user's hooks, without a change to the project. */
export async function startDriver(
  dir: string,
  model: ProviderModel,
  lock: Lock,
  env: Record<string, string>,
): Promise<Driver> {
  let current = await startProcess(dir, model, lock, env);
  const processes = new Map([[model, current]]);
  return {
    async ask(order) {
      if (order.do !== "redact") return current.ask(order);
      // Each process knows the secrets that have passed through it.
      let reply = await current.ask(order);
      for (const one of processes.values())
        if (one !== current) reply = await one.ask({ ...order, texts: reply.texts ?? [] });
      return reply;
    },
    async rebuild(next) {
      current = processes.get(next) ?? (await startProcess(dir, next, lock, env));
      processes.set(next, current);
    },
    async stop() {
      await Promise.all([...processes.values()].map((one) => one.stop()));
    },
  };
}

async function startProcess(
  dir: string,
  model: ProviderModel,
  lock: Lock,
  env: Record<string, string>,
): Promise<Omit<Driver, "rebuild">> {
  const folder = mkdtempSync(join(tmpdir(), "tfsmith-probe-"));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  const binary = join(folder, `probe${EXE}`);
  try {
    await goBuild(dir, binary, [`-overlay=${writeOverlay(dir, folder, model, lock)}`, "./internal/probe"]);
  } catch (error) {
    remove();
    throw error;
  }
  const child = execa(binary, { cwd: dir, env, reject: false, buffer: { stdout: false }, cleanup: false });
  const lines = child.iterable()[Symbol.asyncIterator]();
  return {
    async ask(order) {
      child.stdin.write(`${JSON.stringify(order)}\n`);
      const line = await lines.next();
      if (line.done) throw new InputError((await child).stderr || "The provider's runtime stopped.");
      return JSON.parse(line.value);
    },
    async stop() {
      child.stdin.end();
      await lines.next();
      await child;
      remove();
    },
  };
}

function writeOverlay(dir: string, folder: string, model: ProviderModel, lock: Lock): string {
  const files = [
    ...goFiles(model).filter(({ path }) => path.endsWith(".go")),
    ...copiedGo("internal/probe/", model.module),
    ...copiedGo("internal/snapshot/", model.module),
    { path: "internal/probe/provider.go", content: fill("probe.go", { module: model.module }) },
  ];
  // An empty name hides a file that the model no longer has.
  const generated = [...lock.files.keys()].filter((path) => /^internal\/(provider|runtime)\/.*\.go$/.test(path));
  const replace = Object.fromEntries(generated.map((path) => [join(dir, path), ""]));
  for (const [index, { path, content }] of files.entries()) {
    replace[join(dir, path)] = join(folder, `${index}.txt`);
    writeFileSync(join(folder, `${index}.txt`), content);
  }
  const overlay = join(folder, "overlay.json");
  writeFileSync(overlay, JSON.stringify({ Replace: replace }));
  return overlay;
}
