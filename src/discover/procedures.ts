// Calls that say in their name what they do and to what: `/CreateThing`, `/things.create` or `/things/create`.
import type { Content, Operation, Parameter, Schema, Spec } from "../load/spec.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { flat, isPlural, isVerb, singulars, stem, words } from "../vocabulary/words.js";
import { type Field, fieldList, hasFields, isEmptyObject, requestOf } from "./bodies/fields.js";
import type { ApiObject, Step } from "./findings.js";
import { append, isFixed, isVersion, nounOf, type Segment, segmentsOf, shapeOf, variantOf } from "./routes.js";

export type Role = "create" | "upsert" | "read" | "update" | "delete";

export interface Procedure {
  role: Role;
  /** Absent where the method alone says what the call does. */
  verb?: string;
  noun: string;
  /** The path that the noun would have as a collection. */
  home: Segment[];
}

/** Of two verbs with one role, the earlier is preferred. */
export const VERBS: Record<Role, readonly string[]> = {
  create: ["create", "new", "add", "insert", "register"],
  upsert: ["put", "upsert"],
  read: ["get", "describe", "read", "retrieve", "show", "info", "details", "fetch", "list", "all"],
  update: ["update", "modify", "edit", "patch"],
  delete: ["delete", "destroy", "remove", "deregister", "unregister"],
};
const ROLES = new Map(Object.entries(VERBS).flatMap(([role, verbs]) => verbs.map((verb) => [verb, role as Role])));
/** Beside a noun these are part of it, as in `new_arrivals` and `userInfo`. */
const ONLY_ALONE = /^(new|info|details|all)$/;
const METHODS: Record<string, Role> = { POST: "create", GET: "read", PUT: "update", PATCH: "update", DELETE: "delete" };
const METHODS_FOR: Record<Role, readonly string[]> = {
  create: ["POST", "PUT"],
  upsert: ["POST", "PUT"],
  read: ["GET", "POST"],
  update: ["POST", "PUT", "PATCH"],
  delete: ["DELETE", "POST", "GET"],
};

const fixed = (shape: string): Segment => ({ shape, parameters: [] });

/** What a call does by its name, or else by its method. A call whose path ends in a key is neither. */
export const procedureOf = memoizeWeakly((operation: Operation): Procedure | undefined => {
  const chosen = chosenBy(operation);
  const segments = [...segmentsOf(operation), ...(chosen ? [fixed(chosen)] : [])];
  const last = segments.at(-1);
  if (!last || !isFixed(last) || (variantOf(operation) && !chosen)) return undefined;
  const parts = last.shape.split(".").filter(Boolean);
  const name = words(parts.pop() ?? "");
  // A service's name, as in `pkg.ThingService/CreateThing` or `Things_2020.CreateThing`, is no part of the noun.
  const above = [...segments.slice(0, -1), ...(chosen && name.length > 1 ? [] : parts.map(fixed))];
  const named = byName(name, above);
  if (named) return METHODS_FOR[named.role].includes(operation.method) ? named : undefined;
  const role = METHODS[operation.method];
  const isBare = role && !chosen && parts.length === 0 && !isVerb(last.shape) && !ROLES.has(name[0] ?? "");
  return isBare ? { role, noun: last.shape, home: segments } : undefined;
});

/** The name in `#Action=CreateThing`. Unless the call sends it, it could not be told from the others at its path. */
function chosenBy(operation: Operation): string | undefined {
  const [, name = "", value] = /^([\w-]+)=([\w.]+)$/.exec(variantOf(operation)) ?? [];
  const isSent = ({ name: own, required, schema }: Parameter) =>
    required && own.toLowerCase() === name.toLowerCase() && schema.enum?.length === 1 && schema.enum[0] === value;
  return operation.parameters.some(isSent) ? value : undefined;
}

function byName(name: readonly string[], above: Segment[]): Procedure | undefined {
  const isAlone = name.length === 1;
  const isOwn = (word = "") => ROLES.has(word) && (isAlone || !ONLY_ALONE.test(word));
  const isFirst = isOwn(name[0]);
  const verb = (isFirst ? name[0] : name.at(-1)) ?? "";
  const role = ROLES.get(verb);
  const rest = isFirst ? name.slice(1) : name.slice(0, -1);
  // `GetOrCreateThing` does more than its first word says, and `bulkDelete` does it to many.
  if (!role || !isOwn(verb) || rest.some((word) => /^(and|or|bulk|batch|all)$/.test(word))) return undefined;
  if (!isFirst && isVerb(rest[0] ?? "")) return undefined;

  const previous = above.at(-1);
  const service = /([^.]*)Service$/.exec(previous?.shape ?? "")?.[1];
  if (isAlone) {
    if (!previous || !isFixed(previous) || isVersion(previous.shape)) return undefined;
    const noun = service || previous.shape;
    return { role, verb, noun, home: [...above.slice(0, -1), fixed(noun)] };
  }
  const noun = rest.join("_");
  if (role !== "read" && isPlural(noun)) return undefined;
  const isRepeated =
    service !== undefined || previous?.shape.includes(".") || stem(previous?.shape ?? "") === stem(noun);
  return { role, verb, noun, home: [...(isRepeated ? above.slice(0, -1) : above), fixed(noun)] };
}

/** The parts of a call's name, from its path and from the name that it is chosen by. */
const namePartsOf = memoizeWeakly((operation: Operation): string[] =>
  [...segmentsOf(operation).map(({ shape }) => shape), chosenBy(operation) ?? ""]
    .flatMap((part) => part.split("."))
    .filter(Boolean),
);

/**
 * The words of a call that stands beside a create, less their noun: set and size for `/SetThingSize` beside
 * `/CreateThing`, and rename for `/things.rename` beside `/things.create`.
 */
export function wordsBeside(create: Operation, operation: Operation): readonly string[] | undefined {
  const { verb, noun = "" } = procedureOf(create) ?? {};
  const [home, parts] = [namePartsOf(create).slice(0, verb ? -1 : undefined), namePartsOf(operation)];
  const own = parts.slice(home.length);
  const isBeside = home.every((part, at) => part === parts[at]) && own.length === 1 && !own[0]?.includes("{}");
  if (!isBeside || (variantOf(operation) && !chosenBy(operation))) return undefined;
  const [said, count] = [words(own.join()), words(noun).length];
  const at = said.findIndex((_, from) => stem(said.slice(from, from + count).join("_")) === stem(noun));
  return at < 0 ? said : said.toSpliced(at, count);
}

/** Whether a call's name, or that of the key which it takes, has the noun of a create. */
export function namesNounOf(create: Operation, operation: Operation, key: string): boolean {
  const noun = ` ${singulars(subjectOfCall(create)).join(" ")} `;
  return [...namePartsOf(operation).slice(-2), key].some((name) => ` ${singulars(name).join(" ")} `.includes(noun));
}

export const isCredential = (name: string): boolean => /^(api|access|auth)?(key|token)$/.test(flat(name));

/** What the call is about, whether its path or its name says so. */
export const subjectOfCall = (operation: Operation): string =>
  procedureOf(operation)?.noun ?? nounOf(segmentsOf(operation));

/** Its name says that it only reads, so that a plan may call it even though it is a POST. */
export function readsByPost(operation: Operation): boolean {
  return operation.method === "POST" && procedureOf(operation)?.role === "read";
}

function familyName(operation: Operation): string | undefined {
  const procedure = procedureOf(operation);
  if (!procedure) return undefined;
  const { home, noun } = procedure;
  const service = segmentsOf(operation).at(-2)?.shape ?? "";
  const scope = /\.|Service$/.test(service) ? service : "";
  return `${shapeOf(home.slice(0, -1))} ${scope} ${stem(noun)}`;
}

export const areRelated = (a: Operation, b: Operation): boolean =>
  familyName(a) !== undefined && familyName(a) === familyName(b);

const familiesOf = memoizeWeakly((spec: Spec) => {
  const families = new Map<string | undefined, Operation[]>();
  for (const operation of spec.operations) append(families, familyName(operation), operation);
  families.delete(undefined);
  return families;
});

/** The calls about the same noun that have a role, the likeliest first. */
export function relativesOf(spec: Spec, operation: Operation, role: Role): Operation[] {
  const rank = (one: Operation) =>
    Number(one.deprecated) * 1000 +
    VERBS[role].indexOf(procedureOf(one)?.verb ?? "") * 10 +
    METHODS_FOR[role].indexOf(one.method);
  return (familiesOf(spec).get(familyName(operation)) ?? [])
    .filter((one) => procedureOf(one)?.role === role)
    .sort((a, b) => rank(a) - rank(b));
}

/** The one field of a JSON body that holds all of a call's arguments, as in `{data: {id}}`. */
export function argumentEnvelopeOf(operation: Operation): Field | undefined {
  const content = operation.method === "GET" ? undefined : requestOf(operation);
  const [only, other] = content?.encoding === "json" ? fieldList(content.schema) : [];
  const isNamed = only && /^(data|payload|body|input|request|params|parameters|args|arguments)$/i.test(only.name);
  return isNamed && !other && (hasFields(only.schema) || isEmptyObject(only.schema)) ? only : undefined;
}

/** The schema of a call's body, without such an envelope. */
export const bareBodyOf = (operation: Operation): Schema | undefined =>
  (argumentEnvelopeOf(operation) ?? requestOf(operation))?.schema;

/** The fields at the top of a call's body or in its envelope, as its parameters. */
export const bodyArgumentsOf = memoizeWeakly((operation: Operation): Parameter[] => {
  const envelope = argumentEnvelopeOf(operation);
  const body = operation.method === "GET" ? undefined : bareBodyOf(operation);
  return fieldList(body).map(({ name, schema }) => ({
    name,
    in: "body",
    ...(envelope && { envelope: envelope.name }),
    required: body?.required.has(name) ?? false,
    description: schema.description,
    deprecated: schema.deprecated,
    schema,
    extensions: schema.extensions,
  }));
});

/** All that a call can be told. What a spec lists both in the body and in the query goes in the body. */
export const argumentsOf = memoizeWeakly((operation: Operation): Parameter[] => {
  const inBody = bodyArgumentsOf(operation);
  const isRepeated = ({ name, in: place, required }: Parameter) =>
    place === "query" && !required && inBody.some((one) => one.name === name);
  return [...operation.parameters.filter((one) => !isRepeated(one)), ...inBody];
});

/** The part of a step by which its body is known to hold arguments. A POST sends a body even if it is empty. */
export function argumentsIn(operation: Operation): { arguments?: Content } {
  const content = operation.method === "GET" ? undefined : requestOf(operation);
  return content ? { arguments: content } : {};
}

/** The fields at the top of a step's body that carry an identifier, where no parameter of that name does. */
export function boundInBody({ operation, bindings }: Step): Parameter[] {
  const unmet = [...bindings.keys()].filter((name) => !operation.parameters.some((one) => one.name === name));
  return unmet.length > 0 ? bodyArgumentsOf(operation).filter(({ name }) => unmet.includes(name)) : [];
}

/** Its calls take its key in their query or their body. */
export const hasKeyInArguments = ({ identifiers }: Pick<ApiObject, "identifiers">): boolean =>
  identifiers.some(({ isArgument }) => isArgument);
