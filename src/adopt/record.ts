// What the lock keeps of an adoption.
import type { Adopted, LeftPart, PairEvidence } from "../compare/adopted.js";
import { type Snapshot, snapshotOf } from "../compare/index.js";
import { placeholdersIn } from "../model/provider/links.js";
import type { Attribute, DataSource, ProviderModel, Resource } from "../model/provider-model.js";
import { callsIn } from "../model/tree.js";
import type { Decision } from "../shared/decision.js";
import { compareText } from "../shared/order.js";
import { allPairs } from "./attributes.js";
import { attributePairsOf } from "./likeness.js";
import type { OldAttribute, OldProvider } from "./old-provider.js";
import type { Outcome } from "./outcome.js";

const KINDS = { resources: "resource", data_sources: "data source" } as const;
const OTHER_KINDS = { action: "action", ephemeral: "ephemeral resource", function: "function" } as const;

/** `local` names the provider block's arguments that have no counterpart. */
export function adoptedOf(old: OldProvider, { taken, unpaired }: Outcome, local: readonly string[]): Adopted {
  const left: LeftPart[] = [
    ...local.map((attribute) => ({ of: "provider" as const, name: "", attribute })),
    ...unpaired.map(({ section, old }) => ({ of: KINDS[section], name: old.name })),
    // A resource's other names have its gaps.
    ...taken.flatMap(({ section, old, pair, gaps }) =>
      section === pair.section && old !== pair.old
        ? []
        : gaps.map(({ attribute }) => ({ of: KINDS[section], name: old.name, attribute })),
    ),
    ...old.others.map((one) => {
      const [kind, name = ""] = one.split(".");
      return { of: OTHER_KINDS[kind as keyof typeof OTHER_KINDS], name };
    }),
  ];
  const pairs = [...new Set(taken.map(({ pair }) => pair))].flatMap(({ old, offer, evidence }): PairEvidence[] => [
    { key: offer.key, name: old.name, evidence },
    ...allPairs(attributePairsOf(old, offer)).flatMap(({ old, field, evidence }) =>
      field && evidence ? { key: offer.key, attribute: field.id, name: old.name, evidence } : [],
    ),
  ]);
  const order = ({ of, name, attribute = "" }: LeftPart) => `${of} ${name} ${attribute}`;
  return {
    from: old.address,
    dataSources: [
      ...new Set(taken.flatMap(({ section, owner }) => (section === "resources" ? [] : owner.name))),
    ].sort(),
    left: left.sort((a, b) => compareText(order(a), order(b))),
    pairs: pairs.sort((a, b) => compareText(a.key, b.key)),
  };
}

/** The part of the model that the old provider had, which from now on counts as released. */
export function adoptedSchema(old: OldProvider, { taken }: Outcome, model: ProviderModel): Snapshot {
  const whole = snapshotOf(model);
  const oldOf = (section: string, key: string) =>
    taken.find(({ pair: { offer } }) => offer.section === section && offer.key === key)?.old;
  return {
    ...whole,
    settings: whole.settings.filter((name) => old.arguments.some((one) => one.name === name)),
    resources: whole.resources.flatMap((one) => {
      const type = oldOf("resources", one.key);
      const inCalls = callsIn(one).flatMap(({ path, params }) => [
        ...placeholdersIn(path),
        ...params.map(({ from }) => from),
      ]);
      return type ? { ...one, attributes: amongOld(one.attributes, type.attributes, [...one.keys, ...inCalls]) } : [];
    }),
    dataSources: whole.dataSources.flatMap((one) => {
      const type = oldOf("data_sources", one.key);
      const fields = one.items ? type?.attributes.find(({ name }) => name === one.items)?.attributes : type?.attributes;
      return type ? { ...one, attributes: amongOld(one.attributes, fields ?? []) } : [];
    }),
    ephemerals: [],
    actions: [],
    beta: undefined,
  };
}

/** Without what is new, unless the object cannot do without it. */
function amongOld(
  attributes: readonly Attribute[],
  olds: readonly OldAttribute[],
  needed: readonly (string | undefined)[] = [],
): Attribute[] {
  const within = (one: Attribute, old: OldAttribute): Attribute =>
    one.elem
      ? { ...one, elem: within(one.elem, old) }
      : { ...one, attributes: amongOld(one.attributes, old.attributes) };
  return attributes.flatMap((one) => {
    const old = olds.find(({ name }) => name === one.name);
    if (old) return within(one, old);
    return (["Required", "Constant", "Variant"] as const).some((trait) => one.is.has(trait)) ||
      needed.includes(one.name)
      ? one
      : [];
  });
}

/** Gives each name that `adopt` wrote its reason, for `explain`. */
export function withPairEvidence(model: ProviderModel, adopted: Adopted | undefined): ProviderModel {
  if (!adopted) return model;
  const explained = <Owner extends Resource | DataSource>(owner: Owner): Owner => {
    const own = adopted.pairs.filter(({ key }) => key === owner.key);
    const withEvidence = (decision: Decision): Decision => {
      const { attribute, setting, value } = decision;
      const pair = own.find((one) => setting === "name" && one.attribute === attribute && one.name === value);
      if (!pair) return decision;
      const evidence = `it stands for the old provider's ${pair.name}: ${pair.evidence}`;
      return { ...decision, inferred: { rule: "adopt", value, confidence: "likely", evidence } };
    };
    return { ...owner, decisions: owner.decisions.map(withEvidence) };
  };
  return { ...model, resources: model.resources.map(explained), dataSources: model.dataSources.map(explained) };
}
