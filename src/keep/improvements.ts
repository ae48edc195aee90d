// What a release holds back, as offers that a user can take one by one.
import { bumpOf, type Change } from "../compare/index.js";
import { suggest } from "../config/nearest.js";
import { matcher } from "../config/patterns.js";
import type { Attribute, Improvement } from "../model/provider-model.js";
import { InputError } from "../shared/errors.js";
import { compareText } from "../shared/order.js";
import { servedBy } from "./managing.js";
import { type Kept, offerText, type Since } from "./since.js";

/** What came of keeping the attributes of one object. */
export interface Outcome {
  improvements: Improvement[];
  /** The field settings that overruled the release, each as `KEY ATTRIBUTE SETTING`. */
  overruling: string[];
}

/** `changes` gives those from the object as it is kept to the one that the rules give, and `roots` are their attributes. */
export function outcomeOf(since: Since, key: string, changes: () => Change[], roots: Attribute[][] = []): Outcome {
  const { kept, overruled } = since;
  return {
    improvements: kept.length > 0 ? improvementsOf(kept, changes(), (change) => ownerOf(change, since, roots)) : [],
    overruling: overruled.map(({ attribute, setting }) => `${key} ${attribute} ${setting}`),
  };
}

/** The improvement that a change belongs to: its attribute's or that of one around it, else the whole object's. */
function ownerOf({ attribute = "" }: Change, { id, kept }: Since, roots: readonly Attribute[][]) {
  const [path = attribute] = roots.flatMap((attributes) => servedBy(attribute, attributes) ?? []);
  const names = path.split(".").filter((name) => name !== "*");
  const ids = names.map((_, at) => [id, ...names.slice(0, names.length - at)].join("."));
  return [...ids, id].find((one) => kept.some((difference) => difference.id === one)) ?? kept[0]?.id;
}

/** Groups what was kept by improvement. `idOf` says which of them a change belongs to. */
export function improvementsOf(
  kept: readonly Kept[],
  changes: readonly Change[],
  idOf: (change: Change) => string | undefined,
): Improvement[] {
  const ids = changes.map(idOf);
  return [...new Set(kept.map(({ id }) => id))].map((id) => {
    const own = changes.filter((_, at) => ids[at] === id);
    const settings = [...new Set(kept.filter((one) => one.id === id).map(offerText))].sort();
    const texts = own.length > 0 ? own.map(({ text }) => text) : [`\`${id}\` would have ${settings.join(", ")}.`];
    return { id, bump: bumpOf(own, true) as Improvement["bump"], changes: texts, settings };
  });
}

const BUMPS = ["patch", "minor", "major"];

/** One of each id, in order, from the stable and the beta provider's, or from those of calls and of attributes. */
export function mergeImprovements(all: readonly Improvement[]): Improvement[] {
  const merged = new Map<string, Improvement>();
  for (const one of all) {
    const other = merged.get(one.id) ?? one;
    merged.set(one.id, {
      id: one.id,
      bump: BUMPS.indexOf(one.bump) > BUMPS.indexOf(other.bump) ? one.bump : other.bump,
      changes: [...new Set([...other.changes, ...one.changes])],
      settings: [...new Set([...other.settings, ...one.settings])].sort(),
    });
  }
  return [...merged.values()].sort((a, b) => compareText(a.id, b.id));
}

/** The ids that some ids or patterns stand for. One that was taken before may be named again. */
export function selectImprovements(
  offers: readonly Improvement[],
  wanted: readonly string[],
  taken: readonly string[],
) {
  const ids = offers.map(({ id }) => id);
  return wanted.flatMap((text) => {
    const matches = matcher(text);
    if (ids.some(matches) || taken.some(matches)) return ids.filter(matches);
    const below = ids.filter((id) => id.startsWith(`${text}.`));
    const advice =
      below.length > 0
        ? ` For those of its attributes, write "${text}.**".`
        : ids.length > 0
          ? `${suggest(text, ids)} "tfsmith diff" lists them.`
          : " There are none.";
    throw new InputError(`--improve: "${text}" matches no improvement that is on offer.${advice}`);
  });
}
