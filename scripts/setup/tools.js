import { accessSync, constants, statSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import semver from "semver";
import { cacheFolder, fillOnce, isFilled } from "./cache.js";
import { TOOLS } from "./catalog.js";
import { progress, SetupError } from "./checkout.js";
import { unpackDebianPackages } from "./debian.js";
import { downloadRelease } from "./release.js";

/** The path of a tool: from PATH if its version suits, else from the cache, which is filled if need be. */
export async function findTool(name, { tool = TOOLS[name], env = process.env } = {}) {
  for (const path of programsIn(pathFolders(env), tool.command)) {
    if (await versionSuits(path, tool)) return path;
  }
  const sources = sourcesOf(name, tool, env);
  const cached = sources.filter(({ folder }) => isFilled(folder));
  const failures = [];
  for (const source of cached.length > 0 ? cached : sources) {
    try {
      await fillOnce(source.folder, async () => {
        await source.install();
        programOf(source, tool);
      });
      return programOf(source, tool);
    } catch (error) {
      failures.push(`  ${source.title}: ${error.message.trim().replaceAll("\n", "\n    ")}`);
    }
  }
  const wanted = `${tool.command} ${tool.minimum} or later${tool.below ? `, below ${tool.below},` : ""}`;
  const advice = tool.advice ?? `Install ${tool.command} and put it on PATH.`;
  throw new SetupError([`${wanted} is not on PATH and could not be fetched.`, ...failures, advice].join("\n"));
}

/** Finds a tool, and makes it the one that this process and its children get by name. */
export async function putOnPath(name) {
  const path = await findTool(name);
  if (programsIn(pathFolders(process.env), TOOLS[name].command)[0] === path) return path;
  process.env.PATH = `${dirname(path)}${delimiter}${process.env.PATH ?? ""}`;
  // It would name the Go that has just been passed over.
  if (name === "go") delete process.env.GOROOT;
  return path;
}

function sourcesOf(name, tool, env) {
  const source = (title, id, binFolders, install) => {
    const folder = join(cacheFolder(env), "tools", `${name}-${id}`);
    return {
      title,
      folder,
      binFolders: binFolders.map((bin) => join(folder, bin)),
      install() {
        progress(`Fetching ${name} from ${title} into ${folder}`);
        return install(folder);
      },
    };
  };
  const has = (command) => programsIn(pathFolders(env), command)[0];
  const { conda, condaFolder = "bin", release, debian, minimum, below } = tool;
  const sources = [];
  if (conda && has("micromamba")) {
    const wanted = `${conda}>=${minimum}${below ? `,<${below}` : ""}`;
    const create = ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", wanted];
    sources.push(
      source("conda-forge", `conda-${minimum}`, [condaFolder, "Library/bin", "Scripts"], (folder) =>
        execa(has("micromamba"), [...create, "--prefix", folder], { stdin: "ignore" }),
      ),
    );
  }
  if (release) {
    const { folder: bin = ".", ...files } = release.locate(release.version);
    sources.push(
      source(release.site, release.version, [bin], (folder) =>
        downloadRelease({ site: release.site, ...files, command: executable(tool.command) }, folder),
      ),
    );
  }
  if (debian && has("apt-get")) {
    sources.push(
      source("Debian's packages", "debian", [debian.folder], (folder) => unpackDebianPackages(debian.packages, folder)),
    );
  }
  return sources;
}

function programOf(source, tool) {
  const [path] = programsIn(source.binFolders, tool.command);
  if (!path) throw new SetupError(`${source.folder} holds no ${tool.command}`);
  return path;
}

async function versionSuits(path, { versionArgs, minimum, below }) {
  if (!versionArgs) return true;
  // The exit code is no guide: pdns_server prints its version and exits 99.
  const { all = "" } = await execa(path, versionArgs, {
    all: true,
    reject: false,
    stdin: "ignore",
    timeout: 60_000,
    env: { CHECKPOINT_DISABLE: "1" },
  });
  // pdns_server starts with the date, so the first number is not always the version.
  const version = semver.coerce(/\d+\.\d+\S*/.exec(all)?.[0]);
  return semver.satisfies(version, `>=${minimum}${below ? ` <${below}` : ""}`);
}

function pathFolders(env) {
  return (env.PATH ?? "").split(delimiter).filter(Boolean);
}

function executable(command) {
  return process.platform === "win32" ? `${command}.exe` : command;
}

function programsIn(folders, command) {
  return folders
    .map((folder) => resolve(folder, executable(command)))
    .filter((path) => {
      try {
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      } catch {
        return false;
      }
    });
}
