import type { Command } from "commander";
import type { SpecOptions } from "../commands/options.js";
import { InputError } from "../shared/errors.js";

export interface SpecFlags {
  header?: string[];
  overlay?: string[];
  allowExternalRefs?: boolean;
}

export interface RunFlags extends SpecFlags {
  yes?: boolean;
  build: boolean;
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addDirFlag(command: Command): Command {
  return command.option("--dir <dir>", "the project's folder (default: the current one)");
}

export function addSpecFlags(command: Command): Command {
  command
    .option("--header <header>", '"Name: value" to fetch the spec with; never saved (repeatable)', repeated)
    .option("--overlay <file>", "an OpenAPI Overlay to apply (repeatable)", repeated);
  return addRefsFlag(command);
}

export function addRefsFlag(command: Command): Command {
  return command.option("--allow-external-refs", "let $refs leave the spec's folder or host");
}

export function addFetchFlag(command: Command): Command {
  return command.option("-y, --yes", "fetch the tools that are missing without asking");
}

export function addRunFlags(command: Command): Command {
  command
    .option("-y, --yes", "take and record the recommended answers, and fetch missing tools")
    .option("--no-build", "skip go build");
  return addSpecFlags(command);
}

export function specOptionsOf({ header = [], overlay, allowExternalRefs }: SpecFlags): SpecOptions {
  return { headers: Object.fromEntries(header.map(parseHeader)), overlays: overlay, allowExternalRefs };
}

// Not a parser for commander, whose message would repeat the value, which is likely a secret.
function parseHeader(header: string): [string, string] {
  const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):(.*)$/.exec(header) ?? [];
  if (name === undefined || value === undefined) throw new InputError('--header must be written "Name: value".');
  return [name, value.trim()];
}
