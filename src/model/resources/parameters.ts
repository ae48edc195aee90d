import type { StepSettings } from "../../config/config-schema.js";
import type { Step } from "../../discover/findings.js";
import { argumentsOf, bodyArgumentsOf, boundInBody } from "../../discover/procedures.js";
import type { Operation, Parameter } from "../../load/spec.js";
import { byKey } from "../../shared/order.js";
import { applyFieldSettings, markOptions } from "../attributes/field-settings.js";
import { describeValue } from "../attributes/values.js";
import { newAttribute, ROOT, type Walk } from "../attributes/walk.js";
import { infer, settingsOf } from "../decisions.js";
import { summarise } from "../prose.js";
import type { Location, Param, Trait } from "../provider-model.js";
import { queryOption } from "../rules/odata.js";
import { secretField } from "../rules/secrets.js";
import { defaultOf } from "../schemas/scalars.js";
import { elementOf, enumOf, isScalar, kindOf } from "../schemas/shape.js";
import { spellingOf } from "../spelling.js";

/** What the provider as a whole knows of parameters. */
export interface ProviderParameters {
  /** The spec's version, which is what an `api-version` parameter wants. */
  version: string;
  /** The lower-case names of the credentials and the headers that go with every request. */
  supplied: ReadonlySet<string>;
}

export const LOCATIONS: Record<string, Location> = { query: "Query", header: "Header", cookie: "Cookie", body: "Body" };

export function locationOf(place: string): Location {
  return LOCATIONS[place] ?? "Query";
}

export function isIfMatch(parameter: Parameter): boolean {
  return parameter.in === "header" && parameter.name.toLowerCase() === "if-match";
}

export function isIdempotencyKey({ name, in: place }: Parameter): boolean {
  return place !== "path" && /^(x)?(idempotency(key|token)|repeatabilityrequestid)$/.test(spellingOf(name));
}

/** A step's parameters, with the fields of its body that are filled in as they are. */
export function parametersOf(step: Step): Parameter[] {
  const { operation, request } = step;
  if (step.arguments) return argumentsOf(operation);
  const isBeside = ({ name }: Parameter) => request?.beside?.includes(name) && !step.bindings.has(name);
  return [
    ...operation.parameters,
    ...boundInBody(step),
    ...(request?.beside ? bodyArgumentsOf(operation).filter(isBeside) : []),
  ];
}

/** The parameters of a step that neither an identifier, the settings, the runtime nor the provider block fills in. */
export function looseParameters(
  step: Step,
  providerParameters: ProviderParameters,
  settings?: StepSettings,
): Parameter[] {
  const stated = settings ? Object.keys({ ...settings.query, ...settings.headers }) : [];
  const handled = [step.mask?.name, step.paging?.parameter, step.paging?.size?.parameter, ...stated].map((name) =>
    name?.toLowerCase(),
  );
  return parametersOf(step).filter((parameter) => {
    if (parameter.in === "path" || step.bindings.has(parameter.name)) return false;
    const name = parameter.name.toLowerCase();
    return (
      !handled.includes(name) &&
      !providerParameters.supplied.has(name) &&
      !isIfMatch(parameter) &&
      !isIdempotencyKey(parameter)
    );
  });
}

/** The one value that a parameter is always sent with, if it must be sent and has one. */
export function constantOf(parameter: Parameter, providerParameters: ProviderParameters): string | undefined {
  // A constant is text, which a field of another type cannot take.
  if (!parameter.required || (parameter.in === "body" && parameter.schema.type !== "string")) return undefined;
  const isVersion = /^(x)?apiversion$/.test(spellingOf(parameter.name));
  const values = enumOf(parameter.schema);
  const value = values?.length === 1 ? values[0] : defaultOf(parameter.schema);
  if (value !== undefined && typeof value !== "object") return String(value);
  return isVersion ? providerParameters.version : undefined;
}

/** Whether the user must or may give a parameter. The media types are the runtime's business. */
export function takesValue(parameter: Parameter, providerParameters: ProviderParameters): boolean {
  const negotiates = parameter.in === "header" && /^(accept|content-(type|length))$/i.test(parameter.name);
  return !negotiates && constantOf(parameter, providerParameters) === undefined;
}

export function constantParams(
  parameters: Parameter[],
  providerParameters: ProviderParameters,
  settings?: StepSettings,
): Param[] {
  const stated = (values: Record<string, string> | undefined, location: Location) =>
    Object.entries(values ?? {})
      .sort(byKey)
      .map(([name, value]): Param => ({ in: location, name, value }));
  const inferred: Param[] = [];
  for (const parameter of parameters) {
    const value = constantOf(parameter, providerParameters);
    if (value !== undefined) inferred.push({ in: locationOf(parameter.in), name: parameter.name, value });
  }
  return settings ? [...inferred, ...stated(settings.query, "Query"), ...stated(settings.headers, "Header")] : inferred;
}

/** The constant parameters of an operation that is called with nothing else, such as a poll. */
export function plainParams(operation: Operation, providerParameters: ProviderParameters): Param[] {
  return constantParams(looseParameters({ operation, bindings: new Map() }, providerParameters), providerParameters);
}

/** Whether a parameter's value can be written in a URL or a header. */
export function isPlain({ schema }: Parameter): boolean {
  const kind = kindOf(schema);
  return kind === "list" ? isScalar(kindOf(elementOf(schema))) : isScalar(kind);
}

/** The attribute that supplies a query or header parameter, unless the settings exclude it. */
export function parameterAttribute(walk: Walk, parameter: Parameter, name: string, traits: Trait[]) {
  const { schema } = parameter;
  const id = `?${parameter.in}:${parameter.name}`;
  const settings = settingsOf(walk, id, [name], [schema]);
  if (infer(walk, id, "exclude", queryOption(parameter)) ?? settings.exclude) return undefined;
  const attribute = newAttribute(walk, id, [name], [], traits);
  if (isPlain(parameter)) {
    const field = { name, create: { place: [], schema, required: parameter.required } };
    describeValue(walk, { ...ROOT, path: [name], id }, attribute, field, {});
  }
  attribute.default = undefined;
  attribute.is.delete("Ordered");
  attribute.schemas = { parameter: schema };
  attribute.doc = summarise(parameter.description ?? schema.description, walk.limits.docLength);
  if (parameter.deprecated) attribute.deprecated = "The API has deprecated this parameter.";
  const secret = secretField({ name: parameter.name, schema, owner: "", isInput: true });
  if (infer(walk, id, "sensitive", secret)) attribute.is.add("Sensitive");
  applyFieldSettings(walk, attribute, settings);
  if (attribute.is.has("CreateOnly") || settings.create_option) markOptions(walk, [attribute]);
  return attribute;
}
