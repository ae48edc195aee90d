import { type ResourceSettings, resourceSchema } from "../../config/config-schema.js";
import type { ApiObject, Step } from "../../discover/findings.js";
import type { Operation, Schema } from "../../load/spec.js";
import { schemasOf } from "../operations.js";
import type { Entity } from "./entities.js";
import { extendedProperties, nameOf, textOf, textsOf } from "./values.js";

/** The extensions of other generators that are read for a whole resource. */
export const RESOURCE_EXTENSIONS = [
  "x-speakeasy-entity",
  "x-speakeasy-entity-description",
  "x-speakeasy-entity-missing-codes",
  "x-speakeasy-entity-operation",
  "x-speakeasy-ignore",
  "x-speakeasy-match",
  "x-speakeasy-soft-delete-property",
  "x-terraform-exclude-resource",
  "x-terraform-field-status",
  "x-terraform-id",
  "x-terraform-resource-name",
  "x-terraform-resource-poll-pending-statuses",
  "x-terraform-resource-timeout",
];

const STEPS = ["create", "read", "update", "delete"] as const;

export function foreignName(create: Operation, finding: ApiObject | undefined, entity: Entity | undefined) {
  const marked = schemasOf(finding?.creates ?? []).map((schema) => nameOf(schema.extensions["x-speakeasy-entity"]));
  return entity?.name ?? nameOf(create.extensions["x-terraform-resource-name"]) ?? marked.find((name) => name);
}

export function isIgnored(operation: Operation): boolean {
  return operation.extensions["x-speakeasy-ignore"] === true;
}

/** What other generators' extensions say of the object that `create` makes. */
export function foreignSettings(
  create: Operation,
  finding: ApiObject | undefined,
  entity: Entity | undefined,
): ResourceSettings {
  const settings: ResourceSettings = {};
  if (isIgnored(create) || create.extensions["x-terraform-exclude-resource"] === true) settings.exclude = true;

  const operations = { create } as Record<(typeof STEPS)[number], Operation | undefined>;
  for (const key of STEPS) {
    const operation = key === "create" ? create : (entity?.[key] ?? finding?.[key]?.operation);
    operations[key] = operation;
    if (!operation) continue;
    const stated = operation.extensions["x-terraform-resource-timeout"];
    const timeouts = stated ? resourceSchema.shape.timeouts.safeParse({ [key]: stated }).data : undefined;
    if (timeouts) settings.timeouts = { ...settings.timeouts, ...timeouts };

    const parameters = matchedParameters(operation);
    const step = { ...(entity?.[key] && { operation: operation.id }), ...(parameters && { parameters }) };
    if (key === "create") {
      if (!finding || (finding.withheld && entity)) settings.create = [{ operation: create.id }];
    } else if (Object.keys(step).length > 0) settings[key] = step;
  }

  const codes = operations.read?.extensions["x-speakeasy-entity-missing-codes"];
  const statuses = codes ? resourceSchema.shape.retry_statuses.safeParse(codes).data : undefined;
  if (statuses) settings.gone = { statuses };
  return finding ? withSchemaSettings(settings, finding) : settings;
}

function matchedParameters(operation: Operation): Record<string, string> | undefined {
  const marked = operation.parameters.filter(({ extensions }) => extensions["x-speakeasy-match"]);
  const pairs = marked.flatMap(({ name, in: place, extensions }) => {
    const field = textOf(extensions["x-speakeasy-match"]);
    return field && place === "path" ? [[name, field]] : [];
  });
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

function withSchemaSettings(settings: ResourceSettings, finding: ApiObject): ResourceSettings {
  const schemas = schemasOf([finding.read, ...finding.creates]);
  const description = schemas
    .map((schema) => textOf(schema.extensions["x-speakeasy-entity-description"]))
    .find((text) => text);
  const key = markedField(schemas, "x-terraform-id");
  const deleted = markedField(schemas, "x-speakeasy-soft-delete-property");
  const pending = pendingStatuses([...finding.creates, finding.update]);
  const status = markedField(schemas, "x-terraform-field-status") ?? "status";
  return {
    ...settings,
    ...(description && { description }),
    ...(key && { key }),
    ...(deleted && { gone: { ...settings.gone, field: deleted } }),
    ...(pending.length > 0 && { status: { field: status, pending } }),
  };
}

function markedField(schemas: readonly Schema[], extension: string): string | undefined {
  const marked = schemas.flatMap(extendedProperties).find(({ schema }) => schema.extensions[extension] === true);
  return marked?.name.replaceAll(".", "\\.");
}

function pendingStatuses(steps: readonly (Step | undefined)[]): string[] {
  const extension = "x-terraform-resource-poll-pending-statuses";
  const marked = steps.flatMap((step) => step?.operation.responses.filter((one) => one.extensions[extension]) ?? []);
  return [...new Set(marked.flatMap((one) => textsOf(one.extensions[extension])))];
}
