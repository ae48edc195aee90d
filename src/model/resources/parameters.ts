import type { StepSettings } from "../../config/config-schema.js";
import { isPagingName } from "../../discover/bodies/paging.js";
import type { Step } from "../../discover/findings.js";
import { argumentsOf, bodyArgumentsOf, boundInBody } from "../../discover/procedures.js";
import type { Operation, Parameter } from "../../load/spec.js";
import { byKey } from "../../shared/order.js";
import { applyFieldSettings, markOptions } from "../attributes/field-settings.js";
import { newAttribute, type Walk } from "../attributes/walk.js";
import { infer, settingsOf } from "../decisions.js";
import { summarise } from "../prose.js";
import type { Attribute, Call, Location, Param, Trait } from "../provider-model.js";
import { queryOption } from "../rules/odata.js";
import { secretField } from "../rules/secrets.js";
import { defaultOf, jsonText } from "../schemas/scalars.js";
import { elementOf, enumOf, kindOf, membersOf } from "../schemas/shape.js";
import { segmentText, spellingOf } from "../spelling.js";
import { describeParameter, isFlat } from "./parameter-values.js";
import { acceptLike, acceptOf, paramOf } from "./styles.js";

/** What the provider as a whole knows of parameters. */
export interface ProviderParameters {
  /** The spec's version, which is what an `api-version` parameter wants. */
  version: string;
  /** The lower-case names of the credentials and the headers that go with every request. */
  supplied: ReadonlySet<string>;
}

export function isIfMatch(parameter: Parameter): boolean {
  return parameter.in === "header" && parameter.name.toLowerCase() === "if-match";
}

export function isIdempotencyKey({ name, in: place }: Parameter): boolean {
  return place !== "path" && /^(x)?(idempotency(key|token)|repeatabilityrequestid)$/.test(spellingOf(name));
}

/** The runtime sends it with the id of a repeatable request. */
const isFirstSent = ({ name }: Parameter, { parameters }: Operation) =>
  /^repeatability-first-sent$/i.test(name) && parameters.some((one) => /^repeatability-request-id$/i.test(one.name));

/** The places in an object parameter that the paging fills. */
export function pagedIn({ name }: Parameter, { paging }: Step): string[] {
  const names = [paging?.parameter, paging?.size?.parameter].filter((one) => one !== undefined);
  if (paging?.within) return paging.within.name === name ? names : [];
  return names.flatMap((one) => (one.startsWith(`${name}[`) ? segmentText(one.slice(name.length + 1, -1)) : []));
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
  const paged = step.paging?.within ? [] : [step.paging?.parameter, step.paging?.size?.parameter];
  const handled = [step.mask?.name, ...paged, ...stated].map((name) => name?.toLowerCase());
  return parametersOf(step).filter((parameter) => {
    if (parameter.in === "path" || step.bindings.has(parameter.name)) return false;
    if (step.setter?.inQuery?.includes(parameter.name)) return false;
    const name = parameter.name.toLowerCase();
    return (
      !handled.includes(name) &&
      !providerParameters.supplied.has(name) &&
      !isIfMatch(parameter) &&
      !isIdempotencyKey(parameter) &&
      !isFirstSent(parameter, step.operation)
    );
  });
}

const isApiVersion = ({ name }: Parameter) => /^(x)?apiversion$/.test(spellingOf(name));

/** What a required parameter is sent with unless the user gives another value. */
export function fallbackOf(parameter: Parameter, providerParameters: ProviderParameters): unknown {
  const { schema, style } = parameter;
  if (!parameter.required || (parameter.in === "body" && schema.type !== "string")) return undefined;
  const values = enumOf(schema);
  const value = values?.length === 1 ? values[0] : defaultOf(schema);
  if (value !== undefined && value !== null) return value;
  if (isApiVersion(parameter)) return providerParameters.version;
  const asksNothing = [...membersOf(schema)].every(([name, { required }]) => !required || isPagingName(name));
  const isPaged = [...membersOf(schema).keys()].some(isPagingName);
  return kindOf(schema) === "object" && asksNothing && (style === "json" || isPaged) ? {} : undefined;
}

/** Whether the user must or may give a parameter. The media types are the runtime's business, and the version is the spec's. */
export function takesValue(parameter: Parameter, providerParameters: ProviderParameters): boolean {
  const { name, in: place, schema } = parameter;
  if (place === "header" && /^(accept|content-(type|length))$/i.test(name)) return false;
  const isFixed =
    enumOf(schema)?.length === 1 || isApiVersion(parameter) || (place === "header" && /version$/i.test(name));
  return !isFixed || fallbackOf(parameter, providerParameters) === undefined;
}

/** Whether a call cannot be made unless the user gives this parameter. */
export function needsValue(parameter: Parameter, providerParameters: ProviderParameters): boolean {
  const hasFallback = fallbackOf(parameter, providerParameters) !== undefined;
  return parameter.required && !hasFallback && takesValue(parameter, providerParameters);
}

/** The call, with each of its defaults giving way to the attribute that another call takes for the same parameter. */
export function withDefaultsOf(other: Call | undefined, call: Call): Call {
  const params = call.params.map((param) => {
    const theirs = other?.params.find((one) => one.in === param.in && one.name === param.name);
    return param.from === undefined && theirs?.from !== undefined && theirs.default !== undefined ? theirs : param;
  });
  return { ...call, params };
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
    const value = fallbackOf(parameter, providerParameters);
    if (value === undefined) continue;
    const { join: _join, ...param } = paramOf(parameter);
    const isText = typeof value !== "object" && param.style !== "AsJSON";
    inferred.push(isText ? { ...param, value: String(value) } : { ...paramOf(parameter), default: value });
  }
  return settings ? [...inferred, ...stated(settings.query, "Query"), ...stated(settings.headers, "Header")] : inferred;
}

/** The constant parameters of an operation that is called with nothing else, such as a poll. */
export function plainParams(operation: Operation, providerParameters: ProviderParameters): Param[] {
  const loose = looseParameters({ operation, bindings: new Map() }, providerParameters);
  return withAccept(constantParams(loose, providerParameters), operation, providerParameters);
}

/** Adds the operation's media types, unless a parameter, a setting or the provider says what to accept. */
export function withAccept(
  params: Param[],
  operation: Operation,
  { supplied }: ProviderParameters,
  read?: Operation,
): Param[] {
  const isStated = supplied.has("accept") || params.some((one) => one.in === "Header" && /^accept$/i.test(one.name));
  const value = isStated ? undefined : (acceptOf(operation) ?? acceptLike(operation, read));
  return value === undefined ? params : [...params, { in: "Header", name: "Accept", value }];
}

/** Whether the spec says enough of a parameter for it to be offered. An object with no members and no style is a guess. */
export function isWritable({ schema, style, separator, in: place }: Parameter): boolean {
  if (isFlat(schema) || place === "body") return isFlat(schema);
  const kind = kindOf(schema);
  if (style === "json" || style === "deepObject") return true;
  return kind === "object" ? separator !== undefined : kind === "map" && isFlat(elementOf(schema));
}

/** The attribute that supplies a query or header parameter, unless the settings exclude it. */
export function parameterAttribute(walk: Walk, parameter: Parameter, name: string, traits: Trait[], filled?: string[]) {
  const { schema } = parameter;
  const id = `?${parameter.in}:${parameter.name}`;
  const settings = settingsOf(walk, id, [name], [schema]);
  if (infer(walk, id, "exclude", queryOption(parameter)) ?? settings.exclude) return undefined;
  const attribute = newAttribute(walk, id, [name], [], traits);
  const isTyped = isWritable(parameter) || (parameter.in !== "body" && kindOf(schema) === "object");
  if (isTyped) describeParameter(walk, attribute, schema, filled);
  // The paging has taken all its members.
  if (attribute.type === "Object" && attribute.attributes.length === 0) return undefined;
  attribute.schemas = { parameter: schema };
  attribute.doc = summarise(parameter.description ?? schema.description, walk.limits.docLength);
  if (parameter.deprecated) attribute.deprecated = "The API has deprecated this parameter.";
  const secret = secretField({ name: parameter.name, schema, owner: "", isInput: true });
  if (infer(walk, id, "sensitive", secret)) attribute.is.add("Sensitive");
  applyFieldSettings(walk, attribute, settings);
  if (attribute.is.has("CreateOnly") || settings.create_option) markOptions(walk, [attribute]);
  return attribute;
}

/** Records that a required parameter need not be configured, and shows its default. */
export function noteDefault(walk: Walk, attribute: Attribute, parameter: Parameter, value: unknown): void {
  if (value === undefined) return;
  if (defaultOf(parameter.schema) !== undefined) attribute.default = value;
  infer(walk, attribute.id, "required", {
    rule: "parameter-default",
    value: false,
    confidence: "stated",
    evidence: `the operation requires it, and ${jsonText(value)} is sent when it is not set`,
    pointer: parameter.schema.pointer,
  });
}
