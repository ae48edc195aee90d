import { contradictionsIn } from "../config/contradictions.js";
import { nearest, suggest } from "../config/nearest.js";
import type { ConfigFile } from "../config/parse-config.js";
import { matcher } from "../config/patterns.js";
import { InputError } from "../shared/errors.js";
import type { ConfiguredApi } from "./configured.js";
import type { FieldEntry, FieldLog, FieldUsage } from "./field-usage.js";
import { departureOf } from "./layered-objects.js";
import { snake } from "./places.js";

/**
 * Throws for field settings that cannot have had the effect meant. The model must have been built first. An entry that
 * named a field before is only noted, since it is the spec that has changed. Gives the entries that have named anything.
 */
export function checkFields(
  { config }: ConfigFile,
  { fieldUsage: usage }: ConfiguredApi,
  earlier: readonly string[] = [],
) {
  const entries = [
    ...usage.shared.map((entry) => ({ id: `fields.${entry.written}`, entry, faults: unmatchedShared(entry, usage) })),
    ...usage.logs.flatMap((log) =>
      log.entries.map((entry) => ({ id: `${log.key}.fields.${entry.written}`, entry, faults: unmatched(entry, log) })),
    ),
  ];
  const departed = entries.filter(({ id, faults }) => faults.length > 0 && earlier.includes(id));
  const faults = [
    ...entries.flatMap((one) => [...contradictions(one.entry), ...(departed.includes(one) ? [] : one.faults)]),
    // The beta provider has every field, and was checked first.
    ...(usage.channel.isStable ? [] : usage.logs.flatMap(missingReferences)),
  ];
  if (faults.length > 0) throw new InputError([...new Set(faults)].join("\n"));
  const objects = (["resources", "data_sources", "tests"] as const).flatMap((section) =>
    Object.keys(config[section] ?? {}).map((key) => `${section}.${key}`),
  );
  return {
    answered: [...new Set([...objects, ...entries.map(({ id }) => id)])].sort(),
    notes: departed.map(({ entry }) => departureOf(entry.origin.where([]))),
  };
}

function contradictions({ settings, origin }: FieldEntry): string[] {
  return contradictionsIn(settings).map(({ key, message }) => `${origin.where([key])}: ${message}`);
}

function unmatched({ used, written, matches, origin }: FieldEntry, log: FieldLog): string[] {
  if (used) return [];
  const paths = pathsIn(log);
  const complaint = matches ? `no field of ${log.key} matches "${written}".` : `${log.key} has no field "${written}".`;
  const parent = written.slice(0, Math.max(0, written.lastIndexOf(".")));
  const isClosed = paths.includes(parent) && !paths.some((path) => path.startsWith(`${parent}.`));
  const advice = isClosed
    ? ` "${parent}" has no fields of its own here: it is a single value, JSON, or excluded.`
    : suggest(written, matches ? alikePatterns(written, paths) : paths);
  return [`${origin.where([])}: ${complaint}${advice}`];
}

function unmatchedShared({ used, written, origin }: FieldEntry, usage: FieldUsage): string[] {
  if (used) return [];
  const isOwner = matcher(written.split(".", 1)[0] ?? "");
  if (usage.leftOut.some(isOwner) && !usage.logs.some((log) => isOwner(log.key))) return [];

  const paths = usage.logs.flatMap((log) => pathsIn(log).map((path) => `${log.key}.${path}`));
  const anywhere = matcher(`**.${written}`);
  const near = paths.some(anywhere) ? `**.${written}` : nearest(written, alikePatterns(written, paths));
  const advice = near ? ` Did you mean "${near}"?` : "";
  return [`${origin.where([])}: no field matches "${written}", which is read as RESOURCE.FIELD.${advice}`];
}

/** The real paths, each with the pattern's wildcard start in place of its own. */
function alikePatterns(written: string, paths: readonly string[]): Iterable<string> {
  const start = /^.*\*\./.exec(written)?.[0];
  if (start === undefined) return paths;
  const length = written.slice(start.length).split(".").length;
  const wider = start === "*." && paths.some(matcher(`*${written}`)) ? [`*${written}`] : [];
  const alike = new Set([...wider, ...paths.map((path) => start + path.split(".").slice(-length).join("."))]);
  alike.delete(written);
  return alike;
}

const REFERENCES = ["conflicts", "exactly_one_of", "at_least_one_of", "required_with", "changes_with"] as const;

function missingReferences(log: FieldLog): string[] {
  const said = [...log.reached.values()].flatMap(({ path, sources }) => sources.map((source) => ({ ...source, path })));
  return said.flatMap(({ path, settings, origin }) =>
    REFERENCES.filter((key) => settings[key]).flatMap((key) => {
      const holders = key === "changes_with" ? [[]] : path.map((_, depth) => path.slice(0, depth));
      const names = key === "changes_with" ? childrenOf([], log) : holders.flatMap((holder) => pathsUnder(holder, log));
      const known = new Set(
        [...names, ...(key === "changes_with" ? [] : pathsIn(log).map((one) => `.${one}`))].flatMap(spellingsOf),
      );
      const place = key === "changes_with" ? `at the top of ${log.key}` : `beside ${log.key}.${path.join(".")}`;
      return (settings[key] ?? [])
        .filter((name) => !known.has(name))
        .map((name) => `${origin.where([key])}: there is no field "${name}" ${place}.${suggest(name, names)}`);
    }),
  );
}

const spellingsOf = (path: string) => [path, path.replace(/[^.]+/g, snake)];

/** The dotted paths from a field to all that lie in it. */
function pathsUnder(parent: readonly string[], log: FieldLog): string[] {
  const inside = log.asked.filter(
    (path) => path.length > parent.length && parent.every((name, at) => path[at] === name),
  );
  return [...new Set(inside.map((path) => path.slice(parent.length).join(".")))];
}

function childrenOf(parent: readonly string[], log: FieldLog): string[] {
  const children = log.asked
    .filter((path) => path.length === parent.length + 1 && parent.every((name, index) => path[index] === name))
    .flatMap((path) => path.slice(-1));
  return [...new Set(children)];
}

function pathsIn(log: FieldLog): string[] {
  return [...new Set(log.asked.map((path) => path.join(".")))];
}
