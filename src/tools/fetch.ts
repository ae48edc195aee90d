// Fetches a program into the cache, from the first of its sources that works.
import { join } from "node:path";
import { execa } from "execa";
import { ExitCode, TfsmithError } from "../shared/errors.js";
import { withoutUrlSecrets } from "../shared/urls.js";
import { cacheFolder, fillOnce, isFilled } from "./cache.js";
import type { Release, Source, Tool } from "./catalog.js";
import { EXE, programsIn, programsOnPath } from "./path.js";
import { downloadRelease } from "./release.js";

/** `name` starts the name of the tool's folder in the cache, and is its command by default. */
export interface FetchOptions {
  name?: string;
  env?: NodeJS.ProcessEnv;
  onStart?(text: string): void;
}

/** What an earlier run has fetched, from whichever source. */
export function cachedTool(tool: Tool, options: FetchOptions = {}): string | undefined {
  return sourcesOf(tool, options).flatMap(({ folder, binFolders }) =>
    isFilled(folder) ? programsIn(binFolders, tool.command) : [],
  )[0];
}

/** The sources that this machine can use, in the order in which they are tried. */
export function usableSources(tool: Tool, options: FetchOptions = {}) {
  return sourcesOf(tool, options).filter(({ needs }) => !needs || programsOnPath(needs, options.env).length > 0);
}

/** Gives the program's path. */
export async function fetchTool(tool: Tool, options: FetchOptions = {}): Promise<string> {
  const failures: string[] = [];
  for (const { title, folder, binFolders, install } of usableSources(tool, options)) {
    const program = () => {
      const [path] = programsIn(binFolders, tool.command);
      if (!path) throw new Error(`${folder} holds no ${tool.command}`);
      return path;
    };
    try {
      await fillOnce(folder, async () => {
        options.onStart?.(`Fetching ${options.name ?? tool.command} from ${title} into ${folder}`);
        await install(folder);
        program();
      });
      return program();
    } catch (error) {
      failures.push(`  ${title}: ${(error as Error).message.trim().replaceAll("\n", "\n    ")}`);
    }
  }
  const wanted = `${tool.command} ${tool.minimum} or later${tool.below ? `, below ${tool.below},` : ""}`;
  const advice = tool.advice ?? `Install ${tool.command} and put it on PATH.`;
  const lines = [`${wanted} is not on PATH and could not be fetched.`, ...failures, advice];
  throw new TfsmithError(lines.join("\n"), ExitCode.failed);
}

function sourcesOf(tool: Tool, { name = tool.command, env = process.env }: FetchOptions) {
  const { conda, release, fallback } = tool;
  const sources = [conda && condaForge(conda, tool, env), release && makers(release, tool, env), fallback];
  return sources.flatMap((source) => {
    if (!source) return [];
    const folder = join(cacheFolder(env), "tools", `${name}-${source.id}`);
    return { ...source, folder, binFolders: source.binFolders.map((bin) => join(folder, bin)) };
  });
}

function condaForge(conda: string, { minimum, below, condaFolder = "bin" }: Tool, env: NodeJS.ProcessEnv): Source {
  const wanted = `${conda}>=${minimum}${below ? `,<${below}` : ""}`;
  const create = ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", wanted];
  return {
    title: "conda-forge",
    id: `conda-${minimum}`,
    needs: "micromamba",
    binFolders: [condaFolder, "Library/bin", "Scripts"],
    install: (folder) => execa("micromamba", [...create, "--prefix", folder], { env, stdin: "ignore" }),
  };
}

function makers(release: Release, { command }: Tool, { TFSMITH_MIRROR: mirror }: NodeJS.ProcessEnv): Source {
  const { folder: bin = ".", ...files } = release.locate(release.version);
  const site = mirror ? `${mirror.replace(/\/+$/, "")}/${release.site.replace("https://", "")}` : release.site;
  return {
    title: withoutUrlSecrets(site),
    id: release.version,
    binFolders: [bin],
    install: (folder) => downloadRelease({ site, ...files, program: command + EXE }, folder),
  };
}
