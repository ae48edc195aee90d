// What became of each part of the old provider, in the finished model.
import { blankAttribute } from "../model/attributes/walk.js";
import type { Attribute, DataSource, ProviderModel, Resource } from "../model/provider-model.js";
import { attributesOf, sourceOf } from "../model/views.js";
import type { Section } from "./candidates.js";
import { type Fit, fitOf, keyGaps } from "./gaps.js";
import type { OldProvider, OldType } from "./old-provider.js";
import type { Pair, Unpaired } from "./pairing.js";

export interface TakenType extends Fit {
  section: Section;
  old: OldType;
  /** For a data source, this may be the resource that it is derived from. */
  owner: Resource | DataSource;
  pair: Pair;
}

export interface Outcome {
  taken: TakenType[];
  unpaired: Unpaired[];
}

export function ownerOf({ offer }: Pair, model: ProviderModel): Resource | DataSource | undefined {
  const owners: (Resource | DataSource)[] = offer.section === "resources" ? model.resources : model.dataSources;
  return owners.find(({ key }) => key === offer.key);
}

/** The attributes as Terraform sees them, in a type of this section. */
export function shownBy(owner: Resource | DataSource, section: Section, model: ProviderModel): Attribute[] {
  if ("keys" in owner) return section === "resources" ? owner.attributes : sourceOf(owner);
  // A data source's `id` is declared as a local attribute, and the runtime fills it in.
  const id = { ...blankAttribute("{}", ["id"], [], ["Output"]), name: "id" };
  return attributesOf(owner, model.resources).map((one) =>
    owner.face?.id !== undefined && one.name === "id" ? id : one,
  );
}

/** The pair of the resource that has an old data source's name, and so gives that data source. */
export function derivedFrom({ name }: OldType, pairs: readonly Pair[]): Pair | undefined {
  return pairs.find(
    ({ section, old, aliases }) => section === "resources" && [old, ...aliases].some((one) => one.name === name),
  );
}

export function outcomeOf(
  old: OldProvider,
  pairs: readonly Pair[],
  unpaired: Unpaired[],
  model: ProviderModel,
): Outcome {
  const outcome: Outcome = { taken: [], unpaired: [...unpaired] };
  const add = (section: Section, type: OldType, pair: Pair) => {
    const owner = ownerOf(pair, model);
    if (owner && (section === "resources" || owner.read)) {
      const fit = fitOf(type.attributes, shownBy(owner, section, model));
      if (section === "resources" && "keys" in owner) fit.gaps.push(...keyGaps(owner, fit));
      outcome.taken.push({ section, old: type, owner, pair, ...fit });
    } else {
      const { key } = pair.offer;
      const reason = `It stands for ${key}, which ${owner ? "cannot be read" : "the provider does not have now"}.`;
      outcome.unpaired.push({ section, old: type, key, reason });
    }
  };
  for (const pair of pairs) for (const type of [pair.old, ...pair.aliases]) add(pair.section, type, pair);
  for (const type of old.dataSources) {
    const pair = derivedFrom(type, pairs);
    if (pair) add("data_sources", type, pair);
  }
  return outcome;
}
