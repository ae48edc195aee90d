// Whether the order of a list counts, what tells its objects apart, and who owns the keys of a map.
import type { Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import type { Attribute } from "../provider-model.js";
import { elementOf, enumOf, isScalar, kindOf, membersOf } from "../schemas/shape.js";
import { wordsOf } from "../spelling.js";
import { isInput } from "../tree.js";
import { apiNameOf, byDescription, byName, schemaOf, wordsIn } from "./evidence.js";

const ORDERED =
  /(^|_)(rules|steps|stages|args|arguments|argv|command|commands|cmd|entrypoint|priorities|order|ordering|sequence|chain|pipeline|layers|middlewares?|transforms|transformations|processors|columns|coordinates|fallbacks)$/;
const SAYS_ORDERED =
  /\b(ordered (list|array|set)|in (priority |the given |this )?order\b(?! to| for)|order (matters|defines|determines|is (significant|important|preserved))|order of (precedence|priority|preference|evaluation))/i;
const SAYS_UNORDERED = /\b(unordered|order (does not|doesn't) matter|any order|appl(y|ies) independently)\b/i;

const TRAFFIC = /(^|_)(ports?|protocols?|cidrs?|ips?)(_|$)/;
const VERDICT = /(^|_)(actions?|effect|policy|verdict|access|decision|allow(ed)?|deny|permit|block|type|target)$/;
const REFUSES = /deny|drop|reject|block/i;
/** With one of these, two rules can match the same request and treat it differently. */
const STEERS =
  /(^|_)(paths?|hosts?|url|match|conditions?|expression|pattern|nat|translated?|next_hop|gateway|redirect)(_|$)/;
const RANK = /^(priority|precedence|position|order|sequence|rule_(number|no))$/;

type Order = Inference<"ordered" | "unordered" | "set">;

/** The order of a list that is written. With no sign, it does not count. */
export function listOrder(name: string, schema: Schema): Order | undefined {
  const rule = "list-order";
  const [saysUnordered, saysOrdered] = [SAYS_UNORDERED, SAYS_ORDERED].map((sign) => byDescription(sign, schema));
  const set = uniqueItems(schema);
  const ofRules = saysOrdered || saysUnordered || set ? undefined : orderOfRules(name, schema);
  if (ofRules) return ofRules;
  const sign = saysOrdered ?? (ORDERED.test(wordsOf(name)) ? byName(name, "a sequence", schema) : undefined);
  const ordered: Order | undefined = sign && { rule, value: "ordered", ...sign };
  const signs: (Order | undefined)[] = saysUnordered
    ? [set ?? { rule, value: "unordered", ...saysUnordered }, ordered]
    : [ordered, set];
  const [best, ...others] = signs.filter((one) => one !== undefined);
  if (!best || others.length === 0) return best;
  return { ...best, considered: others.map(({ value, evidence }) => ({ value, evidence })) };
}

/** The first rule that matches decides only where rules can disagree, and none carries its own rank. */
function orderOfRules(name: string, schema: Schema): Order | undefined {
  const fields = [...membersOf(elementOf(schema))].map(([own, side]) => ({ own, words: wordsOf(own), ...side }));
  const order = (value: Order["value"], evidence: string): Order => {
    return { rule: "order-of-rules", value, confidence: "guess", evidence, pointer: schema.pointer };
  };
  const areRules = /(^|_)rules$/.test(wordsOf(name));
  const rank = fields.find(({ words, required }) => required && RANK.test(words));
  if (rank) return areRules ? order("unordered", `each rule has its place in "${rank.own}"`) : undefined;
  if (!fields.some(({ words }) => TRAFFIC.test(words))) return undefined;

  const verdicts = fields.filter((one) => VERDICT.test(one.words) && enumOf(one.schema)?.length !== 1);
  const refusing = verdicts.find((one) => enumOf(one.schema)?.some((value) => REFUSES.test(String(value))));
  if (refusing) return order("ordered", `its elements are traffic rules, and "${refusing.own}" can make them conflict`);
  const has = (sign: RegExp) => fields.some(({ words }) => sign.test(words));
  const forwardsBySource = has(/^(target|forward|to|internal|private|local)_/) && has(/^(sources?|src|allowed)(_|$)/);
  if (!areRules || verdicts.length > 0 || has(STEERS) || forwardsBySource) return undefined;
  return order("unordered", "its rules match traffic and none can refuse it, so no rule overrides another");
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
    evidence: `its elements have ${one === id ? "a required" : "an"} argument called "${apiNameOf(one)}"`,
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
