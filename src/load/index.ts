import { randomUUID } from "node:crypto";
import { pathToFileURL } from "node:url";
import { InputError } from "../shared/errors.js";
import { withoutUrlSecrets } from "../shared/urls.js";
import { type Bundle, bundle } from "./bundle.js";
import { type Credentials, credentialsFor, download, parseUrl, publicUrl } from "./download.js";
import type { Mapping } from "./json.js";
import { locate } from "./locate.js";
import { bundledFailures, splitPointer } from "./pointer.js";
import { readSpec, UnusableSpecError } from "./read-spec.js";
import { recognize } from "./recognize.js";
import { type Edits, isUrl, readFileBytes, readStream, type Source, sourceOf, sourcesOf } from "./source.js";
import type { Spec } from "./spec.js";

export { readSpec };

export interface LoadOptions {
  /** Sent to the spec's own host alone. */
  headers?: Record<string, string>;
  /** Paths or URLs of OpenAPI Overlays, applied in order. */
  overlays?: string[];
  /** Lets `$ref`s leave the spec's folder or host. */
  allowExternalRefs?: boolean;
  /** Adds warnings where the document departs from the OpenAPI specification. Slow on large specs. */
  validate?: boolean;
}

export interface LoadedSpec {
  spec: Spec;
  /** A self-contained text, before overlays, of a spec that came by URL or standard input or used other hosts. */
  copy?: { extension: "json" | "yaml"; text: string };
  /** The main file as it was read, and whether a copy of it would work anywhere. */
  main: { text: string; standsAlone: boolean };
  /** The text of each overlay. */
  overlays: string[];
}

/** Loads a spec from a path, a URL or `-` for standard input. Throws `InputError` for what cannot be read. */
export async function loadSpec(source: string, options: LoadOptions = {}): Promise<LoadedSpec> {
  const credentials = isUrl(source) ? credentialsFor(parseUrl(source), options.headers) : undefined;
  const main = await open(source, credentials);
  let root = recognize(main.value, main.name);
  const joined = await bundle({ main, credentials, allowExternalRefs: options.allowExternalRefs ?? false });
  const isLocal = main.url?.protocol === "file:" && !joined.usesHosts;
  const copy = isLocal ? undefined : copyOf(main, joined);
  const warnings = [main, ...joined.files.values()].flatMap((file) => file.warnings);

  const overlays: string[] = [];
  const edits: Edits = new Map();
  if (options.overlays?.length) {
    const { applyOverlay, unshared } = await import("./overlay.js");
    root = unshared(root) as Mapping;
    for (const overlay of options.overlays) {
      const own = isUrl(overlay) ? credentialsFor(parseUrl(overlay)) : undefined;
      const shared = own?.origin === credentials?.origin && !own?.headers.has("authorization");
      const opened = await open(overlay, shared ? credentials : own);
      overlays.push(opened.text);
      warnings.push(...(await applyOverlay(root, opened, edits)));
    }
  }

  const spec = await readWithPlaces(root, main, joined);
  if (options.validate) warnings.push(...(await (await import("./validate.js")).validate(root)));
  const whole = { ...spec, warnings: [...warnings, ...spec.warnings] };
  sourcesOf.set(whole, { root, main, files: joined.files, edits });
  return {
    spec: whole,
    copy,
    main: { text: main.text, standsAlone: joined.standsAlone },
    overlays,
  };
}

async function open(source: string, credentials?: Credentials): Promise<Source> {
  if (source === "-") return sourceOf(await readStream(process.stdin, "standard input"), "standard input");
  // A mistyped URL is taken for a path, and its secrets must not be shown either.
  const name = withoutUrlSecrets(source);
  if (!isUrl(source)) return sourceOf(await readFileBytes(source, name), name, pathToFileURL(source));
  const address = parseUrl(source);
  const { bytes, url } = await download(address, credentials);
  url.hash = "";
  return sourceOf(bytes, publicUrl(address), url);
}

function copyOf(main: Source, { files }: Bundle): LoadedSpec["copy"] {
  const root = main.value as Mapping;
  if (files.size === 0 && root[bundledFailures] === undefined) return { extension: main.format, text: main.text };
  // JSON has no infinity, which stands for a number that was too long to keep, but it reads this as one.
  const marker = randomUUID();
  const text = JSON.stringify(
    root,
    (_, value) => (typeof value === "number" && !Number.isFinite(value) ? marker : value),
    2,
  );
  return { extension: "json", text: `${text.replaceAll(`"${marker}"`, "1e999")}\n` };
}

async function readWithPlaces(root: Mapping, main: Source, { files }: Bundle): Promise<Spec> {
  try {
    return readSpec(root);
  } catch (error) {
    if (!(error instanceof UnusableSpecError) || error.pointer === undefined) throw error;
    const file = files.get(splitPointer(error.pointer).file) ?? main;
    const lacksDefinitions = files.size === 0 && !root.components && !root.definitions && error.fault.includes('"#/');
    const hint = lacksDefinitions ? ". The spec defines no schemas at all: is the file cut off?" : "";
    throw new InputError(`${await locate(file, error.pointer)}: ${error.message}${hint}`);
  }
}
