import { responseOf } from "../../discover/bodies/fields.js";
import { sendableBodies } from "../../discover/bodies/media.js";
import { patchIn } from "../../discover/bodies/patches.js";
import type { Step } from "../../discover/findings.js";
import { argumentEnvelopeOf } from "../../discover/procedures.js";
import { variantsOf } from "../../discover/setters/variants.js";
import { stepsOf } from "../../discover/steps.js";
import type { Operation, SecurityScheme } from "../../load/spec.js";
import type { ProviderModel, Resource } from "../../model/provider-model.js";
import { isSent } from "../../model/resources/bodies.js";
import { existedStatus } from "../../model/resources/calls.js";
import { answerTypesOf } from "../../model/resources/styles.js";
import { isFile, listCallsOf } from "../../model/tree.js";
import { clearingsOf } from "./clearing.js";
import { readsOf } from "./reads.js";
import type { SchemaWriter } from "./schemas.js";

/** The operations that the provider calls, as `templates/go/internal/mock/spec.go` reads them. */
export function mockOperations(model: ProviderModel, schemas: SchemaWriter): object[] {
  const spanning = new Map<string, Set<string>>();
  const note = (step: Step, identifiers: readonly { name: string; spansSegments?: boolean }[]) => {
    const spans = spanning.get(step.operation.id) ?? new Set();
    spanning.set(step.operation.id, spans);
    for (const { name } of identifiers.filter((one) => one.spansSegments)) {
      for (const [parameter, identifier] of step.bindings) if (identifier === name) spans.add(parameter);
    }
  };
  for (const { finding } of [...model.resources, ...model.ephemerals, ...model.actions])
    for (const step of stepsOf(finding)) note(step, finding.identifiers);
  for (const resource of model.resources)
    for (const step of clearingsOf(model, resource)) note(step, resource.finding.identifiers);
  for (const finding of readsOf(model)) note(finding.read, finding.identifiers);

  for (const { target, listUpdate } of model.resources.flatMap(({ attributes }) => attributes)) {
    for (const call of [...listCallsOf(listUpdate), target?.read, listUpdate?.target?.read])
      if (call && !spanning.has(call.operation)) spanning.set(call.operation, new Set());
  }

  // A read by name is left out, so that it finds nothing and the list decides.
  for (const { list } of [...model.resources, ...model.dataSources].flatMap(({ lookup }) => lookup?.lists ?? []))
    if (!spanning.has(list.operation)) spanning.set(list.operation, new Set());

  const writers = [...model.resources, ...model.ephemerals, ...model.actions];
  const files = new Map(writers.flatMap(fileParts));
  const updates = model.resources.flatMap(({ update }) => update);
  const patches = new Set(updates.filter(({ body }) => body === "JSONPatch").map(({ operation }) => operation));
  // An operation that is called in some variants is served in those, and refuses the others.
  const used = [...model.spec.operations, ...model.spec.operations.flatMap(variantsOf)].filter(
    ({ id }) => spanning.has(id) || id === model.check?.operation,
  );
  return used.map((operation) => {
    const { id, method, path, parameters, body } = operation;
    const success = operation.responses.find(({ status }) => status.startsWith("2"));
    const answered = operation.responses.find(({ status, content }) => status.startsWith("2") && content) ?? success;
    const response = responseOf(operation);
    return {
      id,
      method,
      path,
      parameters: parameters.map(({ name, in: place, required, schema, style, separator, whole }) => ({
        name,
        in: place,
        required: required || undefined,
        schema: schemas.write(schema),
        spans: spanning.get(id)?.has(name) || undefined,
        style,
        separator,
        whole,
      })),
      credentials: credentialsOf(operation, model),
      bodies: body && bodiesOf(operation, schemas, patches.has(id)),
      files: files.get(id),
      encodings: encodingsOf(operation),
      produces: producedBy(operation),
      envelope: argumentEnvelopeOf(operation)?.name,
      bodyRequired: body?.required || undefined,
      status: existedStatus(operation) ? 201 : Number(answered?.status) || 200,
      response: response && schemas.write(response),
      location: answered?.headers.includes("location") || undefined,
    };
  });
}

/** An Accept parameter is the spec's own word on what to ask for. */
function producedBy(operation: Operation): string[] | undefined {
  const types = answerTypesOf(operation);
  const takesJson =
    types.includes("application/json") || operation.parameters.some(({ name }) => /^accept$/i.test(name));
  return types.length > 0 && !takesJson ? types : undefined;
}

function encodingsOf(operation: Operation): object | undefined {
  const { styles, schema } = sendableBodies(operation)[0] ?? {};
  // The spec gives no meaning to a list of objects that is exploded, so it is read by its brackets.
  const stated = [...(styles ?? [])].filter(
    ([name, { style, separator }]) => style || separator || !schema?.properties.get(name)?.items,
  );
  return stated.length > 0
    ? Object.fromEntries(stated.map(([name, { style, separator }]) => [name, { style, separator }]))
    : undefined;
}

const CHANGES = { type: "array", items: { type: "object", required: ["op", "path"] } };

function bodiesOf(operation: Operation, schemas: SchemaWriter, isPatch: boolean): Record<string, object> {
  const essence = (mediaType: string) =>
    mediaType
      .replace(/\s*;.*/s, "")
      .trim()
      .toLowerCase();
  const [best] = sendableBodies(operation);
  if (best?.encoding === "other") return Object.fromEntries(best.mediaType.split(",").map((one) => [essence(one), {}]));
  const place = isPatch && best?.encoding === "json" ? patchIn(operation) : undefined;
  // Few specs describe the values of a patch as they are, so the mock checks it by applying it.
  const patch = place?.reduceRight((inner: object, name) => ({ properties: { [name]: inner } }), CHANGES);
  const mended = sendableBodies(operation).filter(({ encoding }) => encoding !== "other");
  return Object.fromEntries(
    [...(operation.body?.contents ?? []), ...mended].map(({ mediaType, encoding, schema }) => [
      mediaType.includes("*") ? "*/*" : essence(mediaType),
      encoding === "other" || schema.format === "binary" ? {} : (patch ?? schemas.write(schema)),
    ]),
  );
}

/** By operation, the names of the parts that are files. The empty name is the whole body. */
function fileParts({ attributes, create, update }: Resource): [string, string[]][] {
  const files = attributes.filter(isFile);
  return [...create, ...update].flatMap((call): [string, string[]][] => {
    const isUpdate = !create.includes(call);
    const names = files
      .filter((file) => isSent(file, isUpdate ? "update" : "create"))
      .map(({ wire, updateAs }) => [...call.wrap, ...((isUpdate && updateAs) || wire)])
      .map((place) => place.reduce((outer, name) => (outer ? `${outer}[${name}]` : name), ""));
    return names.length > 0 ? [[call.operation, names]] : [];
  });
}

interface Credential {
  in: string;
  name: string;
  prefix?: string;
}

/** The ways to authenticate an operation. It is open if there are none. */
function credentialsOf(
  { id, whole, security }: Operation,
  { spec, auth, statesAuth, routeDecisions }: ProviderModel,
): Credential[][] {
  // A setting says that the spec is wrong about them.
  if (routeDecisions.get(whole?.id ?? id)?.some(({ setting, by }) => setting === "credentials" && by !== "rule"))
    return [];
  if (security.length === 0 || security.some((ids) => ids.length === 0)) return [];
  const header = (prefix: string): Credential => ({ in: "header", name: "Authorization", prefix });
  if (statesAuth) {
    return auth.map((one) => [
      one.kind === "Token"
        ? { in: one.in.toLowerCase(), name: one.name, prefix: one.prefix }
        : header(one.kind === "OAuth2" ? "Bearer " : `${one.kind} `),
    ]);
  }
  const credentialOf = (scheme: SecurityScheme | undefined): Credential[] => {
    if (!scheme || scheme.type === "mutualTLS") return [];
    if (scheme.type === "apiKey") return [{ in: scheme.in, name: scheme.name }];
    return [header(scheme.type === "http" ? `${scheme.scheme} ` : "Bearer ")];
  };
  const ways = security.map((ids) =>
    ids.flatMap((id) => credentialOf(spec.securitySchemes.find((one) => one.id === id))),
  );
  return ways.some((way) => way.length === 0) ? [] : ways;
}
