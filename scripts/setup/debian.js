import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";

/** A source for a tool that has no other. `bin` is where the packages put it. */
export function debianPackages(packages, bin) {
  const install = (folder) => unpack(packages, folder);
  return { title: "Debian's packages", id: "debian", needs: "apt-get", binFolders: [bin], install };
}

/**
 * Unpacks packages, and the libraries that they need and the system lacks, into a folder. Nothing is installed, so
 * it takes no root and starts no service.
 */
async function unpack(packages, folder) {
  const scratch = join(folder, "apt");
  const lists = join(scratch, "lists");
  await mkdir(join(lists, "partial"), { recursive: true });
  const apt = (...args) =>
    execa("apt-get", ["-q", "-o", `Dir::Cache=${scratch}`, ...args], {
      cwd: scratch,
      stdin: "ignore",
      env: { LC_ALL: "C" },
    });
  const download = async (...options) => {
    const { stdout } = await apt(...options, "install", "--simulate", "--no-install-recommends", ...packages);
    const libraries = [...stdout.matchAll(/^Inst (lib\S+) \(/gm)].map(([, name]) => name);
    await apt(...options, "download", ...packages, ...libraries);
  };

  try {
    await download();
  } catch {
    // The system's lists are missing, or name versions that have left the archive.
    const options = ["-o", `Dir::State::Lists=${lists}`];
    // One broken third-party source fails the whole update; the download tells whether it mattered.
    await apt(...options, "update").catch(() => {});
    await download(...options);
  }
  for (const file of await readdir(scratch)) {
    if (file.endsWith(".deb")) await execa("dpkg-deb", ["--extract", join(scratch, file), folder]);
  }
  await rm(scratch, { recursive: true });
}
