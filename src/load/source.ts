import { createReadStream, readFileSync, statSync } from "node:fs";
import { InputError } from "../shared/errors.js";
import { decodeText } from "../shared/text.js";
import type { Mapping } from "./json.js";
import { limits } from "./limits.js";
import { type Parsed, parse } from "./parse.js";
import type { Spec } from "./spec.js";

/** One file of a spec, or an overlay. */
export interface Source extends Parsed {
  /** What messages call it. A URL has no credentials or query here. */
  name: string;
  /** What its relative `$ref`s resolve against. Standard input has none. */
  url?: URL;
  text: string;
}

/** What it takes to find the file and the line of a pointer. */
export interface Sources {
  /** The document, with the other files inside it and the overlays applied. */
  root: Mapping;
  main: Source;
  files: ReadonlyMap<string, Source>;
  edits: Edits;
}

/** Kept beside each loaded spec and not in it, since no stage may depend on how a spec was written. */
export const sourcesOf = new WeakMap<Spec, Sources>();

/** For each mapping or list that overlays changed, where its changed members were written. */
export type Edits = Map<unknown, Map<string, Edit>>;

/** The keys of a value in an overlay. With no overlay, the index that an element had before others were removed. */
export interface Edit {
  overlay?: Source;
  keys: readonly string[];
}

/** A file or URL that does not exist, as opposed to one that could not be reached. */
export class MissingError extends InputError {}

export function isUrl(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

export async function sourceOf(bytes: Uint8Array, name: string, url?: URL): Promise<Source> {
  const text = decodeText(bytes, name);
  return { name, url, text, ...(await parse(text, name)) };
}

export async function readFileBytes(path: string, name: string): Promise<Uint8Array> {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new InputError(`${name} is a folder; name the spec's main file in it`);
    // A pipe has no size to check beforehand.
    if (!stats.isFile()) return await readStream(createReadStream(path), name);
    if (stats.size > limits.bytes) throw tooLarge(name);
    return readFileSync(path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") throw new MissingError(`${name}: no such file`);
    throw new InputError(`cannot read ${name}: ${code === "EACCES" ? "permission denied" : code}`, { cause: error });
  }
}

export async function readStream(stream: AsyncIterable<Uint8Array>, name: string): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limits.bytes) throw tooLarge(name);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function tooLarge(name: string): InputError {
  return new InputError(`${name} is larger than the limit of ${limits.bytes / 2 ** 20} MiB`);
}
