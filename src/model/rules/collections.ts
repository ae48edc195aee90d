// Whether the order of a list counts, what tells its objects apart, and who owns the keys of a map.
import type { Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import type { Attribute } from "../provider-model.js";
import { elementOf, isScalar, kindOf } from "../schemas/shape.js";
import { wordsOf } from "../spelling.js";
import { isInput } from "../tree.js";
import { apiNameOf, byDescription, byName, schemaOf, wordsIn } from "./evidence.js";

const ORDERED =
  /(^|_)(rules|steps|stages|args|arguments|argv|command|commands|cmd|entrypoint|priorities|order|ordering|sequence|chain|pipeline|layers|middlewares?|transforms|transformations|processors|columns|coordinates|fallbacks)$/;
const SAYS_ORDERED =
  /\b(ordered (list|array|set)|in (priority |the given |this )?order\b(?! to| for)|order (matters|is (significant|important|preserved))|order of (precedence|priority|preference|evaluation))/i;
const SAYS_UNORDERED = /\b(unordered|order (does not|doesn't) matter|any order)\b/i;

type Order = Inference<"ordered" | "unordered" | "set">;

/** The order of a list that is written. With no sign, it does not count. */
export function listOrder(name: string, schema: Schema): Order | undefined {
  const rule = "list-order";
  const [saysUnordered, saysOrdered] = [SAYS_UNORDERED, SAYS_ORDERED].map((sign) => byDescription(sign, schema));
  const sign = saysOrdered ?? (ORDERED.test(wordsOf(name)) ? byName(name, "a sequence", schema) : undefined);
  const ordered: Order | undefined = sign && { rule, value: "ordered", ...sign };
  const set = uniqueItems(schema);
  const signs: (Order | undefined)[] = saysUnordered
    ? [set ?? { rule, value: "unordered", ...saysUnordered }, ordered]
    : [ordered, set];
  const [best, ...others] = signs.filter((one) => one !== undefined);
  if (!best || others.length === 0) return best;
  return { ...best, considered: others.map(({ value, evidence }) => ({ value, evidence })) };
}

export function uniqueItems(schema: Schema): Order | undefined {
  const isUnique = schema.uniqueItems && isScalar(kindOf(elementOf(schema)));
  if (!isUnique && schema.format !== "set") return undefined;
  const evidence = isUnique ? "its schema has uniqueItems" : 'its format is "set"';
  return { rule: "unique-items", value: "set", confidence: "stated", evidence, pointer: schema.pointer };
}

/** The input that tells the objects of a list apart, by its name in the API. */
export function listKey(fields: readonly Attribute[]): Inference<string> | undefined {
  const usable = fields.filter((one) => ["String", "Integer"].includes(one.type) && isInput(one));
  const named = (name: string) => usable.find((one) => wordsIn(one) === name);
  const id = named("id")?.is.has("Required") ? named("id") : undefined;
  const [key, ...others] = [named("key"), named("name"), id].filter((one) => one !== undefined);
  // A name that comes with a type or a namespace is unique only together with it.
  if (!key || (key !== id && (named("type") || named("namespace") || key.is.has("Sensitive")))) return undefined;
  const weigh = (one: Attribute) => ({
    value: apiNameOf(one),
    evidence: `its elements have ${one === id ? "a required" : "an"} input called "${apiNameOf(one)}"`,
  });
  const considered = others.length > 0 ? others.map(weigh) : undefined;
  return { rule: "list-key", ...weigh(key), confidence: "guess", pointer: schemaOf(key)?.pointer, considered };
}

/** A map to which others add keys, so that only the configured ones are managed. */
export function sharedMap(attribute: Attribute): Inference<true> | undefined {
  const { name } = attribute;
  if (name !== "labels" && name !== "annotations") return undefined;
  return { rule: "shared-map", value: true, ...byName(name, "a map that others add keys to", schemaOf(attribute)) };
}
