// Which of an object's fields a field of some call stands for.

import type { Operation, Schema } from "../../load/spec.js";
import { flat, singulars, stem, words } from "../../vocabulary/words.js";
import {
  areAlike,
  type Field,
  fieldList,
  fieldsOf,
  hasFields,
  isScalar,
  isUntyped,
  narrowed,
  sharedFields,
} from "../bodies/fields.js";
import type { ApiObject, Identifier } from "../findings.js";
import { hasKeyInArguments, subjectOfCall } from "../procedures.js";
import { nounOf, segmentsOf } from "../routes.js";
import { kindOf, kindsChangedBy, nounsIn } from "./names.js";

/** The object that a call may change. */
export interface Subject {
  /** The last word of its collection. */
  noun: string;
  sent?: Schema;
  shown?: Schema;
  /** What its main update takes. */
  updated?: Schema;
  /** The main update has no schema of its own, so it says little of what it can change. */
  isUpdateVague: boolean;
  identifiers: readonly Identifier[];
  /** The names of the parameters of its read. */
  parameters: readonly string[];
  /** Set where its calls are told in their arguments which object is meant, and name it as its create does. */
  rpc?: { create: Operation; addressedBy: string[] };
  /** A call's query is taken for a part of its body. */
  readsQuery?: boolean;
}

export function subjectOf({
  creates: [create],
  read,
  update,
  delete: remove,
  identifiers,
}: Pick<ApiObject, "creates" | "read" | "update" | "delete" | "identifiers">): Subject {
  const [sent, shown] = [create.request?.schema, read?.response?.schema];
  const { request } = update ?? (create.operation.method === "PUT" ? create : { request: undefined });
  const isBorrowed = request !== undefined && (isUntyped(request.schema) || request.content.encoding === "json-patch");
  const updated = isBorrowed ? sent : request?.schema;
  const isUpdateVague = update !== undefined && (isBorrowed || areAlike(updated, shown));
  const parameters = read?.operation.parameters.map(({ name }) => name) ?? [];
  const subject = {
    noun: nounOf(segmentsOf(create.operation)),
    sent,
    shown,
    updated,
    isUpdateVague,
    identifiers,
    parameters,
  };
  if (!hasKeyInArguments({ identifiers })) return subject;

  const isArgument = (name: string) => identifiers.some((one) => one.name === name && one.isArgument);
  const addressedBy = [...((remove ?? update)?.bindings ?? [])].flatMap(([name, identifier]) =>
    isArgument(identifier) ? name : [],
  );
  // The update only repeats the key by which it finds the object.
  const changed = [...fieldsOf(updated).keys()].filter((name) => !update?.bindings.has(name));
  const noun = words(subjectOfCall(create.operation)).at(-1) ?? "";
  return {
    ...subject,
    noun,
    updated: updated && narrowed(updated, changed),
    rpc: { create: create.operation, addressedBy },
  };
}

export interface Counterpart extends Field {
  /** The create takes it. */
  isInput: boolean;
  /** Why the two may not be one value. */
  doubt?: string;
}

export const inputsOf = ({ sent }: Subject): Field[] => fieldList(sent).filter(({ schema }) => !schema.readOnly);

const isNumeric = ({ type }: Schema) => type === "integer" || type === "number";
const isReference = (schema: Schema) => ["id", "name", "slug"].some((key) => fieldsOf(schema).has(key));

function canCarry(taken: Schema, own: Schema, isInput: boolean): boolean {
  if (!isScalar(taken)) return taken.type === own.type || (taken.type !== "array" && hasFields(own));
  if (!isScalar(own)) return !isInput && isReference(own);
  return (taken.type === "boolean") === (own.type === "boolean");
}

/** Whether the values that two fields list are of one kind. An output that lists none may be anything, such as the object's own kind. */
function sharesValues({ enum: taken }: Schema, { enum: own }: Schema, isInput: boolean): boolean {
  if (!taken) return true;
  return own ? own.some((value) => taken.some((other) => flat(String(other)) === flat(String(value)))) : isInput;
}

/** A name without the words that only say that it is the new value, whose it is, or by which key it is given. */
function core(name: string, noun: string): string {
  const all = words(name).filter((word, at) => at > 0 || !/^(new|target|desired|destination|to|is)$/.test(word));
  const own = all.length > 1 && stem(all[0] ?? "") === stem(noun) ? all.slice(1) : all;
  return (own.length > 1 && /^(id|uu?id|slug|ref)$/.test(own.at(-1) ?? "") ? own.slice(0, -1) : own).join("");
}

/** The object's field for one of a call that has the given name. `others` are the call's other values. */
export function counterpartOf(
  { name, schema }: Field,
  call: readonly string[],
  subject: Subject,
  others: readonly Field[],
): Counterpart | undefined {
  const { noun } = subject;
  const nouns = nounsIn(call).join("_");
  const isGeneric = others.length === 0 && /^(value|id|uuid|name|slug|enabled)?$/.test(flat(name));
  const [ofPath, ofName, ofBoth] = [nouns, name, `${nouns}_${name}`].map((text) => core(text, noun));
  const likenesses: ((own: string) => boolean)[] = [
    // In `PUT /plan {id}` and `PUT /name {value}`, only the path says what is meant.
    (own) => isGeneric && nouns !== "" && core(own, noun) === ofPath,
    (own) => flat(own) === flat(name),
    (own) => core(own, noun) === ofName,
    (own) => nouns !== "" && core(own, noun) === ofBoth,
  ];
  for (const [fields, isInput] of [
    [inputsOf(subject), true],
    [fieldList(subject.shown), false],
  ] as const) {
    for (const isLike of likenesses) {
      const [found, rival] = fields.filter(
        (own) =>
          isLike(own.name) &&
          canCarry(schema, own.schema, isInput) &&
          (isGeneric || flat(own.name) === flat(name) || sharesValues(schema, own.schema, isInput)),
      );
      if (found && !rival) return { ...found, isInput };
    }
  }
  const hasRival = others.some(
    (one) => kindOf(one.name) === kindOf(name) && isNumeric(one.schema) === isNumeric(schema),
  );
  return isScalar(schema) && !hasRival ? ofSameKind({ name, schema }, call, subject) : undefined;
}

/** The one input that is a size, a version, a name, a place or a password, for a call that changes such a thing. */
function ofSameKind({ name, schema }: Field, call: readonly string[], subject: Subject): Counterpart | undefined {
  const kind = kindOf(name);
  const isMeant = kind && (kindsChangedBy(call).includes(kind) || nounsIn(call).some((word) => kindOf(word) === kind));
  const alike = inputsOf(subject).filter(
    (own) => kindOf(own.name) === kind && isScalar(own.schema) && isNumeric(own.schema) === isNumeric(schema),
  );
  const sharing = alike.filter((own) => words(own.name).includes(core(name, subject.noun)));
  const [found, rival] = sharing.length > 0 ? sharing : alike;
  if (!isMeant || !found || rival || !canCarry(schema, found.schema, true)) return undefined;
  const [ours, theirs] = [schema.enum, found.schema.enum];
  if (ours && theirs && !ours.some((value) => theirs.includes(value))) return undefined;
  // A project is no region, and a named thing's name is not the object's.
  const isLoose = sharing.length === 0 && (kind === "place" || (kind === "name" && !call.includes("rename")));
  const isUnsure = isLoose || (sharing.length === 0 && !ours !== !theirs);
  return {
    ...found,
    isInput: true,
    ...(isUnsure && { doubt: `its "${name}" may not be the object's "${found.name}"` }),
  };
}

/** The object's field that a call's whole body is the value of, as `change_protection` takes that of `protection`. */
export function holderOf(body: Schema, call: readonly string[], subject: Subject): Counterpart | undefined {
  const nouns = singulars(nounsIn(call).join("_"));
  const noun = nouns.join("");
  const all = [
    ...inputsOf(subject).map((field) => ({ ...field, isInput: true })),
    ...fieldList(subject.shown).map((field) => ({ ...field, isInput: false })),
  ];
  const holds = ({ schema }: Field) => {
    const shared = sharedFields(body, schema);
    return shared.length * 2 > fieldsOf(body).size && [...body.required].every((name) => shared.includes(name));
  };
  if (noun === "" || body.type === "array") return undefined;
  if (!hasFields(body)) {
    const isSameForm = ({ schema }: Field) => (isUntyped(body) ? schema.type === "object" : schema.type === body.type);
    return all.find((field) => stem(field.name) === noun && body.type !== undefined && isSameForm(field));
  }
  const named = all.filter((field) => nouns.every((word) => singulars(field.name).includes(word)) && holds(field));
  return named.find((field) => stem(field.name) === noun) ?? named[0];
}
