import type { Operation, Spec } from "../../load/spec.js";
import { flat, stem } from "../../vocabulary/words.js";
import { listIn, objectSentBy } from "../bodies/envelopes.js";
import { fieldList, hasFields, isScalar, requestOf, responseOf } from "../bodies/fields.js";
import { pagingOf } from "../bodies/paging.js";
import { whyActs } from "../hazards/acting.js";
import { credentialInBody, isKeyedByArguments, isListOfKeys, keyArgumentOf, ownKeyOf } from "../keys/arguments.js";
import { obstacleTo } from "../obstacles.js";
import { argumentsOf, procedureOf, type Role, relativesOf } from "../procedures.js";
import { type Context, type PassedOver, type Proposal, type Rule, reject } from "./rule.js";

/** `POST /CreateThing` with `/GetThing` and `/DeleteThing`, or `POST /things` with `DELETE /things/delete?id=`. */
export const keyInArguments: Rule = {
  name: "key-in-arguments",
  propose: (route, context) =>
    ["POST", "PUT"].flatMap((method) => {
      const create = context.free(route, method);
      return create && makes(context.spec, create) ? proposalFor(context, create) : [];
    }),
};

/** A call that also updates is the create only where there is no other. */
function makes(spec: Spec, operation: Operation): boolean {
  const { role, verb } = procedureOf(operation) ?? {};
  const [best] = relativesOf(spec, operation, "create");
  if (best) return best === operation;
  return role === "upsert" || (role === "update" && !verb && operation.method === "PUT");
}

function proposalFor({ spec, routes, free }: Context, create: Operation): (Proposal | PassedOver)[] {
  const { verb, noun, role } = procedureOf(create) ?? {};
  const freeAs = (wanted: Role) =>
    relativesOf(spec, create, wanted).filter((one) => free(routes.of(one), one.method) === one);
  const refuse = (why: string) => (verb ? [reject(create, why)] : []);
  const reads = readsOf(spec, freeAs("read"));
  const [first] = reads;
  const isKeyed = (one: Operation) => keyArgumentOf(one, first) !== undefined;
  const remove = freeAs("delete").find((one) => isKeyed(one) && !needsStructure(one));
  const updates = [...freeAs("update"), ...freeAs("upsert")].filter(
    (one) => !obstacleTo(one) && hasFields(requestOf(one)?.schema),
  );
  const update = updates.find((one) => one !== create && isKeyed(one)) ?? updates[0];

  if (!remove && (!update || role !== "create" || verb !== "create"))
    return refuse(`it looks like an action: no related operation deletes one ${noun} by its key`);
  const step = (operation: Operation | undefined) => operation && { operation };
  const outline = { name: "", creates: [{ operation: create }] as [{ operation: Operation }] };
  const fitting = reads.filter((read) =>
    isKeyedByArguments({ ...outline, read: step(read), update: step(update), delete: step(remove) }),
  );
  if (fitting.length === 0) return refuse(`no related operation returns one ${noun} as JSON without side effects`);
  if (!hasFields(requestOf(create)?.schema)) return refuse("it takes no fields in a JSON or form body");
  const write = (remove ?? update) as Operation;
  const key = keyArgumentOf(write, first)?.name ?? "";
  const isGiven = (name: string) => stem(name) === stem(key) || name === ownKeyOf(create)?.name;
  const given = [...argumentsOf(create), ...fieldList(objectSentBy(create)?.schema)];
  if (role === "upsert" && !given.some(({ name }) => isGiven(name)))
    return refuse(`it may overwrite an object, and does not take the ${key} with which the provider could check first`);
  const credential = credentialInBody(spec.operations, create);
  if (credential)
    return refuse(`it takes the credential "${credential}" in its request body, which the provider does not support`);

  const keyed = (one: Operation) => `takes ${keyArgumentOf(one, first)?.name ?? "the object"}`;
  const called = (one: Operation) => {
    const own = procedureOf(one)?.verb;
    return `it is ${own ? `called "${own}"` : `a ${one.method}`}, is about the same noun as ${create.id}, and ${keyed(one)}`;
  };
  return [
    {
      kind: "owned",
      creates: [create],
      reads: fitting,
      needsRead: true,
      update,
      delete: remove,
      evidence: `${create.id} and ${write.id} are about the same noun, "${noun}", and the second ${keyed(write)}`,
      updateEvidence: update ? called(update) : "no operation with the same noun updates it",
      deleteEvidence: remove && called(remove),
    },
  ];
}

/** A list or an object that a call requires is more than its key, and could not be part of an import ID. */
const needsStructure = (operation: Operation) =>
  argumentsOf(operation).some((one) => one.required && !isScalar(one.schema) && !isListOfKeys(operation, one));

/** Those that show one object by its key, then the lists. One of plain values does not say which key they are. */
function readsOf(spec: Spec, candidates: Operation[]): Operation[] {
  const usable = candidates.filter((one) => responseOf(one) && !whyActs(spec, one) && !needsStructure(one));
  return [
    ...usable.filter((one) => !listIn(one) && keyArgumentOf(one, one)),
    ...usable.filter((one) => hasFields(listIn(one)?.schema) && !hasUnknownPages(one)),
  ];
}

/** An object on a page that is never asked for would be taken for gone. */
export function hasUnknownPages(list: Operation): boolean {
  const pages = /^page(?!size|limit)|paging|pagination|cursor|offset|marker|^next|(start|continuation)(token|key)/;
  return !pagingOf(list) && argumentsOf(list).some(({ name }) => pages.test(flat(name)));
}
