import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { execa } from "execa";
import { unzipSync } from "fflate";
import { SetupError } from "./checkout.js";

/** Downloads a maker's archive or bare binary into a folder. Nothing is written unless its SHA-256 is the published one. */
export async function downloadRelease({ site, file, checksums, command }, folder) {
  const name = posix.basename(file);
  const expected = publishedChecksum((await download(`${site}/${checksums}`)).toString(), name);
  if (!expected) throw new SetupError(`${checksums} has no checksum for ${name}`);
  const bytes = await download(`${site}/${file}`);
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual !== expected) throw new SetupError(`the checksum of ${name} is ${actual}, not the published ${expected}`);

  await mkdir(folder, { recursive: true });
  if (name.endsWith(".tar.gz")) await execa("tar", ["-xzf", "-"], { cwd: folder, input: bytes });
  else if (name.endsWith(".zip")) await unzip(bytes, folder);
  else await writeFile(join(folder, command), bytes, { mode: 0o755 });
}

/** Reads sha256sum's format, or a checksum that stands alone. */
function publishedChecksum(text, name) {
  const lines = text.split("\n").map((line) => /^([0-9a-f]{64})(?:\s+\*?(\S+))?$/i.exec(line.trim()));
  return lines.find((line) => line && (!line[2] || posix.basename(line[2]) === name))?.[1].toLowerCase();
}

async function download(url) {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(15 * 60_000) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw new SetupError(`could not download ${url}: ${error.cause?.message || error.message}`);
  }
}

async function unzip(bytes, folder) {
  for (const [entry, content] of Object.entries(unzipSync(bytes))) {
    if (entry.endsWith("/")) continue;
    if (entry.split(/[/\\]/).includes("..")) throw new SetupError(`the archive's ${entry} leads out of its folder`);
    const path = join(folder, entry);
    await mkdir(dirname(path), { recursive: true });
    // fflate does not report modes.
    await writeFile(path, content, { mode: 0o755 });
  }
}
