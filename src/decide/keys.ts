import { freeName } from "../shared/free-name.js";
import { shapeOf } from "../shared/path-shape.js";
import { words } from "../vocabulary/words.js";

export interface Nameable {
  id: string;
  /** The name that it would have if it were new. */
  name: string;
  /** The ids of its other creates, by any of which it may have been known. */
  formerIds?: readonly string[];
}

export interface KeyGroup {
  findings: readonly Nameable[];
  /** From the lock: the keys already given, by id. */
  given: Readonly<Record<string, string>>;
  /** What tells one of the group from a namesake, if its path has no version that does. */
  suffix: string;
}

/** The id of an object that `tfsmith.yaml` declares. Several may be created by one operation. */
export function declaredId(create: string, key: string): string {
  return `${create} as ${key}`;
}

/**
 * Gives every finding a key that is unique across the groups. A key that was given stays with its finding,
 * and stays taken after that has left the spec: users' state may still hold the old object under it.
 */
export function assignKeys(
  groups: readonly KeyGroup[],
  declared: ReadonlySet<string>,
  written: ReadonlySet<string>,
): Map<Nameable, string> {
  const keys = new Map<Nameable, string>();
  const taken = new Set<string>();
  const give = (finding: Nameable, key: string) => {
    keys.set(finding, key);
    taken.add(key);
  };

  for (const { findings, given } of groups) {
    const unclaimed = new Map(Object.entries(given));
    for (const finding of findings) {
      const key = unclaimed.get(finding.id);
      if (key !== undefined && unclaimed.delete(finding.id)) give(finding, key);
    }
    // The same URL under other parameter names is the same object, and so is one that no longer needs declaring.
    for (const [id, key] of unclaimed) {
      const isHeir = (finding: Nameable) =>
        [finding.id, ...(finding.formerIds ?? [])].some((one) => shapeOf(id) === shapeOf(one)) ||
        (id === declaredId(finding.id, key) && !declared.has(key));
      // Failing that, so is the one that now wants the name: its path has moved, as to a new version.
      const free = findings.filter((finding) => !keys.has(finding));
      const heir = free.find(isHeir) ?? free.find(({ name }) => name === key);
      if (heir && !taken.has(key)) give(heir, key);
      taken.add(key);
    }
  }

  const fresh = groups.flatMap((group) => group.findings).filter((finding) => !keys.has(finding));
  for (const finding of fresh) if (!taken.has(finding.name)) give(finding, finding.name);
  for (const { findings, suffix } of groups) {
    for (const finding of findings.filter((one) => !keys.has(one))) {
      const { id, name } = finding;
      const version = /\/(v\d[a-z\d]*)\//.exec(id)?.[1];
      // A project may have excluded it under a number, which the lock does not record.
      const others = words(id).filter((word) => /^[a-z][a-z\d]*$/.test(word) && !name.includes(word));
      const wishes = [written.has(`${name}_2`) && "2", version, suffix, ...others.reverse()].flatMap((more) =>
        more ? `${name}_${more}` : [],
      );
      give(
        finding,
        freeName(wishes, (wish) => taken.has(wish)),
      );
    }
  }
  return keys;
}
