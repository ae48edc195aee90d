import pluralize from "pluralize";
import type { FieldSettings, StepSettings } from "../../config/config-schema.js";
import { toPlace } from "../../decide/places.js";
import { schemaAt } from "../../discover/bodies/fields.js";
import type { ApiObject, Identifier, Place, Step } from "../../discover/findings.js";
import type { Schema } from "../../load/spec.js";
import { applyFieldSettings } from "../attributes/field-settings.js";
import { followPlaces } from "../attributes/stated-places.js";
import { newAttribute, type Walk } from "../attributes/walk.js";
import { infer, settingsOf } from "../decisions.js";
import { summarise } from "../prose.js";
import type { Attribute, Call, Trait } from "../provider-model.js";
import { fixedKey, ownId } from "../rules/keys.js";
import type { Field, Sides } from "../schemas/fields.js";
import { constrain, scalarType } from "../schemas/scalars.js";
import { isScalar, kindOf, membersOf, type Side, sideAt } from "../schemas/shape.js";
import { placeText, samePlace, spellingOf, terraformName } from "../spelling.js";

/** Starts the id of an identifier whose place is also that of another attribute. No JSON Pointer starts so. */
export const BESIDE_FIELD = "~key:";

export interface Body {
  fields: Field[];
  sides: Sides;
  update: Step | undefined;
  untypedRead: boolean;
}

/** The attribute of each identifier, by its name, and the fields that are none of them. */
export function identifierAttributes(walk: Walk, object: ApiObject, body: Body) {
  const used = new Set<Field>();
  const attributes = new Map<string, Attribute>();
  const found = object.identifiers.map((identifier) => locate(object, identifier, body, used));
  const rest = body.fields.filter((field) => !used.has(field));
  const taken = rest.map((field) => field.name);
  const ids = new Set(taken.map((name) => placeText([name])));
  for (const places of found) {
    const attribute = identifierAttribute(walk, object, body, places, taken, ids);
    ids.add(attribute.id);
    attributes.set(places.identifier.name, attribute);
    taken.push(attribute.path[0] ?? "");
  }
  return { attributes, rest };
}

/** The key that a create has to look for: one that the spec does not place, or whose place the settings speak of. */
export function keySearch(
  { identifiers, keys, read }: ApiObject,
  attributes: ReadonlyMap<string, Attribute>,
  { key_at: at }: StepSettings = {},
): Pick<Call, "findsKey" | "keyAt"> {
  const assigned = at === undefined ? undefined : keys.findLast((name) => attributes.get(name)?.is.has("Output"));
  const key = attributes.get(identifiers.find(({ isSought }) => isSought)?.name ?? assigned ?? "");
  if (!read || !key || key.is.has("Required")) return {};
  return { findsKey: key.name, ...(at && { keyAt: toPlace(at) }) };
}

interface Places {
  identifier: Identifier;
  /** How many of the creates have it in their URL. */
  bound: number;
  sent?: Side;
  updated?: Side;
  returned?: Place;
  read?: Side;
}

function locate(object: ApiObject, identifier: Identifier, { fields, sides }: Body, used: Set<Field>): Places {
  const bound = object.creates.filter((step) => [...step.bindings.values()].includes(identifier.name)).length;
  const at = (role: keyof Sides, place: Place | undefined) =>
    place && fields.find((field) => field[role] && samePlace(field[role].place, place));
  // A parent that a body repeats under the same name is one value with it, or it would have to be given twice.
  const namesake = /^(id|name)$/i.test(identifier.name)
    ? undefined
    : fields.find((field) => {
        const { schema } = (field.create ?? field.update ?? field.read) as Side;
        return bound > 0 && spellingOf(field.name) === spellingOf(identifier.name) && isScalar(kindOf(schema));
      });
  const sentField = at("create", identifier.sent) ?? (namesake?.create && namesake);
  const updatedField = at("update", identifier.updated === undefined ? undefined : [identifier.updated]);
  const readField = at("read", identifier.returned) ?? (identifier.returned ? undefined : namesake);
  // The object that an identifier is picked from gives way to it only when both want one name.
  const holder = at("read", identifier.returned?.slice(0, 1));
  const rival = holder && !holder.create && !holder.update && spellingOf(holder.name) === spellingOf(identifier.name);
  // An input that is only read back as the identifier, such as a name that is answered in full, is not the identifier.
  const readAlone =
    readField && (!readField.create || bound === 0 || readField === sentField || !readField.create.required);
  const own = [sentField, updatedField, readAlone ? readField : undefined, rival ? holder : undefined];
  if (identifier.end) own.push(at("create", identifier.sent?.slice(0, 1)));
  for (const field of own) if (field) used.add(field);

  const stated = (place: Place | undefined) =>
    place && { place, schema: identifier.schema, required: true, ...sideAt(sides.create, place) };
  const sent = sentField?.create ?? stated(identifier.sent);
  const repeated = isUpsert(object, object.update) ? sent : undefined;
  const nested = sent && sent.place.length > 1 ? (sideAt(sides.update, sent.place) ?? repeated) : undefined;
  const returned = identifier.returned ?? (sentField ?? readField)?.read?.place;
  return {
    identifier,
    bound,
    sent,
    updated: updatedField?.update ?? sentField?.update ?? (readAlone ? readField.update : undefined) ?? nested,
    returned,
    read: returned && sideAt(sides.read, returned),
  };
}

function identifierAttribute(
  walk: Walk,
  object: ApiObject,
  body: Body,
  found: Places,
  taken: string[],
  ids: ReadonlySet<string>,
): Attribute {
  const { identifier, bound, returned, read } = found;
  const own = bound > 0 ? undefined : (found.sent?.place.at(-1) ?? (returned?.length === 1 ? returned[0] : undefined));
  const name = own ?? distinctName(object, identifier, taken);
  const wireOf = (traits: Trait[], { sent }: Places) =>
    (traits.includes("Output") ? returned : sent?.place) ?? [identifier.name];
  const inferred = wireOf(traitsOf(object, body, found, {}), found);
  const inBody = own !== undefined && inferred.length > 0;
  const path = identifier.end ? [identifier.name] : inBody ? inferred : [name];
  const plainId = inBody ? placeText(inferred) : `{${identifier.name}}`;
  const id = ids.has(plainId) ? `${BESIDE_FIELD}${identifier.name}` : plainId;
  const stated = settingsOf(
    walk,
    id,
    path,
    [found.sent?.schema, read?.schema].flatMap((one) => one ?? []),
  );
  const places = withChosenKey(object, found, stated);
  const { sent, updated } = places;
  const traits = traitsOf(object, body, places, stated);
  const output = traits.includes("Output");
  const wire = wireOf(traits, places);
  const attribute = newAttribute(walk, id, path, wire, traits);
  if (bound === 0 && identifier.role !== "parent" && object.kind !== "association")
    infer(walk, id, "output", ownId(found.sent));
  if (updated && traits.includes("Immutable"))
    infer(walk, id, "immutable", fixedKey(updated, isUpsert(object, body.update)));
  if (inBody && wire.length > 1) walk.lifted.add(plainId);
  if (sent && sent.place.length > 1) walk.lifted.add(placeText(sent.place));

  const inURLOnly = attribute.is.has("URLOnly");
  if (sent?.place.length === 0 || returned?.length === 0) attribute.is.add("Whole");
  if (updated && (attribute.is.has("UpdateOnly") || !samePlace(updated.place, wire))) {
    if (output ? attribute.is.has("Echoed") : !inURLOnly) attribute.updateAs = updated.place;
  }
  if (returned?.length && !output && (inURLOnly || !samePlace(returned, wire))) attribute.readAs = returned;

  // A path holds any value as text, so a body knows its type better.
  const candidates = [sent?.schema, output ? read?.schema : undefined, identifier.schema];
  const schema = candidates.find((one) => one && isScalar(kindOf(one))) ?? identifier.schema;
  typeAsKey(attribute, schema);
  if (!output) constrain(attribute, schema);
  const description = sent?.schema.description ?? (output ? read?.schema.description : undefined);
  attribute.doc = summarise(description ?? identifier.description ?? schema.description, walk.limits.docLength);
  attribute.schemas = {
    parameter: identifier.schema,
    create: sent?.schema,
    update: updated?.schema,
    read: read?.schema,
  };
  settle(walk, attribute, stated);
  followPlaces(walk, attribute, stated, body.fields);
  return attribute;
}

/** With `output: false`, a key that the server would assign may be chosen in the create's body, where a read has it. */
function withChosenKey(object: ApiObject, places: Places, { output }: FieldSettings): Places {
  const { bound, sent, read } = places;
  const hasBody = object.creates.every(({ request }) => request && kindOf(request.schema) === "object");
  return output === false && bound === 0 && !sent && read && hasBody
    ? { ...places, sent: { ...read, required: false }, updated: undefined }
    : places;
}

/** A key is put into URLs as it is, so it is never converted, as a time would be. */
export function typeAsKey(attribute: Attribute, schema: Schema): void {
  const kind = kindOf(schema);
  attribute.type =
    kind === "integer" ? "Integer" : kind === "number" ? "Number" : kind === "boolean" ? "Bool" : "String";
  if (kind === "scalars") attribute.format = scalarType(schema).format;
}

function settle(walk: Walk, attribute: Attribute, stated: FieldSettings): void {
  if (stated.read_as !== undefined) attribute.readAs = toPlace(stated.read_as);
  if (stated.update_as !== undefined && !attribute.is.has("Output")) {
    attribute.updateAs = toPlace(stated.update_as);
    attribute.is.delete("CreateOnly");
    if (attribute.is.delete("URLOnly")) attribute.is.add("UpdateOnly");
  }
  if (stated.never_read && !attribute.is.has("Output")) {
    attribute.is.add("NeverRead");
    attribute.readAs = undefined;
  }
  if (stated.immutable === false && !attribute.is.has("URLOnly")) attribute.is.delete("CreateOnly");
  applyFieldSettings(walk, attribute, stated);
}

function traitsOf(object: ApiObject, { update, untypedRead }: Body, places: Places, stated: FieldSettings): Trait[] {
  const { identifier, bound, sent, updated, returned, read } = places;
  const isParent = identifier.role === "parent";
  const shown = read !== undefined || (object.read !== undefined && (untypedRead || returned?.length === 0));
  const isOwnId = ownId(sent) !== undefined && object.kind !== "association";
  // Only a key that the create can do without, and that is returned, can be left to the server.
  const saysOutput = stated.output === true && (!returned || sent?.required) ? undefined : stated.output;
  const serverSet = sent && !isParent && (saysOutput ?? isOwnId);

  if (bound === 0 && (!sent || serverSet) && (returned || !isParent)) {
    const traits: Trait[] = shown && returned ? ["Output"] : ["Output", "NeverRead"];
    // Some servers find the object by the key in the body, although the path has it too and the schema does not require it.
    return updated && returned ? [...traits, "Echoed"] : traits;
  }

  const given = (step: Step) =>
    [...step.bindings.values()].includes(identifier.name) ||
    (sent !== undefined && (sent.place.length === 0 || sideAt(membersOf(step.request?.schema), sent.place)?.required));
  // With no answer to take it from, a key that the user left out would lose the object.
  const answers = ({ response }: Step) =>
    response !== undefined &&
    (!identifier.isArgument || (!isParent && schemaAt(response.schema, returned ?? []) !== undefined));
  const answered = returned !== undefined && object.creates.every(answers);
  const required = object.creates.every(given) || (bound === 0 && !answered && !identifier.end?.optional);
  const traits: Trait[] = [required ? "Required" : "Optional"];
  if (isParent) traits.push("Parent");

  // A call that also creates would make a second object under the new key, and one that repeats an id renames nothing.
  const upserts = isUpsert(object, update);
  if (sent) {
    if (!isParent && !updated) traits.push("CreateOnly");
    else if (!isParent && (upserts || isNested(object, sent) || (isOwnId && stated.output === false)))
      traits.push("Immutable");
  } else if (updated && (isParent ? updated.required : !upserts)) {
    traits.push("UpdateOnly");
  } else {
    traits.push("URLOnly");
    if (!isParent) traits.push("CreateOnly");
    return returned ? traits : [...traits, "NeverRead"];
  }
  return shown ? traits : [...traits, "NeverRead"];
}

/** A key that is written inside the object's metadata names the object for good. */
const isNested = ({ kind }: ApiObject, { place }: Side) => kind === "owned" && place.length > 1;

function isUpsert({ creates }: ApiObject, update: Step | undefined): boolean {
  return creates.some((step) => step.operation === update?.operation);
}

/** A parent's parameter that is called as one of the object's own fields takes its collection's name: team_id. */
function distinctName(object: ApiObject, identifier: Identifier, taken: string[]): string {
  const own = terraformName(identifier.name);
  if (!taken.some((name) => terraformName(name) === own)) return identifier.name;
  for (const step of [...object.creates, object.read ?? object.creates[0]]) {
    const parameter = [...step.bindings].find(([, name]) => name === identifier.name)?.[0];
    const segments = step.operation.path.split("/");
    const collection = segments[segments.indexOf(`{${parameter}}`) - 1];
    const qualified = collection && `${pluralize.singular(terraformName(collection))}_${own}`;
    if (qualified && /^(id|uuid|name|key)$/i.test(identifier.name) && !taken.includes(qualified)) return qualified;
  }
  return `{${identifier.name}}`;
}
