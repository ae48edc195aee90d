import { responseOf } from "../../discover/bodies/fields.js";
import type { Step } from "../../discover/findings.js";
import { stepsOf } from "../../discover/steps.js";
import type { Operation, SecurityScheme } from "../../load/spec.js";
import type { ProviderModel } from "../../model/provider-model.js";
import { existedStatus } from "../../model/resources/calls.js";
import { clearingsOf } from "./clearing.js";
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
  for (const { finding } of model.dataSources) note(finding.read, finding.identifiers);

  const used = model.spec.operations.filter(({ id }) => spanning.has(id) || id === model.check?.operation);
  return used.map((operation) => {
    const { id, method, path, parameters, body } = operation;
    const success = operation.responses.find(({ status }) => status.startsWith("2"));
    const answered = operation.responses.find(({ status, content }) => status.startsWith("2") && content) ?? success;
    const response = responseOf(operation);
    return {
      id,
      method,
      path,
      parameters: parameters.map(({ name, in: place, required, schema }) => ({
        name,
        in: place,
        required: required || undefined,
        schema: schemas.write(schema),
        spans: spanning.get(id)?.has(name) || undefined,
      })),
      credentials: credentialsOf(operation, model),
      bodies:
        body &&
        Object.fromEntries(
          body.contents.map(({ mediaType, encoding, schema }) => {
            const type = mediaType.includes("*") ? "*/*" : mediaType.replace(/\s*;.*/, "").toLowerCase();
            return [type, encoding === "other" || schema.format === "binary" ? {} : schemas.write(schema)];
          }),
        ),
      bodyRequired: body?.required || undefined,
      status: existedStatus(operation) ? 201 : Number(answered?.status) || 200,
      response: response && schemas.write(response),
      location: answered?.headers.includes("location") || undefined,
    };
  });
}

interface Credential {
  in: string;
  name: string;
  prefix?: string;
}

/** The ways to authenticate an operation. It is open if there are none. */
export function credentialsOf({ security }: Operation, { spec, auth, statesAuth }: ProviderModel): Credential[][] {
  if (security.length === 0 || security.some((ids) => ids.length === 0)) return [];
  const header = (prefix: string): Credential => ({ in: "header", name: "Authorization", prefix });
  if (statesAuth) {
    return auth.map((one) => [
      one.kind === "Token"
        ? { in: one.in.toLowerCase(), name: one.name, prefix: one.prefix }
        : header(one.kind === "Basic" ? "Basic " : "Bearer "),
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
