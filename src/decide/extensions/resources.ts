import { isDeepStrictEqual } from "node:util";
import { dataSourceSchema, resourceSchema } from "../../config/config-schema.js";
import { fail } from "../../config/problems.js";
import type { ApiObject, FoundDataSource } from "../../discover/findings.js";
import type { Operation, Spec } from "../../load/spec.js";
import type { Layer } from "../layers.js";
import { schemasOf } from "../operations.js";
import { type Entity, entitiesOf, rolesOf } from "./entities.js";
import { foreignName, foreignSettings, isIgnored } from "./foreign-resources.js";
import { hasOwnExtensions, OWN_PREFIX, readOwn, specPlace } from "./own.js";
import { extendedProperties } from "./values.js";

/** A finding, or an object that only the spec's extensions know of, with what they say. */
export interface Annotated<Finding> {
  id: string;
  /** The name that it would have if it were new. */
  name: string;
  formerIds?: string[];
  finding?: Finding;
  foreign?: Layer;
  own?: Layer;
}

export function annotateObjects(spec: Spec, objects: readonly ApiObject[]): Annotated<ApiObject>[] {
  const entities = entitiesOf(spec);
  const annotated = objects.map((finding): Annotated<ApiObject> => {
    const creates = finding.creates.map((step) => step.operation);
    const entity = entities.find((one) => creates.some((create) => create.id === one.create?.id));
    const create = creates.find(({ extensions }) => hasOwnExtensions(extensions)) ?? finding.creates[0].operation;
    return { ...annotate(create, finding, entity), id: finding.id, formerIds: creates.map(({ id }) => id) };
  });

  const creates = objects.flatMap((object) => object.creates.map((step) => step.operation));
  const taken = new Set(creates.map(({ id }) => id));
  for (const operation of writesFirst(spec).filter(({ id }) => !taken.has(id))) {
    const entity = entities.find((one) => one.create?.id === operation.id);
    if (!entity && !declares(operation, creates)) continue;
    annotated.push(annotate(operation, undefined, entity));
    creates.push(operation);
  }
  return annotated;
}

/** Where a path's extensions reach several writes, the one most like a create takes them. */
function writesFirst(spec: Spec): Operation[] {
  return ["POST", "PUT", "PATCH"].flatMap((method) => spec.operations.filter((one) => one.method === method));
}

function declares(operation: Operation, creates: readonly Operation[]): boolean {
  if (!hasOwnExtensions(operation.extensions)) return false;
  const stated = operation.extensions[`${OWN_PREFIX}create`];
  if (typeof stated === "string") return stated === operation.id;
  return Object.keys(ownPart(operation, creates)).length > 0;
}

/** An operation's `x-tfsmith-*` keys, without those that it shares with these others through their path. */
function ownPart(operation: Operation, others: readonly Operation[]): Record<string, unknown> {
  const siblings = others.filter((other) => other.path === operation.path && other.id !== operation.id);
  return Object.fromEntries(
    Object.entries(operation.extensions).filter(
      ([key, value]) =>
        key.startsWith(OWN_PREFIX) && !siblings.some((one) => isDeepStrictEqual(one.extensions[key], value)),
    ),
  );
}

function annotate(create: Operation, finding: ApiObject | undefined, entity: Entity | undefined): Annotated<ApiObject> {
  const own = readOwn(resourceSchema, create.extensions, create.pointer);
  const name = own?.settings.name ?? foreignName(create, finding, entity) ?? finding?.name;
  if (name === undefined) {
    const message = `${create.id} creates no resource. Put these extensions on one that does, or declare one with ${OWN_PREFIX}name.`;
    fail({ where: () => specPlace(create.pointer) }, [], message);
  }
  if (own && !finding)
    own.settings.create = (own.settings.create ?? [{}]).map((step) => ({ operation: create.id, ...step }));
  if (own?.settings.exclude && !finding) own.settings.name = name;

  const settings = own && !finding && !entity ? {} : foreignSettings(create, finding, entity);
  const foreign =
    Object.keys(settings).length > 0 ? { settings, origin: { where: () => specPlace(create.pointer) } } : undefined;
  return { id: create.id, name, finding, foreign, own: finding ? withFieldUpdates(own, finding) : own };
}

/** A field's own update call changes the object's steps, so it must be known before any field is looked at. */
function withFieldUpdates(own: Layer | undefined, finding: ApiObject): Layer | undefined {
  const properties = schemasOf([...finding.creates, finding.read]).flatMap(extendedProperties);
  const updated = properties.filter(({ schema }) => typeof schema.extensions[`${OWN_PREFIX}update`] === "string");
  if (updated.length === 0) return own;
  const stated = own?.settings.fields ?? {};
  const fields = updated.map(({ name, schema }) => [
    name,
    { update: schema.extensions[`${OWN_PREFIX}update`], ...(Object.hasOwn(stated, name) && stated[name]) },
  ]);
  const where: Layer["origin"]["where"] = (path) => {
    const schema = path[0] === "fields" && path[2] === "update" && updated.find(({ name }) => name === path[1])?.schema;
    if (schema) return specPlace(schema.pointer, [`${OWN_PREFIX}update`]);
    return own?.origin.where(path) ?? specPlace(finding.creates[0].operation.pointer);
  };
  return { settings: { ...own?.settings, fields: { ...stated, ...Object.fromEntries(fields) } }, origin: { where } };
}

export function annotateDataSource(spec: Spec, finding: FoundDataSource): Annotated<FoundDataSource> {
  const { operation } = finding.read;
  const own = hasOwnExtensions(operation.extensions)
    ? readOwn(dataSourceSchema, ownPart(operation, writesFirst(spec)), operation.pointer)
    : undefined;
  const entity = rolesOf(operation, "terraform-datasource").find(({ role }) => role === "read");
  const origin = { where: () => specPlace(operation.pointer) };
  return {
    id: finding.id,
    name: own?.settings.name ?? entity?.name ?? finding.name,
    finding,
    foreign: isIgnored(operation) ? { settings: { exclude: true }, origin } : undefined,
    own,
  };
}
