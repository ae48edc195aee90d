import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../shared/errors.js";
import { isWithin } from "../shared/paths.js";
import { type Credentials, download, isSameHost, publicUrl } from "./download.js";
import { MissingError, readFileBytes, type Source } from "./source.js";

/** Where a spec's `$ref`s may lead. A spec is untrusted, so by default that is its own folder or its own host. */
export interface Reach {
  main: Source;
  credentials?: Credentials;
  allowExternalRefs: boolean;
}

/** A `$ref` that leads out of reach. The message says where to. */
export class OutOfReachError extends InputError {}

function localFolder({ main }: Reach): string | undefined {
  return main.url?.protocol === "file:" ? dirname(fileURLToPath(main.url)) : undefined;
}

/** A file's name within the spec: relative to the main file where it can be, and free of secrets. */
export function bundledName(reach: Reach, url: URL): string {
  if (url.protocol === "file:") {
    return relative(localFolder(reach) ?? ".", fileURLToPath(url))
      .replaceAll(sep, "/")
      .replaceAll("#", "%23");
  }
  const folder = reach.main.url && publicUrl(new URL(".", reach.main.url));
  const address = publicUrl(url);
  return folder && address.startsWith(folder) && address !== folder ? address.slice(folder.length) : address;
}

/** A bundled file's name as the user would type it. */
export function displayName(reach: Reach, name: string): string {
  return localFolder(reach) && !name.includes("://") ? join(dirname(reach.main.name), name) : name;
}

export async function readWithinReach(reach: Reach, url: URL, name: string): Promise<{ bytes: Uint8Array; url: URL }> {
  checkReach(reach, url);
  if (url.protocol !== "file:") return download(url, reach.credentials, (next) => checkReach(reach, next));
  const path = fileURLToPath(url);
  if (!existsSync(path) || !statSync(path).isFile()) throw new MissingError(`${name}: no such file`);
  return { bytes: await readFileBytes(path, name), url };
}

function checkReach(reach: Reach, url: URL): void {
  if (reach.allowExternalRefs) return;
  if (url.protocol !== "file:") {
    if (reach.main.url && isSameHost(url, reach.main.url.origin)) return;
    throw new OutOfReachError(`leads to another host, ${url.host}`);
  }
  const folder = localFolder(reach);
  if (folder === undefined) throw new OutOfReachError(`leads to a local file, from ${reach.main.name}`);
  const path = fileURLToPath(url);
  if (!isWithin(folder, path)) throw new OutOfReachError("leads outside the spec's folder");
  if (existsSync(path) && !isWithin(realpathSync(folder), realpathSync(path))) {
    throw new OutOfReachError("leads outside the spec's folder through a symbolic link");
  }
}
