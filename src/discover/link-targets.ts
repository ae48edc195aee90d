// A link whose body is the object that it points to may need more of that object than its id.
import type { Operation, Schema, Spec } from "../load/spec.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { flat, singulars } from "../vocabulary/words.js";
import { listIn, objectIn, type Placed } from "./bodies/envelopes.js";
import { fieldsOf, isScalar, requestOf } from "./bodies/fields.js";
import { pagingOf } from "./bodies/paging.js";
import type { ApiObject, Identifier, Step } from "./findings.js";
import { whyActs } from "./hazards/acting.js";
import { keyCandidates } from "./keys/keys.js";
import { endsInParameter, isFixed, nounOf, parametersIn, routesOf, segmentsOf, startsWith } from "./routes.js";

export interface LinkTarget {
  /** The link's key, which is the target's id. */
  key: Identifier;
  /** What the target is, in snake_case. */
  noun: string;
  read: Step;
  /** The target's other fields that the link's calls need. */
  needed: string[];
  /** The link's body is the target's own schema, so none of its fields is the link's. */
  isWhole: boolean;
}

const NAMING = /^(name|slug|login|username)$/;

const readsOf = memoizeWeakly((spec: Spec) =>
  spec.operations.filter(
    ({ method, parameters }) => method === "GET" && parameters.every((one) => one.in !== "query" || !one.required),
  ),
);

/** `roles` and `roles-by-id` both hold a role. */
function subjectOf(operation: Operation): string {
  const all = singulars(nounOf(segmentsOf(operation)));
  return all.slice(0, all.includes("by") ? all.indexOf("by") : undefined).join("_");
}

/** The object that a link names by its id and by more, and the call that reads it. */
export function targetOf(spec: Spec, { kind, creates: [add], identifiers }: ApiObject): LinkTarget | undefined {
  const element = add.request?.schema;
  const key = identifiers.find(({ role, sent }) => role === "key" && /^(id|uuid)$/.test(sent?.join(".") ?? ""));
  if (kind !== "association" || !element || !key || fieldsOf(element).size < 2) return undefined;
  const id = key.sent?.[0] as string;
  const own = segmentsOf(add.operation);
  const said = own.slice(own.findIndex((segment) => !isFixed(segment)) + 1).flatMap(({ shape }) => singulars(shape));

  const found = readsOf(spec).flatMap((operation): LinkTarget[] => {
    const segments = segmentsOf(operation);
    const isItem = endsInParameter(segments);
    const scope = segments.slice(
      0,
      (isItem ? segments.slice(0, -1) : segments).findLastIndex((one) => !isFixed(one)) + 1,
    );
    if (startsWith(segments, own) || !startsWith(own, scope)) return [];
    const shown = isItem ? itemBy(id, operation) : wholeListOf(spec, operation);
    if (!shown || !fieldsOf(shown.schema).has(id)) return [];
    const noun = subjectOf(operation);
    const isWhole = shown.schema.definition === element.definition;
    if (!isWhole && (startsWith(own, segments) || !said.includes(noun.replace(/.*_/, "")))) return [];
    const needed = neededOf(element, shown.schema, isWhole).filter((name) => name !== id);
    if ((!isWhole && needed.length === 0) || whyActs(spec, operation)) return [];

    const ours = parametersIn(add.operation.path).map((name) => add.bindings.get(name) ?? name);
    const bindings = new Map(
      parametersIn(operation.path).map((name, at, all) => [
        name,
        isItem && at === all.length - 1 ? key.name : (ours[at] as string),
      ]),
    );
    const search = isItem ? {} : { match: [key.name], paging: pagingOf(operation) };
    const read = { operation, bindings, response: { unwrap: shown.place, schema: shown.schema }, ...search };
    return [{ key, noun, read, needed, isWhole }];
  });
  const rank = ({ read, isWhole }: LinkTarget) => (isWhole ? 0 : 2) + (read.match ? 1 : 0);
  return found.sort((a, b) => rank(a) - rank(b) || a.read.operation.path.length - b.read.operation.path.length)[0];
}

/** What a read answers with, if its last parameter is that field. */
function itemBy(field: string, operation: Operation): Placed | undefined {
  const shown = listIn(operation)?.place.length === 0 ? undefined : objectIn(operation);
  const parameter = operation.parameters.find(({ name }) => name === parametersIn(operation.path).at(-1));
  const wanted = parameter && { ...parameter, noun: nounOf(segmentsOf(operation)) };
  return wanted && keyCandidates(wanted, shown?.schema)[0]?.place.join(".") === field ? shown : undefined;
}

/** Only the collection in which objects are made lists them all. */
function wholeListOf(spec: Spec, operation: Operation): Placed | undefined {
  const { methods } = routesOf(spec).of(operation);
  const made = requestOf(methods.get("POST"))?.schema;
  return made && !made.items && !methods.has("DELETE") ? listIn(operation) : undefined;
}

/** One schema for every use marks nothing as required, so there the names go too. */
function neededOf(element: Schema, target: Schema, isWhole: boolean): string[] {
  return [...fieldsOf(element)].flatMap(([name, schema]) => {
    const [names, isRequired] = [NAMING.test(flat(name)), element.required.has(name)];
    const isNeeded = isWhole ? names || isRequired : names && isRequired;
    return isNeeded && isScalar(schema) && !schema.readOnly && fieldsOf(target).has(name) ? name : [];
  });
}
