// What a call on an object sets, and how the rest of what it takes is filled in.
import { blankSchema } from "../../load/blank-schema.js";
import type { Operation, Schema } from "../../load/spec.js";
import { SECRET_NAME } from "../../vocabulary/secrets.js";
import { flat, stem, words } from "../../vocabulary/words.js";
import { isMask } from "../bodies/envelopes.js";
import {
  type Field,
  fieldList,
  fieldNamed,
  fieldsOf,
  hasFields,
  isScalar,
  narrowed,
  requestOf,
  widened,
} from "../bodies/fields.js";
import { isBinary } from "../bodies/media.js";
import type { Companion, Identifier, Place, Setter, Step } from "../findings.js";
import { mayAddress } from "../keys/arguments.js";
import { parametersIn } from "../routes.js";
import { type Counterpart, counterpartOf, holderOf, inputsOf, type Subject } from "./counterparts.js";
import { isAbout, kindOf, kindsChangedBy, nameOf, type Opposites, oppositesOf } from "./names.js";
import { envelopeIn, takenBy, valuesInQuery } from "./taken.js";

/** A field of the object, and where the call takes it. A call that sets it by being made takes it nowhere. */
export interface Change {
  own: Counterpart;
  /** The name and schema under which the step has it. */
  field: Field;
  place?: Place;
}

export interface Reading {
  changes: Change[];
  setter: Setter;
  /** The optional fields that are left out, being neither the object's nor settings. */
  unknown: string[];
  /** The body is made of the object's fields and nothing else, under their own names. */
  isPlain: boolean;
  pair?: Opposites;
}

/** How a call would change the object, or why it cannot. `others` are the object's other calls. */
export function readSetter(operation: Operation, others: readonly Operation[], subject: Subject): Reading | string {
  const inBody = readTaken(operation, others, subject);
  if (typeof inBody !== "string") return inBody;
  // The query is looked at last, since most of what is there says how a call is made.
  const whole = readTaken(operation, others, { ...subject, readsQuery: true });
  if (typeof whole === "string") return operation.body ? inBody : whole;
  const { changes, setter } = whole;
  const sent = [...changes.flatMap(({ place }) => place?.[0] ?? []), ...setter.companions.map(({ name }) => name)];
  const inQuery = namesOf(valuesInQuery(operation, subject)).filter((name) => sent.includes(name));
  return { ...whole, setter: { ...setter, inQuery }, isPlain: false };
}

function readTaken(operation: Operation, others: readonly Operation[], subject: Subject): Reading | string {
  const content = requestOf(operation);
  if (content && !["json", "merge-patch", "form", "multipart"].includes(content.encoding))
    return "it takes no named fields";
  const pair = oppositesOf(operation, others, subject.rpc?.create);
  const half = pair && readHalf(operation, pair, subject);
  // A PUT with a DELETE beside it may be an ordinary setter too.
  if (half && (typeof half !== "string" || pair.off?.method !== "DELETE")) return half;
  const taken = takenBy(operation, subject);
  if (operation.method === "DELETE" || !taken) return "it takes no named fields";
  const name = nameOf(operation, subject.rpc?.create);
  const body = withoutConstants(taken);
  const mayBeValue = !subject.readsQuery && (hasFields(body) || body === content?.schema);
  const holder = mayBeValue ? holderOf(body, name, subject) : undefined;
  if (!holder) return readFields(operation, taken, subject);
  if (isCovered(holder, name, subject)) return `another update takes "${holder.name}"`;
  const isShared = (field: string) => fieldNamed(holder.schema, field) !== undefined;
  const schema = hasFields(body) ? narrowed(body, [...fieldsOf(body).keys()].filter(isShared)) : body;
  const changes = [{ own: holder, field: { name: holder.name, schema }, place: [] }];
  return completed(operation, subject, changes, constantsIn(taken));
}

const isConstant = (body: Schema, { name, schema }: Field) =>
  body.required.has(name) && schema.enum?.length === 1 && typeof schema.enum[0] === "string";
const constantsIn = (body: Schema) => fieldList(body).filter((field) => isConstant(body, field));
const writable = (body: Schema | undefined) =>
  fieldList(body).filter(({ name, schema }) => !schema.readOnly && !isMask(name));

function withoutConstants(body: Schema): Schema {
  const constants = constantsIn(body);
  const rest = fieldList(body).filter((field) => !constants.includes(field));
  return constants.length === 0 ? body : narrowed(body, namesOf(rest));
}

const namesOf = (fields: readonly Field[]) => fields.map(({ name }) => name);

/** Whether the main update is the one to change a field. A `resize` knows better than a schema that all calls share. */
function isCovered({ name }: Field, call: readonly string[], { updated, isUpdateVague }: Subject): boolean {
  const taken = writable(updated).find((field) => flat(field.name).replace(/^new/, "") === flat(name));
  const kind = kindOf(name);
  const isSpecial = kind !== undefined && kind !== "name" && kindsChangedBy(call).includes(kind);
  return taken !== undefined && !(isSpecial && isUpdateVague && !updated?.required.has(taken.name));
}

function identifierNamed(name: string, operation: Operation, { identifiers, noun }: Subject): Identifier | undefined {
  const spellings = (one: Identifier) => [one.name, one.sent?.join("_"), one.returned?.join("_")].filter(Boolean);
  const isIt = (one: Identifier) =>
    spellings(one).some((its = "") => [flat(its), one.role === "key" && stem(noun) + flat(its)].includes(flat(name)));
  const isLast = flat(parametersIn(operation.path).at(-1) ?? "") === flat(name);
  return identifiers.find(isIt) ?? (isLast ? identifiers.findLast(({ role }) => role === "key") : undefined);
}

/** A field that a call repeats, to say which object or which state of it is meant. */
function isRepeated(own: Counterpart, name: readonly string[], isAlone: boolean): boolean {
  const isLock = /(etag|fingerprint|revision|version)$/.test(flat(own.name)) && !own.isInput;
  if (/^(id|uuid|(created|updated|modified)(at|on|time)?)$/.test(flat(own.name))) return true;
  const isAside = isLock || ["place", "password", "name"].includes(kindOf(own.name) ?? "");
  // A name is a field like any other, unless the call's verb is for something else.
  const isPlainUpdate = kindOf(own.name) !== "place" && !isLock && name.join() === "update";
  const isPlainName = kindOf(own.name) === "name" && kindsChangedBy(name).length === 0;
  return isAside && !isAlone && !isPlainUpdate && !isPlainName && !isAbout(name, own.name);
}

function readFields(operation: Operation, root: Schema, subject: Subject): Reading | string {
  const name = nameOf(operation, subject.rpc?.create);
  const changes: Change[] = [];
  const rest: Field[] = [];
  const unknown: string[] = [];
  let why = "it takes no named fields";
  const visit = (body: Schema, at: Place): string | undefined => {
    const fields = writable(body).filter((field) => !isConstant(body, field));
    const values = fields.filter(
      ({ name, schema }) => schema.type !== "boolean" && !identifierNamed(name, operation, subject),
    );
    for (const field of fields) {
      if (isBinary(field.schema)) return `its "${field.name}" is a file, which the API does not return`;
      const isAlone = fields.length === 1 || (values.length === 1 && values[0] === field);
      const found = counterpartOf(field, name, subject, isAlone ? [] : fields.filter((one) => one !== field));
      // Beside what a call is about, a flag that only a read has a namesake of says how, as `disk` does in a resize.
      const own = found && (found.isInput || isAlone || kindsChangedBy(name).length === 0) ? found : undefined;
      const key = identifierNamed(own?.name ?? field.name, operation, subject);
      const isRename = key?.role === "key" && key.sent !== undefined && renames(field, name, fields.length === 1);
      if (!own && hasFields(field.schema) && at.length < 2) {
        const before = changes.length;
        const problem = visit(field.schema, [...at, field.name]);
        if (changes.length > before && problem) return problem;
        if (changes.length > before) continue;
      }
      // An RPC call may take the object's name as another way to find it.
      const isAddress = subject.rpc && mayAddress(field.name, subject.rpc.create) && !renames(field, name, true);
      if (own && !isAddress && (key ? isRename : !isRepeated(own, name, isAlone))) {
        if (!isCovered(own, name, subject)) {
          const keepsName = flat(field.name).replace(key ? /^new/ : "", "") === flat(own.name);
          const isPicked = !own.isInput && isScalar(field.schema) && stem(field.name) === `${stem(own.name)}id`;
          const as = keepsName || isPicked ? field.name : own.name;
          changes.push({ own, field: { name: as, schema: field.schema }, place: [...at, field.name] });
          continue;
        }
        why = `another update takes "${field.name}"`;
      } else if (!own) why = `it takes "${field.name}", which is not a field of the object`;
      if (at.length === 0) rest.push(field);
      else if (body.required.has(field.name)) return `it requires "${[...at, field.name].join(".")}" too`;
      else unknown.push(field.name);
    }
    const [constant] = at.length > 0 ? constantsIn(body) : [];
    return constant && `it requires "${[...at, constant.name].join(".")}" too`;
  };
  const problem = visit(root, []);
  if (problem || changes.length === 0) return problem ?? why;
  if (new Set(changes.map(({ own }) => own.name)).size < changes.length)
    return "two of its fields match the same field of the object";
  const reading = completed(operation, subject, changes, [...constantsIn(root), ...rest]);
  if (typeof reading === "string") return reading;
  const isAsDeclared = ({ own, field, place = [] }: Change) =>
    field.name === place.at(-1) && !fieldNamed(subject.updated, own.name);
  const isPlain =
    !subject.rpc && changes.every(isAsDeclared) && rest.length + unknown.length + constantsIn(root).length === 0;
  return { ...reading, unknown: [...reading.unknown, ...unknown], isPlain };
}

function renames({ name }: Field, call: readonly string[], isAlone: boolean): boolean {
  return words(name)[0] === "new" || call.includes("rename") || (isAlone && isAbout(call, name));
}

/** One of two calls that switch a flag, or that make and undo a reference. */
function readHalf(operation: Operation, pair: Opposites, subject: Subject): Reading | string {
  const found = pair.flags ? flagOf(pair.flags, subject) : referenceOf(pair, subject);
  if (!found) return "no field of the object shows what it does";
  const { own, field, isInverse } = found;
  if (isCovered(own, [], subject)) return `another update takes "${own.name}"`;
  const when = (operation === pair.on) !== isInverse ? "Set" : "Cleared";
  const isSent = !pair.flags && when === "Set";
  const change = { own, field: { name: own.name, schema: field.schema }, place: isSent ? [field.name] : undefined };
  const body = takenBy(operation, subject);
  const rest = writable(body).filter(({ name }) => !isSent || name !== field.name);
  const reading = completed(operation, subject, [change], rest, pair);
  return typeof reading === "string" ? reading : { ...reading, setter: { ...reading.setter, when }, pair };
}

function flagOf({ plain, inverse }: NonNullable<Opposites["flags"]>, subject: Subject) {
  const inputs = inputsOf(subject);
  const spelled = ({ name }: Field) => stem(words(name).join("_").replace(/^is_/, ""));
  const own = [...inputs, ...fieldList(subject.shown)].find(
    (field) => field.schema.type === "boolean" && [...plain, ...inverse].includes(spelled(field)),
  );
  if (!own) return undefined;
  const { pointer, definition, description } = own.schema;
  const schema: Schema = { ...blankSchema(pointer, `${definition} (switched)`), type: "boolean", description };
  const isInverse = inverse.includes(spelled(own));
  return { own: { ...own, isInput: inputs.includes(own) }, field: { name: own.name, schema }, isInverse };
}

const isScope = (name: string) => /^(region|zone|location|datacenter)/i.test(name);

function referenceOf({ on }: Opposites, subject: Subject) {
  const body = takenBy(on, subject);
  const name = nameOf(on, subject.rpc?.create);
  const keys = writable(body).filter(
    (field) =>
      isScalar(field.schema) &&
      field.schema.type !== "boolean" &&
      !field.schema.enum &&
      !identifierNamed(field.name, on, subject),
  );
  const required = keys.filter((field) => body?.required.has(field.name));
  const named = keys.filter((field) => isAbout(name, field.name));
  const likely = [named, ...[required, keys].map((some) => some.filter((one) => !isScope(one.name)))];
  const [field, rival] = likely.find((some) => some.length > 0) ?? [];
  const own =
    field && !rival
      ? counterpartOf(
          field,
          name,
          subject,
          keys.filter((one) => one !== field),
        )
      : undefined;
  return field && own && !identifierNamed(own.name, on, subject) ? { own, field, isInverse: false } : undefined;
}

/** Finds a value for each of the call's other fields. */
function completed(
  operation: Operation,
  subject: Subject,
  changes: Change[],
  rest: readonly Field[],
  pair?: Opposites,
): Reading | string {
  const body = takenBy(operation, subject) ?? blankSchema(operation.pointer, operation.pointer);
  const companions: Companion[] = [];
  const unknown: string[] = [];
  for (const field of rest) {
    const { name, schema } = field;
    const required = body.required.has(name);
    const key = identifierNamed(name, operation, subject);
    const own = counterpartOf(field, [], subject, []);
    const isFlag = schema.type === "boolean";
    if (isConstant(body, field)) companions.push({ name, schema, required, constant: String(schema.enum?.[0]) });
    else if (key) companions.push({ name, schema, required, identifier: key.name });
    else if (own && (own.isInput || !isFlag)) {
      const isWanted = isRepeated(own, [], false)
        ? kindOf(own.name) !== "password"
        : pair && !isCovered(own, [], subject);
      if (required || isWanted) companions.push({ name, schema, required, field: own.name });
    } else if (isFlag || (required && isSetting(field))) companions.push({ name, schema, required });
    else if (required) return `it requires "${name}", which is not a field of the object and has no safe value`;
    else unknown.push(name);
  }
  const places = changes.flatMap(({ field, place }) =>
    place && String(place) !== field.name ? [[field.name, place] as const] : [],
  );
  const envelope = envelopeIn(operation, subject)?.name;
  return {
    changes,
    setter: { places: new Map(places), companions, ...(envelope && { envelope }) },
    unknown,
    isPlain: false,
  };
}

/** A value that says how a change is made. A key or a secret would say that the call is about something else. */
function isSetting({ name, schema }: Field): boolean {
  const isNote = /^(reason|comment|message|note)$/.test(words(name).at(-1) ?? "") && schema.type === "string";
  const isChoice = schema.enum !== undefined || schema.default !== undefined || isNote;
  return isScalar(schema) && isChoice && !SECRET_NAME.test(words(name).join("_"));
}

/** A field update with a request of just the fields that it sets. One that no rule can read stays as it is declared. */
export function asSetter(step: Step, others: readonly Operation[], subject: Subject): Step {
  const { operation, request } = step;
  const reading = readSetter(operation, others, subject);
  const { changes, setter, isPlain } = typeof reading === "string" ? asDeclared(operation) : reading;
  const wrap = setter.envelope === undefined ? [] : [setter.envelope];
  const isInEnvelope = ({ place = [] }: Change) => String([...wrap, ...place.slice(0, -1)]) === String(request?.wrap);
  if (changes.length === 0 || (isPlain && changes.every(isInEnvelope))) return step;
  const fields = new Map(changes.map(({ field }) => [field.name, field.schema]));
  const schema = widened(blankSchema(request?.schema.pointer ?? operation.pointer, operation.id), fields);
  const content = requestOf(operation) ?? { mediaType: "application/json", encoding: "json", schema };
  return { ...step, request: { content, wrap, schema }, setter };
}

/** A variant still needs its constant. */
function asDeclared(operation: Operation): Pick<Reading, "changes" | "setter" | "isPlain"> {
  const body = operation.whole && requestOf(operation)?.schema;
  const companions = (body ? constantsIn(body) : []).map(
    (field): Companion => ({ ...field, required: true, constant: String(field.schema.enum?.[0]) }),
  );
  const changes = writable(body && withoutConstants(body)).map((field) => ({
    own: { ...field, isInput: true },
    field,
  }));
  return { changes, setter: { places: new Map(), companions }, isPlain: false };
}
