// Holds the finished provider against the old schema. It goes by names in Terraform alone, and so shares no guess with the pairing.
import { placeholdersIn } from "../model/provider/links.js";
import type { Attribute, Resource } from "../model/provider-model.js";
import { childrenOf, isInput } from "../model/tree.js";
import { typeNamesOf, wrapperOf } from "./attributes.js";
import { isBoilerplate } from "./likeness.js";
import type { OldAttribute } from "./old-provider.js";

/** Where an old configuration or an old state would not work as it did. */
export interface Gap {
  /** The dotted path in Terraform. */
  attribute: string;
  /** `unsent` and `unfilled` have no field. `needed` is required by the API, and the old type does not have it. Nor has old state a `key`. */
  kind: "unsent" | "unfilled" | "missing" | "type" | "role" | "needed" | "key";
  /** Words that can follow its name. */
  says: string;
}

export interface Fit {
  gaps: Gap[];
  /** The attributes that stand for old ones, by their dotted paths. */
  taken: Map<string, { old: OldAttribute; attribute: Attribute; holder?: Attribute }>;
  /** The paths of the attributes that the old type does not have. */
  added: string[];
}

export function fitOf(olds: readonly OldAttribute[], attributes: readonly Attribute[]): Fit {
  const fit: Fit = { gaps: [], taken: new Map(), added: [] };
  const visit = (olds: readonly OldAttribute[], all: readonly Attribute[], prefix: string, holder?: Attribute) => {
    const siblings = all.filter(({ is }) => !is.has("Constant"));
    for (const old of olds) {
      const path = prefix + old.name;
      if (path === "timeouts" && isBoilerplate(old)) continue;
      const attribute = siblings.find(({ name }) => name === old.name);
      const gap = gapBetween(old, attribute, path === "id");
      if (gap) fit.gaps.push({ attribute: path, ...gap });
      if (gap || !attribute) continue;
      fit.taken.set(path, { old, attribute, holder });
      visit(old.attributes, childrenOf(attribute), `${path}.`, attribute);
    }
    const added = siblings.filter(({ name }) => !olds.some((old) => old.name === name));
    const variants = siblings.filter((one) => one.is.has("Variant") && isInput(one));
    const [variant] = variants.every((one) => added.includes(one)) ? variants : [];
    if (variant) {
      const says = "is one of the variants of which the API requires one, and old configurations have none";
      fit.gaps.push({ attribute: prefix + variant.name, kind: "needed", says });
    }
    for (const { name, is, givenAt } of added) {
      if (givenAt !== undefined || is.has("Managing") || is.has("Shared")) continue;
      const says = "is required by the API, and old configurations do not have it";
      if (is.has("Required")) fit.gaps.push({ attribute: prefix + name, kind: "needed", says });
      else fit.added.push(prefix + name);
    }
  };
  visit(olds, attributes, "");
  return fit;
}

/** The keys without which old state does not say which object it is about, and that are no gap already. */
export function keyGaps({ keys, attributes, id = "" }: Resource, { taken, gaps }: Fit): Gap[] {
  const isKnown = ({ name, is, givenAt }: Attribute) =>
    taken.has(givenAt ?? name) ||
    gaps.some(({ attribute }) => attribute === (givenAt ?? name)) ||
    is.has("Shared") ||
    placeholdersIn(id).includes(name);
  return attributes
    .filter((one) => keys.includes(one.name) && !isKnown(one))
    .map(({ name }) => ({
      attribute: name,
      kind: "key",
      says: "addresses the object, and old state does not hold it",
    }));
}

const textOf = (names: readonly string[], isBlock: boolean) => `${names.join(" of ")}${isBlock ? ", as a block" : ""}`;

function gapBetween(old: OldAttribute, now: Attribute | undefined, isId: boolean): Omit<Gap, "attribute"> | undefined {
  if (!now) return { kind: "missing", says: "is not in the generated schema" };
  if (now.is.has("Unsent")) {
    return old.role === "output" || isId
      ? { kind: "unfilled", says: "has no field, so nothing fills it in" }
      : { kind: "unsent", says: "has no field, so it is accepted and not sent" };
  }
  const theirs = textOf(old.type, old.isBlock);
  const ours = textOf([wrapperOf(now) ?? [], typeNamesOf(now)].flat(), now.is.has("Block"));
  if (ours !== theirs) return { kind: "type", says: `was of the type ${theirs}, and is of the type ${ours}` };
  if (old.role !== "output" && !isInput(now) && !isId) return { kind: "role", says: "can no longer be set" };
  if (old.role !== "required" && now.is.has("Required")) return { kind: "role", says: "is now required" };
  return undefined;
}
