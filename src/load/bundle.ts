import { fileURLToPath, pathToFileURL } from "node:url";
import { InputError } from "../shared/errors.js";
import { openDocument, target } from "./document.js";
import { publicUrl } from "./download.js";
import { type Mapping, member, setMember } from "./json.js";
import { limits } from "./limits.js";
import { locateText } from "./locate.js";
import { bundledFailures, bundledFiles, childPointer, percentDecoded, splitPointer } from "./pointer.js";
import { bundledName, displayName, OutOfReachError, type Reach, readWithinReach } from "./reach.js";
import { findReferences } from "./references.js";
import { MissingError, type Source, sourceOf, tooLarge } from "./source.js";

export interface Bundle {
  /** The files besides the main one, by the name that pointers give them. */
  files: Map<string, Source>;
  usesHosts: boolean;
  /** Whether no `$ref` names a file, not even a missing one or the main one itself. A copy then works anywhere. */
  standsAlone: boolean;
}

/** A file that a `$ref` names, or why it could not be read. */
interface Entry {
  name: string;
  source?: Source;
  failure?: string;
}

/**
 * Puts the files that `$ref`s reach inside the main document, and points the `$ref`s at them there.
 * Files stay whole, so that names and lines can still be found.
 */
export async function bundle(reach: Reach): Promise<Bundle> {
  const { main } = reach;
  const root = main.value as Mapping;
  // A mapping in JSON whose values all start with # stays in the file too.
  const mayLeaveFile =
    /\$ref["']?\s*:\s*["']?[^#"'\s]|mapping:|defaultMapping|"mapping"\s*:(?!\s*\{(\s*"[^"\\]*"\s*:\s*"#[^"\\]*"\s*,?)*\s*\})/;
  if (!mayLeaveFile.test(main.text)) return { files: new Map(), usesHosts: false, standsAlone: true };

  const mainEntry: Entry = { name: "", source: main };
  const entries = new Map<string, Entry>(main.url ? [[main.url.href, mainEntry]] : []);
  const names = new Set([""]);
  const document = openDocument(root);
  const seen = new Set<unknown>();
  let standsAlone = true;
  let size = main.text.length;

  const entryFor = async (address: string, from: Source): Promise<Entry | undefined> => {
    const url = addressOf(address, from);
    if (!url) return undefined;
    const known = entries.get(url.href);
    if (known) return known;
    if (entries.size > limits.files) throw new InputError(`${main.name} joins more than ${limits.files} files`);
    let name = bundledName(reach, url);
    if (names.has(name)) name = `${name}?${entries.size}`;
    const entry = await readEntry(reach, url, name, address, from);
    size += entry.source?.text.length ?? 0;
    if (size > limits.bytes) throw tooLarge(`${main.name}, with the files that it joins,`);
    names.add(name);
    entries.set(url.href, entry);
    return entry;
  };

  const queue = [{ value: root as unknown, entry: mainEntry, source: main }];
  const rewrites: (() => void)[] = [];
  for (const { value, entry, source } of queue) {
    for (const { holder, key } of findReferences(value, seen)) {
      const reference = holder[key] as string;
      const { file: address } = splitPointer(reference);
      // An absolute `$ref` may be the `$id` of a schema that is already here.
      if (address && source.text.includes("$id") && target(document, reference)) continue;
      const reached = address ? await entryFor(address, source) : entry;
      if (!reached) continue;
      if (address) standsAlone = false;
      const { keys } = splitPointer(percentDecoded(reference.slice(address.length)));
      if (reached.source) {
        queue.push({ value: keys.reduce(member, reached.source.value), entry: reached, source: reached.source });
      }
      if (reached === mainEntry && !address) continue;
      const path = reached === mainEntry ? keys : [bundledFiles, reached.name, ...keys];
      rewrites.push(() => setMember(holder, key, path.reduce(childPointer, "#").replaceAll("%", "%25")));
    }
  }
  for (const rewrite of rewrites) rewrite();

  const others = [...entries].filter(([, entry]) => entry !== mainEntry);
  const files = new Map(others.flatMap(([, { name, source }]) => (source ? [[name, source] as const] : [])));
  const failures = others.flatMap(([, { name, failure }]) => (failure ? [[name, failure]] : []));
  if (files.size > 0) root[bundledFiles] = Object.fromEntries([...files].map(([name, { value }]) => [name, value]));
  if (failures.length > 0) root[bundledFailures] = Object.fromEntries(failures);
  return { files, usesHosts: others.some(([href]) => !href.startsWith("file:")), standsAlone };
}

/** Undefined for an address that names nothing readable, which leaves its `$ref` dangling. */
function addressOf(address: string, from: Source): URL | undefined {
  const base = from.url ?? pathToFileURL("./");
  if (!URL.canParse(address, base.href)) return undefined;
  const url = new URL(address.replace(/%(?![\da-f]{2})/gi, "%25"), base);
  if (url.protocol !== "file:") return /^https?:$/.test(url.protocol) ? url : undefined;
  try {
    return pathToFileURL(fileURLToPath(url));
  } catch {
    return undefined;
  }
}

/** A file that is missing or malformed costs only what uses it. Any other failure may pass, so it stops the load. */
async function readEntry(reach: Reach, url: URL, name: string, address: string, from: Source): Promise<Entry> {
  const shown = displayName(reach, name);
  let file: { bytes: Uint8Array; url: URL };
  try {
    file = await readWithinReach(reach, url, shown);
  } catch (error) {
    if (error instanceof MissingError) return { name, failure: error.message.replace(`${shown}: `, "") };
    if (!(error instanceof OutOfReachError)) throw error;
    const written = JSON.stringify(url.protocol === "file:" ? address : publicUrl(url));
    throw new InputError(
      `${locateText(from, address)}: $ref ${written} ${error.message}. If you trust the spec, pass --allow-external-refs`,
    );
  }
  try {
    return { name, source: await sourceOf(file.bytes, shown, file.url) };
  } catch (error) {
    if (error instanceof InputError) return { name, failure: error.message.replace(shown, name) };
    throw error;
  }
}
