// A JSON:API resource as one flat object: its attributes, and each relationship as the id or the ids that it holds.
import type { Step } from "../../discover/findings.js";
import { FIELD_HOLDERS, isResourceObject } from "../../discover/json-api.js";
import { nounOf, segmentsOf } from "../../discover/routes.js";
import type { Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import type { Scope, Walk } from "../attributes/walk.js";
import { infer, settingsOf } from "../decisions.js";
import type { Attribute, Call } from "../provider-model.js";
import type { Field } from "../schemas/fields.js";
import { derive, elementOf, enumOf, isScalar, kindOf, membersOf, type Side } from "../schemas/shape.js";
import { isInput } from "../tree.js";

/** Takes the object for a JSON:API resource if one of its steps shows it so, unless its attributes are to stay nested. */
export function noteJsonApi(walk: Walk, steps: readonly (Step | undefined)[]): void {
  const bodies = steps.flatMap((step) => [
    { step, place: step?.request?.wrap, schema: step?.request?.schema },
    { step, place: step?.response?.unwrap, schema: step?.response?.schema },
  ]);
  const { step, schema } = bodies.find((one) => isResourceObject(one.place, one.schema)) ?? {};
  if (!step || !schema) return;
  const evidence = `${step.operation.id} has the object under "data" as a JSON:API resource`;
  const found = { rule: "json-api", value: true, confidence: "likely", evidence, pointer: schema.pointer } as const;
  const flat = new Set<string>();
  for (const name of FIELD_HOLDERS) {
    const schemas = bodies.flatMap((one) => membersOf(one.schema).get(name)?.schema ?? []);
    if (!schemas.some((one) => kindOf(one) === "object")) continue;
    settingsOf(walk, name, [name], schemas);
    if (!infer(walk, name, "flatten", found)) break;
    flat.add(name);
  }
  const isPut = steps.some((one) => one?.operation.method === "PUT");
  if (flat.size > 0) walk.jsonApi = { flat, noun: nounOf(segmentsOf(step.operation)), isPut };
}

/** A resource's links, which say again where it is. `scope` is that of the object which has the field. */
export function ownLinks({ jsonApi }: Walk, { depth }: Scope, field: Field): Inference<true> | undefined {
  if (!jsonApi || depth > 0 || field.name !== "links" || field.create?.required) return undefined;
  const evidence = "the links of a JSON:API resource lead to itself, and are none of its fields";
  return { rule: "json-api", value: true, confidence: "likely", evidence, pointer: field.read?.schema.pointer };
}

/** The resource's `type`, where the spec does not fix it. */
export function ownType({ jsonApi }: Walk, { depth }: Scope, field: Field): Inference<string> | undefined {
  const { schema } = field.create ?? field.update ?? {};
  if (!jsonApi || depth > 0 || field.name !== "type" || !schema || (enumOf(schema)?.length ?? 0) > 1) return undefined;
  const said = typeIn([field.create, field.update, field.read].map((side) => side?.schema));
  const evidence = said ? "the spec gives that value for it" : "a JSON:API type is usually its collection's name";
  const confidence = said ? "likely" : "guess";
  return { rule: "json-api-type", value: said ?? jsonApi.noun, confidence, evidence, pointer: schema.pointer };
}

function typeIn(schemas: readonly (Schema | undefined)[]): string | undefined {
  const known = schemas.filter((schema) => schema !== undefined);
  if (known.some((schema) => (enumOf(schema)?.length ?? 0) > 1)) return undefined;
  const values = [...known.map((one) => enumOf(one)?.[0]), ...known.map((one) => one.default ?? one.example)];
  return values.find((value) => typeof value === "string");
}

export interface Relationship {
  /** Absent for one that only links to what it holds. */
  field?: Field;
  /** Set where the field holds ids alone. The type is known for all that are written. */
  ids?: { type: string | undefined };
}

/** A relationship as what its `data` holds. That is the ids alone, unless the type has to be chosen too. */
export function asRelationship({ jsonApi }: Walk, scope: Scope, found: Field): Relationship {
  if (!jsonApi?.flat.has("relationships") || scope.id !== "relationships" || scope.depth !== 1) return { field: found };
  const dataOf = (side: Side | undefined) => membersOf(side?.schema).get("data")?.schema;
  const targetOf = (data: Schema | undefined) => (data && kindOf(data) === "list" ? elementOf(data) : data);
  const targets = [found.create, found.update, found.read].map((side) => targetOf(dataOf(side)));
  const isWritten = targets[0] !== undefined || targets[1] !== undefined;
  // The spec does not say what is written, so it is written as it is.
  if (!isWritten && (found.create ?? found.update) && !membersOf(found.read?.schema).size) return { field: found };
  if (!targets.some(Boolean)) return {};

  const types = targets.map((target) => membersOf(target).get("type")?.schema);
  const type = typeIn(types);
  const hasId = targets.every((target) => !target || isScalar(kindOf(membersOf(target).get("id")?.schema ?? target)));
  const holdsIds = hasId && (isWritten ? type !== undefined : !types.some((one) => (one?.enum?.length ?? 0) > 1));
  const inner = (side: Side | undefined): Side | undefined => {
    const data = dataOf(side);
    if (!side || !data) return undefined;
    const id = holdsIds ? membersOf(targetOf(data)).get("id")?.schema : undefined;
    const own = { description: side.schema.description ?? data.description, readOnly: side.schema.readOnly };
    const schema =
      kindOf(data) === "list"
        ? derive(data, { ...own, ...(id && { items: id, uniqueItems: true }) })
        : derive(id ?? data, { ...own, nullable: true });
    return { ...side, place: [...side.place, "data"], schema };
  };
  const field = { ...found, create: inner(found.create), update: inner(found.update), read: inner(found.read) };
  return { field, ids: holdsIds ? { type } : undefined };
}

/**
 * A read that asks for the to-one relationships which are written, since many servers show their ids only then.
 * It names only those that the spec lists, as a server refuses any other. An included to-many may be cut short.
 */
export function withIncluded(read: Call, { operation }: Step, attributes: readonly Attribute[]): Call {
  const schema = operation.parameters.find((one) => one.in === "query" && one.name === "include")?.schema;
  if (!schema || read.params.some(({ name }) => name === "include")) return read;
  const offered = enumOf(kindOf(schema) === "list" ? elementOf(schema) : schema) ?? [];
  const names = attributes.filter((one) => one.related && isInput(one)).map(({ wire }) => wire[1]);
  const value = names.filter((name) => offered.includes(name)).join(",");
  return value === "" ? read : { ...read, params: [...read.params, { in: "Query", name: "include", value }] };
}
