// What the probe has learned about the spec, as an OpenAPI Overlay 1.0 for the API's owner.
import { stringify } from "yaml";
import { toPlace } from "../decide/places.js";
import { requestOf, responseOf } from "../discover/bodies/fields.js";
import type { Step } from "../discover/findings.js";
import type { Schema, Spec } from "../load/spec.js";
import { bodiesOf, copyOf, isSwagger, writtenAt } from "../load/written.js";
import type { Resource } from "../model/provider-model.js";
import { membersOf } from "../model/schemas/shape.js";
import type { Finding } from "./probed-resource.js";

type Action = { target: string; description: string } & ({ update: unknown } | { remove: true });
type Settings = Record<string, unknown>;

/** The first line of the file, by which a later probe knows that it may replace it. */
export const OVERLAY_HEADING = "# Written by tfsmith probe: what the server does, and the spec does not say.";

/** The resources are as the spec alone gives them. What OpenAPI has no keyword for becomes an extension of the create. */
export function overlayOf(spec: Spec, learned: ReadonlyMap<Resource, readonly Finding[]>): string | undefined {
  const all = [...learned].flatMap(([resource, findings]) => actionsFor(spec, resource, findings));
  // Several resources may share a schema, and a list must not get a name twice.
  const actions = [...new Map(all.map(({ description, ...rest }, at) => [JSON.stringify(rest), all[at]])).values()];
  if (actions.length === 0) return undefined;
  const info = { title: `Corrections to ${spec.title}`, version: spec.version || "1" };
  const text = stringify({ overlay: "1.0.0", info, actions }, { aliasDuplicateObjects: false, lineWidth: 0 });
  return `${OVERLAY_HEADING}\n${text}`;
}

function actionsFor(spec: Spec, resource: Resource, findings: readonly Finding[]): Action[] {
  const create = writtenAt(spec, resource.finding.creates[0].operation.pointer);
  const [actions, envelopes] = [[] as Action[], [] as Action[]];
  for (const { text, change = {}, unlisted = [] } of findings) {
    const description = `${resource.name}: ${text}.`;
    const { tests: _tests, server: _server, fields = {}, ...own } = change;
    const add = (target: string, update: unknown) => actions.push({ target, description, update });
    for (const { place, schema } of unlisted) {
      const holder = place.slice(0, -1).reduce(fieldOf, resource.finding.read?.response?.schema);
      const target = holder && writtenAt(spec, holder.definition)?.target;
      if (target) add(target, { properties: { [place.at(-1) as string]: schema } });
    }
    const rest = Object.entries(fields).flatMap(([path, settings]) => {
      const left = Object.entries(settings).filter(([setting, value]) => {
        const keyword = keywordFor(spec, resource, path, setting, value);
        if (keyword) add(...keyword);
        return !keyword;
      });
      return left.length > 0 ? [[path, Object.fromEntries(left)]] : [];
    });
    const options: Settings = { ...own, ...(rest.length > 0 && { fields: Object.fromEntries(rest) }) };
    const extensions = Object.entries(options).map(([option, value]) => [`x-tfsmith-${option}`, value]);
    if (create && extensions.length > 0) add(create.target, Object.fromEntries(extensions));

    const { creates, read, update } = resource.finding;
    const steps = [
      [creates[0], own.create],
      [read, own.read],
      [update, own.update],
    ] as const;
    for (const [step, settings] of steps)
      if (step && settings) envelopes.push(...rewrapped(spec, step, settings, description));
  }
  // These move schemas, which the others find where the spec has them.
  return [...actions, ...envelopes];
}

const fieldOf = (schema: Schema | undefined, name: string) => membersOf(schema).get(name)?.schema;

/** The target and the update that say a setting in OpenAPI's own words, if they would say nothing of another object. */
function keywordFor(
  spec: Spec,
  resource: Resource,
  path: string,
  setting: string,
  value: unknown,
): [string, unknown] | undefined {
  const { creates, update } = resource.finding;
  const body = creates[0].request?.schema;
  const property = body?.properties.get(path);
  const isOwn = body && property?.pointer.startsWith(`${body.definition}/`);
  if (!body || !property || !isOwn) return undefined;
  const users = spec.operations.filter((one) => requestOf(one)?.schema.definition === body.definition);
  if (users.some((one) => one !== update?.operation && !creates.some(({ operation }) => operation === one)))
    return undefined;

  if (setting === "required" && value === true) {
    const holder = writtenAt(spec, property.pointer, 2);
    // A patch with the same schema may still do without it.
    if (!holder || users.some(({ method }) => method === "PATCH")) return undefined;
    return Array.isArray(holder.value.required)
      ? [`${holder.target}['required']`, path]
      : [holder.target, { required: [path] }];
  }
  const isReadAlike = resource.finding.read?.response?.schema.definition === body.definition;
  const keyword = {
    default: "default",
    never_read: value === true && isReadAlike && !isSwagger(spec) ? "writeOnly" : undefined,
  }[setting];
  const target = writtenAt(spec, property.pointer)?.target;
  return keyword && target ? [target, { [keyword]: value }] : undefined;
}

/** Replaces the schema of a body with the object's own, inside the envelope that the server has. */
function rewrapped(spec: Spec, step: Step, seen: { wrap?: string; unwrap?: string }, description: string): Action[] {
  const { operation, request, response } = step;
  const sides = [
    ["request", seen.wrap, requestOf(operation)?.schema, request?.schema],
    ["response", seen.unwrap, responseOf(operation), response?.schema],
  ] as const;
  return sides.flatMap(([side, place, whole, object]) => {
    const inner = object && copyOf(spec, object);
    if (place === undefined || !inner || (place !== "" && toPlace(place).reduce(fieldOf, whole))) return [];
    const schema = toPlace(place).reduceRight<unknown>(
      (inside, name) => ({ type: "object", properties: { [name]: inside } }),
      inner,
    );
    return bodiesOf(spec, operation, side).flatMap(({ target }): Action[] => [
      { target: `${target}['schema']`, description, remove: true },
      { target, description, update: { schema } },
    ]);
  });
}
