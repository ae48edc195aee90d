import { existsSync } from "node:fs";
import { basename, delimiter, dirname, relative } from "node:path";
import type { Generated } from "../commands/options.js";
import { exposedDefaults } from "../model/provider/endpoint.js";
import type { ProviderModel } from "../model/provider-model.js";
import { improvementNotes } from "../report/improvements.js";
import { count, hang } from "../report/text.js";
import { isWithin } from "../shared/paths.js";

const isWindows = process.platform === "win32";
const pathFolders = () => (process.env.PATH ?? "").split(delimiter);
/** As the user's shell has them, before a command has added any. */
const OWN_FOLDERS = pathFolders();

export function outcome({ dir, model, changes, build, betaBuild }: Generated): string {
  const dataSources = model.dataSources.length + model.resources.filter(({ read }) => read).length;
  const parts = `${count(model.resources.length, "resource")} and ${count(dataSources, "data source")}`;
  const lines = [changes.length > 0 ? `Generated ${parts} in ${shown(dir)}` : `Up to date: ${parts}.`];
  for (const built of [build, betaBuild]) if (built) lines.push(`Built ${shown(built.binary)}`);
  return `${[...lines, ...[...model.notes, ...improvementNotes(model.improvements)].flatMap((note) => hang("Note: ", note))].join("\n")}\n`;
}

export function changeList(changes: Generated["changes"], most = changes.length): string {
  const label = { added: "added", changed: "changed", removed: "removed", edited: "edited", foreign: "in the way" };
  const lines = changes.slice(0, most).map(({ path, kind }) => `  ${label[kind].padEnd(10)} ${path}\n`);
  return `${lines.join("")}${changes.length > most ? `  and ${changes.length - most} more\n` : ""}`;
}

/** The commands that lead to a first plan, for a POSIX shell or for PowerShell. */
export async function nextSteps({ dir, model, build }: Generated): Promise<string> {
  if (!build) return `To build it, and see the steps to a first plan:\n\n  ${generateIn(dir)}\n`;
  const { programsOnPath } = await import("../tools/path.js");
  const set = (name: string, value: string) =>
    isWindows ? `$env:${name} = ${quoted(value, true)}` : `export ${name}=${quoted(value)}`;
  const prefix = model.name.toUpperCase();
  const cli = ["terraform", "tofu"].find((command) => programsOnPath(command).length > 0);
  const commands = [
    ...pathCommands(),
    set("TF_CLI_CONFIG_FILE", build.cliConfig),
    ...credentialsOf(model).map((setting) => set(`${prefix}_${setting.toUpperCase()}`, `your-${setting}`)),
    `cd ${quoted(shown(dir))}`,
    // The example itself is generated, so an edit there would stop the next `generate`.
    "cp -R examples/provider sandbox",
    "cd sandbox",
    `${cli ?? "terraform"} plan`,
  ];
  // A setting in the example's provider block wins over its variable.
  const isExposed = exposedDefaults(model).includes("endpoint");
  const lack = isExposed ? "The spec's server is plain HTTP, so it gets no credentials" : "The spec names no server";
  const endpoint =
    model.endpoint && !isExposed
      ? `The provider calls ${model.endpoint}, unless you set ${prefix}_ENDPOINT.`
      : `${lack}: set your endpoint in sandbox/provider.tf, or take that line out and set ${prefix}_ENDPOINT.`;
  return [
    "To see a first plan, with your own values:",
    "",
    ...commands.map((command) => `  ${command}`),
    "",
    ...(cli ? [] : ["Install Terraform or OpenTofu first, since neither is on PATH."]),
    `${cli === "tofu" ? "Terraform" : "OpenTofu"} works alike. Skip "${cli ?? "terraform"} init" until the provider is published.`,
    ...hang("", endpoint),
    ...hang(
      "",
      'To try it with no account, run "tfsmith mock" in the project, and take the address that it prints as the endpoint.',
    ),
    "Then add a resource to the sandbox: examples/resources has one of each.",
    `To change the provider, edit tfsmith.yaml and run "tfsmith generate".`,
    "",
  ].join("\n");
}

/** Gives the user's shell the tools that this run has taken from the cache. */
function pathCommands(): string[] {
  const folders = pathFolders().filter((folder) => !OWN_FOLDERS.includes(folder));
  if (folders.length === 0) return [];
  const added = folders.join(delimiter) + delimiter;
  return [isWindows ? `$env:PATH = ${quoted(added, true)} + $env:PATH` : `export PATH=${quoted(added)}"$PATH"`];
}

/** The settings of the preferred way to authenticate. */
function credentialsOf({ auth: [scheme] }: ProviderModel): string[] {
  if (!scheme) return [];
  if (scheme.kind === "Token") return [scheme.setting];
  return scheme.kind === "Basic" ? ["username", "password"] : ["client_id", "client_secret"];
}

export const generateIn = (dir: string): string => commandIn(dir, "generate");

export function commandIn(dir: string, ...words: string[]): string {
  const all = dir === process.cwd() ? words : [...words, "--dir", shown(dir)];
  return [ownCommand(), ...all.map((word) => quoted(word))].join(" ");
}

/** How to run this program again. npx puts it on PATH for one run only. */
function ownCommand(): string {
  const { PATH = "", npm_command } = process.env;
  const script = process.argv[1] ?? "";
  const isInstalled = basename(script) === "tfsmith" && PATH.split(delimiter).includes(dirname(script));
  return (isInstalled && !npm_command) || !existsSync(script) ? "tfsmith" : `node ${quoted(shown(script))}`;
}

export function shown(path: string): string {
  return isWithin(process.cwd(), path) ? relative(process.cwd(), path).replace(/^-/, "./-") || "." : path;
}

function quoted(word: string, always = false): string {
  if (!always && /^[\w@%+=:,./-]+$/.test(word)) return word;
  return `'${word.replaceAll("'", isWindows ? "''" : "'\\''")}'`;
}
