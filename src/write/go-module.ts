import semver, { type SemVer } from "semver";
import { compareText } from "../shared/order.js";

/** Merges the generated go.mod and go.sum into the user's, whose own lines all stay. */
export const MODULE_FILES: ReadonlyMap<string, (current: string, generated: string) => string> = new Map([
  ["go.mod", mergeGoMod],
  ["go.sum", mergeGoSum],
]);

interface Requirement {
  line: number;
  version: string;
  /** The line without `require`. */
  text: string;
}

/** Takes the generated module path, raises versions that are too low, and adds what is missing. */
export function mergeGoMod(current: string, generated: string): string {
  const lines = current.trimEnd().split(/\r?\n/);
  const wanted = generated.split("\n");

  const module = lines.findIndex((line) => /^\s*module\s/.test(line));
  const wantedModule = wanted.find((line) => line.startsWith("module ")) ?? "";
  if (module < 0) lines.unshift(wantedModule);
  else lines[module] = lines[module]?.replace(/module\s+\S+/, () => wantedModule) ?? "";

  const goVersion = (line: string) => /^\s*go\s+(\d\S*)/.exec(line)?.[1];
  const go = lines.findIndex(goVersion);
  const wantedGo = wanted.map(goVersion).find(Boolean) ?? "";
  if (go < 0) lines.push("", `go ${wantedGo}`);
  else if (compareVersions(goVersion(lines[go] ?? "") ?? "", wantedGo) < 0) lines[go] = `go ${wantedGo}`;

  const present = requirementsOf(lines);
  const missing: string[] = [];
  for (const [path, { version, text }] of requirementsOf(wanted)) {
    const own = present.get(path);
    if (!own) missing.push(`\t${text}`);
    else if (compareVersions(own.version, version) < 0) {
      lines[own.line] = lines[own.line]?.replace(/(\s)v\d\S*/, `$1${version}`) ?? "";
    }
  }
  if (missing.length > 0) lines.push("", "require (", ...missing, ")");
  return `${lines.join("\n")}\n`;
}

function requirementsOf(lines: readonly string[]): Map<string, Requirement> {
  const requirements = new Map<string, Requirement>();
  let block: string | undefined;
  for (const [line, raw] of lines.entries()) {
    const text = raw.trim();
    const opened = /^(\w+)\s*\(/.exec(text);
    if (opened) block = /^\w+\s*\(\s*\)/.test(text) ? undefined : opened[1];
    else if (text.startsWith(")")) block = undefined;
    else if (block === "require" || (!block && /^require\s/.test(text))) {
      const entry = block ? text : text.replace(/^require\s+/, "");
      const [, path, version] = /^"?([^\s"/][^\s"]*)"?\s+(v\d\S*)/.exec(entry) ?? [];
      if (path && version) requirements.set(path, { line, version, text: entry });
    }
  }
  return requirements;
}

export function mergeGoSum(current: string, generated: string): string {
  const entries = [...new Set(`${current}\n${generated}`.split(/\r?\n/).filter((line) => line.trim() !== ""))];
  // Go's own order, so that `go mod tidy` moves nothing. The sort is stable, and a module precedes its go.mod.
  const keyOf = (line: string) => {
    const [path = "", version = ""] = line.split(" ");
    return { path, version: version.replace(/\/go\.mod$/, ""), isGoMod: Number(version.endsWith("/go.mod")) };
  };
  entries.sort((first, second) => {
    const [a, b] = [keyOf(first), keyOf(second)];
    return compareText(a.path, b.path) || compareVersions(a.version, b.version) || a.isGoMod - b.isGoMod;
  });
  return `${entries.join("\n")}\n`;
}

/** Orders module versions (`v1.2.3-pre`) and Go's own (`1.25rc1`). A pre-release comes before its release. */
export function compareVersions(first: string, second: string): number {
  return semver.compare(asSemver(first), asSemver(second));
}

/** A module's version is one already, and so is a pseudo-version. To Go, 1.25 comes before 1.25rc1 and 1.25.0. */
function asSemver(version: string): SemVer | string {
  const [, language, stage, number] = /^(\d+\.\d+)(?:([a-z]+)(\d+))?$/.exec(version) ?? [];
  const spelled = language ? `${language}.0-${stage ? `${stage}.${number}` : 0}` : version;
  return semver.parse(spelled) ?? semver.coerce(version) ?? "0.0.0-0";
}
