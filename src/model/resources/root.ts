import { isEmptyObject, responseOf } from "../../discover/bodies/fields.js";
import { isDownload, takesOneFile } from "../../discover/bodies/media.js";
import type { ApiObject, Step } from "../../discover/findings.js";
import { manifestHolderOf } from "../../discover/manifests.js";
import { boundInBody } from "../../discover/procedures.js";
import type { Schema } from "../../load/spec.js";
import { compareText } from "../../shared/order.js";
import { fieldAttribute, mergedFields, objectAttributes } from "../attributes/attributes.js";
import { divideFiles } from "../attributes/files.js";
import { patchable } from "../attributes/patched.js";
import { ROOT, type Walk } from "../attributes/walk.js";
import type { Attribute } from "../provider-model.js";
import { noteJsonApi } from "../rules/json-api.js";
import type { Field, Sides } from "../schemas/fields.js";
import { joinMembers, kindOf, type Members, membersOf, membersWhere, overlaid, type Side } from "../schemas/shape.js";
import { divide } from "../schemas/unions.js";
import { isInput } from "../tree.js";
import { identifierAttributes } from "./identifiers.js";
import { withListedField } from "./listed-field.js";
import { addStandIns } from "./nested-keys.js";
import { ownUpdateMembers, withOwnUpdate } from "./update-members.js";

export interface Root {
  attributes: Attribute[];
  /** By the identifier's name. */
  identifiers: ReadonlyMap<string, Attribute>;
}

/** The step that updates the whole object. One that is made by a PUT is changed by another. */
export function mainUpdate(object: ApiObject, walk: Walk): Step | undefined {
  const { immutable, update } = walk.configured.settings;
  if (immutable || update === false) return undefined;
  if (object.update) return object.update;
  const [create] = object.creates;
  const repeatable = object.kind === "singleton" || create.operation.method === "PUT";
  return repeatable && object.creates.length === 1 && (objectSchema(create) || takesOneFile(create.operation))
    ? create
    : undefined;
}

function objectSchema(step: Step | undefined): Schema | undefined {
  const schema = step?.request?.schema;
  return schema && kindOf(schema) === "object" ? schema : undefined;
}

/** The fields that lie beside the envelope of a step's response. The object's own field of the same name goes first. */
export function besideMembers(step: Step | undefined): Members {
  const members = new Map<string, Side>();
  for (const [name, schema] of step?.response?.beside ?? []) {
    members.set(name, membersOf(step?.response?.schema).get(name) ?? { place: [name], schema, required: false });
  }
  return members;
}

/** Whether a read answers with a body that the spec does not describe. */
function isUntyped({ response, operation }: Step): boolean {
  if (response) return kindOf(response.schema) === "free";
  const isList = responseOf(operation)?.items !== undefined;
  return operation.method !== "HEAD" && !isList && !operation.responses.some(({ status }) => status === "204");
}

/** Merges an object's identifiers, requests and responses into its root attributes. */
export function rootAttributes(walk: Walk, object: ApiObject, update: Step | undefined, fieldUpdates: Step[]): Root {
  // A request that says nothing of its fields is taken to have those of the other.
  const untyped = (step: Step | undefined) =>
    step?.request !== undefined && kindOf(step.request.schema) === "free" && !isEmptyObject(step.request.schema);
  const [create, ...otherCreates] = object.creates;
  const createSchema = objectSchema(create) ?? (untyped(create) ? objectSchema(update) : undefined);
  const updateSchema = objectSchema(update) ?? (untyped(update) ? createSchema : undefined);
  const answered = create.job ? undefined : create;
  const untypedRead =
    object.read !== undefined && isUntyped(object.read) && !isDownload(object.read.operation, create.operation);
  const shown = untypedRead ? answered : object.read;
  const readSchema = membersOf(shown?.response?.schema).size > 0 ? shown?.response?.schema : undefined;

  const { common, variants: divided } = divide({
    create: createSchema,
    update: updateSchema,
    read: readSchema ?? (untypedRead ? (createSchema ?? updateSchema) : undefined),
  });
  const variants = divided.map((variant) => withOwnUpdate(variant, fieldUpdates));
  const inVariants = new Set(variants.flatMap(({ sides }) => Object.values(sides).flatMap((side) => [...side.keys()])));
  const extra = (members: Members) => membersWhere(members, (_, name) => !inVariants.has(name));
  const masks = [update, ...fieldUpdates].flatMap((step) =>
    step?.mask?.in === "body" && step.request?.wrap.length === 0 ? step.mask.name : [],
  );
  // These say which object is meant, and set nothing.
  const addressing = (update ? boundInBody(update) : []).map(({ name }) => name);
  const sides: Sides = {
    create: joinMembers([common.create, ...otherCreates.map((step) => extra(membersOf(step.request?.schema)))]),
    update: membersWhere(
      ownUpdateMembers(walk, common.update, fieldUpdates, inVariants),
      (_, name) => ![...masks, ...addressing].includes(name),
    ),
    read: overlaid(untypedRead ? assumed(common) : undefined, extra(besideMembers(shown)), common.read),
  };

  const fields = withCreateAnswer(
    readSchema
      ? patchable(walk, withListedField(mergedFields(sides), object.read), update, object)
      : mergedFields(sides),
    extra(overlaid(besideMembers(answered), membersOf(answered?.response?.schema))),
  );
  const holder = manifestHolderOf(object);
  if (holder !== undefined) walk.manifest = { holder, schema: createSchema };
  if (object.kind !== "association") noteJsonApi(walk, [create, update, object.read]);
  const whole = wholeField(object, update, untypedRead, sides);
  const identifiers = identifierAttributes(walk, object, { fields, sides, update, untypedRead });
  const attributes = [...identifiers.attributes.values()];
  // JSON:API has every update repeat the resource's id.
  const id = attributes.find(({ wire, is }) => String(wire) === "id" && is.has("Output"));
  if (walk.jsonApi && sides.update.has("id")) id?.is.add("Echoed");

  // An association reads as the object that it links to, which has a resource or a data source of its own.
  const linked = object.kind === "association" && readSchema ? walk.apiObjects.get(readSchema.definition) : undefined;
  const rest = identifiers.rest.filter((field) => !linked || field.create || field.update || linked.has(field.name));
  const ancestors = [createSchema, readSchema].flatMap((schema) => schema?.definition ?? []);
  const { files, rest: plain } = divideFiles(walk, rest, { create, update });
  const [document] = whole ? divideFiles(walk, [whole], { create, update }).files : [];
  const body = document ?? (whole && fieldAttribute(walk, ROOT, whole));
  if (body) {
    body.is.add("Whole");
    attributes.push(body);
  }
  attributes.push(...objectAttributes(walk, { ...ROOT, ancestors }, plain, variants), ...files);
  if (object.kind === "owned") addStandIns(walk, attributes, identifiers.attributes.values());
  // A setting can give a field a place in an update, but not give the object an update.
  if (!update && fieldUpdates.length === 0) {
    for (const one of attributes) {
      if (walk.settings.has(one) && isInput(one) && !one.is.has("Parent") && !one.is.has("URLOnly")) {
        one.is.add("CreateOnly");
      }
    }
  }
  return { attributes, identifiers: identifiers.attributes };
}

/** With no description of what is read, the inputs are taken to be read back. */
function assumed({ create, update }: Sides): Members {
  return new Map([...update, ...create].map(([name, side]) => [name, { ...side, unmarkedOwner: undefined }]));
}

/** Adds the outputs that only the create returns, such as a token that is shown once. */
function withCreateAnswer(fields: Field[], answer: Members): Field[] {
  const known = new Set<string | undefined>();
  for (const { create, update, read } of fields) known.add(create?.place[0]).add(update?.place[0]).add(read?.place[0]);
  const once = [...membersWhere(answer, ({ schema }, name) => !known.has(name) && !schema.writeOnly)].map(
    ([name, read]): Field => ({ name, read, onlyCreateReturns: true }),
  );
  return once.length === 0 ? fields : [...fields, ...once].sort((a, b) => compareText(a.name, b.name));
}

/** A body that is no object with fields is one attribute, unless it is an identifier. */
function wholeField(
  object: ApiObject,
  update: Step | undefined,
  untypedRead: boolean,
  sides: Sides,
): Field | undefined {
  const [create] = object.creates;
  if (sides.create.size > 0 || object.identifiers.some(({ sent }) => sent?.length === 0)) return undefined;
  const side = (step: Step | undefined): Side | undefined => {
    if (!step?.request || objectSchema(step) || isEmptyObject(step.request.schema)) return undefined;
    const { schema } = step.request;
    return { place: [], schema, required: kindOf(schema) !== "free" };
  };
  const written = side(create);
  if (written && takesOneFile(create.operation)) {
    const name = sides.read.has("file") || sides.update.has("file") ? "request_file" : "file";
    return { name, create: written, update: takesOneFile(update?.operation) ? side(update) : undefined };
  }
  if (!written || sides.update.size > 0) return undefined;
  const kind = kindOf(written.schema);
  const shown = object.read?.response?.schema;
  const read = untypedRead ? written : shown && kindOf(shown) === kind ? { ...written, schema: shown } : undefined;
  const name = kind === "list" ? "items" : kind === "free" ? "body" : "value";
  return { name: sides.read.has(name) ? `request_${name}` : name, create: written, update: side(update), read };
}
