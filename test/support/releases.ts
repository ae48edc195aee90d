import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { execaSync } from "execa";
import { zipSync } from "fflate";
import { onTestFinished } from "vitest";
import { TOOLS } from "../../scripts/setup/catalog.js";
import { listen } from "./loopback.js";
import { scratchFolder } from "./scratch.js";

/** A loopback copy of the makers' sites, for `TFSMITH_MIRROR`, whose releases hold these programs. */
export async function serveReleases(programs: Record<string, Buffer | string>, { tampered = false } = {}) {
  const files = new Map<string, Uint8Array | string>();
  for (const [name, program] of Object.entries(programs)) {
    const { release } = TOOLS[name];
    const { file, checksums, folder } = release.locate(release.version);
    const archive = archiveOf(file, folder ? `${folder}/${name}` : name, Buffer.from(program));
    const sum = createHash("sha256").update(archive).digest("hex");
    const site = release.site.replace("https:/", "");
    files.set(`${site}/${file}`, tampered ? "something else" : archive);
    files.set(
      `${site}/${checksums}`,
      name === "go" ? sum : `${"0".repeat(64)}  other.zip\n${sum}  ${posix.basename(file)}\n`,
    );
  }
  const { origin, close } = await listen(({ url = "" }, response) => {
    response.statusCode = files.has(url) ? 200 : 404;
    response.end(files.get(url));
  });
  onTestFinished(close);
  return origin;
}

function archiveOf(file: string, path: string, program: Buffer): Uint8Array {
  if (file.endsWith(".zip")) return zipSync({ [path]: program });
  if (!file.endsWith(".tar.gz")) return program;
  const cwd = scratchFolder();
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), program, { mode: 0o755 });
  return execaSync("tar", ["-czf", "-", "."], { cwd, encoding: "buffer", stripFinalNewline: false }).stdout;
}
