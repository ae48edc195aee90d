import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { execa } from "execa";
import { unzipSync } from "fflate";
import { sender } from "../load/download.js";
import { withoutUrlSecrets } from "../shared/urls.js";

interface Download {
  site: string;
  file: string;
  checksums: string;
  /** The name to give a bare binary. */
  program: string;
}

/** Downloads a maker's archive or bare binary into a folder. Nothing is written unless its SHA-256 is the published one. */
export async function downloadRelease({ site, file, checksums, program }: Download, folder: string): Promise<void> {
  const name = posix.basename(file);
  const expected = publishedChecksum((await download(`${site}/${checksums}`)).toString(), name);
  if (!expected) throw new Error(`${checksums} has no checksum for ${name}`);
  const bytes = await download(`${site}/${file}`);
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual !== expected) throw new Error(`the checksum of ${name} is ${actual}, not the published ${expected}`);

  await mkdir(folder, { recursive: true });
  if (name.endsWith(".tar.gz")) await execa("tar", ["-xzf", "-"], { cwd: folder, input: bytes });
  else if (name.endsWith(".zip")) await unzip(bytes, folder);
  else await writeFile(join(folder, program), bytes, { mode: 0o755 });
}

/** Reads sha256sum's format, or a checksum that stands alone. */
function publishedChecksum(text: string, name: string): string | undefined {
  const lines = text.split("\n").map((line) => /^([0-9a-f]{64})(?:\s+\*?(\S+))?$/i.exec(line.trim()));
  return lines.find((line) => line && (!line[2] || posix.basename(line[2]) === name))?.[1]?.toLowerCase();
}

async function download(url: string): Promise<Buffer> {
  try {
    const response = await (await sender())(new URL(url), { signal: AbortSignal.timeout(15 * 60_000) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    const { cause, message } = error as Error & { cause?: Error };
    throw new Error(withoutUrlSecrets(`could not download ${url}: ${cause?.message || message}`));
  }
}

async function unzip(bytes: Uint8Array, folder: string): Promise<void> {
  for (const [entry, content] of Object.entries(unzipSync(bytes))) {
    if (entry.endsWith("/")) continue;
    if (entry.split(/[/\\]/).includes("..")) throw new Error(`the archive's ${entry} leads out of its folder`);
    const path = join(folder, entry);
    await mkdir(dirname(path), { recursive: true });
    // fflate does not report modes.
    await writeFile(path, content, { mode: 0o755 });
  }
}
