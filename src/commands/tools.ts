// Go and a CLI for the commands that run them: from PATH, else from the cache, else fetched if the user agrees.
import { ExitCode, TfsmithError } from "../shared/errors.js";
import { cacheFolder } from "../tools/cache.js";
import { GO, TOFU, type Tool } from "../tools/catalog.js";
import { cachedTool, fetchTool, usableSources } from "../tools/fetch.js";
import { programsOnPath, putFirstOnPath, suitableOnPath, versionOf } from "../tools/path.js";
import type { ToolOptions } from "./options.js";

export interface Needs {
  /** Whether the command runs Terraform or OpenTofu, or only prints steps that do. */
  cli?: "run" | "printed";
  /** A way on without the tools. */
  otherwise?: string;
}

interface Lack {
  tool: Tool;
  title: string;
  says: string;
  isNeeded: boolean;
}

/** What comes from the cache is put on this process's PATH. */
export async function requireTools(options: ToolOptions, { cli, otherwise }: Needs = {}): Promise<void> {
  const lacks = [await lackOfGo(), cli && lackOfCli(cli === "run")].flatMap((lack) => lack ?? []);
  if (lacks.length === 0) return;
  const { yes, confirmFetch, progress } = options;
  const titles = lacks.map(({ title }) => title).join(" and ");
  const facts = lacks.map(({ says }) => says);
  const from = lacks.map(({ tool, title }) => `${title} would come from ${usableSources(tool)[0]?.title}.`);
  if (yes || (await confirmFetch?.(`Fetch ${titles} into ${cacheFolder()}?`, [...facts, ...from]))) {
    for (const { tool, isNeeded } of lacks) {
      try {
        putFirstOnPath(tool.command, await fetchTool(tool, { onStart: progress?.step }));
      } catch (error) {
        if (!(error instanceof TfsmithError)) throw error;
        if (isNeeded) throw failure([error.message, otherwise]);
        progress?.note(error.message);
      }
    }
    return;
  }
  const needed = lacks.filter(({ isNeeded }) => isNeeded);
  if (needed.length === 0) return;
  throw failure([
    ...needed.map(({ says, tool }) => `${says}\n${tool.advice}`),
    `Or run this command again with --yes, and tfsmith fetches ${titles} into ${cacheFolder()}.`,
    otherwise,
  ]);
}

const failure = (lines: (string | undefined)[]) => new TfsmithError(lines.filter(Boolean).join("\n"), ExitCode.failed);

async function lackOfGo(): Promise<Lack | undefined> {
  if (isTaken(GO, (await suitableOnPath(GO)) ?? cachedTool(GO))) return undefined;
  const [first] = programsOnPath(GO.command);
  const version = first && (await versionOf(first, GO));
  let cause = "Go was not found on PATH";
  if (first) cause = version ? `the Go on PATH is ${version}` : `"${first} version" did not give a version`;
  const says = `Building the provider needs Go ${GO.minimum} or later, but ${cause}.`;
  return { tool: GO, title: "Go", says, isNeeded: true };
}

/** The user's own CLI will do in any version. */
function lackOfCli(isNeeded: boolean): Lack | undefined {
  const hasOwn = ["terraform", "tofu"].some((command) => programsOnPath(command).length > 0);
  if (hasOwn || (isNeeded && process.env.TF_ACC_TERRAFORM_PATH) || isTaken(TOFU, cachedTool(TOFU))) return undefined;
  const says = `${isNeeded ? "The tests need" : "A plan needs"} terraform or tofu, but neither was found on PATH.`;
  return { tool: TOFU, title: "OpenTofu", says, isNeeded };
}

function isTaken({ command }: Tool, path: string | undefined): boolean {
  if (path) putFirstOnPath(command, path);
  return path !== undefined;
}
